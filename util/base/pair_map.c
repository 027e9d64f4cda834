#include "util/base/pair_map.h"

#include "common/hash.h"
#include "util/base/memory.h"

struct key {
    uint64_t first, second;
};

static uint64_t hash_of(uint64_t first, uint64_t second)
{
    return hash_mix(hash_mix(HASH_GOLDEN + first) ^ second);
}

uint32_t keyed_find(const struct keyed *keyed, uint64_t first, uint64_t second)
{
    const struct key *keys = (const struct key *)keyed->keys.data;
    struct index_search search = index_search(&keyed->index, hash_of(first, second));
    for (uint32_t number; (number = index_next(&search));)
        if (keys[number - 1].first == first && keys[number - 1].second == second)
            return number;
    return 0;
}

uint32_t keyed_add(struct keyed *keyed, uint64_t first, uint64_t second)
{
    uint32_t number = keyed_find(keyed, first, second);
    if (number)
        return number;
    *(struct key *)array_add(&keyed->keys, sizeof(struct key)) = (struct key){first, second};
    array_add(&keyed->elements, keyed->size);
    if (!index_insert(&keyed->index, hash_of(first, second), keyed_count(keyed) + 1))
        needed(NULL);
    return keyed_count(keyed);
}

void keyed_free(struct keyed *keyed)
{
    buffer_free(&keyed->keys);
    buffer_free(&keyed->elements);
    index_free(&keyed->index);
    *keyed = (struct keyed){.size = keyed->size};
}
