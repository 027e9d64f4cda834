/* What generated wrappers are made of. */
#ifndef IOSONDE_WRAPPER_H
#define IOSONDE_WRAPPER_H

#include <errno.h>
#include <stdarg.h>

#include "runtime/copies.h"
#include "runtime/trace.h"

/* A wrapper has a C name of its own, so it never clashes with a header's macro or declaration. */
#define EXPORT_AS(name) __asm__(#name) __attribute__((visibility("default")))

/* For a function that two specs wrap: see `stack` in the generator. */
#define EXPORT_UNLESS_COVERED(name) EXPORT_AS(name) __attribute__((weak, alias("lower_" #name)))
#define MAY_BE_LEFT_OUT __attribute__((weak, visibility("hidden")))

#define FUNCTION_TABLE(table, names, addresses, is_libc)             \
    static const struct function_table table;                        \
    __attribute__((constructor(103))) static void fill_##table(void) \
    {                                                                \
        if (is_libc)                                                 \
            next_fill_table(&(table));                               \
    }                                                                \
    static const struct function_table table = {names, addresses}

/* A process never changes its layers. */
static inline void gate_open_if_off(void **gate, void *next, enum layer layer)
{
    process_start();
    if (!(process->layers & BIT(layer)))
        __atomic_store_n(gate, next, __ATOMIC_RELAXED);
}

/* The steps of call.h, not inlined. That costs a few nanoseconds, and makes the library far smaller
 * and quicker to build. The cheapest calls ask for `frame inline` instead. */
bool shared_call_prepare(struct call *call, enum layer layer, bool always);
void shared_call_enter(struct call *call, const char *name, size_t name_size);
void shared_call_leave(struct call *call);
void shared_call_end(struct call *call);

static inline void next_is_missing(void)
{
    errno = ENOSYS;
}

#endif
