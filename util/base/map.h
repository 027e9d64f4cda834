/* Entries of one size, each of which starts with its key. A key has no padding. */
#ifndef IOSONDE_EXPORT_KEYED_H
#define IOSONDE_EXPORT_KEYED_H

#include "common/hash.h"
#include "common/index.h"
#include "util/base/memory.h"

struct keyed {
    size_t key_size, entry_size;
    struct buffer entries; /* in the order that they were added */
    struct index index;
};

/* An empty table of a type whose first member is `key`. */
#define KEYED_OF(type) \
    ((struct keyed){.key_size = sizeof(((type *)NULL)->key), .entry_size = sizeof(type)})

static inline size_t keyed_count(const struct keyed *table)
{
    return table->index.count;
}

static inline void *keyed_at(const struct keyed *table, size_t number)
{
    return table->entries.data + number * table->entry_size;
}

static inline void *keyed_find(const struct keyed *table, const void *key)
{
    struct index_search search = index_search(&table->index, hash_bytes(key, table->key_size));
    for (uint32_t number; (number = index_next(&search));)
        if (!memcmp(keyed_at(table, number - 1), key, table->key_size))
            return keyed_at(table, number - 1);
    return NULL;
}

/* Finds it, or adds it with zeroes after the key. That moves the others. */
static inline void *keyed_get(struct keyed *table, const void *key)
{
    void *entry = keyed_find(table, key);
    if (entry)
        return entry;
    if (!index_insert(&table->index, hash_bytes(key, table->key_size), table->index.count + 1))
        needed(NULL);
    return memcpy(array_add(&table->entries, table->entry_size), key, table->key_size);
}

static inline void keyed_clear(struct keyed *table)
{
    table->entries.size = 0;
    index_clear(&table->index);
}

static inline void keyed_free(struct keyed *table)
{
    buffer_free(&table->entries);
    index_free(&table->index);
}

#endif
