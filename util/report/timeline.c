#include "util/report/timeline.h"

#include <stdio.h>
#include <stdlib.h>

#include "reader/arguments.h"
#include "reader/stream.h"
#include "util/analysis/messages.h"
#include "util/base/map.h"
#include "util/output/json.h"
#include "util/output/print.h"
#include "util/output/progress.h"
#include "util/report/nesting.h"
#include "util/report/page.h"
#include "util/report/ranks.h"
#include "util/report/samples.h"

enum { MOST_CALLS = 300000, MOST_TEXT_BYTES = 40 << 20, MOST_NAMED_KINDS = 200, KIND_SIZE = 400 };

/* A row has one thread, or in an overview whatever had to share it. */
struct row_label {
    uint64_t first_rank, last_rank, thread, threads;
};

struct thread_state {
    uint32_t key; /* its number */
    uint32_t row, overview_row;
    struct nesting nesting;
};

struct kind {
    enum layer layer;
    unsigned movements; /* one bit for each that was seen */
};

struct timeline {
    struct input *input;
    uint64_t from_ns, to_ns, events;
    struct event_names kind_names; /* "FUNCTION", or "FUNCTION NAME" for an annotation */
    struct buffer kinds;
    struct map threads; /* of the current rank */

    bool is_whole;
    struct calls calls;
    struct buffer rows;
    struct event_names files;
    struct messages messages;

    size_t ranks_per_row, rows_per_rank;
    struct overview overview;
    struct buffer overview_rows;
    struct samples samples;
};

static uint32_t row_count(const struct buffer *rows)
{
    return (uint32_t)(rows->size / sizeof(struct row_label));
}

static uint32_t join_row(struct buffer *rows, const struct event *event, bool is_new)
{
    if (is_new)
        *(struct row_label *)array_add(rows, sizeof(struct row_label)) =
            (struct row_label){.first_rank = (uint64_t)event->rank, .thread = event->thread};
    struct row_label *label = (struct row_label *)rows->data + row_count(rows) - 1;
    label->last_rank = (uint64_t)event->rank;
    label->threads++;
    return row_count(rows) - 1;
}

static struct thread_state *thread_of(struct timeline *timeline, const struct event *event)
{
    uint32_t number = map_number(&timeline->threads, &event->thread, sizeof event->thread);
    if (number)
        return map_at(&timeline->threads, number - 1);
    struct thread_state *thread = map_add(&timeline->threads, &event->thread);
    size_t open_rows = row_count(&timeline->overview_rows) - timeline->overview.first_open_row;
    thread->row = timeline->is_whole ? join_row(&timeline->rows, event, true) : 0;
    thread->overview_row =
        join_row(&timeline->overview_rows, event, open_rows < timeline->rows_per_rank);
    return thread;
}

static bool has_own_name(const struct event *event)
{
    const struct traced_function *function = event->function;
    return function->layer == LAYER_USER && function->count > 1 &&
           kind_is_text(function->parameters[1].kind) && event_value(event, 1) != ABSENT &&
           !strcmp(function->parameters[1].name, "name");
}

static uint32_t find_kind(struct timeline *timeline, const struct event *event)
{
    char named[KIND_SIZE];
    const char *name = event->function->name;
    if (has_own_name(event)) {
        snprintf(named, sizeof named, "%s %s", name, event_text(event, 1));
        if (event_names_count(&timeline->kind_names) < MOST_NAMED_KINDS ||
            event_names_find(&timeline->kind_names, named) != NO_NAME)
            name = named;
    }
    size_t number = event_names_add(&timeline->kind_names, name);
    if (number == timeline->kinds.size / sizeof(struct kind))
        array_add(&timeline->kinds, sizeof(struct kind));
    return (uint32_t)number;
}

static uint32_t kind_of(struct timeline *timeline, const struct event *event)
{
    if (!event->function->note || event->function->layer == LAYER_USER)
        event->function->note = find_kind(timeline, event) + 1;
    uint32_t number = event->function->note - 1;
    struct kind *kind = (struct kind *)timeline->kinds.data + number;
    kind->layer = event->function->layer;
    kind->movements |= BIT(event->movement);
    return number;
}

static void give_up_calls(struct timeline *timeline)
{
    timeline->is_whole = false;
    calls_free(&timeline->calls);
    messages_free(&timeline->messages);
    event_names_free(&timeline->files);
    buffer_free(&timeline->rows);
}

static void keep_call(struct timeline *timeline, struct placed_call *call,
                      const struct event *event)
{
    if (timeline->calls.count == MOST_CALLS ||
        timeline->calls.parts[PART_TEXTS].size + timeline->files.texts.size > MOST_TEXT_BYTES) {
        give_up_calls(timeline);
        return;
    }
    call->file = (uint32_t)event_names_add(&timeline->files, event_file_name(event));
    messages_ask(&timeline->messages, event, timeline->calls.count);
    calls_add(&timeline->calls, call, event);
}

static void add_event(struct timeline *timeline, const struct event *event)
{
    struct thread_state *thread = thread_of(timeline, event);
    struct placed_call call = {
        .start_ns = event->start_ns,
        .end_ns = event->end_ns,
        .bytes = event->bytes,
        .offset = event->offset,
        .row = thread->overview_row,
        .kind = kind_of(timeline, event),
        .movement = event->movement,
        .has_failed = event->error,
    };
    nesting_add(&thread->nesting, &timeline->overview, &call, event->depth);
    overview_add_call(&timeline->overview, &call);
    if (event->function->layer <= LAYER_STDIO)
        samples_offer(&timeline->samples, &call, event);
    call.row = thread->row;
    if (timeline->is_whole)
        keep_call(timeline, &call, event);
    if (++timeline->events % 8192 == 0)
        progress_show("reading the trace", timeline->events,
                      timeline->input->reader->job.figures.value[JOB_EVENTS]);
}

static void add_rank(struct timeline *timeline, struct stream *stream, int32_t rank)
{
    stream_restart(stream, rank);
    for (const struct event *event; (event = stream_next(stream));)
        add_event(timeline, event);
    for (size_t i = 0; i < map_count(&timeline->threads); i++)
        nesting_finish(&((struct thread_state *)map_at(&timeline->threads, i))->nesting,
                       &timeline->overview);
    map_clear(&timeline->threads);
}

/* One rank at a time, so that memory does not grow with their number. */
static void read_trace(struct timeline *timeline, struct stream *stream)
{
    size_t ranks = 0, done = 0;
    for (int32_t rank = EVERY_RANK; (rank = stream_rank_after(stream, rank)) != EVERY_RANK;)
        ranks++;
    timeline->ranks_per_row = ranks_per_row_of(ranks);
    timeline->rows_per_rank =
        min_u64(max_u64(MOST_RANK_ROWS / max_u64(ranks, 1), 1), MOST_OPEN_ROWS);
    overview_start(&timeline->overview, timeline->from_ns, timeline->to_ns,
                   ranks > 16 ? 512 : 2048);
    for (int32_t rank = EVERY_RANK; (rank = stream_rank_after(stream, rank)) != EVERY_RANK;) {
        add_rank(timeline, stream, rank);
        if (++done % timeline->ranks_per_row == 0 || done == ranks)
            overview_close_rows(&timeline->overview, row_count(&timeline->overview_rows));
    }
}

static void print_lists(const struct timeline *timeline, const struct buffer *rows,
                        const struct event_names *files)
{
    json_open("rows", '[');
    for (size_t at = 0; at < rows->size; at += sizeof(struct row_label))
        json_counts(NULL, (const uint64_t *)(rows->data + at), 4);
    json_close(']');
    json_open("kinds", '[');
    for (size_t number = 0; number < event_names_count(&timeline->kind_names); number++) {
        const struct kind *kind = (const struct kind *)timeline->kinds.data + number;
        json_open(NULL, '{');
        json_text("name", event_names_at(&timeline->kind_names, number));
        json_count("layer", kind->layer);
        json_count("movements", kind->movements);
        json_close('}');
    }
    json_close(']');
    json_open("files", '[');
    for (size_t number = 0; number < event_names_count(files); number++)
        json_text(NULL, event_names_at(files, number));
    json_close(']');
}

/* The header is printed as any JSON is, and then taken back out of the page. */
static bool try_to_embed(struct timeline *timeline)
{
    struct buffer *header = &timeline->calls.parts[PART_HEADER];
    const struct overview *overview = &timeline->overview;
    bool is_whole = timeline->is_whole;
    size_t start = printed.size;
    json_open(NULL, '{');
    json_count("events", timeline->events);
    json_count("from", timeline->from_ns);
    json_count("to", timeline->to_ns);
    json_count("slice", is_whole ? 0 : overview->slice_ns << overview->halvings);
    json_count("most_calls", MOST_CALLS);
    json_count("uncertain_messages", is_whole ? timeline->messages.uncertain : 0);
    json_counts("accesses", timeline->samples.seen, is_whole ? 0 : SAMPLED_FILES);
    print_lists(timeline, is_whole ? &timeline->rows : &timeline->overview_rows,
                is_whole ? &timeline->files : &timeline->samples.files);
    json_close('}');
    header->size = 0;
    buffer_append(header, printed.data + start, printed.size - start);
    printed.size = start;
    return page_add_packed("trace-data", timeline->calls.parts, PARTS);
}

static bool embed_calls(struct timeline *timeline)
{
    const struct buffer *pairs = &timeline->messages.pairs;
    messages_pair(&timeline->messages, timeline->input);
    for (size_t at = 0; at < pairs->size; at += sizeof(struct message)) {
        const struct message *message = (const struct message *)(pairs->data + at);
        part_add(&timeline->calls.parts[PART_MESSAGES], message->send);
        part_add(&timeline->calls.parts[PART_MESSAGES], message->receive);
    }
    return try_to_embed(timeline);
}

static void embed_overview(struct timeline *timeline)
{
    give_up_calls(timeline);
    samples_give(&timeline->samples, &timeline->calls);
    do {
        timeline->calls.parts[PART_CELLS].size = 0;
        overview_encode(&timeline->overview, &timeline->calls.parts[PART_CELLS]);
    } while (!try_to_embed(timeline) && overview_coarsen(&timeline->overview));
}

static void timeline_destroy(struct timeline *timeline)
{
    give_up_calls(timeline);
    event_names_free(&timeline->kind_names);
    event_names_free(&timeline->samples.files);
    buffer_free(&timeline->kinds);
    map_free(&timeline->threads);
    buffer_free(&timeline->overview_rows);
    overview_free(&timeline->overview);
    free(timeline);
}

bool timeline_print(struct input *input, const struct filter *filter, const struct profile *profile)
{
    const uint64_t *figure = profile->job->figures.value;
    struct timeline *timeline = needed(calloc(1, sizeof *timeline));
    struct stream *stream = needed(stream_open(input, filter));
    timeline->input = input;
    timeline->threads = MAP_OF(struct thread_state);
    timeline->is_whole = true;
    timeline->to_ns =
        min_u64(figure[JOB_END] - figure[JOB_START], filter->has_end ? filter->to_ns : INT64_MAX);
    timeline->from_ns = min_u64(filter->from_ns, timeline->to_ns);
    samples_start(&timeline->samples, profile);
    read_trace(timeline, stream);
    stream_close(stream);
    bool is_whole = timeline->is_whole && embed_calls(timeline);
    if (!is_whole)
        embed_overview(timeline);
    timeline_destroy(timeline);
    return is_whole;
}
