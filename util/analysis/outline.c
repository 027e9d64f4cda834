#include "util/analysis/outline.h"

#include <stdio.h>

#include "util/base/memory.h"
#include "util/output/json.h"

const struct outline_info outline_table[OUTLINE_FIGURES] = {
    [OUTLINE_RANKS] = {"ranks", "Ranks", human_count},
    [OUTLINE_RUN_TIME] = {"seconds", "Run time", human_time},
    [OUTLINE_IO_TIME] = {"io_seconds", "I/O time, busiest rank", human_time},
    [OUTLINE_SUMMED_TIME] = {"summed_io_seconds", "I/O time, summed", human_time},
    [OUTLINE_FILES] = {"file_count", "Files", human_count},
    [OUTLINE_BYTES + READING] = {"bytes_read", "Read", human_bytes},
    [OUTLINE_BYTES + WRITING] = {"bytes_written", "Written", human_bytes},
    [OUTLINE_CALLS + READING] = {"reads", "Reads", human_count},
    [OUTLINE_CALLS + WRITING] = {"writes", "Writes", human_count},
};

/* Its modules for libraries are optional, and that for streams came with format 3.10. */
static bool darshan_would_show(const struct job *job, enum layer layer)
{
    static const unsigned modules[] = {[LAYER_POSIX] = DARSHAN_POSIX,
                                       [LAYER_STDIO] = DARSHAN_STDIO,
                                       [LAYER_MPIIO] = DARSHAN_MPIIO};
    needed(darshan_schema());
    return layer < COUNT_OF(modules) &&
           !darshan_fact_lists(job, FACT_DARSHAN_NEWER, modules[layer]) &&
           (layer != LAYER_STDIO || strcmp(job_fact(job, FACT_DARSHAN_FORMAT), "3.10") >= 0);
}

static bool has_notice(const struct profile *profile, const char *wanted)
{
    NOTICES_EACH (id, text, &profile->notices)
        if (!strcmp(id, wanted))
            return true;
    return false;
}

static bool lacks_a_part(const struct profile *profile)
{
    static const char *const ids[] = {
        "missing-ranks", "unfinished", "snapshot",        "lost",          "still-running",
        "not-ended",     "cut",        "darshan-partial", "darshan-newer", "darshan-unlayered"};
    for (size_t i = 0; i < COUNT_OF(ids); i++)
        if (has_notice(profile, ids[i]))
            return true;
    return profile->is_damaged;
}

static bool was_watched(const struct profile *profile, enum layer layer)
{
    struct error error;
    unsigned off = 0;
    if (profile->layers[layer].is_used)
        return true;
    if (profile->is_damaged || (profile->is_darshans && !darshan_would_show(profile->job, layer)))
        return false;
    layers_parse(job_fact(profile->job, "layers_off"), &off, &error);
    return !(off & BIT(layer)) && !(profile->job->figures.value[JOB_CUT] & CUT_BY_LAYER);
}

uint64_t outline_measure(const struct profile *profile, enum layer layer, enum measure measure)
{
    const struct layer_cost *cost = &profile->layers[layer];
    bool is_measured = !cost->is_used || cost->measured & BIT(measure);
    return was_watched(profile, layer) && is_measured ? cost->measures[measure] : NOT_KNOWN;
}

/* POSIX and STDIO are side by side. Without POSIX, the lowest layer above it stands in. */
static uint64_t total_at_files(const struct profile *profile, enum measure measure)
{
    enum layer lowest = LAYER_POSIX;
    for (enum layer layer = LAYER_COUNT; !profile->layers[LAYER_POSIX].is_used && --layer;)
        lowest = layer != LAYER_STDIO && profile->layers[layer].is_used ? layer : lowest;
    uint64_t total = outline_measure(profile, lowest, measure);
    return total == NOT_KNOWN ? total : total + profile->layers[LAYER_STDIO].measures[measure];
}

struct outline outline_of_start(const struct job *job)
{
    struct outline outline = {0};
    for (enum outline_figure figure = 0; figure < OUTLINE_FIGURES; figure++)
        outline.value[figure] = NOT_KNOWN;
    if (job->figures.value[JOB_RANKS]) /* around a launcher, they are not known at the start */
        outline.value[OUTLINE_RANKS] = job->figures.value[JOB_RANKS];
    return outline;
}

/* A filter of layers takes away the totals over all of them, but one layer has its own. */
static const struct layer_cost *all_layers(const struct profile *profile)
{
    const struct layer_cost *all = &profile->layers[LAYER_COUNT], *only = NULL;
    for (enum layer layer = 0; !all->ranks.size && layer < LAYER_COUNT; layer++) {
        if (!profile->layers[layer].is_used)
            continue;
        if (only)
            return all;
        only = &profile->layers[layer];
    }
    return only ? only : all;
}

struct outline outline_of(const struct profile *profile)
{
    const uint64_t *figure = profile->job->figures.value;
    struct distribution busy = layer_distribution(all_layers(profile), rank_busy_time);
    struct outline outline = {
        {
            [OUTLINE_RANKS] = figure[JOB_RANKS],
            [OUTLINE_RUN_TIME] = figure[JOB_END] - figure[JOB_START],
            [OUTLINE_IO_TIME] = busy.ranks || !profile->time ? busy.most : NOT_KNOWN,
            [OUTLINE_SUMMED_TIME] = profile->time,
            [OUTLINE_FILES] = profile_file_count(profile),
        },
        profile->is_darshans};
    if (profile->is_darshans)
        outline.value[OUTLINE_IO_TIME] = profile->findings.estimated_time;
    if (*job_fact(profile->job, FACT_DARSHAN_NEWER) && !profile->time)
        outline.value[OUTLINE_IO_TIME] = outline.value[OUTLINE_SUMMED_TIME] =
            outline.value[OUTLINE_FILES] = NOT_KNOWN;
    for (enum direction way = 0; way < DIRECTIONS; way++) {
        outline.value[OUTLINE_BYTES + way] = total_at_files(profile, BYTES_READ + way);
        outline.value[OUTLINE_CALLS + way] = total_at_files(profile, READS_MADE + way);
    }
    for (enum outline_figure each = OUTLINE_IO_TIME; each < OUTLINE_FIGURES; each++)
        if (profile->is_damaged && !outline.value[each])
            outline.value[each] = NOT_KNOWN;
    return outline;
}

bool outline_is_incomplete(const struct profile *profile)
{
    return lacks_a_part(profile) || has_notice(profile, "shared-left-out") ||
           !was_watched(profile, LAYER_POSIX) || !was_watched(profile, LAYER_STDIO);
}

bool outline_could_show(const struct profile *profile, const struct finding *finding)
{
    return !lacks_a_part(profile) && was_watched(profile, finding->layer) &&
           findings_could_draw(profile, finding->kind);
}

struct words outline_in_words(const struct outline *outline, enum outline_figure figure)
{
    uint64_t value = outline->value[figure];
    bool is_estimate =
        figure == OUTLINE_IO_TIME && outline->is_time_estimated && value && value != NOT_KNOWN;
    struct words words;
    snprintf(words.text, sizeof words.text, "%s%.30s", is_estimate ? "~" : "",
             value ? human_if_known(outline_table[figure].human, value).text : "-");
    return words;
}

void json_if_known(const char *key, struct words (*human)(uint64_t), uint64_t value)
{
    if (value == NOT_KNOWN)
        json_null(key);
    else
        (human == human_time ? json_seconds : json_count)(key, value);
}

void json_outline(const struct outline *outline)
{
    for (enum outline_figure figure = 0; figure < OUTLINE_FIGURES; figure++)
        json_if_known(outline_table[figure].key, outline_table[figure].human,
                      outline->value[figure]);
}
