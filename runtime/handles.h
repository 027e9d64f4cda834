/* A map from a library's handle, or any non-zero word, to a small struct. It takes no lock. A key
 * may be in it more than once. A zeroed map is empty. */
#ifndef IOSONDE_HANDLES_H
#define IOSONDE_HANDLES_H

#include "common/base.h"

enum { HANDLE_BUCKETS = 4096, HANDLE_VALUE_SIZE = 64 };

struct handle_map {
    size_t count;
    struct handle_node *buckets[HANDLE_BUCKETS];
};

static inline bool handles_exist(const struct handle_map *map)
{
    return __atomic_load_n(&map->count, __ATOMIC_RELAXED);
}

/* Without memory, the log notes a loss. */
void handle_add(struct handle_map *map, uintptr_t key, const void *value, size_t size);

/* The stored value, valid until the key is taken, or NULL. */
void *handle_find(struct handle_map *map, uintptr_t key);

/* Removes the key. Of several threads that try, one succeeds. */
bool handle_take(struct handle_map *map, uintptr_t key, void *value, size_t size);

/* Some key in a bucket from `*bucket` on, or 0. */
uintptr_t handle_next_key(struct handle_map *map, size_t *bucket);

#endif
