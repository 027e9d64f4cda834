/* A map for elements that do not hold their key, which is two numbers. */
#ifndef IOSONDE_PAIR_MAP_H
#define IOSONDE_PAIR_MAP_H

#include "util/base/map.h"

struct pair_key {
    uint64_t first, second;
};

/* In a zeroed one, set `size` to that of an element. */
struct pair_map {
    size_t size;
    struct map map;
};

/* Elements are numbered from 1, in the order that they were added. 0 if there is none. */
uint32_t pair_map_find(const struct pair_map *pairs, uint64_t first, uint64_t second);

/* Adds a zeroed element if there is none, which may move the others. */
uint32_t pair_map_add(struct pair_map *pairs, uint64_t first, uint64_t second);

static inline void *pair_map_at(const struct pair_map *pairs, uint32_t number)
{
    return (char *)map_at(&pairs->map, number - 1) + sizeof(struct pair_key);
}

static inline void *pair_map_get(struct pair_map *pairs, uint64_t first, uint64_t second)
{
    return pair_map_at(pairs, pair_map_add(pairs, first, second));
}

static inline uint32_t pair_map_count(const struct pair_map *pairs)
{
    return (uint32_t)map_count(&pairs->map);
}

/* It is then empty, and can be used again. */
void pair_map_free(struct pair_map *pairs);

#endif
