/* The hash of a name. It is a record's id, so doc/log-format.md defines it. */
#ifndef IOSONDE_HASH_H
#define IOSONDE_HASH_H

#include <string.h>

#include "common/base.h"

#define HASH_GOLDEN UINT64_C(0x9e3779b97f4a7c15)

static inline uint64_t hash_mix(uint64_t word)
{
    unsigned __int128 product = (unsigned __int128)word * HASH_GOLDEN;
    return (uint64_t)product ^ (uint64_t)(product >> 64);
}

static inline uint64_t hash_bytes(const char *data, size_t size)
{
    uint64_t hash = HASH_GOLDEN + size, word = 0;
    if (size < sizeof word) {
        memcpy(&word, data, size);
        return hash_mix(hash_mix(hash ^ word));
    }
    for (size_t at = 0; at + sizeof word < size; at += sizeof word) {
        memcpy(&word, data + at, sizeof word);
        hash = hash_mix(hash ^ word);
    }
    memcpy(&word, data + size - sizeof word, sizeof word);
    return hash_mix(hash_mix(hash ^ word));
}

#endif
