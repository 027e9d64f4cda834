/* Each layer's bytes over time. */
#ifndef IOSONDE_HEAT_H
#define IOSONDE_HEAT_H

#include "runtime/thread.h"

void heat_spread(struct thread *thread, enum layer layer, enum direction direction, uint64_t bytes,
                 uint64_t start, uint64_t end);

ALWAYS_INLINE void heat_add(struct thread *thread, enum layer layer, enum direction direction,
                            uint64_t bytes, uint64_t start, uint64_t end)
{
    const struct heat_cursor *cursor = &thread->held.heat[layer];
    if (LIKELY(start >= cursor->from && end < cursor->until))
        cursor->bytes[direction] += bytes;
    else
        heat_spread(thread, layer, direction, bytes, start, end);
}

#endif
