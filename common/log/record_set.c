#include "common/log/record_set.h"

#include <string.h>

#include "common/hash.h"

enum { SLOT_ALIGNMENT = 8, TOLERATED_DEAD_BYTES = 1 << 20, DEAD_RANK = INT32_MIN };

/* A slot is a record without its pointers, followed by the name, file system type and body. */
#define SLOT_HEADER offsetof(struct record, name)

static size_t slot_size(const struct record *record)
{
    return round_up(SLOT_HEADER + record->name_size + record->fs_type_size + 2 + record->body_size,
                    SLOT_ALIGNMENT);
}

static void view_slot(const struct record_set *set, size_t at, struct record *record)
{
    memcpy(record, set->slots.data + at, SLOT_HEADER);
    record->name = set->slots.data + at + SLOT_HEADER;
    record->fs_type = record->name + record->name_size + 1;
    record->body = record->fs_type + record->fs_type_size + 1;
}

static uint32_t slot_number(size_t at)
{
    return (uint32_t)(at / SLOT_ALIGNMENT + 1);
}

static bool keeps_rank(const struct record_set *set, const struct record *record)
{
    return set->scope == WITHIN_RANKS || record->flags & RECORD_PER_RANK;
}

static uint64_t key_of(const struct record_set *set, const struct record *record)
{
    uint64_t rank = keeps_rank(set, record) ? (uint64_t)record->rank + 2 : 0;
    return hash_mix(record->id ^ (rank << 8 | record->module));
}

static bool matches(const struct record_set *set, const struct record *a, const struct record *b)
{
    return a->rank != DEAD_RANK && a->id == b->id && a->module == b->module &&
           keeps_rank(set, a) == keeps_rank(set, b) &&
           (!keeps_rank(set, a) || a->rank == b->rank) && !strcmp(a->name, b->name);
}

static bool find(const struct record_set *set, const struct record *record,
                 struct index_search *search, struct record_walk *found)
{
    *search = index_search(&set->index, key_of(set, record));
    for (uint32_t number; (number = index_next(search));) {
        found->at = (size_t)(number - 1) * SLOT_ALIGNMENT;
        view_slot(set, found->at, &found->record);
        if (matches(set, &found->record, record))
            return true;
    }
    return false;
}

/* Returns the new slot's number, or 0. */
static uint32_t append(struct record_set *set, const struct record *record)
{
    size_t at = set->slots.size;
    char *out =
        at / SLOT_ALIGNMENT < UINT32_MAX ? buffer_reserve(&set->slots, slot_size(record)) : NULL;
    if (!out)
        return 0;
    out = mempcpy(out, record, SLOT_HEADER);
    out = mempcpy(out, record->name, (size_t)record->name_size + 1);
    out = mempcpy(out, record->fs_type, (size_t)record->fs_type_size + 1);
    memcpy(out, record->body, record->body_size);
    set->slots.size += slot_size(record);
    return slot_number(at);
}

void record_set_remove(struct record_set *set, const struct record_walk *walk)
{
    const int32_t dead = DEAD_RANK;
    memcpy(set->slots.data + walk->at + offsetof(struct record, rank), &dead, sizeof dead);
    set->dead_bytes += slot_size(&walk->record);
}

bool record_set_step(const struct record_set *set, struct record_walk *walk)
{
    while (walk->next < set->slots.size) {
        walk->at = walk->next;
        view_slot(set, walk->at, &walk->record);
        walk->next += slot_size(&walk->record);
        if (walk->record.rank != DEAD_RANK)
            return true;
    }
    return false;
}

static void compact(struct record_set *set)
{
    size_t size = 0;
    index_clear(&set->index);
    RECORD_SET_EACH (walk, set) {
        index_insert(&set->index, key_of(set, &walk.record), slot_number(size)); /* never grows */
        memmove(set->slots.data + size, set->slots.data + walk.at, walk.next - walk.at);
        size += walk.next - walk.at;
    }
    set->slots.size = size;
    set->dead_bytes = 0;
}

static void compact_if_wasteful(struct record_set *set)
{
    if (set->dead_bytes > TOLERATED_DEAD_BYTES && set->dead_bytes > set->slots.size / 2)
        compact(set);
}

/* Leaves the record's counters, and no others, in the set's own. */
static bool unpack_alone(struct record_set *set, const struct record *record, struct spread *spread)
{
    counters_start(&set->counters, &set->schema->modules[record->module]);
    if (!record_unpack(record, &set->counters, spread))
        return false;
    if (record->rank != SHARED_RANK)
        *spread = record_own_spread(record, &set->counters);
    return true;
}

static bool merge(struct record_set *set, struct record_walk *held, struct index_search *search,
                  const struct record *added, bool extends_spread)
{
    struct spread spread, added_spread, ignored;
    if (!unpack_alone(set, added, &added_spread) || !unpack_alone(set, &held->record, &spread))
        return false;
    record_unpack(added, &set->counters, &ignored);
    if (extends_spread)
        spread_merge(&spread, &added_spread);
    struct record merged = *added;
    merged.flags |= held->record.flags;
    if (added->rank != held->record.rank)
        merged.rank = SHARED_RANK;
    uint32_t number =
        record_pack(&merged, &set->counters, &spread, &set->scratch) ? append(set, &merged) : 0;
    if (!number)
        return false;
    record_set_remove(set, held);
    index_replace(search, number);
    return true;
}

static bool insert(struct record_set *set, const struct record *record)
{
    size_t size = set->slots.size;
    uint32_t number = append(set, record);
    if (number && index_insert(&set->index, key_of(set, record), number))
        return true;
    set->slots.size = size;
    return false;
}

void record_set_add(struct record_set *set, const struct record *record)
{
    struct index_search search;
    struct record_walk held;
    compact_if_wasteful(set);
    if (find(set, record, &search, &held))
        set->lost += !merge(set, &held, &search, record, true);
    else
        set->lost += !insert(set, record);
}

bool record_set_add_to_shared(struct record_set *set, const struct record *record)
{
    struct index_search search;
    struct record_walk held;
    compact_if_wasteful(set);
    if (!find(set, record, &search, &held) || held.record.rank != SHARED_RANK)
        return false;
    set->lost += !merge(set, &held, &search, record, false);
    return true;
}

void record_set_free(struct record_set *set)
{
    buffer_free(&set->slots);
    buffer_free(&set->scratch);
    index_free(&set->index);
    counters_free(&set->counters);
    set->dead_bytes = 0;
}
