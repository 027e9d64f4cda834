/* The values of one record while they are being gathered or read. Adding a value is the one merge
 * rule, and it serves threads, processes, ranks and totals alike. A zeroed struct is ready for
 * counters_start. */
#ifndef IOSONDE_COUNTERS_H
#define IOSONDE_COUNTERS_H

#include "common/log/schema.h"
#include "common/log/varint.h"

/* A top row keeps this many values. The calls with other values are counted under TOP_UNTALLIED. */
enum { TOP_KEPT = 64, TOP_UNTALLIED = 0 };

/* One bin of a histogram, or one value of a top row. */
struct entry {
    uint64_t key, count;
    unsigned row;
};

struct entries {
    const struct entry *at, *end;
};

struct counters {
    const struct module *module;
    uint64_t present[MAX_ROWS / 64];
    uint64_t value[MAX_ROWS], owner[MAX_ROWS];
    struct buffer entries;
    size_t settled_size;
};

void counters_start(struct counters *counters, const struct module *module);
void counters_free(struct counters *counters);

/* Merges in one value. `key` is the bin of a keyed row, or the owner of an extreme. */
void counters_add(struct counters *counters, unsigned row, uint64_t key, uint64_t value);

/* Merges in all the values of other counters of the module. */
void counters_add_all(struct counters *counters, const struct counters *added);

/* Merges in encoded counters. False if they are malformed. */
bool counters_add_encoded(struct counters *counters, struct cursor *in, uint64_t time_base);

/* Appends the encoding, and returns the time base that decoding needs. */
uint64_t counters_encode(struct counters *counters, struct buffer *out);

static inline bool counters_has(const struct counters *counters, unsigned row)
{
    return row < MAX_ROWS && counters->present[row / 64] >> row % 64 & 1;
}

static inline uint64_t counters_stored(const struct counters *counters, unsigned row)
{
    bool has_value = counters_has(counters, row) && !row_is_keyed(&counters->module->rows[row]);
    return has_value ? counters->value[row] : 0;
}

uint64_t counters_evaluate(const struct counters *counters, const struct row *formula);

/* The value of a stored row or a formula. 0 for NO_ROW and for what never happened. */
static inline uint64_t counters_get(const struct counters *counters, unsigned row)
{
    if (row == NO_ROW)
        return 0;
    const struct row *about = &counters->module->rows[row];
    return about->kind == ROW_FORMULA ? counters_evaluate(counters, about)
                                      : counters_stored(counters, row);
}

uint64_t counters_named(const struct counters *counters, const char *name);

static inline uint64_t counters_role(const struct counters *counters, enum role role)
{
    return counters_get(counters, counters->module->roles[role]);
}

static inline uint64_t counters_bytes(const struct counters *counters)
{
    return counters_role(counters, ROLE_BYTES_READ) + counters_role(counters, ROLE_BYTES_WRITTEN);
}

/* A keyed row's entries in order of key, valid until the next change. */
struct entries counters_entries(struct counters *counters, unsigned row);

/* Whether the row is not 0 but unknown: there is none, or it was not measured. */
bool counters_lack(struct counters *counters, unsigned row);

/* The order of a top row: commonest first, then largest. */
static inline bool entry_outranks(const struct entry *a, const struct entry *b)
{
    return a->count != b->count ? a->count > b->count : a->key > b->key;
}

#endif
