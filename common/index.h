/* A hash index from 64-bit keys to non-zero 32-bit values, which the owner gives a meaning. It
 * keeps only part of each key, so the owner checks every candidate. A zeroed index is empty. */
#ifndef IOSONDE_INDEX_H
#define IOSONDE_INDEX_H

#include "common/base.h"

struct index_slot {
    uint32_t tag, value;
};

struct index {
    struct index_slot *slots;
    uint32_t mask, count;
};

struct index_search {
    const struct index *index;
    uint32_t tag, at;
};

/* The key must be well mixed. */
static inline struct index_search index_search(const struct index *index, uint64_t key)
{
    uint32_t tag = (uint32_t)(key >> 32);
    return (struct index_search){index, tag, tag};
}

/* The next candidate, or 0. */
static inline uint32_t index_next(struct index_search *search)
{
    const struct index *index = search->index;
    while (index->slots) {
        struct index_slot slot = index->slots[search->at++ & index->mask];
        if (!slot.value || slot.tag == search->tag)
            return slot.value;
    }
    return 0;
}

/* Replaces the value that index_next has just returned. */
static inline void index_replace(struct index_search *search, uint32_t value)
{
    search->index->slots[(search->at - 1) & search->index->mask].value = value;
}

static inline size_t index_bytes(const struct index *index)
{
    return index->slots ? ((size_t)index->mask + 1) * sizeof *index->slots : 0;
}

/* False if there is no memory. */
bool index_insert(struct index *index, uint64_t key, uint32_t value);

/* Empties it, but keeps its memory. */
void index_clear(struct index *index);

void index_free(struct index *index);

#endif
