#include "util/export/walk.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "reader/stream.h"
#include "util/base/map.h"
#include "util/output/print.h"
#include "util/output/progress.h"

enum { MOST_SIDE_LANES = 500, MOST_LEVELS = 1000 };

struct walked_thread {
    uint64_t unfinished; /* its events that have not been left; counted only for close_lane */
    struct lane *lanes;
};

struct thread_entry {
    uint32_t key;
    struct walked_thread *thread;
};

/* When a slice is due to end. It may have been left already. */
struct ending {
    uint64_t ns;
    struct lane *lane;
};

struct walk {
    const struct export *export;
    const struct walker *walker;
    void *context;
    struct stream *stream;
    struct flows *flows;
    struct map threads;
    struct thread_entry last;
    struct buffer endings; /* a heap */
    uint64_t events, crowded_out;
};

const char *lane_name(const struct lane *lane)
{
    static char name[64];
    snprintf(name, sizeof name, lane->side ? "thread %u, overlapping %u" : "thread %u",
             lane->thread, lane->side);
    return name;
}

static struct walked_thread *thread_of(struct walk *walk, const struct event *event)
{
    if (!walk->last.thread || walk->last.key != event->thread) {
        struct thread_entry *entry = map_get(&walk->threads, &event->thread);
        if (!entry->thread)
            entry->thread = needed(calloc(1, sizeof *entry->thread));
        walk->last = *entry;
    }
    return walk->last.thread;
}

static void finish_event(struct walk *walk, struct walked_thread *thread)
{
    if (walk->walker->close_lane && !--thread->unfinished)
        for (struct lane *lane = thread->lanes; lane; lane = lane->next)
            walk->walker->close_lane(walk->context, lane);
}

static void leave_top(struct walk *walk, struct lane *lane)
{
    struct slice *slice = lane_top(lane);
    lane->levels--;
    lane->now_ns = slice->end_ns;
    if (walk->walker->leave)
        walk->walker->leave(walk->context, lane, slice);
    finish_event(walk, lane->owner);
}

static void add_ending(struct buffer *heap, struct ending ending)
{
    size_t at = heap->size / sizeof ending;
    array_add(heap, sizeof ending);
    struct ending *endings = (struct ending *)heap->data;
    for (; at && ending.ns < endings[(at - 1) / 2].ns; at = (at - 1) / 2)
        endings[at] = endings[(at - 1) / 2];
    endings[at] = ending;
}

static struct ending take_first_ending(struct buffer *heap)
{
    struct ending *endings = (struct ending *)heap->data, first = endings[0];
    heap->size -= sizeof first;
    size_t at = 0, last = heap->size / sizeof first;
    for (size_t child; (child = 2 * at + 1) < last; at = child) {
        child += child + 1 < last && endings[child + 1].ns < endings[child].ns;
        if (endings[last].ns <= endings[child].ns)
            break;
        endings[at] = endings[child];
    }
    endings[at] = endings[last];
    return first;
}

static void leave_until(struct walk *walk, uint64_t ns)
{
    while (walk->endings.size && ((struct ending *)walk->endings.data)->ns <= ns) {
        struct ending ending = take_first_ending(&walk->endings);
        while (ending.lane->levels && lane_top(ending.lane)->end_ns <= ending.ns)
            leave_top(walk, ending.lane);
    }
}

/* What takes no time may be at the very end of its caller, and then only its depth shows that. */
static bool is_over(const struct slice *slice, const struct event *event)
{
    return slice->end_ns <= event->start_ns + SLACK_NS &&
           (slice->depth >= event->depth || slice->end_ns + SLACK_NS < event->end_ns);
}

/* Time decides, since a library's callback keeps the depth. Darshan's events have no thread, and
 * there only another layer's can be inside. */
static bool can_hold(const struct slice *slice, const struct event *event)
{
    return event->end_ns <= slice->end_ns + SLACK_NS &&
           (event->thread || slice->layer != event->function->layer);
}

static bool make_room(struct walk *walk, struct lane *lane, const struct event *event)
{
    while (lane->levels && is_over(lane_top(lane), event))
        leave_top(walk, lane);
    return !lane->levels || (lane->levels < MOST_LEVELS && can_hold(lane_top(lane), event));
}

static struct lane *new_lane(struct walk *walk, struct walked_thread *owner, uint32_t thread,
                             unsigned side)
{
    struct lane *lane = needed(calloc(1, walk->walker->lane_size));
    *lane = (struct lane){
        .thread = thread, .side = side, .slice_size = walk->walker->slice_size, .owner = owner};
    if (walk->walker->open_lane)
        walk->walker->open_lane(walk->context, lane);
    return lane;
}

/* A span in the thread's own lane could push out the calls that begin during it. */
static struct lane *lane_for(struct walk *walk, const struct event *event, bool is_span)
{
    struct walked_thread *thread = thread_of(walk, event);
    struct lane **lane = &thread->lanes;
    for (unsigned side = 0; side <= MOST_SIDE_LANES; side++, lane = &(*lane)->next) {
        if (!*lane)
            *lane = new_lane(walk, thread, event->thread, side);
        if ((side || !is_span) && make_room(walk, *lane, event))
            return *lane;
    }
    walk->crowded_out++;
    finish_event(walk, thread);
    return NULL;
}

static struct slice *next_slice(struct lane *lane)
{
    if (lane->levels == lane->capacity) {
        lane->capacity = 2 * lane->capacity + 1;
        lane->slices = needed(realloc(lane->slices, lane->capacity * lane->slice_size));
    }
    return memset(lane->slices + lane->levels * lane->slice_size, 0, lane->slice_size);
}

static void enter(struct walk *walk, const struct event *event, struct flow_ends flows)
{
    enum annotation annotation = event_annotation(event);
    if (event->start_ns > SLACK_NS)
        leave_until(walk, event->start_ns - SLACK_NS - 1);
    struct lane *lane = lane_for(walk, event, annotation == ANNOTATION_SPAN);
    if (!lane)
        return;
    struct slice *slice = next_slice(lane);
    uint64_t limit_ns = lane->levels ? lane_top(lane)->end_ns : UINT64_MAX;
    lane->now_ns = min_u64(max_u64(event->start_ns, lane->now_ns), limit_ns);
    *slice = (struct slice){lane->now_ns, min_u64(max_u64(event->end_ns, lane->now_ns), limit_ns),
                            event->depth, event->function->layer,
                            annotation,   flows};
    walk->walker->enter(walk->context, lane, slice, event);
    lane->levels++;
    add_ending(&walk->endings, (struct ending){slice->end_ns, lane});
}

/* For the flows, the stream has more than the filter takes. */
static const struct event *next_event(struct walk *walk, struct flow_ends *ends)
{
    const struct event *event;
    while ((event = stream_next(walk->stream)) && walk->flows) {
        if (ends)
            *ends = flows_next(walk->flows, event);
        if (event_is_in_cut(event, walk->export->filter))
            break;
    }
    return event;
}

static void forget_threads(struct walk *walk)
{
    for (size_t i = 0; i < map_count(&walk->threads); i++) {
        struct walked_thread *thread = ((struct thread_entry *)map_at(&walk->threads, i))->thread;
        for (struct lane *lane; (lane = thread->lanes); free(lane)) {
            thread->lanes = lane->next;
            free(lane->slices);
        }
        free(thread);
    }
    map_clear(&walk->threads);
    walk->last.thread = NULL;
}

static void count_events(struct walk *walk, int32_t rank)
{
    stream_restart(walk->stream, rank);
    for (const struct event *event; (event = next_event(walk, NULL));)
        thread_of(walk, event)->unfinished++;
}

static void walk_rank(struct walk *walk, int32_t rank)
{
    struct flow_ends ends = {0};
    stream_restart(walk->stream, rank);
    const struct event *event = next_event(walk, &ends);
    if (!event)
        return;
    if (walk->walker->begin_rank)
        walk->walker->begin_rank(walk->context, event);
    for (; event; event = next_event(walk, &ends)) {
        enter(walk, event, ends);
        if (++walk->events % 8192 == 0)
            progress_show("exporting", walk->events, walk->export->job->figures.value[JOB_EVENTS]);
    }
    leave_until(walk, UINT64_MAX);
    if (walk->walker->end_rank)
        walk->walker->end_rank(walk->context);
}

static void say_what_is_missing(const struct walk *walk)
{
    if (walk->crowded_out)
        complain("%" PRIu64 " events are left out, since over %d others overlap them in one thread",
                 walk->crowded_out, MOST_SIDE_LANES);
    if (!walk->events)
        complain("the export has no events: the trace is empty, or none pass the filters");
}

void walk_trace(const struct export *export, const struct walker *walker, void *context)
{
    const struct filter *filter = export->filter;
    struct filter uncut = {
        .layers = filter->layers, .ranks = filter->ranks, .files = filter->files};
    struct walk walk = {export, walker, context, .threads = MAP_OF(struct thread_entry)};
    walk.flows = walker->wants_flows ? flows_find(export) : NULL;
    walk.stream = needed(stream_open(export->input, walk.flows ? &uncut : filter));
    for (int32_t rank = EVERY_RANK; (rank = stream_rank_after(walk.stream, rank)) != EVERY_RANK;) {
        if (walker->close_lane)
            count_events(&walk, rank);
        walk_rank(&walk, rank);
        forget_threads(&walk);
    }
    progress_clear();
    say_what_is_missing(&walk);
    stream_close(walk.stream);
    flows_free(walk.flows);
    map_free(&walk.threads);
    buffer_free(&walk.endings);
}
