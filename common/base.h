/* Small definitions that every part uses. */
#ifndef IOSONDE_BASE_H
#define IOSONDE_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))
#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define PRINTF_LIKE(at) __attribute__((format(printf, at, (at) + 1)))
#define ALWAYS_INLINE static inline __attribute__((always_inline))
#define NEVER_INLINE static __attribute__((noinline))
#define OWN __attribute__((visibility("hidden"))) /* a variable that is reached directly */
#define BIT(n) (1U << (n))

#define NS_PER_SECOND UINT64_C(1000000000)

enum direction { READING, WRITING, DIRECTIONS };

static inline uint64_t min_u64(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

static inline uint64_t max_u64(uint64_t a, uint64_t b)
{
    return a > b ? a : b;
}

/* -1, 0 or 1, as qsort wants it. */
#define ORDER_OF(a, b) (((a) > (b)) - ((a) < (b)))

static inline size_t round_up(size_t size, size_t power_of_two)
{
    return (size + power_of_two - 1) & ~(power_of_two - 1);
}

static inline bool is_power_of_two(uint64_t n)
{
    return n && !(n & (n - 1));
}

#endif
