#include "common/log/counters.h"

#include <string.h>

#include "common/log/shapes.h"

/* Entries pile up unsorted, and are combined once they have doubled and passed this size. */
enum { UNSETTLED_BYTES = 32 << 10 };

void counters_start(struct counters *counters, const struct module *module)
{
    counters->module = module;
    memset(counters->present, 0, sizeof counters->present);
    counters->entries.size = counters->settled_size = 0;
}

void counters_free(struct counters *counters)
{
    buffer_free(&counters->entries);
}

static bool entry_precedes(const struct entry *a, const struct entry *b)
{
    return a->row != b->row ? a->row < b->row : a->key < b->key;
}

/* A Shell sort, since qsort may call malloc. */
ALWAYS_INLINE void sort_entries(struct entry *entries, size_t count,
                                bool before(const struct entry *, const struct entry *))
{
    size_t gap = 1;
    while (gap < count / 6)
        gap = gap * 3 + 1;
    for (; gap; gap /= 3) {
        for (size_t i = gap; i < count; i++) {
            struct entry moving = entries[i];
            size_t at = i;
            for (; at >= gap && before(&moving, &entries[at - gap]); at -= gap)
                entries[at] = entries[at - gap];
            entries[at] = moving;
        }
    }
}

/* Keeps the commonest values of one top row. Returns the number of entries that remain. */
static size_t trim_top(struct entry *entries, size_t count)
{
    size_t first = entries->key == TOP_UNTALLIED;
    if (count - first <= TOP_KEPT)
        return count;
    struct entry rest = {TOP_UNTALLIED, first ? entries->count : 0, entries->row};
    sort_entries(entries + first, count - first, entry_outranks);
    for (size_t i = first + TOP_KEPT; i < count; i++)
        rest.count += entries[i].count;
    entries[first ? 0 : TOP_KEPT] = rest;
    sort_entries(entries, TOP_KEPT + 1, entry_precedes);
    return TOP_KEPT + 1;
}

/* As those of one decoded record are. */
static bool are_in_order(const struct entry *entries, size_t count)
{
    for (size_t i = 1; i < count; i++)
        if (!entry_precedes(&entries[i - 1], &entries[i]))
            return false;
    return true;
}

static void settle(struct counters *counters)
{
    if (counters->settled_size == counters->entries.size)
        return;
    struct entry *entries = (struct entry *)counters->entries.data;
    size_t count = counters->entries.size / sizeof *entries, kept = 0;
    if (!are_in_order(entries, count))
        sort_entries(entries, count, entry_precedes);
    for (size_t next = 0; next < count;) {
        unsigned row = entries[next].row;
        size_t first = kept;
        bool has_shapes = counters->module->rows[row].kind == ROW_SHAPES;
        for (; next < count && entries[next].row == row; next++) {
            if (kept == first || entries[kept - 1].key != entries[next].key)
                entries[kept++] = entries[next];
            else if (!has_shapes || !(entries[next].key & SHAPE_PART_MASK))
                entries[kept - 1].count += entries[next].count;
        }
        if (has_shapes)
            kept = first + shapes_trim(entries + first, kept - first);
        if (counters->module->rows[row].kind == ROW_TOP)
            kept = first + trim_top(entries + first, kept - first);
    }
    counters->entries.size = counters->settled_size = kept * sizeof *entries;
}

/* In a sum over many records, most keys have been seen before. */
static bool add_to_settled(struct counters *counters, const struct entry *entry)
{
    struct entry *at = (struct entry *)counters->entries.data;
    for (size_t left = counters->settled_size / sizeof *at; left > 1; left -= left / 2)
        at += entry_precedes(entry, at + left / 2) ? 0 : left / 2;
    if (at->row != entry->row || at->key != entry->key ||
        counters->module->rows[entry->row].kind == ROW_SHAPES)
        return false;
    at->count += entry->count;
    return true;
}

static void add_entry(struct counters *counters, struct entry entry)
{
    if (counters->settled_size && add_to_settled(counters, &entry))
        return;
    struct entry *room = buffer_reserve(&counters->entries, sizeof entry);
    if (!room)
        return;
    *room = entry;
    counters->entries.size += sizeof entry;
    if (counters->entries.size > 2 * counters->settled_size + UNSETTLED_BYTES)
        settle(counters);
}

/* Ties go to the larger owner, so that the order of merging never shows. */
static bool replaces(const struct counters *counters, unsigned row, uint64_t owner, uint64_t value)
{
    if (value == counters->value[row])
        return owner > counters->owner[row];
    return (value > counters->value[row]) == (counters->module->rows[row].kind == ROW_MAX);
}

ALWAYS_INLINE void add_value(struct counters *counters, unsigned row, uint64_t key, uint64_t value)
{
    if (!value)
        return;
    const struct row *about = &counters->module->rows[row];
    bool had = counters_has(counters, row);
    counters->present[row / 64] |= UINT64_C(1) << row % 64;
    if (row_is_keyed(about)) {
        add_entry(counters, (struct entry){key, value, row});
    } else if (had && about->kind == ROW_SUM) {
        counters->value[row] += value;
    } else if (!had || replaces(counters, row, key, value)) {
        counters->value[row] = value;
        counters->owner[row] = key;
    }
}

void counters_add(struct counters *counters, unsigned row, uint64_t key, uint64_t value)
{
    if (row != NO_ROW)
        add_value(counters, row, key, value);
}

void counters_add_all(struct counters *counters, const struct counters *added)
{
    const struct entry *entries = (const struct entry *)added->entries.data;
    for (unsigned word = 0; word < COUNT_OF(added->present); word++) {
        for (uint64_t bits = added->present[word]; bits; bits &= bits - 1) {
            unsigned row = word * 64 + (unsigned)__builtin_ctzll(bits);
            if (!row_is_keyed(&added->module->rows[row]))
                add_value(counters, row, added->owner[row], added->value[row]);
        }
    }
    for (size_t i = 0; i < added->entries.size / sizeof *entries; i++)
        add_value(counters, entries[i].row, entries[i].key, entries[i].count);
}

uint64_t counters_evaluate(const struct counters *counters, const struct row *formula)
{
    uint64_t sums[2] = {0, 0};
    for (unsigned i = 0; i < formula->term_count; i++)
        sums[formula->terms[i].negative] += counters_stored(counters, formula->terms[i].row);
    return sums[0] - min_u64(sums[0], sums[1]); /* rounding must not go below zero */
}

uint64_t counters_named(const struct counters *counters, const char *name)
{
    return counters_get(counters, module_row(counters->module, name));
}

struct entries counters_entries(struct counters *counters, unsigned row)
{
    if (!counters_has(counters, row) || !counters->entries.data)
        return (struct entries){NULL, NULL};
    settle(counters);
    const struct entry *at = (const struct entry *)counters->entries.data;
    const struct entry *last = at + counters->entries.size / sizeof *at;
    while (at < last && at->row < row)
        at++;
    const struct entry *end = at;
    while (end < last && end->row == row)
        end++;
    return (struct entries){at, end};
}

bool counters_lack(struct counters *counters, unsigned row)
{
    if (row == NO_ROW)
        return true;
    const struct row *about = &counters->module->rows[row];
    unsigned source = about->kind == ROW_FORMULA ? about->terms[0].row : row;
    struct entries absent = counters_entries(counters, counters->module->roles[ROLE_ABSENT]);
    for (; absent.at != absent.end; absent.at++)
        if (absent.at->key == source)
            return !counters_has(counters, source);
    return false;
}

static char *put_entries(char *out, struct entries entries)
{
    out = varint_put(out, (uint64_t)(entries.end - entries.at));
    for (uint64_t key = 0; entries.at != entries.end; key = entries.at++->key)
        out = varint_put(varint_put(out, entries.at->key - key), entries.at->count);
    return out;
}

struct encoding {
    char *out;
    unsigned next_row;
    uint64_t time_base, time;
};

static void put_row(struct encoding *encoding, struct counters *counters, unsigned row)
{
    const struct row *about = &counters->module->rows[row];
    char *out = varint_put(encoding->out, row + 1 - encoding->next_row);
    uint64_t value = counters->value[row];
    if (row_is_keyed(about)) {
        out = put_entries(out, counters_entries(counters, row));
    } else if (about->unit == UNIT_TIMESTAMP) {
        if (!encoding->time_base)
            encoding->time_base = encoding->time = value;
        out = varint_put(out, zigzag(value - encoding->time));
        encoding->time = value;
    } else {
        out = varint_put(out, value);
    }
    encoding->out = about->owner ? varint_put(out, counters->owner[row]) : out;
    encoding->next_row = row + 1;
}

uint64_t counters_encode(struct counters *counters, struct buffer *out)
{
    settle(counters);
    size_t most = (size_t)3 * VARINT_MAX_SIZE * MAX_ROWS + counters->entries.size;
    struct encoding encoding = {.out = buffer_reserve(out, most)};
    out->failed |= counters->entries.failed;
    if (!encoding.out)
        return 0;
    for (unsigned word = 0; word < COUNT_OF(counters->present); word++)
        for (uint64_t bits = counters->present[word]; bits; bits &= bits - 1)
            put_row(&encoding, counters, word * 64 + (unsigned)__builtin_ctzll(bits));
    buffer_commit(out, varint_put(encoding.out, 0));
    return encoding.time_base;
}

static void add_encoded_entries(struct counters *counters, unsigned row, struct cursor *in)
{
    uint64_t key = 0;
    for (uint64_t left = varint_get(in); left && !in->failed; left--) {
        key += varint_get(in);
        add_value(counters, row, key, varint_get(in));
    }
}

bool counters_add_encoded(struct counters *counters, struct cursor *in, uint64_t time_base)
{
    const struct module *module = counters->module;
    for (uint64_t next_row = 0, step; (step = varint_get(in));) {
        if (step > module->row_count - next_row)
            return false;
        next_row += step;
        unsigned row = (unsigned)next_row - 1;
        const struct row *about = &module->rows[row];
        if (row_is_keyed(about)) {
            add_encoded_entries(counters, row, in);
            continue;
        }
        uint64_t value = varint_get(in);
        if (about->unit == UNIT_TIMESTAMP)
            value = time_base += unzigzag(value);
        add_value(counters, row, about->owner ? varint_get(in) : 0, value);
    }
    return !in->failed;
}
