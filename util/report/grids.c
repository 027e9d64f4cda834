#include "util/report/grids.h"

#include <stdlib.h>

#include "util/base/memory.h"
#include "util/output/json.h"

static const struct {
    const char *row, *title, *unit;
} matrix_table[MATRICES] = {
    {"BYTES_TO_%", "Bytes sent", "bytes"},          {"MESSAGES_TO_%", "Messages", "count"},
    {"RMA_BYTES_TO_%", "Bytes put", "bytes"},       {"RMA_BYTES_FROM_%", "Bytes fetched", "bytes"},
    {"RMA_CALLS_TO_%", "One-sided calls", "count"},
};

static struct entries entries_named(struct item *item, const char *name)
{
    unsigned row = module_row(item->module, name);
    return row == NO_ROW ? (struct entries){0} : counters_entries(&item->counters, row);
}

static void add_heat(struct grids *grids, struct item *item)
{
    size_t row = rank_row_of(grids->rows, item->record->rank);
    for (enum direction way = 0; way < DIRECTIONS && row < grids->rows->count; way++) {
        struct entries bins = heat_bins(&item->counters, item->module, way);
        uint64_t(**heat)[MOST_SPANS] = &grids->heat[item->layer][way];
        if (bins.at == bins.end)
            continue;
        if (!*heat)
            *heat = needed(calloc(grids->rows->count, sizeof **heat));
        heat_regrid(&grids->time, bins, (*heat)[row]);
    }
}

static void add_peers(struct grids *grids, struct item *item)
{
    uint64_t ranks = grids->job->figures.value[JOB_RANKS], sender = (uint64_t)item->record->rank;
    size_t step = ranks_per_row_of(ranks);
    for (unsigned kind = 0; kind < MATRICES && sender < ranks; kind++) {
        struct entries peers = entries_named(item, matrix_table[kind].row);
        if (peers.at != peers.end && !grids->matrices[kind])
            grids->matrices[kind] = needed(calloc(MOST_RANK_ROWS, sizeof **grids->matrices));
        for (; peers.at != peers.end; peers.at++)
            if (peers.at->key < ranks)
                grids->matrices[kind][sender / step][peers.at->key / step] += peers.at->count;
    }
}

void grids_add(struct grids *grids, struct item *item)
{
    if (item->is_rank_totals && item->layer < LAYER_COUNT && item->layer != LAYER_MPI)
        add_heat(grids, item);
    else if (!item->is_rank_totals && item->layer == LAYER_MPI)
        add_peers(grids, item);
}

static void print_heat(const struct grids *grids, enum layer layer, enum direction way)
{
    json_open(NULL, '{');
    json_count("layer", layer);
    json_count("way", way);
    json_open("rows", '[');
    for (size_t row = 0; row < grids->rows->count; row++)
        json_counts(NULL, grids->heat[layer][way][row], grids->time.spans);
    json_close(']');
    json_close('}');
}

static void print_matrix(const struct grids *grids, unsigned kind)
{
    uint64_t ranks = grids->job->figures.value[JOB_RANKS];
    size_t step = ranks_per_row_of(ranks), size = (ranks + step - 1) / step;
    json_open(NULL, '{');
    json_text("title", matrix_table[kind].title);
    json_text("unit", matrix_table[kind].unit);
    json_count("step", step);
    json_open("rows", '[');
    for (size_t row = 0; row < size; row++)
        json_counts(NULL, grids->matrices[kind][row], size);
    json_close(']');
    json_close('}');
}

void grids_print(const struct grids *grids)
{
    json_count("span_ns", grids->time.width_ns);
    json_open("heat", '[');
    for (enum layer layer = 0; layer < LAYER_COUNT; layer++)
        for (enum direction way = 0; way < DIRECTIONS; way++)
            if (grids->heat[layer][way])
                print_heat(grids, layer, way);
    json_close(']');
    json_open("matrices", '[');
    for (unsigned kind = 0; kind < MATRICES; kind++)
        if (grids->matrices[kind])
            print_matrix(grids, kind);
    json_close(']');
}

void grids_free(struct grids *grids)
{
    for (enum layer layer = 0; layer < LAYER_COUNT; layer++)
        for (enum direction way = 0; way < DIRECTIONS; way++)
            free(grids->heat[layer][way]);
    for (unsigned kind = 0; kind < MATRICES; kind++)
        free(grids->matrices[kind]);
}
