#include "util/report/totals.h"

#include "util/base/memory.h"
#include "util/output/json.h"

enum { MOST_MOUNTS = 200 };

/* Bytes and calls are those that reached the file. */
struct mount_cost {
    uint64_t time, bytes[DIRECTIONS], calls[DIRECTIONS];
};

static struct mount_cost *mount_of(struct totals *totals, const struct record *record)
{
    char name[MAX_FS_TYPE_SIZE + MAX_NAME_SIZE + 2];
    char *mount = stpcpy(stpcpy(name, record->mount_size ? record->fs_type : ""), " ");
    *(char *)mempcpy(mount, record->name, record->mount_size) = '\0';
    size_t number = event_names_find(&totals->mounts, name);
    if (number == NO_NAME)
        number = event_names_add(&totals->mounts,
                                 event_names_count(&totals->mounts) < MOST_MOUNTS ? name : " ");
    if (number == totals->mount_costs.size / sizeof(struct mount_cost))
        array_add(&totals->mount_costs, sizeof(struct mount_cost));
    return (struct mount_cost *)totals->mount_costs.data + number;
}

static void add_to_mount(struct mount_cost *cost, const struct item *item)
{
    /* Darshan has no own times, but the lowest layers' are the time in the file system. */
    bool takes_whole = item->module->roles[ROLE_OWN_TIME] == NO_ROW && item->layer <= LAYER_STDIO;
    cost->time += counters_role(&item->counters, takes_whole ? ROLE_TIME : ROLE_OWN_TIME);
    for (enum direction way = 0; item->layer <= LAYER_STDIO && way < DIRECTIONS; way++) {
        cost->bytes[way] += counters_role(&item->counters, ROLE_BYTES_READ + way);
        cost->calls[way] += counters_role(&item->counters, ROLE_READS + way);
    }
}

static void add_counters(struct counters *sum, const struct item *item)
{
    if (!sum->module)
        counters_start(sum, item->module);
    counters_add_all(sum, &item->counters);
}

void totals_add(struct totals *totals, const struct item *item)
{
    if (item->layer >= LAYER_COUNT || item->layer == LAYER_MPI)
        return;
    add_counters(&totals->modules[item->record->module], item);
    if (item->layer == LAYER_POSIX && !(item->record->flags & (RECORD_SYSTEM | RECORD_NOT_A_FILE)))
        add_counters(&totals->placed, item);
    if (item->layer != LAYER_USER)
        add_to_mount(mount_of(totals, item->record), item);
}

static bool is_zero(const struct iosonde_counter *value)
{
    for (size_t i = 0; i < value->number_size; i++)
        if (value->number[i] != '0' && value->number[i] != '.')
            return false;
    return true;
}

/* Numbers go as texts, since a record's id has more digits than JavaScript keeps. */
static void print_value(void *context, const struct iosonde_counter *value)
{
    static struct buffer text;
    size_t skipped = strlen(((const struct module *)context)->prefix) + 1;
    if (is_zero(value))
        return;
    text.size = 0;
    buffer_append(&text, value->name + skipped, value->name_size - skipped);
    buffer_append(&text, "=", 1);
    buffer_append(&text, value->number, value->number_size);
    json_text(NULL, buffer_text(&text));
}

void print_counters(const struct job *job, struct counters *counters, const struct spread *spread)
{
    struct value_sink sink = {time_grid_of(job), job->figures.value[JOB_MEM_ALIGN], print_value,
                              (void *)counters->module, false};
    json_open("counters", '[');
    values_of_counters(&sink, counters);
    if (spread && spread->ranks > 1)
        values_of_spread(&sink, counters->module, spread);
    json_close(']');
}

static void print_module(const struct job *job, struct counters *counters)
{
    static const char *const units[] = {"count", "bytes", "duration", "timestamp", "number"};
    const struct module *module = counters->module;
    json_open(NULL, '{');
    json_text("label", module->label);
    json_count("layer", module->layer);
    print_counters(job, counters, NULL);
    json_open("rows", '[');
    for (const struct row *row = module->rows; row != module->rows + module->row_count; row++) {
        if (row->hidden)
            continue;
        json_open(NULL, '[');
        json_text(NULL, row->name);
        json_text(NULL, units[min_u64(row->unit, UNIT_NUMBER)]);
        json_text(NULL, row->description);
        json_close(']');
    }
    json_close(']');
    json_close('}');
}

static void print_mount(const char *name, const struct mount_cost *cost)
{
    json_open(NULL, '{');
    json_text("name", name);
    json_seconds("seconds", cost->time);
    json_counts("bytes", cost->bytes, DIRECTIONS);
    json_counts("calls", cost->calls, DIRECTIONS);
    json_close('}');
}

void totals_print(struct totals *totals, const struct job *job)
{
    json_open("modules", '[');
    for (size_t module = 0; module < MAX_MODULES; module++)
        if (totals->modules[module].module)
            print_module(job, &totals->modules[module]);
    json_close(']');
    json_open("placed", '[');
    if (totals->placed.module)
        print_module(job, &totals->placed);
    json_close(']');
    json_open("mounts", '[');
    for (size_t number = 0; number < event_names_count(&totals->mounts); number++)
        print_mount(event_names_at(&totals->mounts, number),
                    (const struct mount_cost *)totals->mount_costs.data + number);
    json_close(']');
}

void totals_free(struct totals *totals)
{
    for (size_t module = 0; module < MAX_MODULES; module++)
        counters_free(&totals->modules[module]);
    counters_free(&totals->placed);
    event_names_free(&totals->mounts);
    buffer_free(&totals->mount_costs);
}
