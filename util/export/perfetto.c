/* Chrome's trace JSON, which Perfetto reads. A rank's number is its pid. */
#include <inttypes.h>
#include <stdlib.h>

#include "reader/arguments.h"
#include "reader/gaps.h"
#include "util/base/map.h"
#include "util/export/bandwidth.h"
#include "util/export/walk.h"
#include "util/input/opening.h"
#include "util/output/encode.h"
#include "util/output/print.h"

/* Made-up threads have ids that Linux never gives. */
enum { LONGEST_HEAD = 512, FIRST_MADE_UP_THREAD = 1 << 23 };

struct track {
    struct lane lane;
    char ids[48]; /* its pid and tid, as JSON */
};

struct perfetto {
    struct bandwidth bandwidth;
    int32_t rank, highest_rank;
    uint32_t made_up_threads, ranks;
    uint64_t latest_ns;
    struct buffer file_name, spelt_file; /* of the previous event */
    struct track phases;                 /* its ids are empty until the rank has a phase */
    uint64_t phase_start_ns;
    int64_t phase;
};

/* Leaves the object open, with room for a few numbers more. */
static char *put_head(const char *type, const struct track *track, uint64_t ns)
{
    char *at = stpcpy(stpcpy(stpcpy(print_room(LONGEST_HEAD), ",\n{\"ph\":"), type), track->ids);
    return put_microseconds(stpcpy(at, ",\"ts\":"), ns);
}

static void name_process(int32_t pid, const char *name, int32_t place)
{
    print(
        ",\n{\"ph\":\"M\",\"pid\":%d,\"name\":\"process_sort_index\",\"args\":{\"sort_index\":%d}}"
        ",\n{\"ph\":\"M\",\"pid\":%d,\"name\":\"process_name\",\"args\":{\"name\":",
        pid, place, pid);
    append_json_string(&printed, name);
    print("}}");
}

static void name_rank(struct perfetto *perfetto, int32_t rank, const char *host)
{
    struct buffer name = {0};
    buffer_printf(&name, "rank %d%s%s", rank, *host ? " on " : "", host);
    name_process(rank, buffer_text(&name), rank);
    buffer_free(&name);
    perfetto->rank = rank;
    perfetto->highest_rank = rank > perfetto->highest_rank ? rank : perfetto->highest_rank;
    perfetto->ranks++;
}

static void begin_rank(void *context, const struct event *first)
{
    struct perfetto *perfetto = context;
    name_rank(perfetto, first->rank, first->decoder->host ? first->decoder->host : "");
    perfetto->latest_ns = 0;
    *perfetto->phases.ids = '\0';
}

/* A `thread` of 0 is made up: to Perfetto that one is the kernel's idle thread. */
static void open_track(struct perfetto *perfetto, struct track *track, uint32_t thread,
                       const char *name)
{
    char *at = stpcpy(put_signed(stpcpy(track->ids, ",\"pid\":"), perfetto->rank), ",\"tid\":");
    *put_unsigned(at, thread ? thread : FIRST_MADE_UP_THREAD + perfetto->made_up_threads++) = '\0';
    print(",\n{\"ph\":\"M\"%s,\"name\":\"thread_name\",\"args\":{\"name\":\"%s\"}}", track->ids,
          name);
}

static void open_lane(void *perfetto, struct lane *lane)
{
    open_track(perfetto, (struct track *)lane, lane->side ? 0 : lane->thread, lane_name(lane));
}

static char *put_duration(char *at, uint64_t ns)
{
    return put_microseconds(stpcpy(at, ",\"dur\":"), ns);
}

static void end_phase(struct perfetto *perfetto, uint64_t ns)
{
    uint64_t start_ns = perfetto->phase_start_ns;
    if (!*perfetto->phases.ids)
        return;
    buffer_commit(&printed, put_duration(put_head("\"X\"", &perfetto->phases, start_ns),
                                         max_u64(ns, start_ns) - start_ns));
    print(",\"cat\":\"phase\",\"name\":\"phase %" PRId64 "\"}", perfetto->phase);
}

static void begin_phase(struct perfetto *perfetto, const struct event *event)
{
    end_phase(perfetto, event->start_ns);
    if (!*perfetto->phases.ids)
        open_track(perfetto, &perfetto->phases, 0, "phases");
    perfetto->phase = annotation_value(event);
    perfetto->phase_start_ns = event->start_ns;
}

static void print_name(const struct slice *slice, const struct event *event)
{
    bool is_note =
        slice->annotation == ANNOTATION_NOTE || slice->annotation == ANNOTATION_BRACKETED_NOTE;
    const char *text = is_note ? event_text_named(event, "text") : NULL;
    char *at = stpcpy(stpcpy(print_room(LONGEST_HEAD), ",\"cat\":\""), layers[slice->layer].name);
    at = stpcpy(at, "\",\"name\":");
    if (slice->annotation) {
        buffer_commit(&printed, at);
        append_json_string(&printed, text && *text ? text : event_title(event));
    } else {
        buffer_commit(&printed, stpcpy(stpcpy(stpcpy(at, "\""), event->function->name), "\""));
    }
}

static void print_file(struct perfetto *perfetto, const struct event *event)
{
    const char *name = event_file_name(event);
    if (!perfetto->file_name.size || strcmp(perfetto->file_name.data, name) != 0) {
        perfetto->file_name.size = perfetto->spelt_file.size = 0;
        memcpy(array_add(&perfetto->file_name, strlen(name) + 1), name, strlen(name) + 1);
        append_json_string(&perfetto->spelt_file, name);
    }
    buffer_commit(&printed, stpcpy(print_room(LONGEST_HEAD), "\"file\":"));
    buffer_append(&printed, perfetto->spelt_file.data, perfetto->spelt_file.size);
    buffer_commit(&printed, stpcpy(print_room(LONGEST_HEAD), ","));
}

/* The call's own arguments are apart, since some have these names too. */
static void print_arguments(struct perfetto *perfetto, const struct event *event)
{
    buffer_commit(&printed, stpcpy(print_room(LONGEST_HEAD), ",\"args\":{"));
    if (event->file->name_size)
        print_file(perfetto, event);
    char *at = print_room(LONGEST_HEAD);
    if (event->offset != NO_OFFSET)
        at = stpcpy(put_unsigned(stpcpy(at, "\"offset\":"), event->offset), ",");
    if (event->movement || event->bytes)
        at = stpcpy(put_unsigned(stpcpy(at, "\"bytes\":"), event->bytes), ",");
    if (event->error)
        at = stpcpy(put_signed(stpcpy(at, "\"errno\":"), event->error), ",");
    if (event->function->parameters[0].kind != VALUE_NONE) {
        buffer_commit(&printed, stpcpy(at, "\"result\":"));
        append_value(&printed, event, 0, AS_JSON);
        at = stpcpy(print_room(LONGEST_HEAD), ",");
    }
    buffer_commit(&printed, stpcpy(at, "\"call\":{"));
    append_arguments(&printed, event, ",", AS_JSON, NULL);
    buffer_commit(&printed, stpcpy(print_room(LONGEST_HEAD), "}}}"));
}

static void print_flow(const char *type, const struct track *track, uint64_t ns, uint64_t number)
{
    char *at =
        stpcpy(put_head(type, track, ns), ",\"cat\":\"message\",\"name\":\"message\",\"id\":");
    buffer_commit(&printed, stpcpy(put_unsigned(at, number), "}"));
}

/* An arrow ends in the last moment of the call that learnt of the message: the call may have begun
 * before the send did, and its very end is already outside it. */
static void print_flows(const struct track *track, const struct slice *slice)
{
    const struct slice *caller = lane_top(&track->lane);
    uint64_t start_ns = caller ? caller->start_ns : slice->start_ns;
    if (slice->flows.sent)
        print_flow("\"s\"", track, slice->start_ns, slice->flows.sent);
    if (slice->start_ns != slice->end_ns || !caller || caller->layer != LAYER_MPI)
        start_ns = slice->start_ns;
    if (slice->flows.received)
        print_flow("\"f\",\"bp\":\"e\"", track, slice->end_ns - (start_ns < slice->end_ns),
                   slice->flows.received);
}

static void print_value(const struct perfetto *perfetto, const struct event *event,
                        const char *unit)
{
    char *at =
        put_signed(stpcpy(print_room(LONGEST_HEAD), ",\n{\"ph\":\"C\",\"pid\":"), perfetto->rank);
    buffer_commit(&printed, put_microseconds(stpcpy(at, ",\"ts\":"), event->start_ns));
    print(",\"name\":\"%s\",\"args\":{\"%s\":%" PRId64 "}}", event->function->name, unit,
          annotation_value(event));
}

static void enter(void *context, struct lane *lane, struct slice *slice, const struct event *event)
{
    struct perfetto *perfetto = context;
    const struct track *track = (const struct track *)lane;
    bool is_moment = slice->annotation >= ANNOTATION_INSTANT;
    char *at = put_head(is_moment ? "\"i\",\"s\":\"t\"" : "\"X\"", track, slice->start_ns);
    buffer_commit(&printed, is_moment ? at : put_duration(at, slice->end_ns - slice->start_ns));
    print_name(slice, event);
    print_arguments(perfetto, event);
    print_flows(track, slice);
    if (slice->annotation == ANNOTATION_DATA || slice->annotation == ANNOTATION_MEMORY)
        print_value(perfetto, event, slice->annotation == ANNOTATION_DATA ? "value" : "bytes");
    else if (slice->annotation == ANNOTATION_PHASE)
        begin_phase(perfetto, event);
    bandwidth_add_event(&perfetto->bandwidth, event);
    perfetto->latest_ns = max_u64(perfetto->latest_ns, slice->end_ns);
    print_pause();
}

static void end_rank(void *context)
{
    struct perfetto *perfetto = context;
    end_phase(perfetto, perfetto->latest_ns);
    bandwidth_print_rank(&perfetto->bandwidth, perfetto->rank);
}

static bool has_heat(struct input *input, struct item *item, const struct filter *filter)
{
    return item->is_rank_totals && layer_is_io(item->layer) && item->record->rank >= 0 &&
           item_passes(item, filter) && input_decode(input, item);
}

static void print_heat(struct perfetto *perfetto, const struct export *export)
{
    struct map named = {.key_size = sizeof(int32_t), .entry_size = sizeof(int32_t)};
    struct item item = {0};
    log_reader_rewind(export->input->reader);
    while (input_next(export->input, &item)) {
        if (!has_heat(export->input, &item, export->filter) ||
            !bandwidth_add_heat(&perfetto->bandwidth, &item))
            continue;
        if (!map_find(&named, &item.record->rank))
            name_rank(perfetto, *(int32_t *)map_get(&named, &item.record->rank), "");
        bandwidth_print_rank(&perfetto->bandwidth, item.record->rank);
    }
    counters_free(&item.counters);
    map_free(&named);
}

static void print_notice(const char *text, int32_t pid, uint64_t ns)
{
    char *at =
        put_signed(stpcpy(print_room(LONGEST_HEAD), ",\n{\"ph\":\"i\",\"s\":\"g\",\"pid\":"), pid);
    at = put_microseconds(stpcpy(at, ",\"ts\":"), ns);
    buffer_commit(&printed, stpcpy(at, ",\"cat\":\"notice\",\"name\":"));
    append_json_string(&printed, text);
    print("}");
}

/* Every event starts with a comma, so one goes first that says what this is. */
static void print_opening(const struct export *export)
{
    print(
        "{\"traceEvents\":[\n{\"ph\":\"M\",\"pid\":0,\"name\":\"iosonde\",\"args\":{\"command\":");
    append_json_string(&printed, job_fact(export->job, "command"));
    print("}}");
}

static void print_closing(const struct perfetto *perfetto, const struct export *export)
{
    uint64_t after = max_u64(export->job->figures.value[JOB_RANKS], perfetto->highest_rank + 1ULL);
    int32_t pid = (int32_t)min_u64(after, INT32_MAX);
    if (perfetto->ranks > 1 && perfetto->bandwidth.job.used) {
        name_process(pid, "all ranks", -1);
        bandwidth_print_job(&perfetto->bandwidth, pid);
    }
    NOTICES_EACH (id, text, &export->notices)
        print_notice(text, perfetto->rank, perfetto->bandwidth.origin_ns);
    if (input_met_damage(export->input))
        print_notice(DAMAGE_NOTICE, perfetto->rank, perfetto->bandwidth.origin_ns);
    print("\n]}\n");
}

static bool write_perfetto(const struct export *export)
{
    static const struct walker walker = {
        sizeof(struct track), sizeof(struct slice),   .wants_flows = true, .begin_rank = begin_rank,
        .end_rank = end_rank, .open_lane = open_lane, .enter = enter};
    bool is_traced = job_is_traced(export->job);
    if (!is_traced && (export->filter->files.size || export->filter->functions.size))
        return trace_is_there(export->input);
    struct perfetto *perfetto = needed(calloc(1, sizeof *perfetto));
    bandwidth_start(&perfetto->bandwidth, export->job, export->filter, is_traced);
    print_opening(export);
    if (is_traced)
        walk_trace(export, &walker, perfetto);
    else
        print_heat(perfetto, export);
    bool has_content = is_traced || perfetto->ranks;
    if (has_content)
        print_closing(perfetto, export);
    else
        printed.size = 0;
    if (!is_traced && !trace_is_there(export->input) && has_content)
        complain("the export has only each layer's bandwidth over time");
    buffer_free(&perfetto->file_name);
    buffer_free(&perfetto->spelt_file);
    free(perfetto);
    return has_content;
}

const struct export_format perfetto_format = {.write = write_perfetto};
