#include "runtime/handles.h"

#include <string.h>

#include "common/hash.h"
#include "common/sys.h"
#include "runtime/lane.h"

/* Nodes are never unlinked, only emptied and used again, so a reader can always follow a chain. */
struct handle_node {
    uintptr_t key;
    struct handle_node *next;
    uint64_t value[HANDLE_VALUE_SIZE / 8];
};

#define FREE_KEY ((uintptr_t)0)
#define CHANGING_KEY UINTPTR_MAX

struct slab {
    size_t used;
    struct handle_node nodes[1000];
};

static struct handle_node *new_node(void)
{
    static struct slab *slab;
    struct slab *current = __atomic_load_n(&slab, __ATOMIC_ACQUIRE);
    size_t at = current ? __atomic_fetch_add(&current->used, 1, __ATOMIC_RELAXED) : SIZE_MAX;
    if (at < COUNT_OF(current->nodes))
        return &current->nodes[at];
    if (!(current = sys_allocate(sizeof *current)))
        return NULL;
    current->used = 1;
    __atomic_store_n(&slab, current, __ATOMIC_RELEASE);
    return current->nodes;
}

static struct handle_node **bucket_of(struct handle_map *map, uintptr_t key)
{
    return &map->buckets[hash_mix(key) % HANDLE_BUCKETS];
}

/* The first node of the chain with that key, which then becomes the caller's alone. */
static struct handle_node *claim(struct handle_node **bucket, uintptr_t key)
{
    for (struct handle_node *node = __atomic_load_n(bucket, __ATOMIC_ACQUIRE); node;
         node = node->next) {
        uintptr_t expected = key;
        if (__atomic_load_n(&node->key, __ATOMIC_RELAXED) == key &&
            __atomic_compare_exchange_n(&node->key, &expected, CHANGING_KEY, false,
                                        __ATOMIC_ACQUIRE, __ATOMIC_RELAXED))
            return node;
    }
    return NULL;
}

void handle_add(struct handle_map *map, uintptr_t key, const void *value, size_t size)
{
    struct handle_node **bucket = bucket_of(map, key), *node = claim(bucket, FREE_KEY);
    if (!node) {
        if (!(node = new_node())) {
            lane_note_loss();
            return;
        }
        node->key = CHANGING_KEY;
        node->next = __atomic_load_n(bucket, __ATOMIC_RELAXED);
        while (!__atomic_compare_exchange_n(bucket, &node->next, node, true, __ATOMIC_RELEASE,
                                            __ATOMIC_RELAXED))
            continue;
    }
    memcpy(node->value, value, size);
    __atomic_fetch_add(&map->count, 1, __ATOMIC_RELAXED);
    __atomic_store_n(&node->key, key, __ATOMIC_RELEASE);
}

static bool is_key(uintptr_t key)
{
    return key != FREE_KEY && key != CHANGING_KEY;
}

void *handle_find(struct handle_map *map, uintptr_t key)
{
    struct handle_node *node = __atomic_load_n(bucket_of(map, key), __ATOMIC_ACQUIRE);
    for (; node && is_key(key); node = node->next)
        if (__atomic_load_n(&node->key, __ATOMIC_ACQUIRE) == key)
            return node->value;
    return NULL;
}

bool handle_take(struct handle_map *map, uintptr_t key, void *value, size_t size)
{
    struct handle_node *node = is_key(key) ? claim(bucket_of(map, key), key) : NULL;
    if (!node)
        return false;
    memcpy(value, node->value, size);
    __atomic_fetch_sub(&map->count, 1, __ATOMIC_RELAXED);
    __atomic_store_n(&node->key, FREE_KEY, __ATOMIC_RELEASE);
    return true;
}

uintptr_t handle_next_key(struct handle_map *map, size_t *bucket)
{
    for (; handles_exist(map) && *bucket < HANDLE_BUCKETS; ++*bucket) {
        struct handle_node *node = __atomic_load_n(&map->buckets[*bucket], __ATOMIC_ACQUIRE);
        for (; node; node = node->next) {
            uintptr_t key = __atomic_load_n(&node->key, __ATOMIC_ACQUIRE);
            if (is_key(key))
                return key;
        }
    }
    return 0;
}
