#include "util/report/ranks.h"

#include <stdlib.h>

#include "util/base/memory.h"
#include "util/output/json.h"

#define RANK_COSTS_EACH(cost, layer)                                                  \
    for (const struct rank_cost *cost = (const struct rank_cost *)(layer).ranks.data; \
         (const char *)(cost) != (layer).ranks.data + (layer).ranks.size; (cost)++)

struct rank_figures {
    uint64_t time[LAYER_COUNT], bytes[DIRECTIONS], busy_time;
};

static int ascending(const void *first, const void *second)
{
    int32_t a = *(const int32_t *)first, b = *(const int32_t *)second;
    return ORDER_OF(a, b);
}

static size_t rank_count(const struct rank_rows *rows)
{
    return rows->ranks.size / sizeof(int32_t);
}

void rank_rows_find(struct rank_rows *rows, const struct profile *profile)
{
    needed(buffer_reserve(&rows->ranks, sizeof(int32_t)));
    for (size_t layer = 0; layer < COUNT_OF(profile->layers); layer++)
        RANK_COSTS_EACH (cost, profile->layers[layer])
            *(int32_t *)array_add(&rows->ranks, sizeof(int32_t)) = cost->rank;
    int32_t *ranks = (int32_t *)rows->ranks.data;
    size_t kept = 0;
    qsort(ranks, rank_count(rows), sizeof *ranks, ascending);
    for (size_t i = 0; i < rank_count(rows); i++)
        if (!kept || ranks[kept - 1] != ranks[i])
            ranks[kept++] = ranks[i];
    rows->ranks.size = kept * sizeof *ranks;
    rows->ranks_per_row = ranks_per_row_of(kept);
    rows->count = (kept + rows->ranks_per_row - 1) / rows->ranks_per_row;
}

static size_t place_of(const struct rank_rows *rows, int32_t rank)
{
    const int32_t *found =
        bsearch(&rank, rows->ranks.data, rank_count(rows), sizeof rank, ascending);
    return found ? (size_t)(found - (const int32_t *)rows->ranks.data) : rank_count(rows);
}

size_t rank_row_of(const struct rank_rows *rows, int32_t rank)
{
    size_t place = place_of(rows, rank);
    return place == rank_count(rows) ? rows->count : place / rows->ranks_per_row;
}

static void add_cost(struct rank_figures *figures, enum layer layer, const struct rank_cost *cost)
{
    if (layer == LAYER_COUNT)
        figures->busy_time += cost->busy_time;
    else if (layer != LAYER_USER)
        figures->time[layer] += layer == LAYER_MPI ? cost->busy_time : cost->own_time;
    for (enum direction way = 0; layer <= LAYER_STDIO && way < DIRECTIONS; way++)
        figures->bytes[way] += cost->bytes[way];
}

/* Threads' times overlap, so the I/O layers share the rank's busy time by their own times. */
static void fit_to_wall_time(struct rank_figures *figures)
{
    uint64_t summed = 0;
    for (enum layer layer = 0; layer < LAYER_COUNT; layer++)
        summed += layer == LAYER_MPI ? 0 : figures->time[layer];
    if (!figures->busy_time || summed <= figures->busy_time)
        return;
    for (enum layer layer = 0; layer < LAYER_COUNT; layer++)
        if (layer != LAYER_MPI)
            figures->time[layer] =
                (uint64_t)((unsigned __int128)figures->time[layer] * figures->busy_time / summed);
}

static void print_row(const int32_t *ranks, struct rank_figures *figures, size_t count)
{
    struct rank_figures sum = {0};
    size_t busiest = 0;
    for (size_t i = 0; i < count; i++) {
        fit_to_wall_time(&figures[i]);
        for (enum layer layer = 0; layer < LAYER_COUNT; layer++)
            sum.time[layer] += figures[i].time[layer];
        for (enum direction way = 0; way < DIRECTIONS; way++)
            sum.bytes[way] += figures[i].bytes[way];
        if (figures[i].busy_time > figures[busiest].busy_time)
            busiest = i;
    }
    json_open(NULL, '{');
    json_count("first", (uint64_t)ranks[0]);
    json_count("last", (uint64_t)ranks[count - 1]);
    json_count("ranks", count);
    json_counts("ns", sum.time, LAYER_COUNT);
    json_counts("bytes", sum.bytes, DIRECTIONS);
    json_count("busiest", (uint64_t)ranks[busiest]);
    json_count("busiest_ns", figures[busiest].busy_time);
    json_close('}');
}

void rank_rows_print(const struct rank_rows *rows, const struct profile *profile)
{
    size_t count = rank_count(rows);
    struct rank_figures *figures = needed(calloc(count + 1, sizeof *figures));
    for (enum layer layer = 0; layer <= LAYER_COUNT; layer++)
        RANK_COSTS_EACH (cost, profile->layers[layer])
            add_cost(&figures[place_of(rows, cost->rank)], layer, cost);
    json_open("rank_rows", '[');
    for (size_t at = 0; at < count; at += rows->ranks_per_row)
        print_row((const int32_t *)rows->ranks.data + at, figures + at,
                  min_u64(rows->ranks_per_row, count - at));
    json_close(']');
    free(figures);
}
