/* Records events in the calling thread's block. Call these during an update. */
#ifndef IOSONDE_TRACE_H
#define IOSONDE_TRACE_H

#include "common/trace/block.h"
#include "runtime/call.h"

/* A name applies where the value's bits under the mask are these. Of two that share bits, the
 * earlier wins. */
struct named_value {
    uint64_t mask, value;
    const char *name;
};

#define NAMED_CONSTANT(name)                \
    {                                       \
        UINT64_MAX, (uint64_t)(name), #name \
    }
#define NAMED_FLAG(name)                          \
    {                                             \
        (uint64_t)(name), (uint64_t)(name), #name \
    }
#define NAMED_FIELD(mask, name)                   \
    {                                             \
        (uint64_t)(mask), (uint64_t)(name), #name \
    }

/* It is copied into the trace when it is first used, so it must be complete by then. */
struct name_table {
    const struct named_value *values;
    size_t count;
    uint64_t known;
};

#define NAME_TABLE(table, ...)                                        \
    static const struct named_value table##_values[] = {__VA_ARGS__}; \
    struct name_table table = {table##_values, COUNT_OF(table##_values), 0}

/* See kinds.h for the text. `tables` has one for each value whose kind needs it. */
struct signature {
    uint64_t *known; /* where the current store has its copy */
    const char *text;
    struct name_table *const *tables;
};

#define SIGNATURE_AT(known, text, ...) \
    (&(const struct signature){known, text, (struct name_table *const[]){NULL, __VA_ARGS__} + 1})

/* SIGNATURE(text, pointers to its tables...). Each use keeps its own copy, for one layer. */
#define SIGNATURE(...)                      \
    SIGNATURE_AT(__extension__({            \
                     static uint64_t known; \
                     &known;                \
                 }),                        \
                 __VA_ARGS__)

/* The value of a text is its address, and that of a list is LIST_VALUE. Either may be NULL. */
struct trace_list {
    const void *items;
    int64_t count;
    size_t item_size; /* 4 or 8 */
};

#define LIST_VALUE(items, count) \
    ((uintptr_t) & (const struct trace_list){items, (int64_t)(count), sizeof *(items)})
#define VALUES(...) ((const uint64_t[]){__VA_ARGS__})

static inline uint64_t real_value(double real)
{
    uint64_t bits;
    memcpy(&bits, &real, sizeof bits);
    return bits;
}

ALWAYS_INLINE bool call_is_traced(const struct call *call)
{
    return UNLIKELY(call->target.thread->traced_layers & BIT(call->layer));
}

/* The event takes its times, depth, file, error and `moved` from the call. A POSIX or STDIO call
 * that is about no file is left out. */
void trace_call(const struct call *call, const struct signature *signature, const uint64_t *values);

/* For something that a call did besides its own work: an event one level beneath it. */
void trace_effect(const struct call *call, const struct signature *signature,
                  const uint64_t *values);

/* The effect of bytes that the call has just counted, which the program asked for earlier. */
void trace_completion(const struct call *call);

/* For a call that has no frame, outside any update. Begin gives 0 if it is not traced. */
ALWAYS_INLINE uint64_t trace_unmeasured_begin(enum layer layer)
{
    const struct thread *thread = thread_get();
    return thread && UNLIKELY(thread->traced_layers & BIT(layer)) ? clock_ticks() : 0;
}

void trace_unmeasured_end(enum layer layer, uint64_t start, const struct signature *signature,
                          const uint64_t *values);

#endif
