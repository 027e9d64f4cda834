#include "util/base/pair_map.h"

uint32_t pair_map_find(const struct pair_map *pairs, uint64_t first, uint64_t second)
{
    struct pair_key key = {first, second};
    return map_number(&pairs->map, &key, sizeof key);
}

uint32_t pair_map_add(struct pair_map *pairs, uint64_t first, uint64_t second)
{
    uint32_t number = pair_map_find(pairs, first, second);
    if (number)
        return number;
    pairs->map.key_size = sizeof(struct pair_key);
    pairs->map.entry_size = sizeof(struct pair_key) + pairs->size;
    map_add(&pairs->map, &(struct pair_key){first, second});
    return pair_map_count(pairs);
}

void pair_map_free(struct pair_map *pairs)
{
    map_free(&pairs->map);
    *pairs = (struct pair_map){.size = pairs->size};
}
