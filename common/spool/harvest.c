#include "common/spool/harvest.h"

#include <stdio.h>
#include <string.h>

#include "common/hash.h"
#include "common/sys.h"

/* The rows of HEATMAP that hold a rank's total of each role. */
static const char *const total_rows[ROLE_COUNT] = {
    [ROLE_TIME] = "F_RANK_TIME",           [ROLE_OWN_TIME] = "F_RANK_OWN_TIME",
    [ROLE_BYTES_READ] = "RANK_READ_BYTES", [ROLE_BYTES_WRITTEN] = "RANK_WRITE_BYTES",
    [ROLE_READS] = "RANK_READ_CALLS",      [ROLE_WRITES] = "RANK_WRITE_CALLS",
};

struct harvest {
    struct spool_view view;
    const struct schema *layout;
    struct record_set *set;
    struct clock_scale scale;
    uint64_t latest_us;
    uint64_t totals[BUSY_CLASSES][ROLE_COUNT];
    struct counters counters;
    struct buffer body;
};

#define LANES_OF(lane, harvest)                                                         \
    const struct spool_lane *lane =                                                     \
        spool_follow(&(harvest)->view, &(harvest)->view.header->lanes, sizeof *(lane)); \
    lane;                                                                               \
    (lane) = spool_follow(&(harvest)->view, &(lane)->next, sizeof *(lane))

static void add_tallied(struct harvest *harvest, unsigned row, uint64_t value, uint64_t count)
{
    const struct row *about = &harvest->counters.module->rows[row];
    if (about->kind == ROW_HISTOGRAM)
        counters_add(&harvest->counters, row, about->keys == KEYS_SIZE ? size_bucket(value) : value,
                     count);
    else if (value) /* Darshan leaves zero out of its common values */
        counters_add(&harvest->counters, row, value, count);
}

static void add_overflow(struct harvest *harvest, unsigned row, const struct tally_overflow *rest)
{
    const struct row *about = &harvest->counters.module->rows[row];
    for (unsigned bucket = 0; bucket < SIZE_BUCKETS; bucket++) {
        uint64_t count = rest->by_bucket[bucket];
        if (about->kind == ROW_TOP)
            counters_add(&harvest->counters, row, TOP_UNTALLIED,
                         count - (bucket ? 0 : min_u64(count, rest->zeroes)));
        else if (about->keys == KEYS_SIZE)
            counters_add(&harvest->counters, row, bucket, count);
    }
}

static void add_tally(struct harvest *harvest, unsigned row, const struct tally *tally)
{
    if (tally->count)
        add_tallied(harvest, row, tally->value, tally->count);
    const struct tally_table *table = spool_follow(&harvest->view, &tally->table, sizeof *table);
    if (!table || table->capacity > TALLY_LOSSY ||
        !spool_span(&harvest->view, table, tally_table_size(table->capacity)))
        return;
    for (unsigned i = 0; i < table->used && i < table->capacity; i++)
        add_tallied(harvest, row, table->entries[i].value, table->entries[i].count);
    if (table->capacity == TALLY_LOSSY)
        add_overflow(harvest, row, tally_overflow(table));
}

static void add_shapes(struct harvest *harvest, unsigned row, const struct shapes *shapes)
{
    const struct counted_shape *counted;
    const spool_ref *link = &shapes->first;
    counters_add(&harvest->counters, row, TOP_UNTALLIED, shapes->untallied);
    for (unsigned i = 0;
         i < SHAPES_EXACT && (counted = spool_follow(&harvest->view, link, sizeof *counted));
         i++, link = &counted->next)
        shape_add_to(&harvest->counters, row, &counted->shape, counted->count);
}

_Static_assert(sizeof(struct shapes) == sizeof(struct tally), "keyed rows have one size");

static uint64_t in_log_units(struct harvest *harvest, const struct row *about, uint64_t value)
{
    if (about->unit == UNIT_DURATION)
        return scale_duration(&harvest->scale, value);
    if (about->unit != UNIT_TIMESTAMP)
        return value;
    value = scale_moment(&harvest->scale, value) / 1000;
    harvest->latest_us = max_u64(harvest->latest_us, value);
    return value;
}

static void add_field(struct harvest *harvest, unsigned row, const uint64_t *words)
{
    const struct row *about = &harvest->counters.module->rows[row];
    size_t size =
        row_is_keyed(about) ? sizeof(struct tally) : (about->owner ? 2 : 1) * sizeof *words;
    if (!spool_span(&harvest->view, words, size))
        return;
    if (about->kind == ROW_SHAPES)
        add_shapes(harvest, row, (const struct shapes *)words);
    else if (row_is_keyed(about))
        add_tally(harvest, row, (const struct tally *)words);
    else if (*words)
        counters_add(&harvest->counters, row, about->owner ? words[1] : 0,
                     in_log_units(harvest, about, *words));
}

static void add_fields(struct harvest *harvest, const struct spool_record *live)
{
    const struct module *module = harvest->counters.module;
    const struct field *field = module->fields, *end = field + module->field_count;
    while (field < end) {
        unsigned group = field->group;
        size_t needed = sizeof *live + (group + 1) * sizeof *live->groups;
        const uint64_t *words = spool_span(&harvest->view, live, needed)
                                    ? spool_follow(&harvest->view, &live->groups[group], 0)
                                    : NULL;
        for (; field < end && field->group == group; field++)
            if (words)
                add_field(harvest, field->row, words + field->word);
    }
}

static void emit(struct harvest *harvest, struct record record)
{
    record.rank = harvest->view.header->rank < 0 ? 0 : harvest->view.header->rank;
    record.module = (uint8_t)(harvest->counters.module - harvest->layout->modules);
    if (record_pack(&record, &harvest->counters, NULL, &harvest->body))
        record_set_add(harvest->set, &record);
    else
        harvest->set->lost++;
}

static bool has_counters(const struct counters *counters)
{
    uint64_t any = 0;
    for (size_t i = 0; i < COUNT_OF(counters->present); i++)
        any |= counters->present[i];
    return any;
}

static void harvest_record(struct harvest *harvest, const struct spool_file *file,
                           const struct spool_record *live)
{
    const struct spool_header *header = harvest->view.header;
    if (live->module >= harvest->layout->module_count || file->flags & RECORD_UNLOGGED)
        return;
    const struct module *module = &harvest->layout->modules[live->module];
    if (module->layer == LAYER_COUNT || !(header->layers & BIT(module->layer)))
        return;
    counters_start(&harvest->counters, module);
    add_fields(harvest, live);
    if (!has_counters(&harvest->counters))
        return;
    counters_add(&harvest->counters, module->roles[ROLE_BLOCK_SIZE], 0, file->block_size);
    if (file->owner_size && file->owner_size < file->name_size)
        counters_add(&harvest->counters, module->roles[ROLE_FILE_ID], 0,
                     hash_bytes(file->name, file->owner_size));
    bool is_region = module->layer == LAYER_USER; /* whose I/O other layers have counted */
    for (enum role role = 0; !is_region && role < ROLE_COUNT; role++)
        harvest->totals[module->layer][role] += counters_role(&harvest->counters, role);
    harvest->totals[ANY_LAYER][ROLE_TIME] += counters_role(&harvest->counters, ROLE_OWN_TIME);
    emit(harvest,
         (struct record){.id = is_region ? hash_bytes(file->name, file->name_size) : file->id,
                         .name = file->name,
                         .name_size = file->name_size,
                         .mount_size = file->mount_size,
                         .fs_type = spool_file_fs_type(file),
                         .fs_type_size = (uint8_t)strlen(spool_file_fs_type(file)),
                         .flags = file->flags | (header->keeps_ranks ? RECORD_PER_RANK : 0)});
}

static void harvest_files(struct harvest *harvest, const struct spool_lane *lane)
{
    struct spool_view *view = &harvest->view;
    const struct spool_file *file = spool_follow(view, &lane->files, sizeof *file);
    for (; file; file = spool_follow(view, &file->next, sizeof *file)) {
        if (!spool_file_is_sound(view, file)) {
            view->broken = true;
            continue;
        }
        const struct spool_record *live = spool_follow(view, &file->records, sizeof *live);
        for (; live; live = spool_follow(view, &live->next, sizeof *live))
            harvest_record(harvest, file, live);
    }
}

static void add_named(struct harvest *harvest, const char *name, uint64_t value)
{
    counters_add(&harvest->counters, module_row(harvest->counters.module, name), 0, value);
}

static void add_heat(struct harvest *harvest, const struct spool_heat *heat)
{
    const struct module *module = harvest->counters.module;
    unsigned rows[DIRECTIONS] = {module_row(module, "READ_BIN_%"),
                                 module_row(module, "WRITE_BIN_%")};
    if (heat->level > MAX_HEAT_LEVEL)
        return;
    int64_t moved_ns = (int64_t)(harvest->scale.origin_ns - heat->origin_ns);
    uint64_t first_bin =
        heat->first_bin + (uint64_t)(moved_ns / (int64_t)(HEAT_BASE_NS << heat->level));
    for (unsigned bin = 0; bin < min_u64(heat->used_bins, HEAT_BINS); bin++)
        for (enum direction way = 0; way < DIRECTIONS; way++)
            counters_add(&harvest->counters, rows[way], heat_key(first_bin + bin, heat->level),
                         heat->bytes[bin][way]);
}

/* `class` is a layer or ANY_LAYER. */
static void add_totals(struct harvest *harvest, unsigned class)
{
    uint64_t busy = harvest->view.header->shared_busy[class];
    for (LANES_OF(lane, harvest)) {
        const struct spool_heat *heat =
            class == ANY_LAYER ? NULL
                               : spool_follow(&harvest->view, &lane->heat[class], sizeof *heat);
        if (heat)
            add_heat(harvest, heat);
        busy += lane->solo_busy[class];
    }
    /* A call that another thread sees in progress may already have ended. */
    add_named(harvest, "F_RANK_BUSY_TIME",
              min_u64(scale_duration(&harvest->scale, busy), harvest->totals[class][ROLE_TIME]));
    for (enum role role = 0; class != ANY_LAYER && role < ROLE_COUNT; role++)
        if (total_rows[role])
            add_named(harvest, total_rows[role], harvest->totals[class][role]);
}

static void harvest_totals(struct harvest *harvest, bool counts_process)
{
    const struct module *module = schema_module(harvest->layout, HEATMAP_MODULE);
    for (unsigned class = 0; module && class < BUSY_CLASSES; class ++) {
        char name[32] = HEATMAP_OF_ALL_LAYERS;
        counters_start(&harvest->counters, module);
        add_totals(harvest, class);
        if (class == ANY_LAYER)
            add_named(harvest, "RANK_PROCESSES", counts_process);
        else
            snprintf(name, sizeof name, HEATMAP_PREFIX "%s", layers[class].label);
        if (has_counters(&harvest->counters))
            emit(harvest, (struct record){.id = hash_bytes(name, strlen(name)),
                                          .name = name,
                                          .name_size = (uint16_t)strlen(name),
                                          .fs_type = "",
                                          .flags = RECORD_PER_RANK | RECORD_NOT_A_FILE});
    }
}

void spool_harvest(struct spool_view view, const struct schema *layout, bool counts_process,
                   struct record_set *set, struct job_figures *figures)
{
    struct harvest *harvest = sys_allocate(sizeof *harvest); /* the caller's stack may be small */
    if (!harvest) {
        figures->value[JOB_LOST]++;
        return;
    }
    harvest->view = view;
    harvest->layout = layout;
    harvest->set = set;
    harvest->scale = view.header->scale;
    for (LANES_OF(lane, harvest))
        harvest_files(harvest, lane);
    harvest_totals(harvest, counts_process);
    figures->value[JOB_END] = max_u64(figures->value[JOB_END], harvest->latest_us * 1000);
    figures->value[JOB_LOST] += view.header->lost + harvest->view.broken;
    figures->value[JOB_BROKEN_CALLS] |= view.header->has_broken_calls != 0;
    figures->value[JOB_PROCESSES] += counts_process;
    counters_free(&harvest->counters);
    buffer_free(&harvest->body);
    sys_release(harvest, sizeof *harvest);
}
