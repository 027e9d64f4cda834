/* The shape of an access to an array, and how a row of the kind `shapes` holds it: as entries whose
 * keys are the shape's hash, with 0 in the low bits for its count, and 1 + i for its word i. */
#ifndef IOSONDE_SHAPES_H
#define IOSONDE_SHAPES_H

#include "common/log/counters.h"

enum { SHAPE_DIMENSIONS = 5, SHAPE_WORDS = 1 + 2 * SHAPE_DIMENSIONS, SHAPE_PART_MASK = 15 };

/* Index 0 is the last dimension, which changes fastest. Dimensions that it lacks are 0. */
struct shape {
    union {
        struct {
            uint64_t bytes, lengths[SHAPE_DIMENSIONS], strides[SHAPE_DIMENSIONS];
        };
        uint64_t words[SHAPE_WORDS];
    };
};

ALWAYS_INLINE bool shape_equals(const struct shape *a, const struct shape *b)
{
    uint64_t difference = 0;
#pragma GCC unroll 11
    for (unsigned i = 0; i < SHAPE_WORDS; i++)
        difference |= a->words[i] ^ b->words[i];
    return !difference;
}

static inline bool entry_counts_shape(const struct entry *entry)
{
    return entry->key != TOP_UNTALLIED && !(entry->key & SHAPE_PART_MASK);
}

void shape_add_to(struct counters *counters, unsigned row, const struct shape *shape,
                  uint64_t count);

/* The count of the commonest shape after `previous`, or of all if that is NULL. NULL at the end. */
const struct entry *shapes_next(struct entries entries, const struct entry *previous);

/* The shape whose count is `counted`, which may be NULL. */
struct shape shape_at(struct entries entries, const struct entry *counted);

/* Keeps the commonest shapes of one sorted row. Returns the number of entries that remain. */
size_t shapes_trim(struct entry *entries, size_t count);

#endif
