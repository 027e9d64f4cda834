/* Cuts a Darshan module into records, and brings those of old versions up to the newest. */
#include <inttypes.h>
#include <stdio.h>

#include "reader/darshan/log.h"

enum {
    MOST_ITEMS = 1 << 18, /* bins, stripes or servers in one record */
    UUID_SIZE = 16,
    UUID_WORDS = 2 * UUID_SIZE / WORD,
    MDHIM_SERVERS = 4,
    NO_SIZE = -1,
};

/* Words that later versions do not have, and the word of the layout that they came before. */
static const struct dropped {
    enum darshan_module_id module;
    uint32_t until, before, count;
} dropped_table[] = {
    {DARSHAN_POSIX, 1, 8, 4},        /* calls of streams */
    {DARSHAN_PNETCDF_FILE, 2, 1, 1}, /* independent opens */
    {DARSHAN_BGQ, 1, 0, 1},          /* padding */
    {DARSHAN_LUSTRE, 1, 0, 3},       /* the numbers of servers, and the first of them */
};

static uint32_t version_of(const struct darshan_record *record)
{
    return record->preamble->header.versions[record->module];
}

static struct dropped dropped_from(const struct darshan_record *record)
{
    for (size_t i = 0; i < COUNT_OF(dropped_table); i++)
        if (dropped_table[i].module == record->module &&
            version_of(record) <= dropped_table[i].until)
            return dropped_table[i];
    return (struct dropped){0};
}

/* The size of a record in words, up to its tail. */
static size_t fixed_words(const struct darshan_record *record)
{
    const struct darshan_layout *layout = darshan_layout(record->module);
    size_t count = RECORD_WORDS + dropped_from(record).count + layout->word_count;
    for (unsigned i = 0; version_of(record) < layout->version && i < layout->word_count; i++)
        count -= layout->words[i].since > version_of(record);
    return count + (record->module == DARSHAN_HEATMAP ? HEAT_WORDS : 0);
}

/* Returns the first of the dropped words, or 0. */
static uint64_t read_words(struct darshan_log *log, const char *stored)
{
    struct darshan_record *record = &log->original;
    const struct darshan_layout *layout = darshan_layout(record->module);
    struct dropped dropped = dropped_from(record);
    uint32_t version = version_of(record);
    uint64_t first_dropped = 0;
    unsigned as_stored =
        version == layout->version && !log->preamble.is_swapped ? layout->word_count : 0;
    size_t place = RECORD_WORDS + as_stored;
    memcpy(record->words, stored + (size_t)RECORD_WORDS * WORD, (size_t)as_stored * WORD);
    for (unsigned i = as_stored; i < layout->word_count; i++) {
        if (dropped.count && i == dropped.before) {
            first_dropped = darshan_word(log, stored, place);
            place += dropped.count;
        }
        record->words[i] = layout->words[i].since <= version
                               ? darshan_word(log, stored, place++)
                               : darshan_absent_word(&layout->words[i]);
    }
    for (unsigned i = 0; record->module == DARSHAN_HEATMAP && i < HEAT_WORDS; i++)
        record->words[i] = darshan_word(log, stored, place++);
    return first_dropped;
}

static int64_t items(uint64_t count, uint64_t words_each)
{
    return count <= MOST_ITEMS ? (int64_t)(count * words_each) : NO_SIZE;
}

/* Version 1 of Lustre has a stripe size and a stripe count where 2 counts its components and
 * stripes. */
static int64_t tail_words(const struct darshan_record *record)
{
    const uint64_t *words = record->words;
    switch (record->module) {
    case DARSHAN_HEATMAP:
        return items(words[HEAT_BIN_COUNT], DIRECTIONS);
    case DARSHAN_LUSTRE:
        if (version_of(record) == 1)
            return items(words[1], 1);
        if ((int64_t)words[0] < 1)
            return 0;
        return max_u64(words[0], words[1]) <= MOST_ITEMS
                   ? items(words[0], COMPONENT_WORDS) + items(words[1], 1)
                   : NO_SIZE;
    case DARSHAN_MDHIM:
        return items(words[MDHIM_SERVERS], 1);
    case DARSHAN_DFS:
        return UUID_WORDS;
    case DARSHAN_DAOS:
        return UUID_WORDS + 2;
    default:
        return 0;
    }
}

struct darshan_component darshan_component(const struct darshan_record *record, uint64_t number)
{
    bool is_swapped = record->preamble->is_swapped;
    struct darshan_component component = {{0, 0, -1, -1, 0, -1, -1}, ""};
    const char *stored = record->tail + number * COMPONENT_WORDS * WORD;
    if (version_of(record) == 1) {
        for (unsigned i = STRIPE_SIZE; i <= STRIPE_COUNT; i++)
            component.words[i] = (int64_t)word_at(record->tail - (size_t)2 * WORD, i, is_swapped);
        return component;
    }
    for (unsigned i = 0; i < POOL_NAME; i++)
        component.words[i] = (int64_t)word_at(stored, i, is_swapped);
    memcpy(component.pool, stored + (size_t)POOL_NAME * WORD, sizeof component.pool - 1);
    return component;
}

const char *darshan_targets(const struct darshan_record *record)
{
    uint64_t stored = word_at(record->stored, RECORD_WORDS, record->preamble->is_swapped);
    return record->tail + (version_of(record) == 1 ? 0 : stored * COMPONENT_WORDS * WORD);
}

/* Components that were never in use come last, and have no stripe size. */
static bool count_stripes(struct darshan_record *record)
{
    int64_t stored = version_of(record) == 1 ? 1 : (int64_t)record->words[0];
    uint64_t targets = record->words[1], *components = &record->words[0],
             *stripes = &record->words[1];
    for (*components = *stripes = 0; (int64_t)*components < stored; ++*components) {
        struct darshan_component component = darshan_component(record, *components);
        if (component.words[STRIPE_SIZE] == -1 && version_of(record) > 1)
            break;
        if ((uint64_t)component.words[STRIPE_COUNT] > targets - *stripes)
            return false;
        *stripes += (uint64_t)component.words[STRIPE_COUNT];
    }
    return true;
}

/* A rank that finished a moment apart from the first has one bin more or less, which Darshan's
 * tools even out. */
static void count_bins(struct darshan_log *log)
{
    struct darshan_record *record = &log->original;
    const uint64_t *first = log->first_heat, *words = record->words;
    if (!first[HEAT_BIN_COUNT])
        memcpy(log->first_heat, words, sizeof log->first_heat);
    bool is_near = words[HEAT_WIDTH] == first[HEAT_WIDTH] &&
                   words[HEAT_BIN_COUNT] + 1 - first[HEAT_BIN_COUNT] <= 2;
    record->shown_bins = is_near ? first[HEAT_BIN_COUNT] : words[HEAT_BIN_COUNT];
}

static char *put_uuid(char *out, const char *uuid)
{
    for (unsigned i = 0; i < UUID_SIZE; i++)
        out += sprintf(out, "%s%02x", i >= 4 && i <= 10 && i % 2 == 0 ? "-" : "",
                       (unsigned char)uuid[i]);
    return out;
}

/* DAOS has a pool and a container in place of a mount point, and numbers its objects. */
static void name_in_daos(struct darshan_log *log)
{
    static const char no_uuid[UUID_SIZE];
    const char *tail = log->original.tail;
    put_uuid(stpcpy(put_uuid(log->made_mount, tail), ":"), tail + UUID_SIZE);
    log->original.mount = log->made_mount;
    log->record.mount_size = 0;
    log->record.fs_type = "N/A";
    log->record.fs_type_size = (uint8_t)strlen(log->record.fs_type);
    if (log->original.module == DARSHAN_DAOS) {
        log->record.name = log->made_name;
        log->record.name_size = (uint16_t)sprintf(log->made_name, "%" PRIu64 ".%" PRIu64,
                                                  darshan_word(log, tail, UUID_WORDS),
                                                  darshan_word(log, tail, UUID_WORDS + 1));
    } else if (!memcmp(tail, no_uuid, UUID_SIZE) || !memcmp(tail + UUID_SIZE, no_uuid, UUID_SIZE)) {
        log->original.mount = NULL;
    }
}

static void name_record(struct darshan_log *log)
{
    struct record *record = &log->record;
    enum darshan_module_id id = log->original.module;
    const struct module *module = darshan_layout(id)->module;
    darshan_name_record(log, record, darshan_word(log, log->original.stored, RECORD_ID));
    record->module = (uint8_t)(module - log->reader.schema->modules);
    record->flags |= module->roles[ROLE_FILE_ID] != NO_ROW ? RECORD_VARIABLE : 0;
    record->flags |= id == DARSHAN_HEATMAP ? RECORD_NOT_A_FILE | RECORD_PER_RANK : 0;
    log->original.mount = NULL;
    if (id == DARSHAN_DFS || id == DARSHAN_DAOS)
        name_in_daos(log);
    if (id == DARSHAN_BGQ && record->name == log->made_name) {
        record->name = "darshan-bgq-record";
        record->name_size = (uint16_t)strlen(record->name);
    }
}

static bool fail(struct darshan_log *log, const char *why)
{
    log->region.failure = why;
    return false;
}

/* Fills `original`. False if the region has failed. */
static bool cut_record(struct darshan_log *log, uint64_t *first_dropped)
{
    struct darshan_record *record = &log->original;
    size_t fixed = fixed_words(record) * WORD;
    const char *stored = region_peek(&log->region, fixed);
    if (!stored)
        return false;
    *first_dropped = read_words(log, stored);
    int64_t tail = tail_words(record), rank = (int64_t)darshan_word(log, stored, RECORD_RANK);
    bool may_be_shared = record->module != DARSHAN_HEATMAP;
    if (tail == NO_SIZE || rank < (may_be_shared ? SHARED_RANK : 0) || rank > INT32_MAX)
        return fail(log, "a record is malformed");
    log->record.rank = (int32_t)rank;
    record->stored_size = fixed + (size_t)tail * WORD;
    if (!(record->stored = region_peek(&log->region, record->stored_size)))
        return false;
    record->tail = record->stored + fixed;
    region_skip(&log->region, record->stored_size);
    if (record->module == DARSHAN_HEATMAP)
        count_bins(log);
    if (record->module == DARSHAN_PNETCDF_FILE)
        record->words[1] += *first_dropped;
    return record->module != DARSHAN_LUSTRE || count_stripes(record) ||
           fail(log, "a file has more stripes than targets");
}

/* Version 1 of POSIX counted only some calls of streams, so Darshan's tools omit those files. */
static bool next_in_module(struct darshan_log *log)
{
    uint64_t first_dropped;
    while (region_fill(&log->region, 1) && cut_record(log, &first_dropped)) {
        if (log->original.module == DARSHAN_POSIX && (int64_t)first_dropped > 0)
            continue;
        name_record(log);
        return darshan_translate(log) || fail(log, "out of memory");
    }
    return false;
}

const struct record *darshan_next_record(struct log_reader *reader)
{
    struct darshan_log *log = (struct darshan_log *)reader;
    enum darshan_module_id *id = &log->original.module;
    while (!next_in_module(log)) {
        darshan_check_region(log, &log->region, *id);
        region_start(&log->region, (struct darshan_extent){0});
        do {
            if (*id + 1 == DARSHAN_KNOWN_MODULES)
                return NULL;
            ++*id;
        } while (!darshan_is_readable(log, *id) || !darshan_layout(*id)->module);
        region_start(&log->region, log->preamble.header.modules[*id]);
    }
    return &log->record;
}
