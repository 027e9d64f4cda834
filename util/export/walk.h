/* A trace as viewers want it: rank by rank, as slices that nest in lanes. A thread has one lane,
 * and side lanes for spans and for whatever else overlaps without nesting. */
#ifndef IOSONDE_EXPORT_WALK_H
#define IOSONDE_EXPORT_WALK_H

#include "util/export/events.h"
#include "util/export/flows.h"

/* Its times may differ from its event's by the nanoseconds that chunks lose in rounding. */
struct slice {
    uint64_t start_ns, end_ns;
    unsigned depth;
    enum layer layer;
    enum annotation annotation;
    struct flow_ends flows;
};

struct lane {
    uint32_t thread;
    unsigned side;   /* 0 for the thread's own lane */
    unsigned levels; /* how many slices are open around the one that is entered or left */

    unsigned capacity;
    size_t slice_size;
    char *slices;
    uint64_t now_ns;
    struct lane *next;
    struct walked_thread *owner;
};

/* A format's own lanes and slices start with the structures above, and the rest starts as zeroes.
 * Within a rank, enter and leave are called in the order of time. All but enter may be NULL. */
struct walker {
    size_t lane_size, slice_size;
    bool wants_flows;
    void (*begin_rank)(void *context, const struct event *first);
    void (*end_rank)(void *context);
    void (*open_lane)(void *context, struct lane *lane);
    /* As soon as its thread has ended. Knowing that costs one more pass over the trace. */
    void (*close_lane)(void *context, struct lane *lane);
    void (*enter)(void *context, struct lane *lane, struct slice *slice, const struct event *event);
    void (*leave)(void *context, struct lane *lane, struct slice *slice);
};

void walk_trace(const struct export *export, const struct walker *walker, void *context);

/* The innermost open slice, or NULL. */
static inline struct slice *lane_top(const struct lane *lane)
{
    return lane->levels ? (struct slice *)(lane->slices + (lane->levels - 1) * lane->slice_size)
                        : NULL;
}

/* Such as "thread 4924". Valid until the next call. */
const char *lane_name(const struct lane *lane);

#endif
