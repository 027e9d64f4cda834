/* Entries of one size, each of which starts with its key. A key has no padding. */
#ifndef IOSONDE_MAP_H
#define IOSONDE_MAP_H

#include "common/hash.h"
#include "common/index.h"
#include "util/base/memory.h"

struct map {
    size_t key_size, entry_size;
    struct buffer entries; /* in the order that they were added */
    struct index index;
};

/* An empty map of a type whose first member is `key`. */
#define MAP_OF(type) \
    ((struct map){.key_size = sizeof(((type *)NULL)->key), .entry_size = sizeof(type)})

static inline size_t map_count(const struct map *map)
{
    return map->index.count;
}

static inline void *map_at(const struct map *map, size_t place)
{
    return map->entries.data + place * map->entry_size;
}

/* One more than the entry's place, or 0. Inlined, so that a constant `key_size` costs no call. */
ALWAYS_INLINE uint32_t map_number(const struct map *map, const void *key, size_t key_size)
{
    struct index_search search = index_search(&map->index, hash_bytes(key, key_size));
    for (uint32_t number; (number = index_next(&search));)
        if (!memcmp(map_at(map, number - 1), key, key_size))
            return number;
    return 0;
}

static inline void *map_find(const struct map *map, const void *key)
{
    uint32_t number = map_number(map, key, map->key_size);
    return number ? map_at(map, number - 1) : NULL;
}

/* For a key that it lacks. The entry has zeroes after the key, and may move the others. */
static inline void *map_add(struct map *map, const void *key)
{
    if (!index_insert(&map->index, hash_bytes(key, map->key_size), map->index.count + 1))
        needed(NULL);
    return memcpy(array_add(&map->entries, map->entry_size), key, map->key_size);
}

static inline void *map_get(struct map *map, const void *key)
{
    void *entry = map_find(map, key);
    return entry ? entry : map_add(map, key);
}

static inline void map_clear(struct map *map)
{
    map->entries.size = 0;
    index_clear(&map->index);
}

static inline void map_free(struct map *map)
{
    buffer_free(&map->entries);
    index_free(&map->index);
}

#endif
