/* The summary for people. */
#include <inttypes.h>

#include "util/output/encode.h"
#include "util/output/print.h"
#include "util/output/table.h"
#include "util/summary/summary.h"

enum {
    MOST_FILES = 6,
    MOST_VARIABLES = 3,
    MOST_REGIONS = 8,
    MOST_FUNCTIONS = 4,
    LONGEST_COMMAND = 170
};

#define LAYERS_FROM_TOP(layer, profile)              \
    for (enum layer layer = LAYER_COUNT; (layer)--;) \
        if ((profile)->layers[layer].is_used)

void summary_append_command(struct buffer *out, const struct job *job)
{
    const char *command = job_fact(job, "command");
    size_t size = strnlen(command, LONGEST_COMMAND);
    while (size && command[size] && text_is_inside_character(command + size))
        size--;
    buffer_printf(out, "%.*s%s", (int)size, command, command[size] ? " ..." : "");
}

static void print_command(const struct job *job)
{
    struct buffer shown = {0};
    summary_append_command(&shown, job);
    print_paragraph("", buffer_text(&shown));
    buffer_free(&shown);
}

static void print_job(const struct job *job)
{
    const uint64_t *figure = job->figures.value;
    struct buffer line = {0};
    if (figure[JOB_RANKS])
        buffer_printf(&line, "%" PRIu64 " %s, ", figure[JOB_RANKS],
                      plural(figure[JOB_RANKS], "rank", "ranks"));
    if (figure[JOB_PROCESSES] != figure[JOB_RANKS])
        buffer_printf(&line, "%" PRIu64 " %s, ", figure[JOB_PROCESSES],
                      plural(figure[JOB_PROCESSES], "process", "processes"));
    buffer_printf(&line, "%s from %s, user %s",
                  human_time(figure[JOB_END] - figure[JOB_START]).text,
                  human_date(figure[JOB_START]).text, job_fact(job, "user"));
    if (*job_fact(job, "host"))
        buffer_printf(&line, " on %s", job_fact(job, "host"));
    if (*job_fact(job, "job_id"))
        buffer_printf(&line, ", job %s", job_fact(job, "job_id"));
    print_command(job);
    print_paragraph("", buffer_text(&line));
    buffer_free(&line);
}

static void print_notices(const struct profile *profile, const struct filter *filter)
{
    if (profile->notices.size || filter_is_set(filter))
        print("\n");
    if (filter_is_set(filter))
        print("Note: Only what passes the filters is shown.\n");
    NOTICES_EACH (id, text, &profile->notices)
        print_paragraph("Note: ", text);
}

static struct words or_dash(struct words (*human)(uint64_t), uint64_t value)
{
    return value ? human(value) : (struct words){"-"};
}

/* A dash is nothing, and a question mark is what was not measured. */
static struct words measured(struct words (*human)(uint64_t), const struct layer_cost *layer,
                             enum measure measure)
{
    return layer->measured & BIT(measure) ? or_dash(human, layer->measures[measure])
                                          : (struct words){"?"};
}

static void add_transfers(struct table *table, const struct layer_cost *layer, enum direction way)
{
    uint64_t bytes = layer->measures[BYTES_READ + way], calls = layer->measures[READS_MADE + way];
    table_add(table, "\t%s\t%s\t%s", measured(human_bytes, layer, BYTES_READ + way).text,
              measured(human_count, layer, READS_MADE + way).text,
              or_dash(human_bytes, calls ? bytes / calls : 0).text);
}

static bool has_layer_beneath(const uint64_t *measures)
{
    return measures[LOWER_BYTES_READ] || measures[LOWER_BYTES_WRITTEN];
}

/* Bytes that were not asked for at all have no ratio, so they are given as they are. */
static void add_amplification(struct table *table, const uint64_t *measures)
{
    for (enum direction way = 0; way < DIRECTIONS; way++) {
        uint64_t asked = measures[BYTES_READ + way], lower = measures[LOWER_BYTES_READ + way];
        table_add(table, way == READING ? "\t" : " / ");
        if (lower && asked)
            table_add(table, "%.2fx", (double)lower / (double)asked);
        else
            table_add(table, "%s", or_dash(human_bytes, lower).text);
    }
}

static void print_bytes_by_layer(const struct profile *profile)
{
    struct table table = {.left_aligned = BIT(0)};
    bool is_stacked = false;
    LAYERS_FROM_TOP (layer, profile)
        is_stacked |= has_layer_beneath(profile->layers[layer].measures);
    print("\nBytes by layer%s\n",
          is_stacked ? " (amplification is the next layer's bytes over this one's)" : "");
    table_add(&table, "Layer\tRead\tReads\tPer read\tWritten\tWrites\tPer write\tOpens%s\n",
              is_stacked ? "\tAmplification r/w" : "");
    LAYERS_FROM_TOP (layer, profile) {
        const uint64_t *measures = profile->layers[layer].measures;
        table_add(&table, "%s", layers[layer].title);
        add_transfers(&table, &profile->layers[layer], READING);
        add_transfers(&table, &profile->layers[layer], WRITING);
        table_add(&table, "\t%s", or_dash(human_count, measures[OPENS_MADE]).text);
        if (has_layer_beneath(measures))
            add_amplification(&table, measures);
        table_add(&table, "\n");
    }
    table_print(&table);
}

static void print_time_by_layer(const struct profile *profile)
{
    struct table table = {.left_aligned = BIT(0), .optional = ~0U};
    print(
        "\nTime by layer, summed over ranks and threads (Own is Total less the layers beneath)\n");
    table_add(&table,
              "Layer\tOwn\tShare\tTotal\tRead\tWrite\tSync\tLock\tDirectory\tMetadata\tFailed\n");
    LAYERS_FROM_TOP (layer, profile) {
        const uint64_t *measures = profile->layers[layer].measures;
        table_add(&table, "%s\t%s\t%s\t%s", layers[layer].title,
                  human_time(measures[OWN_TIME]).text,
                  human_share(measures[OWN_TIME], profile->time).text,
                  human_time(measures[WHOLE_TIME]).text);
        for (enum measure measure = READ_TIME; measure <= FAILED_TIME; measure++)
            table_add(&table, "\t%s", or_dash(human_time, measures[measure]).text);
        table_add(&table, "\n");
    }
    table_print(&table);
}

static void print_darshans_time_by_layer(const struct profile *profile)
{
    static const enum measure columns[] = {WHOLE_TIME, READ_TIME, WRITE_TIME, OTHER_TIME};
    struct table table = {.left_aligned = BIT(0)};
    print("\nTime by layer, summed over ranks and threads (each includes the layers beneath)\n");
    table_add(&table, "Layer\tTotal\tRead\tWrite and sync\tMetadata\n");
    LAYERS_FROM_TOP (layer, profile) {
        table_add(&table, "%s", layers[layer].title);
        for (size_t i = 0; i < COUNT_OF(columns); i++)
            table_add(&table, "\t%s",
                      measured(human_time, &profile->layers[layer], columns[i]).text);
        table_add(&table, "\n");
    }
    table_print(&table);
}

static void add_file(struct table *table, const struct profile *profile,
                     const struct file_cost *file, const char *name)
{
    bool has_ranks = file->id && profile->job->figures.value[JOB_RANKS];
    table_add(table, "%s\t%s\t%s\t%s\t%s\t%s\t", human_time(file->time).text,
              human_share(file->time, profile->time).text,
              or_dash(human_bytes, file->bytes[READING]).text,
              or_dash(human_bytes, file->bytes[WRITING]).text,
              or_dash(human_count, file->calls[READING] + file->calls[WRITING]).text,
              or_dash(human_count, has_ranks ? file_cost_ranks(file) : 0).text);
    text_append_escaped(&table->text, name);
    table_add(table, "\n");
}

/* Names that were only looked up, as a search along PATH does, get no row unless that took time. */
static size_t files_to_show(const struct profile *profile)
{
    bool is_crowded = profile->variables.size || profile->findings.count > 1;
    size_t count = min_u64(profile_file_count(profile), is_crowded ? MOST_FILES / 2 : MOST_FILES);
    for (; count > 1 && count < profile_file_count(profile); count--) {
        const struct file_cost *last = profile_file(profile, count - 1);
        if (last->calls[READING] || last->calls[WRITING] || last->time >= profile->time / 100)
            break;
    }
    return count;
}

static void add_remaining_files(struct table *table, const struct profile *profile, size_t shown)
{
    struct file_cost rest = {0};
    struct buffer label = {0};
    for (size_t place = shown; place < profile_file_count(profile); place++)
        file_cost_add(&rest, profile_file(profile, place));
    buffer_printf(&label, "(%zu more)", profile_file_count(profile) - shown);
    add_file(table, profile, &rest, buffer_text(&label));
    buffer_free(&label);
}

static void print_files(const struct profile *profile)
{
    struct table table = {.optional = BIT(5), .ends_in_path = true};
    size_t shown = files_to_show(profile);
    print("\nFiles that cost most\n");
    table_add(&table, "Time\tShare\tRead\tWritten\tCalls\tRanks\tFile\n");
    for (size_t place = 0; place < shown; place++)
        add_file(&table, profile, profile_file(profile, place),
                 profile_name(profile, profile_file(profile, place)));
    if (profile_file_count(profile) > shown)
        add_remaining_files(&table, profile, shown);
    if (profile->system.flags)
        add_file(&table, profile, &profile->system, "(system files)");
    table_print(&table);
}

static void print_variables(const struct profile *profile)
{
    struct table table = {.left_aligned = BIT(0), .optional = BIT(6), .ends_in_path = true};
    size_t count = profile_variable_count(profile);
    if (!count)
        return;
    print("\nVariables that cost most, of %zu (with the time in the layers beneath)\n", count);
    table_add(&table, "Layer\tTime\tShare\tRead\tWritten\tCalls\tRanks\tVariable\n");
    for (size_t place = 0; place < min_u64(count, MOST_VARIABLES); place++) {
        const struct file_cost *variable = profile_variable(profile, place);
        table_add(&table, "%s\t", layers[variable->layer].title);
        add_file(&table, profile, variable, profile_name(profile, variable));
    }
    table_print(&table);
}

static void print_regions(const struct region_list *regions)
{
    struct table table = {.ends_in_path = true};
    size_t count = regions_count(regions);
    if (!count)
        return;
    print("\nRegions, summed over ranks and threads (each includes those inside it)\n");
    table_add(&table, "Entries\tWall\tI/O\tOf wall\tRead\tWritten\tRegion\n");
    for (size_t place = 0; place < min_u64(count, MOST_REGIONS); place++) {
        const struct region_cost *region = regions_at(regions, place);
        table_add(&table, "%s\t%s\t%s\t%s\t%s\t%s\t", human_count(region->entries).text,
                  human_time(region->wall_time).text, or_dash(human_time, region->io_time).text,
                  human_share(region->io_time, region->wall_time).text,
                  or_dash(human_bytes, region->bytes[READING]).text,
                  or_dash(human_bytes, region->bytes[WRITING]).text);
        text_append_escaped(&table.text, event_names_at(&regions->names, region->name));
        table_add(&table, "\n");
    }
    if (count > MOST_REGIONS)
        table_add(&table, "\t\t\t\t\t\t(%zu more in --json)\n", count - MOST_REGIONS);
    table_print(&table);
}

/* A rank is named only if it is a quarter above the median, and by more than `noise`. */
static void add_distribution(struct table *table, struct distribution over_ranks,
                             struct words (*human)(uint64_t), uint64_t noise)
{
    table_add(table, "\t%s\t%s\t%s\t", human(over_ranks.least).text, human(over_ranks.median).text,
              human(over_ranks.most).text);
    if (over_ranks.most - over_ranks.median > max_u64(over_ranks.median / 4, noise))
        table_add(table, "(rank %d)", over_ranks.most_rank);
}

static uint64_t noise_in_time(const struct job *job)
{
    const uint64_t *figure = job->figures.value;
    return max_u64((figure[JOB_END] - figure[JOB_START]) / 20, NS_PER_SECOND / 20);
}

static void print_spread(const struct profile *profile)
{
    struct table table = {.left_aligned = BIT(0) | BIT(5) | BIT(9)};
    unsigned rows = 0;
    table_add(&table, "Layer\tRanks\tBusy: least\tmedian\tmost\t\tBytes: least\tmedian\tmost\t\n");
    LAYERS_FROM_TOP (layer, profile) {
        struct distribution busy = layer_distribution(&profile->layers[layer], rank_busy_time);
        if (!busy.ranks)
            continue;
        table_add(&table, "%s\t%" PRIu64, layers[layer].title, busy.ranks);
        if (profile->is_darshans)
            table_add(&table, "\t?\t?\t?\t");
        else
            add_distribution(&table, busy, human_time, noise_in_time(profile->job));
        add_distribution(&table, layer_distribution(&profile->layers[layer], rank_bytes),
                         human_bytes, 64 << 10);
        table_add(&table, "\n");
        rows++;
    }
    if (rows)
        print("\nSpread over the ranks that used each layer (busy is wall time)\n");
    else
        table.text.size = 0;
    table_print(&table);
}

static void add_function(struct table *table, const struct function_cost *cost, uint64_t whole_time,
                         const char *name)
{
    table_add(table, "%s\t%s\t%s\t%s\t%s\t", human_time(cost->time).text,
              human_share(cost->time, whole_time).text, human_count(cost->calls).text,
              or_dash(human_bytes, cost->sent).text, or_dash(human_bytes, cost->received).text);
    text_append_escaped(&table->text, name);
    table_add(table, "\n");
}

static void print_communication(const struct profile *profile)
{
    const struct communication *communication = &profile->communication;
    struct distribution busy = layer_distribution(&profile->layers[LAYER_MPI], rank_busy_time);
    struct table table = {.ends_in_path = true};
    if (!communication_count(communication))
        return;
    print("\nCommunication, which is not I/O");
    if (busy.ranks)
        print(": %s on the busiest rank, %s on the median one", human_time(busy.most).text,
              human_time(busy.median).text);
    print("\n");
    table_add(&table, "Time\tShare\tCalls\tSent\tReceived\tFunction\n");
    for (size_t place = 0; place < min_u64(communication_count(communication), MOST_FUNCTIONS);
         place++) {
        const struct function_cost *function = communication_function(communication, place);
        add_function(&table, function, communication->total.time, function->name);
    }
    add_function(&table, &communication->total, communication->total.time, "(all)");
    table_print(&table);
}

void summary_print_text(const struct profile *profile, const struct filter *filter)
{
    print_job(profile->job);
    print_notices(profile, filter);
    if (!profile->files.size && !profile->system.flags) {
        print("\nNo I/O %s.\n", filter_is_set(filter) || job_is_partial(profile->job)
                                    ? "passes the filters"
                                : *job_fact(profile->job, FACT_DARSHAN_NEWER) ? "could be read"
                                                                              : "was recorded");
        print_regions(&profile->regions);
        print_communication(profile);
        return;
    }
    summary_print_findings(profile);
    (profile->is_darshans ? print_darshans_time_by_layer : print_time_by_layer)(profile);
    print_bytes_by_layer(profile);
    print_files(profile);
    print_variables(profile);
    print_regions(&profile->regions);
    if (profile->job->figures.value[JOB_RANKS] > 1)
        print_spread(profile);
    print_communication(profile);
}
