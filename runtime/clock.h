/* Time, in ticks of the cheapest clock that all processors agree on. */
#ifndef IOSONDE_CLOCK_H
#define IOSONDE_CLOCK_H

#include "common/spool/layout.h"

extern OWN bool clock_uses_counter;

void clock_start(bool may_use_counter);

uint64_t clock_monotonic_ns(void);

/* Never 0. */
ALWAYS_INLINE uint64_t clock_ticks(void)
{
    if (UNLIKELY(!clock_uses_counter))
        return clock_monotonic_ns();
#ifdef __x86_64__
    return __builtin_ia32_rdtsc();
#else
    uint64_t ticks;
    __asm__ volatile("mrs %0, cntvct_el0" : "=r"(ticks));
    return ticks;
#endif
}

/* The rate of the ticks, measured from clock_start until now. */
struct clock_scale clock_calibrate(void);

/* Nanoseconds since 1970, on the same scale. A step of the wall clock does not move it. */
uint64_t clock_now_ns(void);

/* The same scale, but from this process's own first tick. */
struct clock_scale clock_from_origin(struct clock_scale scale);

/* Moves the clock onto another scale, and keeps its rate too if that `is_final`. Returns the
 * nanoseconds by which the origin has moved. */
int64_t clock_adopt(struct clock_scale scale, bool is_final, uint64_t error_ns);

/* By how much this clock may differ from the one that it adopted. */
uint64_t clock_error_ns(void);

#endif
