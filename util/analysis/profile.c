#include "util/analysis/profile.h"

#include <stdlib.h>

#include "common/hash.h"
#include "common/text.h"
#include "common/user_names.h"
#include "util/base/memory.h"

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

static struct file_cost *find_cost(const struct profile *profile, const struct buffer *costs,
                                   struct index *index, const char *name, size_t size, uint64_t id)
{
    struct index_search search = index_search(index, id);
    for (uint32_t number; (number = index_next(&search));) {
        struct file_cost *cost = (struct file_cost *)costs->data + number - 1;
        const char *known = profile_name(profile, cost);
        if (cost->id == id && !strncmp(known, name, size) && !known[size])
            return cost;
    }
    return NULL;
}

/* Finds or adds the entry for the first `size` bytes of `name`. */
static struct file_cost *cost_named(struct profile *profile, struct buffer *costs,
                                    struct index *index, const char *name, size_t size)
{
    uint64_t id = hash_bytes(name, size);
    struct file_cost *cost = find_cost(profile, costs, index, name, size, id);
    if (cost)
        return cost;
    cost = array_add(costs, sizeof *cost);
    *cost = (struct file_cost){.id = id, .name_at = profile->names.size};
    memcpy(array_add(&profile->names, size + 1), name, size);
    if (!index_insert(index, id, (uint32_t)(costs->size / sizeof *cost)))
        needed(NULL);
    return cost;
}

static struct file_cost *file_of(struct profile *profile, const struct item *item)
{
    if (item->record->flags & RECORD_SYSTEM)
        return &profile->system;
    return cost_named(profile, &profile->files, &profile->file_index, item->record->name,
                      record_file_size(item->record, &item->counters));
}

/* POSIX and STDIO are side by side, and each other layer is above those before it. */
static unsigned height_of(enum layer layer)
{
    return layer <= LAYER_STDIO ? LAYER_POSIX : layer;
}

static void add_transfers(struct file_cost *file, enum layer layer, const uint64_t *measures)
{
    bool has_calls = file->calls[READING] || file->calls[WRITING];
    if (!(measures[READS_MADE] || measures[WRITES_MADE]) ||
        (has_calls && height_of(layer) > file->layer))
        return;
    for (enum direction way = 0; way < DIRECTIONS; way++) {
        if (height_of(layer) != file->layer)
            file->bytes[way] = file->calls[way] = 0;
        file->bytes[way] += measures[BYTES_READ + way];
        file->calls[way] += measures[READS_MADE + way];
    }
    file->layer = height_of(layer);
}

static void add_to_file(struct file_cost *file, const struct item *item, const uint64_t *measures)
{
    file->time += measures[OWN_TIME];
    file->flags |= item->record->flags & ~RECORD_VARIABLE;
    if (!(item->record->flags & RECORD_VARIABLE))
        file->ranks[item->layer] += (uint32_t)max_u64(item->spread.ranks, 1);
    add_transfers(file, item->layer, measures);
}

static void add_to_variable(struct profile *profile, const struct item *item,
                            const uint64_t *measures)
{
    bool is_netcdf = item->layer == LAYER_NETCDF;
    struct file_cost *variable =
        cost_named(profile, is_netcdf ? &profile->netcdf_variables : &profile->variables,
                   is_netcdf ? &profile->netcdf_index : &profile->variable_index,
                   item->record->name, item->record->name_size);
    variable->own_time += measures[OWN_TIME];
    variable->time += measures[WHOLE_TIME];
    variable->ranks[item->layer] += (uint32_t)max_u64(item->spread.ranks, 1);
    add_transfers(variable, item->layer, measures);
    variable->layer = item->layer;
}

const char *variable_name_in_netcdf(const char *name, char *room)
{
    static const char mark[] = NETCDF_DATASET_MARK;
    const char *slash = strrchr(name, '/');
    if (!slash || slash == name || strlen(name) > MAX_NAME_SIZE)
        return name;
    const char *last = slash + 1 + (text_starts_with(slash + 1, mark) ? strlen(mark) : 0);
    stpcpy(mempcpy(room, name, (size_t)(slash - name) + (slash[-1] != ':')), last);
    return room;
}

/* The NetCDF variable that was stored through this dataset or variable of a lower layer, if any. */
static struct file_cost *variable_above(struct profile *profile, const struct file_cost *lower)
{
    char room[MAX_NAME_SIZE + 1];
    const char *name = variable_name_in_netcdf(profile_name(profile, lower), room);
    size_t size = strlen(name);
    struct file_cost *upper = find_cost(profile, &profile->netcdf_variables, &profile->netcdf_index,
                                        name, size, hash_bytes(name, size));
    /* NetCDF needs HDF5 for such a file, but may reach a classic one without PnetCDF. */
    for (enum direction way = 0; upper && lower->layer == LAYER_PNETCDF && way < DIRECTIONS; way++)
        if (upper->bytes[way] > lower->bytes[way])
            return NULL;
    return upper;
}

/* The lower layer also works outside the variable's calls, as when nc_close flushes its chunks. */
static void absorb(struct file_cost *upper, const struct file_cost *lower)
{
    upper->time = max_u64(upper->time, upper->own_time + lower->time);
    upper->ranks[lower->layer] = lower->ranks[lower->layer];
    for (enum direction way = 0; way < DIRECTIONS; way++) {
        if (lower->bytes[way] > upper->bytes[way]) {
            upper->bytes[way] = lower->bytes[way];
            upper->calls[way] = lower->calls[way];
        }
    }
}

/* Gives each variable one entry, so that no time is there twice. */
static void join_variables(struct profile *profile)
{
    struct file_cost *costs = (struct file_cost *)profile->variables.data;
    size_t kept = 0;
    for (size_t place = 0; place < profile_variable_count(profile); place++) {
        struct file_cost *upper = variable_above(profile, &costs[place]);
        if (upper)
            absorb(upper, &costs[place]);
        else
            costs[kept++] = costs[place];
    }
    profile->variables.size = kept * sizeof *costs;
    size_t size = profile->netcdf_variables.size;
    if (size)
        memcpy(array_add(&profile->variables, size), profile->netcdf_variables.data, size);
    buffer_free(&profile->netcdf_variables);
    index_free(&profile->netcdf_index);
}

/* Without own times, the record adds what it lengthens its file's longest layer by. */
static uint64_t time_added(struct profile *profile, const struct file_cost *file, enum layer layer,
                           uint64_t whole_time)
{
    if (file == &profile->system)
        return whole_time;
    size_t place = (size_t)(file - profile_file(profile, 0));
    while (profile->file_times.size <= place * sizeof(struct file_times))
        array_add(&profile->file_times, sizeof(struct file_times));
    uint64_t *time = &((struct file_times *)profile->file_times.data)[place].of[height_of(layer)];
    *time += whole_time;
    return *time - min_u64(*time, file->time);
}

static void note_measured(struct layer_cost *layer, struct item *item, const uint8_t *rows)
{
    for (enum measure measure = 0; measure < MEASURES; measure++)
        if (!(layer->measured & BIT(measure)) && !counters_lack(&item->counters, rows[measure]))
            layer->measured |= BIT(measure);
}

static void add_record(struct profile *profile, struct survey *survey, struct item *item,
                       const uint8_t *rows)
{
    struct layer_cost *layer = &profile->layers[item->layer];
    uint64_t measures[MEASURES];
    for (enum measure measure = 0; measure < MEASURES; measure++) {
        measures[measure] = counters_get(&item->counters, rows[measure]);
        layer->measures[measure] += measures[measure];
    }
    layer->is_used = true;
    struct file_cost *file = file_of(profile, item);
    if (profile->is_darshans) {
        note_measured(layer, item, rows);
        measures[OWN_TIME] = time_added(profile, file, item->layer, measures[WHOLE_TIME]);
    } else {
        layer->measured = BIT(MEASURES) - 1;
    }
    profile->time += measures[OWN_TIME];
    add_to_file(file, item, measures);
    survey_add(survey, item, file);
    if (counters_role(&item->counters, ROLE_FILE_ID))
        add_to_variable(profile, item, measures);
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

static void sort_costs(struct buffer *costs)
{
    if (costs->size)
        qsort(costs->data, costs->size / sizeof(struct file_cost), sizeof(struct file_cost),
              costliest_first);
}

static void find_measures(const struct module *module, uint8_t rows[MEASURES])
{
    for (enum measure measure = 0; measure < MEASURES; measure++)
        rows[measure] = (uint8_t)module_row(module, measure_table[measure].counter);
    rows[BYTES_READ] = module->roles[ROLE_BYTES_READ];
    rows[BYTES_WRITTEN] = module->roles[ROLE_BYTES_WRITTEN];
}

static void add_item(struct profile *profile, struct survey *survey, struct item *item,
                     const uint8_t *rows)
{
    if (item->layer == LAYER_COUNT && profile->is_darshans)
        survey_add_striping(survey, item);
    else if (item->is_rank_totals)
        *(struct rank_cost *)array_add(&profile->layers[item->layer].ranks,
                                       sizeof(struct rank_cost)) = rank_cost_of(item);
    else if (item->layer == LAYER_USER)
        regions_add(&profile->regions, item);
    else if (item->layer == LAYER_MPI)
        communication_add(&profile->communication, item);
    else if (item->layer < LAYER_COUNT)
        add_record(profile, survey, item, rows);
}

void profile_read(struct profile *profile, struct input *input, const struct filter *filter)
{
    const struct schema *schema = input->reader->schema;
    uint8_t rows[MAX_MODULES][MEASURES];
    struct gaps gaps = {0};
    struct item item = {0};
    profile->job = &input->reader->job;
    profile->is_darshans = job_is_darshans(profile->job);
    struct survey *survey = survey_create(profile, schema, filter);
    for (unsigned module = 0; module < schema->module_count; module++)
        find_measures(&schema->modules[module], rows[module]);
    gaps_start(&gaps, input, filter);
    while (input_next(input, &item))
        if (gaps_admit(&gaps, input, &item))
            add_item(profile, survey, &item, rows[item.record->module]);
    profile->is_damaged = input_problem(input, 0);
    gaps_describe(&gaps, &profile->notices);
    findings_draw(&profile->findings, survey);
    sort_costs(&profile->files);
    join_variables(profile);
    sort_costs(&profile->variables);
    regions_finish(&profile->regions, &input->names);
    communication_sort(&profile->communication);
    gaps_free(&gaps);
    buffer_free(&profile->file_times);
    counters_free(&item.counters);
    index_free(&profile->file_index);
    index_free(&profile->variable_index);
}

void profile_free(struct profile *profile)
{
    for (size_t layer = 0; layer < COUNT_OF(profile->layers); layer++)
        buffer_free(&profile->layers[layer].ranks);
    buffer_free(&profile->files);
    buffer_free(&profile->variables);
    buffer_free(&profile->communication.functions);
    buffer_free(&profile->names);
    buffer_free(&profile->notices);
    findings_free(&profile->findings);
    regions_free(&profile->regions);
}

uint64_t file_cost_ranks(const struct file_cost *file)
{
    uint64_t most = 0;
    for (enum layer layer = 0; layer < LAYER_COUNT; layer++)
        most = max_u64(most, file->ranks[layer]);
    return most;
}

void file_cost_add(struct file_cost *sum, const struct file_cost *file)
{
    sum->time += file->time;
    for (enum direction way = 0; way < DIRECTIONS; way++) {
        sum->bytes[way] += file->bytes[way];
        sum->calls[way] += file->calls[way];
    }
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
