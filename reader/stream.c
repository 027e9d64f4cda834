#include "reader/stream.h"

#include <stdlib.h>
#include <string.h>

#include "reader/base/heap.h"
#include "reader/darshan/darshan.h"
#include "reader/event_filter.h"

enum { MANY_RUNS = 256 };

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

/* A run's place in the order, kept beside the others' so that comparing touches no run. */
struct slot {
    uint64_t start_ns, caller; /* the second is the rank and the thread */
    struct run *run;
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

    struct buffer heap; /* of slots */
    struct run *idle;
    bool has_given_top;
    uint64_t last_start_ns;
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
        if (chunk_passes(header, stream->filter, stream->job_start_ns))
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
    return ORDER_OF(a, b);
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
    return a->rank != b->rank ? ORDER_OF(a->rank, b->rank) : by_time(a, b);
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

static struct slot *slots_of(const struct stream *stream)
{
    return (struct slot *)stream->heap.data;
}

static size_t run_count(const struct stream *stream)
{
    return stream->heap.size / sizeof(struct slot);
}

static void set_idle(struct stream *stream, struct run *run)
{
    run->next_idle = stream->idle;
    stream->idle = run;
}

void stream_restart(struct stream *stream, int32_t rank)
{
    for (size_t i = 0; i < run_count(stream); i++)
        set_idle(stream, slots_of(stream)[i].run);
    stream->heap.size = 0;
    stream->has_given_top = false;
    stream->last_start_ns = 0;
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
static bool wins_tie(const struct run *first, const struct run *second)
{
    const struct event *a = &first->decoder.event, *b = &second->decoder.event;
    if (encloses(a, b) || encloses(b, a))
        return encloses(a, b);
    return first->chunk->part_at != second->chunk->part_at
               ? first->chunk < second->chunk
               : first->chunk->offset < second->chunk->offset;
}

ALWAYS_INLINE bool goes_before(const struct slot *a, const struct slot *b)
{
    if (UNLIKELY(a->caller == b->caller) && a->start_ns + SLACK_NS >= b->start_ns &&
        b->start_ns + SLACK_NS >= a->start_ns)
        return wins_tie(a->run, b->run);
    return ((unsigned __int128)a->start_ns << 64 | a->caller) <
           ((unsigned __int128)b->start_ns << 64 | b->caller);
}

static struct slot slot_of(struct run *run)
{
    const struct event *event = &run->decoder.event;
    return (struct slot){event->start_ns, (uint64_t)event->rank << 32 | event->thread, run};
}

/* Puts it in place of the top. */
ALWAYS_INLINE void sift_down(struct stream *stream, struct slot moving)
{
    struct slot *slots = slots_of(stream);
    size_t at = 0, count = run_count(stream);
    for (size_t child; (child = 2 * at + 1) < count; at = child) {
        if (child + 1 < count)
            child += goes_before(&slots[child + 1], &slots[child]);
        if (!goes_before(&slots[child], &moving))
            break;
        slots[at] = slots[child];
    }
    slots[at] = moving;
}

static void push(struct stream *stream, struct run *run)
{
    struct slot *slots = slots_of(stream), moving = slot_of(run);
    size_t at = run_count(stream);
    stream->heap.size += sizeof moving;
    for (; at && goes_before(&moving, &slots[(at - 1) / 2]); at = (at - 1) / 2)
        slots[at] = slots[(at - 1) / 2];
    slots[at] = moving;
}

/* False, and the run is idle, if it has no more events. */
static bool advance(struct stream *stream, struct run *run)
{
    while (trace_decoder_next(&run->decoder))
        if (event_passes(&run->decoder.event, stream->filter, stream->job_start_ns))
            return true;
    struct log_reader *reader = run->decoder.failed ? open_part(stream, run->chunk->part_at) : NULL;
    if (reader && log_reader_seek(reader, run->chunk->offset))
        log_reader_reject(reader, "a chunk of events is malformed");
    note_damage(stream);
    set_idle(stream, run);
    return false;
}

/* With the payload, and with room for it in the heap. NULL if there is no memory. */
static struct run *take_run(struct stream *stream, const struct buffer *payload)
{
    if (!stream->idle && (stream->idle = calloc(1, sizeof(struct run))))
        trace_decoder_resize_with(&stream->idle->decoder, resize_on_heap);
    struct run *run = stream->idle;
    if (!run || !buffer_reserve(&stream->heap, sizeof(struct slot)))
        return NULL;
    run->decoder.payload.size = 0;
    if (!buffer_append(&run->decoder.payload, payload->data, payload->size))
        return NULL;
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
    struct run *run = take_run(stream, &reader->raw);
    if (!run) {
        input_note_no_memory(stream->input);
        return;
    }
    run->chunk = chunk;
    trace_decoder_start(&run->decoder, &reader->chunk);
    run->decoder.event.names = &stream->input->names;
    if (advance(stream, run))
        push(stream, run);
}

static void replace_top(struct stream *stream)
{
    struct slot *slots = slots_of(stream);
    if (advance(stream, slots->run)) {
        sift_down(stream, slot_of(slots->run));
    } else {
        stream->heap.size -= sizeof *slots;
        sift_down(stream, slots[run_count(stream)]);
    }
}

/* Among thousands of runs, each has left the cache by the time that its turn comes again. The next
 * is one of the top's two children, and the one after that is among the first seven. */
static void prefetch_next(const struct stream *stream)
{
    const struct slot *slots = slots_of(stream);
    if (run_count(stream) < MANY_RUNS)
        return;
    size_t next = 1 + goes_before(&slots[2], &slots[1]), then = 3 - next;
    for (size_t child = 2 * next + 1; child <= 2 * next + 2; child++)
        then = goes_before(&slots[child], &slots[then]) ? child : then;
    trace_decoder_prefetch(&slots[next].run->decoder);
    for (size_t at = 0; at < sizeof(struct run); at += CACHE_LINE)
        __builtin_prefetch((const char *)slots[then].run + at);
}

static bool is_due(const struct stream *stream, const struct chunk *chunk)
{
    return !stream->heap.size || chunk->earliest_ns <= slots_of(stream)->start_ns + SLACK_NS;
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
    prefetch_next(stream);
    struct event *event = &slots_of(stream)->run->decoder.event; /* compared no more */
    event->start_ns = max_u64(into_job(stream, event->start_ns), stream->last_start_ns);
    stream->last_start_ns = event->start_ns;
    event->end_ns = max_u64(into_job(stream, event->end_ns), event->start_ns);
    return event;
}
