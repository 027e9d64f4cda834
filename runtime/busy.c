#include "runtime/busy.h"

#include "common/sys.h"
#include "runtime/clock.h"
#include "runtime/store.h"

_Static_assert(LAYER_COUNT <= 1 << BUSY_LAYER_BITS, "a span's layer must fit");

enum { PATIENCE = 10000, RETRY_AFTER = 32, MOST_UNSWEPT_TICKS = 1 << 21 };

/* Spans are taken latest end first. Each then adds only what lies before all those before it. */
struct sweep {
    uint64_t from;
    uint64_t covered_from[BUSY_CLASSES], busy[BUSY_CLASSES];
};

ALWAYS_INLINE void cover_class(struct sweep *sweep, unsigned class, uint64_t start, uint64_t end)
{
    end = min_u64(end, sweep->covered_from[class]);
    sweep->busy[class] += end - min_u64(start, end);
    sweep->covered_from[class] = min_u64(start, sweep->covered_from[class]);
}

ALWAYS_INLINE void cover(struct sweep *sweep, unsigned layer, uint64_t start, uint64_t end)
{
    start = max_u64(start, sweep->from);
    cover_class(sweep, layer, start, end);
    if (layer != LAYER_MPI)
        cover_class(sweep, ANY_LAYER, start, end);
}

static void cover_calls_in_progress(struct sweep *sweep, const struct thread *thread, uint64_t now)
{
    for (unsigned depth = __atomic_load_n(&thread->depth, __ATOMIC_ACQUIRE); depth; depth--) {
        const struct frame *frame = &thread->frames[depth];
        cover(sweep, __atomic_load_n(&frame->layer, __ATOMIC_RELAXED) % LAYER_COUNT,
              __atomic_load_n(&frame->start, __ATOMIC_RELAXED), now);
    }
}

static const struct busy_span *latest_span(const struct busy_ring *ring)
{
    return &ring->spans[(ring->unswept - 1) % BUSY_RING_SIZE];
}

static void cover_finished_calls(struct sweep *sweep, struct busy_ring *rings)
{
    while (rings) {
        struct busy_ring **latest = &rings;
        for (struct busy_ring **link = &rings->next_to_sweep; *link; link = &(*link)->next_to_sweep)
            if (latest_span(*link)->end_and_layer > latest_span(*latest)->end_and_layer)
                latest = link;
        struct busy_ring *ring = *latest;
        struct busy_span span = *latest_span(ring);
        cover(sweep, span.end_and_layer % BIT(BUSY_LAYER_BITS), span.start,
              span.end_and_layer >> BUSY_LAYER_BITS);
        if (--ring->unswept == ring->tail) {
            *latest = ring->next_to_sweep;
            __atomic_store_n(&ring->tail, ring->snapshot, __ATOMIC_RELEASE);
        }
    }
}

static void sweep_into(struct spool_header *header)
{
    struct sweep sweep = {.from = process->swept_until};
    struct busy_ring *rings = NULL;
    uint64_t now = clock_ticks();
    for (unsigned class = 0; class < BUSY_CLASSES; class ++)
        sweep.covered_from[class] = now;
    THREAD_EACH (thread) {
        struct busy_ring *ring = &thread->busy;
        cover_calls_in_progress(&sweep, thread, now);
        ring->snapshot = ring->unswept = __atomic_load_n(&ring->head, __ATOMIC_ACQUIRE);
        if (ring->snapshot != ring->tail) {
            ring->next_to_sweep = rings;
            rings = ring;
        }
    }
    cover_finished_calls(&sweep, rings);
    for (unsigned class = 0; class < BUSY_CLASSES; class ++)
        header->shared_busy[class] += sweep.busy[class];
    __atomic_store_n(&process->swept_until, now, __ATOMIC_RELAXED);
}

static bool try_sweep(struct store *store)
{
    if (!store || !lock_try(&process->sweep_lock))
        return false;
    sweep_into(store->header);
    lock_release(&process->sweep_lock);
    return true;
}

/* Patience runs out if a debugger has stopped the thread that sweeps. */
bool busy_make_room(struct thread *thread)
{
    struct busy_ring *ring = &thread->busy;
    for (int attempt = 0; thread->held.store && attempt < PATIENCE; attempt++) {
        if (ring->head - __atomic_load_n(&ring->tail, __ATOMIC_ACQUIRE) >= BUSY_RING_SIZE / 2)
            try_sweep(thread->held.store);
        uint64_t tail = __atomic_load_n(&ring->tail, __ATOMIC_ACQUIRE);
        ring->sweep_at = min_u64(tail + BUSY_RING_SIZE,
                                 max_u64(tail + BUSY_RING_SIZE / 2, ring->head + RETRY_AFTER));
        if (ring->head < ring->sweep_at)
            return true;
        SYS(SYS_sched_yield);
    }
    return false;
}

void busy_sweep_if_due(struct thread *thread, uint64_t now)
{
    thread->busy.due_ticks =
        __atomic_load_n(&process->swept_until, __ATOMIC_RELAXED) + MOST_UNSWEPT_TICKS;
    if (now > thread->busy.due_ticks)
        try_sweep(thread->held.store);
}

void busy_sweep_all(void)
{
    struct store *store = __atomic_load_n(&process->store, __ATOMIC_ACQUIRE);
    bool is_threaded = __atomic_load_n(&process->is_threaded, __ATOMIC_RELAXED);
    for (int attempt = 0; store && is_threaded && attempt < PATIENCE && !try_sweep(store);
         attempt++)
        SYS(SYS_sched_yield);
}
