/* Counts how often each value comes, in bounded memory. The counts are exact up to TALLY_CAPACITY
 * different values. Past that, rare values give way to common ones, and what is dropped is summed.
 */
#include <string.h>

#include "common/hash.h"
#include "runtime/records.h"

enum { FIRST_CAPACITY = 4, GROWTH = 4 };

static uint8_t tag_of(uint64_t value)
{
    return (uint8_t)(value * HASH_GOLDEN >> 56);
}

static struct tally_entry *find_entry(struct tally_table *table, uint64_t value)
{
    const uint8_t *tags = tally_tags(table), *end = tags + table->used;
    for (const uint8_t *at = tags; (at = memchr(at, tag_of(value), (size_t)(end - at))); at++)
        if (table->entries[at - tags].value == value)
            return &table->entries[at - tags];
    return NULL;
}

static void put_entry(struct tally_table *table, unsigned at, struct tally_entry entry)
{
    table->entries[at] = entry;
    tally_tags(table)[at] = tag_of(entry.value);
}

/* A newcomer replaces the entry under the hand once as many calls have been turned away as that
 * entry has had. A common value therefore gets in soon, and then stays. */
static void add_to_full_table(struct tally_table *table, struct tally_entry entry)
{
    struct tally_overflow *overflow = tally_overflow(table);
    unsigned at = table->hand++ % TALLY_CAPACITY;
    struct tally_entry dropped = entry;
    overflow->pressure += entry.count;
    if (table->entries[at].count <= overflow->pressure) {
        dropped = table->entries[at];
        put_entry(table, at, entry);
        overflow->pressure = 0;
    }
    overflow->by_bucket[size_bucket(dropped.value)] += dropped.count;
    overflow->nonzero += dropped.value ? dropped.count : 0;
}

static struct tally_table *grow(struct target target, struct tally *tally)
{
    const struct tally_table *old = ref_get(&tally->table);
    unsigned capacity = old ? old->capacity * GROWTH : FIRST_CAPACITY;
    struct tally_table *table =
        lane_allocate(target.thread, tally_table_size(capacity), target_claim(target));
    if (!table)
        return NULL;
    table->capacity = (uint16_t)capacity;
    for (; old && table->used < old->used; table->used++)
        put_entry(table, table->used, old->entries[table->used]);
    ref_set(&tally->table, table);
    return table;
}

static bool add_to_table(struct target target, struct tally *tally, struct tally_entry run)
{
    struct tally_table *table = ref_get(&tally->table);
    struct tally_entry *known = table ? find_entry(table, run.value) : NULL;
    if (known) {
        known->count += run.count;
    } else if (table && table->used == TALLY_CAPACITY) {
        add_to_full_table(table, run);
    } else {
        if ((!table || table->used == table->capacity) && !(table = grow(target, tally)))
            return false;
        put_entry(table, table->used, run);
        table->used++;
    }
    return true;
}

/* The same tally in the overflow record, or `tally` itself if it is there already. */
static struct tally *overflow_tally(struct target target, struct target overflow,
                                    struct tally *tally)
{
    unsigned index = 0;
    uintptr_t offset = UINTPTR_MAX;
    for (unsigned i = 0; i < module_group_counts[target.record->module]; i++) {
        uintptr_t distance = (uintptr_t)tally - (uintptr_t)ref_get(&target.record->groups[i]);
        uintptr_t in_overflow = (uintptr_t)tally - (uintptr_t)ref_get(&overflow.record->groups[i]);
        if (min_u64(distance, in_overflow) < offset) {
            offset = min_u64(distance, in_overflow);
            index = i;
        }
    }
    return (struct tally *)((char *)record_group(overflow, index, MAX_GROUP_SIZE) + offset);
}

__attribute__((noinline)) static void add_past_budget(struct target target, struct tally *tally,
                                                      struct tally_entry run)
{
    struct target overflow = target_overflow(target);
    if (!ref_get(&overflow.record->file) ||
        !add_to_table(overflow, overflow_tally(target, overflow, tally), run))
        lane_note_loss();
}

void tally_change(struct target target, struct tally *tally, uint64_t value)
{
    struct tally_entry run = {tally->value, tally->count};
    if (run.count && UNLIKELY(!add_to_table(target, tally, run)))
        add_past_budget(target, tally, run);
    tally->value = value;
    tally->count = 1;
}
