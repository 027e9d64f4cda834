/* TAP output, and seeded random numbers, for unit tests. */
#ifndef IOSONDE_TAP_H
#define IOSONDE_TAP_H

#include <stdarg.h>
#include <stdio.h>

#include "common/hash.h"

static int tap_count, tap_failures;

static inline bool ok(bool passed, const char *format, ...) PRINTF_LIKE(2);

static inline bool ok(bool passed, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    printf("%sok %d - ", passed ? "" : "not ", ++tap_count);
    vprintf(format, arguments);
    printf("\n");
    va_end(arguments);
    tap_failures += !passed;
    return passed;
}

/* For a property of random cases. */
static inline bool always(int trials, bool holds(void))
{
    while (trials--)
        if (!holds())
            return false;
    return true;
}

/* main returns this. */
static inline int done_testing(void)
{
    printf("1..%d\n", tap_count);
    return tap_failures != 0;
}

static inline uint64_t random_word(void)
{
    static uint64_t state = 2027;
    return hash_mix(hash_mix(state += HASH_GOLDEN));
}

static inline uint64_t random_below(uint64_t limit)
{
    return random_word() % limit;
}

/* Of any magnitude, so that small numbers are as likely as large. */
static inline uint64_t random_magnitude(void)
{
    return random_word() >> random_below(64);
}

#endif
