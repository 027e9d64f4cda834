/* Random counters, and the plainest possible model of how they merge. */
#ifndef IOSONDE_TEST_MODEL_H
#define IOSONDE_TEST_MODEL_H

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "common/log/builtin.h"
#include "common/log/record_set.h"
#include "tap.h"

enum { MODEL_KEYS = 6 };

struct model {
    uint64_t value[MAX_ROWS], owner[MAX_ROWS], bins[MAX_ROWS][MODEL_KEYS];
};

static inline const struct schema *the_schema(void)
{
    static const struct schema *schema;
    struct error error;
    if (!schema && !(schema = schema_parse(builtin_schema, builtin_schema_size, &error)))
        abort();
    return schema;
}

static inline uint64_t model_key(unsigned index)
{
    return UINT64_C(1) << 12 * index;
}

static inline void model_add(struct model *model, const struct row *about, unsigned row,
                             unsigned key, uint64_t value)
{
    uint64_t held = model->value[row], owner = about->owner ? key : 0;
    if (row_is_keyed(about)) {
        model->bins[row][key] += value;
    } else if (about->kind == ROW_SUM) {
        model->value[row] += value;
    } else if (value == held) {
        model->owner[row] = max_u64(model->owner[row], owner);
    } else if (!held || (about->kind == ROW_MIN ? value < held : value > held)) {
        model->value[row] = value;
        model->owner[row] = owner;
    }
}

/* Adds the same `count` values to both. Small values are common, so that there are ties. */
static inline void add_random(struct counters *counters, struct model *model, unsigned count)
{
    while (count) {
        unsigned row = random_below(counters->module->row_count), key = random_below(MODEL_KEYS);
        const struct row *about = &counters->module->rows[row];
        uint64_t value = 1 + (random_magnitude() >> 14);
        if (about->kind > ROW_TOP || about->kind == ROW_SHAPES)
            continue;
        counters_add(counters, row, row_is_keyed(about) ? model_key(key) : key, value);
        model_add(model, about, row, key, value);
        count--;
    }
}

static inline bool has_bins(struct entries entries, const uint64_t bins[MODEL_KEYS])
{
    for (unsigned key = 0; key < MODEL_KEYS; key++) {
        if (!bins[key])
            continue;
        if (entries.at == entries.end || entries.at->key != model_key(key) ||
            entries.at->count != bins[key])
            return false;
        entries.at++;
    }
    return entries.at == entries.end;
}

static inline bool matches_model(struct counters *counters, const struct model *model)
{
    bool matches = true;
    for (unsigned row = 0; row < counters->module->row_count; row++) {
        const struct row *about = &counters->module->rows[row];
        if (row_is_keyed(about))
            matches &= has_bins(counters_entries(counters, row), model->bins[row]);
        else if (about->kind <= ROW_TOP)
            matches &= counters_get(counters, row) == model->value[row];
        if (about->owner && model->value[row])
            matches &= counters->owner[row] == model->owner[row];
    }
    return matches;
}

static inline bool is_close(double found, long double wanted)
{
    return fabsl(found - wanted) <= 1e-7L * fabsl(wanted);
}

/* Two passes, in extended precision. */
static inline long double naive_variance(const struct rank_share *shares, size_t count,
                                         bool of_time)
{
    long double sum = 0, squares = 0;
    for (size_t i = 0; i < count; i++)
        sum += of_time ? shares[i].time : shares[i].bytes;
    for (size_t i = 0; i < count; i++)
        squares += powl((of_time ? shares[i].time : shares[i].bytes) - sum / count, 2);
    return squares / count;
}

/* The shares are in order of rank. */
static inline bool is_spread_of(const struct spread *spread, const struct rank_share *shares,
                                size_t count)
{
    const struct rank_share *fastest = shares, *slowest = shares;
    for (size_t i = 0; i < count; i++) {
        fastest = shares[i].time < fastest->time ? &shares[i] : fastest;
        slowest = shares[i].time > slowest->time ? &shares[i] : slowest;
    }
    return spread->ranks == count && !memcmp(&spread->fastest, fastest, sizeof *fastest) &&
           !memcmp(&spread->slowest, slowest, sizeof *slowest) &&
           is_close(spread_variance(spread, &spread->time), naive_variance(shares, count, true)) &&
           is_close(spread_variance(spread, &spread->bytes), naive_variance(shares, count, false));
}

/* A record with no body yet. It points to `name`. */
static inline struct record record_named(const char *name, int rank, unsigned module)
{
    return (struct record){.id = hash_bytes(name, strlen(name)),
                           .rank = rank,
                           .module = module,
                           .name = name,
                           .name_size = strlen(name),
                           .fs_type = ""};
}

#endif
