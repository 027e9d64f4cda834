/* Time, in ticks of the cheapest clock that all processors agree on. */
#ifndef IOSONDE_CLOCK_H
#define IOSONDE_CLOCK_H

#include "common/spool/layout.h"

extern bool clock_uses_counter;

void clock_start(void);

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

#endif
