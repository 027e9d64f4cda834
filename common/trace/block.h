/* How a running process keeps the events that it has not spilled yet: see spool/layout.h. A `place`
 * is a distance from the spool's header in words of eight bytes, and 0 is none. */
#ifndef IOSONDE_TRACE_BLOCK_H
#define IOSONDE_TRACE_BLOCK_H

#include <string.h>

#include "common/log/varint.h"
#include "common/trace/kinds.h"

struct spool_signature {
    uint8_t layer, count;
    uint8_t has_payloads; /* no bool, since a spool may hold anything */
    char kinds[MAX_VALUES];
    uint32_t tables[MAX_VALUES]; /* the place of a spool_table, for a kind that has one */
    uint32_t size;
    char text[]; /* ends in NUL, which the size includes */
};

/* For each constant: its mask and its value as varints, then its name and a NUL. */
struct spool_table {
    uint32_t count, size;
    char bytes[];
};

/* The table must have room for two varints and the name. */
static inline void spool_table_add(struct spool_table *table, uint64_t mask, uint64_t value,
                                   const char *name)
{
    char *end = stpcpy(varint_put(varint_put(table->bytes + table->size, mask), value), name) + 1;
    table->size = (uint32_t)(end - table->bytes);
    table->count++;
}

/* The value of a text or list is its size, and its payload follows the values, padded to words. */
struct raw_event {
    uint32_t signature, file; /* places */
    uint32_t thread;
    int32_t error;
    uint32_t size; /* in bytes */
    uint16_t depth, movement;
    uint64_t start, end, bytes, offset;
    uint64_t values[];
};

/* Events in the order that they ended. */
struct trace_block {
    uint32_t capacity, used; /* in bytes */
    uint64_t count;
    uint64_t turn; /* of a lane's two blocks, the one with the newer events has the higher */
    /* While it is being spilled: the size that the spill file has once it holds these events. */
    uint64_t spilled_until;
    uint64_t events[];
};

#endif
