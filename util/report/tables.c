#include "util/report/tables.h"

#include "util/output/json.h"
#include "util/output/print.h"
#include "util/report/page.h"
#include "util/report/totals.h"

enum { MOST_DETAILED = 300, FILES_ROOM = 8 << 20, VARIABLES_ROOM = 1 << 20 };

void tables_start(struct tables *tables, const struct profile *profile, const struct schema *schema)
{
    const struct region_list *regions = &profile->regions;
    tables->profile = profile;
    tables->records = (struct record_set){.schema = schema, .scope = ACROSS_RANKS};
    for (size_t place = 0; place < MOST_DETAILED; place++) {
        if (place < profile_file_count(profile))
            event_names_add(&tables->detailed[TABLE_FILES],
                            profile_name(profile, profile_file(profile, place)));
        if (place < profile_variable_count(profile))
            event_names_add(&tables->detailed[TABLE_VARIABLES],
                            profile_name(profile, profile_variable(profile, place)));
        if (place < regions_count(regions))
            event_names_add(&tables->detailed[TABLE_REGIONS],
                            event_names_at(&regions->names, regions_at(regions, place)->name));
    }
}

static enum table_id table_of(const struct tables *tables, const struct record *record)
{
    if (tables->records.schema->modules[record->module].layer == LAYER_USER)
        return TABLE_REGIONS;
    return record->flags & RECORD_VARIABLE ? TABLE_VARIABLES : TABLE_FILES;
}

static size_t row_of(const struct tables *tables, const struct record *record)
{
    char room[MAX_NAME_SIZE + 1];
    const struct event_names *rows = &tables->detailed[table_of(tables, record)];
    size_t row = event_names_find(rows, record->name);
    if (row == NO_NAME && record->flags & RECORD_VARIABLE)
        row = event_names_find(rows, variable_name_in_netcdf(record->name, room));
    return row;
}

void tables_add(struct tables *tables, const struct item *item)
{
    struct record record = *item->record;
    record.flags &= ~RECORD_PER_RANK;
    if (item->layer < LAYER_COUNT && item->layer != LAYER_MPI && !(record.flags & RECORD_SYSTEM) &&
        row_of(tables, &record) != NO_NAME)
        record_set_add(&tables->records, &record);
}

/* Names share their directories: a row gives its own by number, or spells it out if it is new. */
static void print_cost(const char *name, const struct file_cost *cost,
                       struct event_names *directories)
{
    char directory[MAX_NAME_SIZE + 1];
    const char *slash = strrchr(name, '/');
    size_t size = slash ? min_u64((size_t)(slash + 1 - name), MAX_NAME_SIZE) : 0;
    size_t known = event_names_count(directories);
    *(char *)mempcpy(directory, name, size) = '\0';
    uint64_t figures[] = {event_names_add(directories, directory),
                          cost->time,
                          cost->bytes[READING],
                          cost->bytes[WRITING],
                          cost->calls[READING],
                          cost->calls[WRITING],
                          file_cost_ranks(cost),
                          cost->layer};
    json_text(NULL, figures[0] == known ? name : name + size);
    json_counts(NULL, figures, COUNT_OF(figures));
}

static void print_costs(const char *key, const struct profile *profile, const struct buffer *costs,
                        size_t room)
{
    struct event_names directories = {0};
    size_t used = 0;
    json_open(key, '{');
    json_open("rows", '[');
    for (size_t at = 0; at < costs->size && used < room; at += sizeof(struct file_cost)) {
        const struct file_cost *cost = (const struct file_cost *)(costs->data + at);
        size_t start = printed.size;
        print_cost(profile_name(profile, cost), cost, &directories);
        used += page_escaped_size(start);
    }
    json_close(']');
    json_close('}');
    event_names_free(&directories);
}

static void print_record(const struct tables *tables, const struct record *record,
                         struct counters *counters)
{
    struct spread spread;
    counters_start(counters, &tables->records.schema->modules[record->module]);
    if (!record_unpack(record, counters, &spread))
        return;
    json_open(NULL, '{');
    json_count("table", table_of(tables, record));
    json_count("row", row_of(tables, record));
    json_text("module", counters->module->label);
    json_text("file_system", record->mount_size ? record->fs_type : "");
    if (record->rank != SHARED_RANK)
        json_count("rank", (uint64_t)record->rank);
    print_counters(tables->profile->job, counters, &spread);
    json_close('}');
}

void tables_print(const struct tables *tables)
{
    struct counters counters = {0};
    print_costs("files", tables->profile, &tables->profile->files, FILES_ROOM);
    print_costs("variables", tables->profile, &tables->profile->variables, VARIABLES_ROOM);
    json_open("records", '[');
    RECORD_SET_EACH (walk, &tables->records)
        print_record(tables, &walk.record, &counters);
    json_close(']');
    counters_free(&counters);
}

void tables_free(struct tables *tables)
{
    for (enum table_id table = 0; table < TABLES; table++)
        event_names_free(&tables->detailed[table]);
    record_set_free(&tables->records);
}
