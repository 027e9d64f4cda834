/* What each of a program's own regions cost. */
#ifndef IOSONDE_REGIONS_H
#define IOSONDE_REGIONS_H

#include "reader/event_names.h"
#include "reader/input.h"

/* Summed over ranks and threads. Times are nanoseconds. */
struct region_cost {
    size_t name; /* its number */
    uint64_t entries, wall_time, io_time, bytes[DIRECTIONS];
};

/* A zeroed list is empty. */
struct region_list {
    struct event_names names;
    struct buffer costs;
};

/* For a decoded record of the user layer. */
void regions_add(struct region_list *list, const struct item *item);

/* Gives ids their names from the whole log's table, and puts the most I/O time first. */
void regions_finish(struct region_list *list, const struct event_names *table);

void regions_free(struct region_list *list);

static inline size_t regions_count(const struct region_list *list)
{
    return list->costs.size / sizeof(struct region_cost);
}

static inline struct region_cost *regions_at(const struct region_list *list, size_t place)
{
    return (struct region_cost *)list->costs.data + place;
}

#endif
