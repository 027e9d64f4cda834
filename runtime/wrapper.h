/* What generated wrappers are made of. */
#ifndef IOSONDE_WRAPPER_H
#define IOSONDE_WRAPPER_H

#include <errno.h>
#include <stdarg.h>

#include "runtime/copies.h"
#include "runtime/trace.h"

/* A wrapper has a C name of its own, so it never clashes with a header's macro or declaration. */
#define EXPORT_AS(name) __asm__(#name) __attribute__((visibility("default")))

#define FUNCTION_TABLE(table, names, addresses, is_libc)             \
    static const struct function_table table;                        \
    __attribute__((constructor(103))) static void fill_##table(void) \
    {                                                                \
        if (is_libc)                                                 \
            next_fill_table(&(table));                               \
    }                                                                \
    static const struct function_table table = {names, addresses}

static inline void next_is_missing(void)
{
    errno = ENOSYS;
}

#endif
