#include "util/report/overview.h"

#include <stdlib.h>

#include "util/base/memory.h"

enum { MOST_CELLS = 300000 };

struct cell {
    uint32_t row, kind, slice;
    struct cell_figures figures;
};

void overview_start(struct overview *overview, uint64_t from_ns, uint64_t to_ns, unsigned slices)
{
    overview->from_ns = from_ns;
    overview->to_ns = to_ns;
    overview->slices = slices;
    overview->slice_ns = (to_ns - from_ns) / slices + 1;
}

static struct cell_figures *slices_of(struct overview *overview, const struct placed_call *call)
{
    struct buffer *kinds = &overview->open_rows[call->row - overview->first_open_row];
    while (kinds->size <= call->kind * sizeof(void *))
        array_add(kinds, sizeof(void *));
    struct cell_figures **slices = (struct cell_figures **)kinds->data + call->kind;
    if (!*slices)
        *slices = needed(calloc(overview->slices, sizeof **slices));
    return *slices;
}

static uint64_t into_overview(const struct overview *overview, uint64_t ns)
{
    return min_u64(max_u64(ns, overview->from_ns), overview->to_ns) - overview->from_ns;
}

static void spread_time(struct overview *overview, struct cell_figures *slices, uint64_t from_ns,
                        uint64_t to_ns, bool is_own)
{
    uint64_t at = into_overview(overview, from_ns), end = into_overview(overview, to_ns);
    for (uint64_t slice = at / overview->slice_ns; at < end; slice++) {
        uint64_t part = min_u64(end - at, overview->slice_ns - at % overview->slice_ns);
        *(is_own ? &slices[slice].own_time : &slices[slice].time) += part;
        at += part;
    }
}

void overview_add_call(struct overview *overview, const struct placed_call *call)
{
    struct cell_figures *slices = slices_of(overview, call);
    struct cell_figures *first =
        &slices[into_overview(overview, call->start_ns) / overview->slice_ns];
    first->calls++;
    first->bytes += call->bytes;
    spread_time(overview, slices, call->start_ns, call->end_ns, false);
}

void overview_add_own_time(struct overview *overview, const struct placed_call *call,
                           uint64_t from_ns, uint64_t to_ns)
{
    spread_time(overview, slices_of(overview, call), from_ns, to_ns, true);
}

/* Joins it to the last of `count` cells, or puts it after them. Returns the new count. */
static size_t join_cell(struct cell *cells, size_t count, struct cell cell)
{
    struct cell *last = &cells[count ? count - 1 : 0];
    if (!count || last->row != cell.row || last->kind != cell.kind || last->slice != cell.slice) {
        cells[count] = cell;
        return count + 1;
    }
    last->figures.calls += cell.figures.calls;
    last->figures.bytes += cell.figures.bytes;
    last->figures.time += cell.figures.time;
    last->figures.own_time += cell.figures.own_time;
    return count;
}

static size_t cell_count(const struct overview *overview)
{
    return overview->cells.size / sizeof(struct cell);
}

bool overview_coarsen(struct overview *overview)
{
    struct cell *cells = (struct cell *)overview->cells.data;
    size_t kept = 0;
    if (overview->slices >> overview->halvings <= 1)
        return false;
    overview->halvings++;
    for (size_t i = 0; i < cell_count(overview); i++) {
        cells[i].slice /= 2;
        kept = join_cell(cells, kept, cells[i]);
    }
    overview->cells.size = kept * sizeof *cells;
    return true;
}

static void keep_slices(struct overview *overview, uint32_t row, uint32_t kind,
                        const struct cell_figures *slices)
{
    for (uint32_t slice = 0; slices && slice < overview->slices; slice++) {
        struct cell cell = {row, kind, slice >> overview->halvings, slices[slice]};
        if (!cell.figures.calls && !cell.figures.time)
            continue;
        size_t count = cell_count(overview);
        struct cell *end = needed(buffer_reserve(&overview->cells, sizeof cell));
        overview->cells.size = join_cell(end - count, count, cell) * sizeof cell;
    }
    if (cell_count(overview) > MOST_CELLS)
        overview_coarsen(overview);
}

void overview_close_rows(struct overview *overview, uint32_t next_row)
{
    for (uint32_t row = 0; row < MOST_OPEN_ROWS; row++) {
        struct buffer *kinds = &overview->open_rows[row];
        for (uint32_t kind = 0; kind < kinds->size / sizeof(void *); kind++) {
            struct cell_figures *slices = ((struct cell_figures **)kinds->data)[kind];
            keep_slices(overview, overview->first_open_row + row, kind, slices);
            free(slices);
        }
        buffer_free(kinds);
    }
    overview->first_open_row = next_row;
}

void overview_encode(const struct overview *overview, struct buffer *out)
{
    const struct cell *cell = (const struct cell *)overview->cells.data;
    for (size_t left = cell_count(overview); left; left--, cell++) {
        const struct cell_figures *sum = &cell->figures;
        uint64_t numbers[] = {cell->row,  cell->kind, cell->slice,  sum->calls,
                              sum->bytes, sum->time,  sum->own_time};
        for (size_t i = 0; i < COUNT_OF(numbers); i++)
            part_add(out, numbers[i]);
    }
}

void overview_free(struct overview *overview)
{
    buffer_free(&overview->cells);
}
