/* Busy time: the wall time in which at least one thread was in a layer.
 *
 * With one thread that is a sum. With more, each thread notes its calls in a ring of its own, and
 * now and then one of them measures the union of all the rings. So threads share no memory from
 * call to call. */
#ifndef IOSONDE_BUSY_H
#define IOSONDE_BUSY_H

#include "runtime/thread.h"

enum { BUSY_LAYER_BITS = LAYER_COUNT <= 8 ? 3 : 4 };

/* Returns whether the thread's ring has room. */
bool busy_make_room(struct thread *thread);

/* A kill loses what is in the rings, so that is never more than about a millisecond. */
void busy_sweep_if_due(struct thread *thread, uint64_t now);

/* Brings the current store up to date, before it is retired. */
void busy_sweep_all(void);

/* `above` has a bit for the layer of each call that this one is inside. */
ALWAYS_INLINE void busy_add(struct thread *thread, enum layer layer, unsigned above, uint64_t start,
                            uint64_t end)
{
    struct busy_ring *ring = &thread->busy;
    if (UNLIKELY(__atomic_load_n(&process->is_threaded, __ATOMIC_RELAXED)) &&
        (LIKELY(ring->head < ring->sweep_at) || busy_make_room(thread))) {
        ring->spans[ring->head % BUSY_RING_SIZE] =
            (struct busy_span){start, end << BUSY_LAYER_BITS | layer};
        __atomic_store_n(&ring->head, ring->head + 1, __ATOMIC_RELEASE);
        if (UNLIKELY(end > ring->due_ticks))
            busy_sweep_if_due(thread, end);
    } else if (LIKELY(thread->held.lane)) {
        thread->held.lane->solo_busy[layer] += above & BIT(layer) ? 0 : end - start;
        thread->held.lane->solo_busy[ANY_LAYER] += above & IO_LAYERS ? 0 : end - start;
    }
}

#endif
