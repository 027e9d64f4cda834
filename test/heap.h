/* Makes the code that is compiled after it take its memory from malloc, and not in whole pages.
 * A sanitizer then sees every overrun, and many simulated ranks fit one process. */
#ifndef IOSONDE_TEST_HEAP_H
#define IOSONDE_TEST_HEAP_H

#include <stdlib.h>

#include "common/base.h"
#include "common/sys.h"

/* Is told of every change in the size of a mapping. */
#ifndef HEAP_NOTE
#define HEAP_NOTE(old_size, new_size) ((void)(old_size), (void)(new_size))
#endif

static inline void *heap_allocate(size_t size)
{
    HEAP_NOTE(0, size);
    return calloc(1, size);
}

static inline void heap_release(const void *memory, size_t size)
{
    HEAP_NOTE(memory ? size : 0, 0);
    free((void *)memory);
}

static inline long heap_call(long number, long a, long b, long c, long d, long e, long f)
{
    if (number == SYS_mremap) {
        HEAP_NOTE((size_t)b, (size_t)c);
        return (long)realloc((void *)a, (size_t)c);
    }
    return number == SYS_madvise ? 0 : sys_call(number, a, b, c, d, e, f);
}

#define sys_allocate heap_allocate
#define sys_release heap_release
#define sys_call heap_call

#endif
