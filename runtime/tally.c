/* Counts how often each value comes, in bounded memory. The counts are exact up to TALLY_EXACT
 * different values. Past that, rare values give way to common ones, and what is dropped is summed.
 */
#include "common/hash.h"
#include "runtime/records.h"

enum { FIRST_CAPACITY = 4, GROWTH = 4, TURNED_AWAY_PER_TRY = 32 };

#define NO_VALUE UINT64_MAX
#define EACH_BYTE UINT64_C(0x0101010101010101)

ALWAYS_INLINE uint8_t tag_of(uint64_t value)
{
    return (uint8_t)(value * HASH_GOLDEN >> 56);
}

static uint8_t *tags_of(struct tally_table *table)
{
    return (uint8_t *)(table->entries + table->capacity);
}

/* Compares eight tags at a time. */
static struct tally_entry *find_exact(struct tally_table *table, uint64_t value)
{
    for (unsigned first = 0; first < table->used; first += sizeof(uint64_t)) {
        uint64_t tags;
        memcpy(&tags, tags_of(table) + first, sizeof tags);
        tags ^= tag_of(value) * EACH_BYTE;
        for (uint64_t same = (tags - EACH_BYTE) & ~tags & EACH_BYTE << 7; same; same &= same - 1) {
            unsigned at = first + (unsigned)__builtin_ctzll(same) / 8;
            if (at < table->used && table->entries[at].value == value)
                return &table->entries[at];
        }
    }
    return NULL;
}

static void add_exact(struct tally_table *table, struct tally_entry entry)
{
    table->entries[table->used] = entry;
    tags_of(table)[table->used] = tag_of(entry.value);
    table->used++;
}

ALWAYS_INLINE unsigned set_of(uint64_t value)
{
    return tag_of(value) / (256 / (TALLY_LOSSY / TALLY_WAYS));
}

ALWAYS_INLINE void drop(struct tally_overflow *overflow, struct tally_entry entry)
{
    overflow->by_bucket[size_bucket(entry.value)] += entry.count;
    overflow->zeroes += entry.count * !entry.value;
}

static struct tally_entry *rarest_in_set(struct tally_table *table, unsigned set)
{
    struct tally_entry *ways = &table->entries[(size_t)set * TALLY_WAYS], *rarest = ways;
    for (unsigned way = 1; way < TALLY_WAYS; way++)
        if (ways[way].count < rarest->count)
            rarest = &ways[way];
    return rarest;
}

/* A newcomer replaces the rarest entry of its set once the set has turned away as many calls as
 * that entry has had. A common value therefore gets in soon, and then stays. */
NEVER_INLINE void admit_or_drop(struct tally_table *table, struct tally_entry entry,
                                uint64_t pressure)
{
    struct tally_entry *rarest = rarest_in_set(table, set_of(entry.value)), dropped = entry;
    if (rarest->count <= pressure) {
        dropped = *rarest;
        *rarest = entry;
        pressure = 0;
    }
    tally_overflow(table)->turned_away[set_of(entry.value)] = (uint32_t)pressure;
    drop(tally_overflow(table), dropped);
}

/* Random values would make any branch here a guess, so hit and miss take the same path. */
ALWAYS_INLINE void add_lossy(struct tally_table *table, struct tally_entry run)
{
    unsigned set = set_of(run.value);
    struct tally_entry *ways = &table->entries[(size_t)set * TALLY_WAYS];
    uint64_t hits = 0, place = 0;
#pragma GCC unroll 4
    for (unsigned way = 0; way < TALLY_WAYS; way++) {
        uint64_t is_hit = ways[way].value == run.value;
        hits += is_hit;
        place += is_hit * way;
    }
    ways[place].count += run.count & -hits;
    run.count &= hits - 1;
    struct tally_overflow *overflow = tally_overflow(table);
    uint64_t before = overflow->turned_away[set], pressure = before + run.count;
    if (UNLIKELY((before ^ pressure) >= TURNED_AWAY_PER_TRY || run.count > 1)) {
        admit_or_drop(table, run, pressure);
        return;
    }
    overflow->turned_away[set] = (uint32_t)pressure;
    drop(overflow, run);
}

static struct tally_table *grow(struct target target, struct tally *tally)
{
    const struct tally_table *old = ref_get(&tally->table);
    unsigned capacity =
        (unsigned)min_u64(old ? old->capacity * GROWTH : FIRST_CAPACITY, TALLY_LOSSY);
    struct tally_table *table =
        lane_allocate(target.thread, tally_table_size(capacity), target_claim(target));
    if (!table)
        return NULL;
    table->capacity = capacity;
    for (; capacity == TALLY_LOSSY && table->used < capacity; table->used++)
        table->entries[table->used].value = NO_VALUE;
    for (unsigned i = 0; old && i < old->used; i++) {
        if (capacity == TALLY_LOSSY)
            admit_or_drop(table, old->entries[i], old->entries[i].count);
        else
            add_exact(table, old->entries[i]);
    }
    ref_set(&tally->table, table);
    tally->is_lossy = capacity == TALLY_LOSSY;
    return table;
}

static bool add_to_table(struct target target, struct tally *tally, struct tally_entry run)
{
    struct tally_table *table = ref_get(&tally->table);
    struct tally_entry *known = table && !tally->is_lossy ? find_exact(table, run.value) : NULL;
    if (known) {
        known->count += run.count;
        return true;
    }
    if (!tally->is_lossy && (!table || table->used == table->capacity) &&
        !(table = grow(target, tally)))
        return false;
    if (tally->is_lossy)
        add_lossy(table, run);
    else
        add_exact(table, run);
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

static void add_past_budget(struct target target, struct tally *tally, struct tally_entry run)
{
    struct target overflow = target_overflow(target);
    if (!ref_get(&overflow.record->file) ||
        !add_to_table(overflow, overflow_tally(target, overflow, tally), run))
        lane_note_loss();
}

NEVER_INLINE void add_run(struct target target, struct tally *tally, struct tally_entry run)
{
    if (run.count && !add_to_table(target, tally, run))
        add_past_budget(target, tally, run);
}

void tally_add_lossy(struct tally *tally, uint64_t value, uint64_t count)
{
    add_lossy(ref_target(&tally->table), (struct tally_entry){value, count});
}

void tally_change(struct target target, struct tally *tally, uint64_t value)
{
    struct tally_entry run = {tally->value, tally->count};
    tally->value = value;
    tally->count = 1;
    if (tally->is_lossy)
        tally_add_lossy(tally, run.value, run.count);
    else
        add_run(target, tally, run);
}
