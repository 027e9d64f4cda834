/* An array whose elements are found by a key of two numbers. */
#ifndef IOSONDE_KEYED_H
#define IOSONDE_KEYED_H

#include "common/buffer.h"
#include "common/index.h"

/* In a zeroed one, set `size` to that of an element. */
struct keyed {
    size_t size;
    struct buffer keys, elements;
    struct index index;
};

/* Elements are numbered from 1, in the order that they were added. 0 if there is none. */
uint32_t keyed_find(const struct keyed *keyed, uint64_t first, uint64_t second);

/* Adds a zeroed element if there is none, which may move the others. */
uint32_t keyed_add(struct keyed *keyed, uint64_t first, uint64_t second);

static inline void *keyed_at(const struct keyed *keyed, uint32_t number)
{
    return keyed->elements.data + (number - 1) * keyed->size;
}

static inline void *keyed_get(struct keyed *keyed, uint64_t first, uint64_t second)
{
    return keyed_at(keyed, keyed_add(keyed, first, second));
}

static inline uint32_t keyed_count(const struct keyed *keyed)
{
    return keyed->index.count;
}

/* It is then empty, and can be used again. */
void keyed_free(struct keyed *keyed);

#endif
