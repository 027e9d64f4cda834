#include "util/analysis/profile.h"

#include <stdlib.h>

#include "util/print.h"

const struct measure_info measure_table[MEASURES] = {
    [READS_MADE] = {"READS", "reads", false},
    [WRITES_MADE] = {"WRITES", "writes", false},
    [BYTES_READ] = {"BYTES_READ", "bytes_read", false},
    [BYTES_WRITTEN] = {"BYTES_WRITTEN", "bytes_written", false},
    [LOWER_BYTES_READ] = {"LOWER_READ_BYTES", "lower_bytes_read", false},
    [LOWER_BYTES_WRITTEN] = {"LOWER_WRITE_BYTES", "lower_bytes_written", false},
    [OPENS_MADE] = {"OPENS", "opens", false},
    [FAILED_CALLS] = {"FAILED_CALLS", "failed_calls", false},
    [WHOLE_TIME] = {"F_IO_TIME", "seconds", true},
    [OWN_TIME] = {"F_OWN_TIME", "own_seconds", true},
    [READ_TIME] = {"F_READ_CALL_TIME", "read_seconds", true},
    [WRITE_TIME] = {"F_WRITE_CALL_TIME", "write_seconds", true},
    [SYNC_TIME] = {"F_SYNC_TIME", "sync_seconds", true},
    [LOCK_TIME] = {"F_LOCK_TIME", "lock_seconds", true},
    [DIRECTORY_TIME] = {"F_DIR_TIME", "directory_seconds", true},
    [OTHER_TIME] = {"F_OTHER_META_TIME", "other_metadata_seconds", true},
    [FAILED_TIME] = {"F_FAILED_TIME", "failed_seconds", true},
};

static struct file_cost *file_of(struct profile *profile, const struct record *record)
{
    if (record->flags & RECORD_SYSTEM)
        return &profile->system;
    struct index_search search = index_search(&profile->file_index, record->id);
    for (uint32_t number; (number = index_next(&search));) {
        struct file_cost *file = (struct file_cost *)profile->files.data + number - 1;
        if (file->id == record->id && !strcmp(profile_name(profile, file), record->name))
            return file;
    }
    struct file_cost *file = array_add(&profile->files, sizeof *file);
    *file = (struct file_cost){.id = record->id, .name_at = profile->names.size};
    memcpy(array_add(&profile->names, (size_t)record->name_size + 1), record->name,
           record->name_size);
    if (!index_insert(&profile->file_index, record->id, (uint32_t)profile_file_count(profile)))
        needed(NULL);
    return file;
}

static void add_to_file(struct file_cost *file, const struct item *item, const uint64_t *measures)
{
    bool is_bottom = item->layer == LAYER_POSIX || item->layer == LAYER_STDIO;
    file->time += measures[OWN_TIME];
    file->flags |= item->record->flags;
    file->ranks[item->layer] += (uint32_t)max_u64(item->spread.ranks, 1);
    for (enum direction way = 0; way < DIRECTIONS && (is_bottom || !file->is_seen_at_bottom);
         way++) {
        if (is_bottom && !file->is_seen_at_bottom)
            file->bytes[way] = file->calls[way] = 0;
        file->bytes[way] += measures[BYTES_READ + way];
        file->calls[way] += measures[READS_MADE + way];
    }
    file->is_seen_at_bottom |= is_bottom;
}

static void add_record(struct profile *profile, const struct item *item, const uint8_t *rows)
{
    struct layer_cost *layer = &profile->layers[item->layer];
    uint64_t measures[MEASURES];
    for (enum measure measure = 0; measure < MEASURES; measure++) {
        measures[measure] = counters_get(&item->counters, rows[measure]);
        layer->measures[measure] += measures[measure];
    }
    layer->is_used = true;
    profile->time += measures[OWN_TIME];
    add_to_file(file_of(profile, item->record), item, measures);
}

struct rank_cost rank_cost_of(const struct item *item)
{
    const struct counters *counters = &item->counters;
    return (struct rank_cost){
        item->record->rank,
        counters_named(counters, "F_RANK_TIME"),
        counters_named(counters, "F_RANK_OWN_TIME"),
        counters_named(counters, "F_RANK_BUSY_TIME"),
        {counters_named(counters, "RANK_READ_BYTES"), counters_named(counters, "RANK_WRITE_BYTES")},
        {counters_named(counters, "RANK_READ_CALLS"), counters_named(counters, "RANK_WRITE_CALLS")},
    };
}

static int costliest_first(const void *first, const void *second)
{
    const struct file_cost *a = first, *b = second;
    if (a->time != b->time)
        return a->time > b->time ? -1 : 1;
    return a->name_at < b->name_at ? -1 : 1;
}

void profile_read(struct profile *profile, struct input *input, const struct filter *filter)
{
    const struct schema *schema = input->reader->schema;
    uint8_t rows[MAX_MODULES][MEASURES];
    struct gaps gaps = {0};
    struct item item = {0};
    for (unsigned module = 0; module < schema->module_count; module++)
        for (enum measure measure = 0; measure < MEASURES; measure++)
            rows[module][measure] =
                (uint8_t)module_row(&schema->modules[module], measure_table[measure].counter);
    profile->job = &input->reader->job;
    gaps_start(&gaps, input, filter);
    while (input_next(input, &item)) {
        if (!gaps_admit(&gaps, input, &item))
            continue;
        if (item.is_rank_totals)
            *(struct rank_cost *)array_add(&profile->layers[item.layer].ranks,
                                           sizeof(struct rank_cost)) = rank_cost_of(&item);
        else if (item.layer < LAYER_COUNT)
            add_record(profile, &item, rows[item.record->module]);
    }
    if (profile->files.size)
        qsort(profile->files.data, profile_file_count(profile), sizeof(struct file_cost),
              costliest_first);
    gaps_describe(&gaps, &profile->notices);
    gaps_free(&gaps);
    counters_free(&item.counters);
    index_free(&profile->file_index);
}

void profile_free(struct profile *profile)
{
    for (size_t layer = 0; layer < COUNT_OF(profile->layers); layer++)
        buffer_free(&profile->layers[layer].ranks);
    buffer_free(&profile->files);
    buffer_free(&profile->names);
    buffer_free(&profile->notices);
}

uint64_t file_cost_ranks(const struct file_cost *file)
{
    uint64_t most = 0;
    for (enum layer layer = 0; layer < LAYER_COUNT; layer++)
        most = max_u64(most, file->ranks[layer]);
    return most;
}

uint64_t rank_busy_time(const struct rank_cost *cost)
{
    return cost->busy_time;
}

uint64_t rank_bytes(const struct rank_cost *cost)
{
    return cost->bytes[READING] + cost->bytes[WRITING];
}

struct ranked {
    uint64_t value;
    int32_t rank;
};

static int least_first(const void *first, const void *second)
{
    const struct ranked *a = first, *b = second;
    if (a->value != b->value)
        return a->value < b->value ? -1 : 1;
    return (a->rank < b->rank) - (a->rank > b->rank);
}

struct distribution layer_distribution(const struct layer_cost *layer,
                                       uint64_t (*value_of)(const struct rank_cost *))
{
    const struct rank_cost *costs = (const struct rank_cost *)layer->ranks.data;
    size_t count = layer->ranks.size / sizeof *costs;
    if (!count)
        return (struct distribution){0};
    struct ranked *sorted = needed(calloc(count, sizeof *sorted));
    for (size_t i = 0; i < count; i++)
        sorted[i] = (struct ranked){value_of(&costs[i]), costs[i].rank};
    qsort(sorted, count, sizeof *sorted, least_first);
    uint64_t below = sorted[(count - 1) / 2].value, above = sorted[count / 2].value;
    struct distribution distribution = {
        count,          sorted[0].value,       below + (above - below) / 2, sorted[count - 1].value,
        sorted[0].rank, sorted[count - 1].rank};
    free(sorted);
    return distribution;
}
