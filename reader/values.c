#include "reader/values.h"

#include "common/log/shapes.h"

enum { TOP_PRINTED = 4, DECIMALS = 6 };

struct naming {
    const struct value_sink *sink;
    bool has_untallied; /* Darshan does not count the calls that its top rows leave out */
    char *stem;         /* just after the module's prefix */
    char name[MAX_COUNTER_NAME_SIZE], number[MAX_NUMBER_SIZE];
};

static void start_naming(struct naming *naming, const struct value_sink *sink,
                         const struct module *module)
{
    naming->sink = sink;
    naming->has_untallied = module->roles[ROLE_ABSENT] == NO_ROW;
    naming->stem = stpcpy(stpcpy(naming->name, module->prefix), "_");
}

static void give(struct naming *naming, char *name_end, char *number_end)
{
    *name_end = *number_end = '\0';
    naming->sink->take(naming->sink->context,
                       &(struct iosonde_counter){naming->name, naming->number,
                                                 (size_t)(name_end - naming->name),
                                                 (size_t)(number_end - naming->number), false});
}

static char *named(struct naming *naming, const char *name)
{
    return stpcpy(naming->stem, name);
}

static void give_count(struct naming *naming, char *name_end, uint64_t count)
{
    give(naming, name_end, put_unsigned(naming->number, count));
}

static void give_seconds(struct naming *naming, const char *name, uint64_t ns)
{
    give(naming, named(naming, name),
         put_seconds(naming->number, ns, naming->sink->is_precise ? 9 : DECIMALS));
}

static void give_real(struct naming *naming, const char *name, double real)
{
    give(naming, named(naming, name),
         real == 0 ? stpcpy(naming->number, "0.000000") : put_real(naming->number, "%f", real));
}

static void give_plain(struct naming *naming, const struct row *about, uint64_t value)
{
    uint64_t start_ns = naming->sink->grid.start_ns;
    if (about->unit == UNIT_DURATION)
        give_seconds(naming, about->name, value);
    else if (about->unit == UNIT_TIMESTAMP)
        give_seconds(naming, about->name, value * 1000 - min_u64(value * 1000, start_ns));
    else
        give_count(naming, named(naming, about->name), value);
}

static char *put_key(char *out, enum row_keys keys, uint64_t key)
{
    const char *error_name = keys == KEYS_ERRNO && key < 4096 ? strerrorname_np((int)key) : NULL;
    if (keys == KEYS_SIZE)
        return stpcpy(out, size_bucket_names[key]);
    if (error_name)
        return stpcpy(out, error_name);
    return put_unsigned(out, keys == KEYS_ALIGNMENT ? UINT64_C(1) << key % 64 : key);
}

static void give_bin(struct naming *naming, const struct row *about, uint64_t key, uint64_t count)
{
    const char *hole = strchr(about->name, '%');
    char *end = mempcpy(naming->stem, about->name, (size_t)(hole - about->name));
    give_count(naming, stpcpy(put_key(end, about->keys, key), hole + 1), count);
}

/* Ranges of size and of time are given even where they are empty. */
static void give_histogram(struct naming *naming, const struct row *about, struct entries bins)
{
    if (about->keys == KEYS_TIME) {
        uint64_t bytes[MOST_SPANS] = {0};
        heat_regrid(&naming->sink->grid, bins, bytes);
        for (unsigned span = 0; span < naming->sink->grid.spans; span++)
            give_bin(naming, about, span, bytes[span]);
    } else if (about->keys == KEYS_SIZE) {
        for (unsigned key = 0; key < SIZE_BUCKETS; key++)
            give_bin(naming, about, key,
                     bins.at != bins.end && bins.at->key == key ? bins.at++->count : 0);
    } else {
        for (; bins.at != bins.end; bins.at++)
            give_bin(naming, about, bins.at->key, bins.at->count);
    }
}

/* Fills `best` with a top row's commonest values, and zeroes what is left of it. */
static void find_top(struct entries entries, struct entry *best, size_t count)
{
    memset(best, 0, count * sizeof *best);
    for (; entries.at != entries.end; entries.at++) {
        struct entry moving = *entries.at;
        for (size_t place = 0; moving.key != TOP_UNTALLIED && place < count; place++) {
            if (entry_outranks(&moving, &best[place])) {
                struct entry beaten = best[place];
                best[place] = moving;
                moving = beaten;
            }
        }
    }
}

static char *named_place(struct naming *naming, const char *name, unsigned place, const char *part)
{
    return stpcpy(stpcpy(put_unsigned(named(naming, name), place + 1), "_"), part);
}

static void give_untallied(struct naming *naming, const char *name, struct entries entries)
{
    bool has_rest = entries.at != entries.end && entries.at->key == TOP_UNTALLIED;
    if (naming->has_untallied)
        give_count(naming, stpcpy(named(naming, "UNTALLIED_"), name),
                   has_rest ? entries.at->count : 0);
}

static void give_dimensions(struct naming *naming, unsigned place, const char *part,
                            const uint64_t *values)
{
    for (unsigned i = 0; i < SHAPE_DIMENSIONS; i++)
        give_count(naming, put_unsigned(named_place(naming, "ACCESS", place, part), i + 1),
                   values[i]);
}

static void give_shapes(struct naming *naming, struct entries entries)
{
    const struct entry *best[TOP_PRINTED] = {shapes_next(entries, NULL)};
    for (unsigned place = 1; place < TOP_PRINTED && best[place - 1]; place++)
        best[place] = shapes_next(entries, best[place - 1]);
    for (unsigned place = 0; place < TOP_PRINTED; place++) {
        struct shape shape = shape_at(entries, best[place]);
        give_count(naming, named_place(naming, "ACCESS", place, "ACCESS"), shape.bytes);
        give_dimensions(naming, place, "LENGTH_D", shape.lengths);
        give_dimensions(naming, place, "STRIDE_D", shape.strides);
    }
    for (unsigned place = 0; place < TOP_PRINTED; place++)
        give_count(naming, named_place(naming, "ACCESS", place, "COUNT"),
                   best[place] ? best[place]->count : 0);
    give_untallied(naming, "ACCESS", entries);
}

static void give_top(struct naming *naming, const char *name, struct entries entries)
{
    struct entry best[TOP_PRINTED];
    find_top(entries, best, TOP_PRINTED);
    for (unsigned place = 0; place < TOP_PRINTED; place++)
        give_count(naming, named_place(naming, name, place, name), best[place].key);
    for (unsigned place = 0; place < TOP_PRINTED; place++)
        give_count(naming, named_place(naming, name, place, "COUNT"), best[place].count);
    give_untallied(naming, name, entries);
}

static uint64_t count_unaligned(struct entries by_alignment, uint64_t mem_align)
{
    uint64_t count = 0;
    for (; by_alignment.at != by_alignment.end; by_alignment.at++)
        if (UINT64_C(1) << by_alignment.at->key % 64 < mem_align)
            count += by_alignment.at->count;
    return count;
}

static double ratio_of(const struct counters *counters, const struct row *about)
{
    uint64_t divisor = counters_get(counters, about->terms[1].row);
    return divisor ? (double)counters_get(counters, about->terms[0].row) / (double)divisor : 0;
}

static void give_row(struct naming *naming, struct counters *counters, unsigned row)
{
    const struct row *about = &counters->module->rows[row];
    uint64_t mem_align = naming->sink->mem_align;
    if (counters_has(counters, counters->module->roles[ROLE_ABSENT]) && !row_is_keyed(about) &&
        counters_lack(counters, row)) {
        bool is_real = about->unit == UNIT_DURATION || about->unit == UNIT_TIMESTAMP;
        give(naming, named(naming, about->name),
             stpcpy(naming->number, is_real ? "-1.000000" : "-1"));
        return;
    }
    switch (about->kind) {
    case ROW_HISTOGRAM:
        give_histogram(naming, about, counters_entries(counters, row));
        break;
    case ROW_SHAPES:
        give_shapes(naming, counters_entries(counters, row));
        break;
    case ROW_TOP:
        give_top(naming, about->name, counters_entries(counters, row));
        break;
    case ROW_RATIO:
        give_real(naming, about->name, ratio_of(counters, about));
        break;
    case ROW_UNALIGNED:
        give_plain(naming, about,
                   count_unaligned(counters_entries(counters, about->terms[0].row), mem_align));
        break;
    default:
        give_plain(naming, about,
                   about->kind == ROW_ALIGNMENT ? mem_align : counters_get(counters, row));
    }
}

static bool is_over_time(const struct row *about)
{
    return about->kind == ROW_HISTOGRAM && about->keys == KEYS_TIME;
}

void values_of_counters(const struct value_sink *sink, struct counters *counters)
{
    const struct module *module = counters->module;
    struct naming naming;
    start_naming(&naming, sink, module);
    bool is_heat_map = is_over_time(&module->rows[0]);
    bool has_heat = is_heat_map && (counters_has(counters, 0) || counters_has(counters, 1));
    if (has_heat)
        give_seconds(&naming, "F_BIN_WIDTH_SECONDS", sink->grid.width_ns);
    for (unsigned row = 0; row < min_u64(module->row_count, MAX_ROWS); row++) {
        const struct row *about = &module->rows[row];
        /* Not every total is kept in every heat map, so a missing one is not 0. */
        bool is_kept =
            !is_heat_map || (is_over_time(about) ? has_heat : counters_has(counters, row));
        if (!about->hidden && is_kept)
            give_row(&naming, counters, row);
        if (about->owner)
            give_count(&naming, named(&naming, about->owner),
                       counters_has(counters, row) ? counters->owner[row] : 0);
    }
}

void values_of_spread(const struct value_sink *sink, const struct module *module,
                      const struct spread *spread)
{
    struct naming naming;
    start_naming(&naming, sink, module);
    give_count(&naming, named(&naming, "RANKS"), max_u64(spread->ranks, 1));
    give_count(&naming, named(&naming, "FASTEST_RANK"), spread->fastest.rank);
    give_count(&naming, named(&naming, "FASTEST_RANK_BYTES"), spread->fastest.bytes);
    give_count(&naming, named(&naming, "SLOWEST_RANK"), spread->slowest.rank);
    give_count(&naming, named(&naming, "SLOWEST_RANK_BYTES"), spread->slowest.bytes);
    give_seconds(&naming, "F_FASTEST_RANK_TIME", spread->fastest.time);
    give_seconds(&naming, "F_SLOWEST_RANK_TIME", spread->slowest.time);
    give_real(&naming, "F_VARIANCE_RANK_TIME", spread_variance(spread, &spread->time) / 1e18);
    give_real(&naming, "F_VARIANCE_RANK_BYTES", spread_variance(spread, &spread->bytes));
}
