#include "util/analysis/regions.h"

#include <stdlib.h>

#include "util/base/memory.h"

static void add_cost(struct region_list *list, const char *name, const struct region_cost *cost)
{
    size_t number = event_names_add(&list->names, name);
    struct region_cost *sum = number < regions_count(list) ? regions_at(list, number)
                                                           : array_add(&list->costs, sizeof *sum);
    sum->name = number;
    sum->entries += cost->entries;
    sum->wall_time += cost->wall_time;
    sum->io_time += cost->io_time;
    for (enum direction way = 0; way < DIRECTIONS; way++)
        sum->bytes[way] += cost->bytes[way];
}

void regions_add(struct region_list *list, const struct item *item)
{
    const struct counters *counters = &item->counters;
    struct region_cost cost = {
        0,
        counters_named(counters, "ENTRIES"),
        counters_named(counters, "F_WALL_TIME"),
        counters_named(counters, "F_IO_TIME"),
        {counters_named(counters, "BYTES_READ"), counters_named(counters, "BYTES_WRITTEN")}};
    if (cost.entries || cost.wall_time)
        add_cost(list, item->record->name, &cost);
}

static int costliest_first(const void *first, const void *second)
{
    const struct region_cost *a = first, *b = second;
    if (a->io_time != b->io_time)
        return a->io_time > b->io_time ? -1 : 1;
    if (a->wall_time != b->wall_time)
        return a->wall_time > b->wall_time ? -1 : 1;
    return a->name < b->name ? -1 : 1;
}

void regions_finish(struct region_list *list, const struct event_names *table)
{
    struct region_list named = {0};
    for (size_t place = 0; place < regions_count(list); place++)
        add_cost(&named, event_names_resolve(table, event_names_at(&list->names, place)),
                 regions_at(list, place));
    regions_free(list);
    *list = named;
    if (list->costs.size)
        qsort(list->costs.data, regions_count(list), sizeof(struct region_cost), costliest_first);
}

void regions_free(struct region_list *list)
{
    event_names_free(&list->names);
    buffer_free(&list->costs);
}
