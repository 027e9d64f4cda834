#include "reader/stream.h"

#include <stdlib.h>

#include "reader/darshan/darshan.h"
#include <string.h>

struct chunk {
    uint64_t earliest_ns, latest_ns, offset;
    size_t part_at; /* its log's path, in the input's parts */
    int32_t rank;
};

struct run {
    struct trace_decoder decoder;
    const struct chunk *chunk;
    struct run *next_idle;
};

struct stream {
    struct input *input;
    const struct filter *filter;
    uint64_t job_start_ns;
    struct log_reader *reader;
    size_t part_at;

    struct buffer chunks;
    enum { UNSORTED, BY_TIME, BY_RANK } order;
    const struct chunk *unopened, *end;

    struct buffer heap; /* of runs, by their next event */
    struct run *idle;
    bool has_given_top;
    struct event event;
};

static void note_damage(struct stream *stream)
{
    if (stream->reader && stream->reader->damaged)
        input_note_damage(stream->input, stream->input->parts.data + stream->part_at,
                          &stream->reader->damage);
}

static void close_part(struct stream *stream)
{
    log_reader_close(stream->reader);
    stream->reader = NULL;
}

static struct log_reader *open_part(struct stream *stream, size_t part_at)
{
    struct error error;
    if (stream->reader && stream->part_at == part_at)
        return stream->reader;
    close_part(stream);
    stream->part_at = part_at;
    if (!(stream->reader = log_reader_open_any(stream->input->parts.data + part_at, &error)))
        input_note_damage(stream->input, stream->input->parts.data + part_at, &error);
    return stream->reader;
}

static uint64_t into_job(const struct stream *stream, uint64_t ns)
{
    return ns - min_u64(ns, stream->job_start_ns);
}

static void list_chunks(struct stream *stream, size_t part_at)
{
    struct log_reader *reader = open_part(stream, part_at);
    while (reader && log_reader_next_chunk(reader)) {
        const struct chunk_header *header = &reader->chunk;
        if (header->kind == CHUNK_EVENTS &&
            filter_takes_ranks(stream->filter, header->lowest_rank, header->lowest_rank) &&
            filter_takes_span(stream->filter, into_job(stream, header->earliest_ns),
                              into_job(stream, header->latest_ns)))
            buffer_append(&stream->chunks,
                          &(struct chunk){header->earliest_ns, header->latest_ns,
                                          reader->chunk_offset, part_at, header->lowest_rank},
                          sizeof(struct chunk));
    }
    if (stream->chunks.failed)
        input_note_no_memory(stream->input);
    note_damage(stream);
}

struct stream *stream_open(struct input *input, const struct filter *filter)
{
    struct stream *stream = calloc(1, sizeof *stream);
    if (!stream || !buffer_reserve(&stream->chunks, sizeof(struct chunk))) {
        free(stream);
        input_note_no_memory(input);
        return NULL;
    }
    stream->input = input;
    stream->filter = filter;
    stream->job_start_ns = input->reader->job.figures.value[JOB_START];
    for (size_t at = 0; at < input->parts.size; at += strlen(input->parts.data + at) + 1)
        list_chunks(stream, at);
    return stream;
}

static int compare(uint64_t a, uint64_t b)
{
    return (a > b) - (a < b);
}

static int by_time(const void *first, const void *second)
{
    const struct chunk *a = first, *b = second;
    if (a->earliest_ns != b->earliest_ns)
        return compare(a->earliest_ns, b->earliest_ns);
    return a->part_at != b->part_at ? compare(a->part_at, b->part_at)
                                    : compare(a->offset, b->offset);
}

static int by_rank(const void *first, const void *second)
{
    const struct chunk *a = first, *b = second;
    return a->rank != b->rank ? (a->rank > b->rank) - (a->rank < b->rank) : by_time(a, b);
}

static const struct chunk *sort_chunks(struct stream *stream, unsigned order)
{
    if (stream->order != order)
        qsort(stream->chunks.data, stream->chunks.size / sizeof(struct chunk), sizeof(struct chunk),
              order == BY_TIME ? by_time : by_rank);
    stream->order = order;
    return (const struct chunk *)stream->chunks.data;
}

static const struct chunk *end_of_chunks(const struct stream *stream)
{
    return (const struct chunk *)(stream->chunks.data + stream->chunks.size);
}

static const struct chunk *first_chunk_above(struct stream *stream, int32_t rank)
{
    const struct chunk *low = sort_chunks(stream, BY_RANK), *high = end_of_chunks(stream);
    while (low != high) {
        const struct chunk *middle = low + (high - low) / 2;
        if (middle->rank > rank)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

int32_t stream_rank_after(struct stream *stream, int32_t rank)
{
    const struct chunk *chunk = first_chunk_above(stream, rank);
    return chunk == end_of_chunks(stream) ? EVERY_RANK : chunk->rank;
}

static struct run **runs_of(const struct stream *stream)
{
    return (struct run **)stream->heap.data;
}

static size_t run_count(const struct stream *stream)
{
    return stream->heap.size / sizeof(struct run *);
}

static void set_idle(struct stream *stream, struct run *run)
{
    run->next_idle = stream->idle;
    stream->idle = run;
}

void stream_restart(struct stream *stream, int32_t rank)
{
    for (size_t i = 0; i < run_count(stream); i++)
        set_idle(stream, runs_of(stream)[i]);
    stream->heap.size = 0;
    stream->has_given_top = false;
    stream->event.start_ns = 0;
    stream->unopened =
        rank == EVERY_RANK ? sort_chunks(stream, BY_TIME) : first_chunk_above(stream, rank - 1);
    stream->end = rank == EVERY_RANK ? end_of_chunks(stream) : first_chunk_above(stream, rank);
}

void stream_close(struct stream *stream)
{
    if (!stream)
        return;
    stream_restart(stream, EVERY_RANK);
    for (struct run *run; (run = stream->idle);) {
        stream->idle = run->next_idle;
        trace_decoder_free(&run->decoder);
        free(run);
    }
    close_part(stream);
    buffer_free(&stream->chunks);
    buffer_free(&stream->heap);
    free(stream);
}

static bool encloses(const struct event *outer, const struct event *inner)
{
    bool is_region_around = outer->function->layer == LAYER_USER && outer->depth == inner->depth &&
                            outer->end_ns > inner->end_ns + SLACK_NS;
    return (outer->depth < inner->depth || is_region_around) &&
           outer->end_ns > inner->start_ns + SLACK_NS;
}

/* A thread's chunks were written in order, but a call that ended late is in a later one than the
 * calls inside it. */
static bool goes_before(const struct run *first, const struct run *second)
{
    const struct event *a = &first->decoder.event, *b = &second->decoder.event;
    bool is_one_thread = a->rank == b->rank && a->thread == b->thread;
    if (!is_one_thread || a->start_ns + SLACK_NS < b->start_ns ||
        b->start_ns + SLACK_NS < a->start_ns)
        return a->start_ns != b->start_ns ? a->start_ns < b->start_ns
               : a->rank != b->rank       ? a->rank < b->rank
                                          : a->thread < b->thread;
    if (encloses(a, b) || encloses(b, a))
        return encloses(a, b);
    return first->chunk->part_at != second->chunk->part_at
               ? first->chunk < second->chunk
               : first->chunk->offset < second->chunk->offset;
}

static void sift_down(struct stream *stream)
{
    struct run **runs = runs_of(stream), *moving = runs[0];
    size_t at = 0, count = run_count(stream);
    for (size_t child; (child = 2 * at + 1) < count; at = child) {
        child += child + 1 < count && goes_before(runs[child + 1], runs[child]);
        if (!goes_before(runs[child], moving))
            break;
        runs[at] = runs[child];
    }
    runs[at] = moving;
}

static void push(struct stream *stream, struct run *run)
{
    size_t at = run_count(stream);
    stream->heap.size += sizeof(struct run *);
    struct run **runs = runs_of(stream);
    for (; at && goes_before(run, runs[(at - 1) / 2]); at = (at - 1) / 2)
        runs[at] = runs[(at - 1) / 2];
    runs[at] = run;
}

static int8_t verdict(bool passes)
{
    return passes ? 1 : -1;
}

static bool passes(const struct stream *stream, const struct event *event)
{
    const struct filter *filter = stream->filter;
    struct traced_function *function = event->function;
    if (!function->mark)
        function->mark = verdict(filter_takes_layer(filter, function->layer) &&
                                 filter_takes_function(filter, function->name));
    if (!event->file->mark)
        event->file->mark =
            verdict(filter_takes_file(filter, event_file_name(event), event->file->flags));
    return function->mark > 0 && event->file->mark > 0 &&
           filter_takes_span(filter, into_job(stream, event->start_ns),
                             into_job(stream, event->end_ns));
}

/* False, and the run is idle, if it has no more events. */
static bool advance(struct stream *stream, struct run *run)
{
    while (trace_decoder_next(&run->decoder))
        if (passes(stream, &run->decoder.event))
            return true;
    struct log_reader *reader = run->decoder.failed ? open_part(stream, run->chunk->part_at) : NULL;
    if (reader && log_reader_seek(reader, run->chunk->offset))
        log_reader_reject(reader, "a chunk of events is malformed");
    note_damage(stream);
    set_idle(stream, run);
    return false;
}

/* With room for it in the heap. NULL if there is no memory. */
static struct run *take_run(struct stream *stream)
{
    if (!buffer_reserve(&stream->heap, sizeof(struct run *)))
        return NULL;
    struct run *run = stream->idle ? stream->idle : calloc(1, sizeof *run);
    if (run)
        stream->idle = run->next_idle;
    return run;
}

static void open_chunk(struct stream *stream, const struct chunk *chunk)
{
    struct log_reader *reader = open_part(stream, chunk->part_at);
    if (!reader || !log_reader_seek(reader, chunk->offset) || !log_reader_expand(reader)) {
        note_damage(stream);
        return;
    }
    struct run *run = take_run(stream);
    if (!run) {
        input_note_no_memory(stream->input);
        return;
    }
    struct buffer spent = run->decoder.payload;
    run->chunk = chunk;
    run->decoder.payload = reader->raw;
    reader->raw = spent;
    trace_decoder_start(&run->decoder, &reader->chunk);
    run->decoder.event.names = &stream->input->names;
    if (advance(stream, run))
        push(stream, run);
}

static void replace_top(struct stream *stream)
{
    struct run **runs = runs_of(stream);
    if (!advance(stream, runs[0])) {
        stream->heap.size -= sizeof(struct run *);
        runs[0] = runs[run_count(stream)];
    }
    if (run_count(stream) > 1)
        sift_down(stream);
}

static bool is_due(const struct stream *stream, const struct chunk *chunk)
{
    return !stream->heap.size ||
           chunk->earliest_ns <= runs_of(stream)[0]->decoder.event.start_ns + SLACK_NS;
}

const struct event *stream_next(struct stream *stream)
{
    if (stream->has_given_top)
        replace_top(stream);
    while (stream->unopened != stream->end && is_due(stream, stream->unopened))
        open_chunk(stream, stream->unopened++);
    stream->has_given_top = stream->heap.size;
    if (!stream->has_given_top)
        return NULL;
    struct event *event = &stream->event;
    uint64_t previous_start = event->start_ns;
    *event = runs_of(stream)[0]->decoder.event;
    event->start_ns = max_u64(into_job(stream, event->start_ns), previous_start);
    event->end_ns = max_u64(into_job(stream, event->end_ns), event->start_ns);
    return event;
}
