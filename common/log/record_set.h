/* A collection of records, in which adding a record merges it with its match. */
#ifndef IOSONDE_RECORD_SET_H
#define IOSONDE_RECORD_SET_H

#include "common/index.h"
#include "common/log/record.h"

enum merge_scope {
    WITHIN_RANKS, /* only records of the same rank match */
    ACROSS_RANKS, /* the ranks of a file become one shared record, unless it is RECORD_PER_RANK */
};

/* Set `schema` and `scope` in a zeroed struct. */
struct record_set {
    const struct schema *schema;
    enum merge_scope scope;
    uint64_t lost; /* records that were malformed or found no memory */
    struct buffer slots, scratch;
    struct index index;
    size_t dead_bytes;
    struct counters counters;
};

void record_set_free(struct record_set *set);

/* Copies the record, which must not point into this set. */
void record_set_add(struct record_set *set, const struct record *record);

/* If the set has a shared record for this file, adds the counters to it and returns true. The
 * spread stays as it is: this is for a process whose rank the spread may already count. */
bool record_set_add_to_shared(struct record_set *set, const struct record *record);

struct record_walk {
    size_t at, next;
    struct record record;
};

/* Steps through the records, oldest first. Start from a zeroed walk, and add nothing meanwhile. */
bool record_set_step(const struct record_set *set, struct record_walk *walk);

#define RECORD_SET_EACH(walk, set) \
    for (struct record_walk walk = {0}; record_set_step(set, &(walk));)

/* Removes the record that the walk is at. */
void record_set_remove(struct record_set *set, const struct record_walk *walk);

#endif
