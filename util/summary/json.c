/* The summary for programs. */
#include "util/output/json.h"
#include "util/output/print.h"
#include "util/summary/summary.h"

enum { MOST_FILES = 100 };

static void print_distribution(const char *key, struct distribution over_ranks,
                               void (*print_number)(const char *, uint64_t))
{
    if (!over_ranks.ranks)
        return;
    json_open(key, '{');
    json_count("ranks", over_ranks.ranks);
    print_number("least", over_ranks.least);
    print_number("median", over_ranks.median);
    print_number("most", over_ranks.most);
    json_count("least_rank", (uint64_t)over_ranks.least_rank);
    json_count("most_rank", (uint64_t)over_ranks.most_rank);
    json_close('}');
}

static void print_amplification(const struct layer_cost *cost, enum direction way)
{
    uint64_t asked = cost->measures[BYTES_READ + way],
             lower = cost->measures[LOWER_BYTES_READ + way];
    json_key(way == READING ? "read_amplification" : "write_amplification");
    if (asked && lower)
        print("%.6g", (double)lower / (double)asked);
    else
        print("null");
}

static void print_measure(const struct layer_cost *cost, enum measure measure)
{
    const struct measure_info *info = &measure_table[measure];
    if (cost->measured & BIT(measure))
        (info->is_time ? json_seconds : json_count)(info->key, cost->measures[measure]);
    else
        json_null(info->key);
}

static void print_layer(const struct profile *profile, enum layer layer)
{
    const struct layer_cost *cost = &profile->layers[layer];
    json_open(NULL, '{');
    json_text("layer", layers[layer].name);
    for (enum measure measure = 0; measure < MEASURES; measure++)
        print_measure(cost, measure);
    print_amplification(cost, READING);
    print_amplification(cost, WRITING);
    if (!profile->is_darshans)
        print_distribution("rank_busy_seconds", layer_distribution(cost, rank_busy_time),
                           json_seconds);
    print_distribution("rank_bytes", layer_distribution(cost, rank_bytes), json_count);
    json_close('}');
}

void summary_print_costs(const struct file_cost *file)
{
    json_seconds("seconds", file->time);
    json_count("reads", file->calls[READING]);
    json_count("writes", file->calls[WRITING]);
    json_count("bytes_read", file->bytes[READING]);
    json_count("bytes_written", file->bytes[WRITING]);
}

void summary_print_named_costs(const struct profile *profile, const struct file_cost *file)
{
    json_text("name", profile_name(profile, file));
    summary_print_costs(file);
    json_count("ranks", file_cost_ranks(file));
}

static void print_files(const struct profile *profile)
{
    json_count("file_count", profile_file_count(profile));
    json_open("files", '[');
    for (size_t place = 0; place < min_u64(profile_file_count(profile), MOST_FILES); place++) {
        json_open(NULL, '{');
        summary_print_named_costs(profile, profile_file(profile, place));
        json_close('}');
    }
    json_close(']');
    json_open("system_files", '{');
    summary_print_costs(&profile->system);
    json_close('}');
}

static void print_variables(const struct profile *profile)
{
    json_count("variable_count", profile_variable_count(profile));
    json_open("variables", '[');
    for (size_t place = 0; place < min_u64(profile_variable_count(profile), MOST_FILES); place++) {
        const struct file_cost *variable = profile_variable(profile, place);
        json_open(NULL, '{');
        json_text("layer", layers[variable->layer].name);
        summary_print_named_costs(profile, variable);
        json_close('}');
    }
    json_close(']');
}

static void print_regions(const struct region_list *regions, size_t most)
{
    json_count("region_count", regions_count(regions));
    json_open("regions", '[');
    for (size_t place = 0; place < min_u64(regions_count(regions), most); place++) {
        const struct region_cost *region = regions_at(regions, place);
        json_open(NULL, '{');
        json_text("name", event_names_at(&regions->names, region->name));
        json_count("entries", region->entries);
        json_seconds("wall_seconds", region->wall_time);
        json_seconds("io_seconds", region->io_time);
        json_count("bytes_read", region->bytes[READING]);
        json_count("bytes_written", region->bytes[WRITING]);
        json_close('}');
    }
    json_close(']');
}

static void print_function_costs(const struct function_cost *cost)
{
    json_count("calls", cost->calls);
    json_seconds("seconds", cost->time);
    json_count("bytes_sent", cost->sent);
    json_count("bytes_received", cost->received);
}

static void print_communication(const struct profile *profile)
{
    const struct communication *communication = &profile->communication;
    if (!communication_count(communication))
        return;
    json_open("communication", '{');
    print_function_costs(&communication->total);
    json_count("pairs", communication->pairs);
    print_distribution("rank_busy_seconds",
                       layer_distribution(&profile->layers[LAYER_MPI], rank_busy_time),
                       json_seconds);
    json_open("functions", '[');
    for (size_t place = 0; place < communication_count(communication); place++) {
        json_open(NULL, '{');
        json_text("name", communication_function(communication, place)->name);
        print_function_costs(communication_function(communication, place));
        json_close('}');
    }
    json_close(']');
    json_close('}');
}

void summary_print_finding(const char *key, const struct finding *finding)
{
    json_open(key, '{');
    json_text("id", finding->id);
    json_seconds("seconds", finding->time);
    json_text("title", finding->title);
    json_text("evidence", finding->evidence);
    json_text("advice", finding->advice);
    json_count("file_count", finding->file_count);
    json_open("files", '[');
    for (size_t i = 0; i < finding->named_files; i++)
        json_text(NULL, finding->files[i]);
    json_close(']');
    json_count("rank_count", finding->rank_count);
    json_open("ranks", '[');
    for (size_t i = 0; i < finding->named_ranks; i++)
        json_count(NULL, (uint64_t)finding->ranks[i]);
    json_close(']');
    json_close('}');
}

static void print_findings(const struct findings *findings)
{
    json_text("verdict", findings->verdict);
    json_open("findings", '[');
    for (size_t place = 0; place < findings->count; place++)
        summary_print_finding(NULL, &findings->ranked[place]);
    json_close(']');
}

void summary_print_json(const struct profile *profile, size_t most_regions)
{
    json_open(NULL, '{');
    json_job(profile->job);
    json_notices(&profile->notices);
    print_distribution("rank_busy_seconds",
                       layer_distribution(&profile->layers[LAYER_COUNT], rank_busy_time),
                       json_seconds);
    json_seconds("summed_io_seconds", profile->time);
    if (profile->is_darshans)
        json_seconds("estimated_io_seconds", profile->findings.estimated_time);
    json_open("layers", '[');
    for (enum layer layer = LAYER_COUNT; layer--;)
        if (profile->layers[layer].is_used)
            print_layer(profile, layer);
    json_close(']');
    print_files(profile);
    print_communication(profile);
    print_variables(profile);
    print_regions(&profile->regions, most_regions);
    print_findings(&profile->findings);
    json_close('}');
}
