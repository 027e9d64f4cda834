/* One wrapped call. A generated wrapper does this, in this order:
 *
 *     call_prepare, the `before` hook, call_enter, the real function, call_leave,
 *     the `after` hook, trace_call, call_end
 *
 * Together they own errno, nesting and the clock. An `after` hook names the file with call_on. */
#ifndef IOSONDE_CALL_H
#define IOSONDE_CALL_H

#include <errno.h>
#include <string.h>

#include "common/trace/kinds.h"
#include "runtime/busy.h"
#include "runtime/clock.h"
#include "runtime/records.h"

struct call {
    struct target target; /* the record stays NULL for a call that is about no file */
    uint64_t start, end;
    uint64_t bytes[DIRECTIONS];
    struct {
        uint64_t bytes, offset; /* not set where nothing was moved */
        enum movement how;
    } moved; /* for the trace */
    enum layer layer;
    unsigned depth;
    int error; /* errno, or the layer's own kind of error; 0 on success */
    int saved_errno;
};

/* A copy, for a function that is not inlined. While the call's own address goes nowhere, the
 * compiler keeps it in registers. */
#define CALL_COPY(call) ((const struct call[]){*(call)})

/* False if the call should just pass through. A call that changes what descriptors or names stand
 * for is needed `always`, even when its own layer is off. */
ALWAYS_INLINE bool call_prepare(struct call *call, enum layer layer, bool always)
{
    struct thread *thread = thread_get();
    if (UNLIKELY(!thread || (!always && !(thread->layers & BIT(layer)))))
        return false;
    call->target = (struct target){thread, NULL};
    call->bytes[READING] = call->bytes[WRITING] = 0;
    call->moved.how = MOVED_NOTHING;
    call->layer = layer;
    return true;
}

/* The depth of the innermost call in progress. Frames at or below `stack` were left by longjmp. */
ALWAYS_INLINE unsigned call_depth(const struct thread *thread, const void *stack)
{
    unsigned depth = thread->depth;
    while (UNLIKELY(thread->frames[depth].stack <= (uintptr_t)stack))
        depth--;
    return depth;
}

/* Whether the caller is a call of this layer, as when MPI_File_open calls PMPI_File_open. */
ALWAYS_INLINE bool call_is_inside(const struct call *call, enum layer layer)
{
    const struct thread *thread = current_thread;
    return thread && thread->frames[call_depth(thread, call)].layer == layer;
}

/* Returns the depth. Here and in call_end, what a later store needs for its address is kept in
 * variables: a processor that may not guess at addresses would wait for each load of it. */
ALWAYS_INLINE unsigned call_enter(struct call *call, const void *stack)
{
    struct thread *thread = call->target.thread;
    unsigned depth = thread->depth;
    if (UNLIKELY(thread->frames[depth].stack <= (uintptr_t)stack))
        depth = thread_unwind(thread, (uintptr_t)stack);
    depth = (unsigned)min_u64(depth + 1, MAX_DEPTH);
    struct frame *frame = &thread->frames[depth];
    call->depth = depth;
    frame->stack = (uintptr_t)stack;
    frame->layers = frame[-1].layers | BIT(call->layer);
    frame->lower_time = frame->lower_bytes[READING] = frame->lower_bytes[WRITING] = 0;
    __atomic_store_n(&frame->layer, call->layer, __ATOMIC_RELAXED);
    call->start = clock_ticks();
    __atomic_store_n(&frame->start, call->start, __ATOMIC_RELAXED);
    __atomic_store_n(&thread->depth, depth, __ATOMIC_RELEASE);
    return depth;
}

void call_choose_place(struct thread *thread, enum layer layer);

/* Also gives the place where the call outlives a kill. */
ALWAYS_INLINE struct spool_call *call_enter_open(struct call *call, const void *stack)
{
    struct thread *thread = call->target.thread;
    if (UNLIKELY(!thread->has_chosen_calls))
        call_choose_place(thread, call->layer);
    struct spool_call *calls = thread->calls;
    return calls + call_enter(call, stack);
}

/* Also leaves the function's name there. `padded` is a literal that ends in
 * seven more NULs, so that a short name is a single store. */
ALWAYS_INLINE void call_enter_named(struct call *call, const char *padded, size_t size)
{
    char stack;
    struct spool_call *open = call_enter_open(call, &stack);
    memcpy(open->name, padded, min_u64(size / 8 * 8, sizeof open->name));
    __atomic_store_n(&open->start, call->start, __ATOMIC_RELEASE);
}

#define CALL_ENTER_NAMED(call, name) call_enter_named(call, name "\0\0\0\0\0\0\0", sizeof(name) + 7)

ALWAYS_INLINE void call_leave(struct call *call)
{
    call->end = max_u64(clock_ticks(), call->start);
    call->saved_errno = *call->target.thread->errno_at;
    thread_begin_update(call->target.thread);
}

/* Says which file the call was about. Returns whether the call succeeded; call_end counts it if
 * it did not. */
ALWAYS_INLINE bool call_on(struct call *call, enum module_id module, const struct spool_file *file)
{
    call->target = target_for(call->target.thread, module, file);
    return LIKELY(!call->error);
}

ALWAYS_INLINE void call_set_moved(struct call *call, enum movement how, uint64_t bytes,
                                  uint64_t offset)
{
    call->moved.how = how;
    call->moved.bytes = bytes;
    call->moved.offset = offset;
}

ALWAYS_INLINE uint64_t call_duration(const struct call *call)
{
    return call->end - call->start;
}

void call_count_failure(const struct call *call);
void call_count_lower(struct target target, uint64_t duration, const struct frame *frame);

/* Whether I/O on the record, beneath the call at `depth`, is a library's messages or settings, and
 * so amplifies none of the program's data. */
bool record_is_incidental(const struct spool_record *record, unsigned depth);

/* Whether the frame at `depth` takes the bytes. The program's own takes all, for its regions. */
ALWAYS_INLINE bool call_passes_bytes_up(struct target target, enum layer layer, unsigned depth)
{
    return !depth || (layer != LAYER_POSIX && layer != LAYER_STDIO) ||
           !record_is_incidental(target.record, depth);
}

/* The program's own frame has no layer, and so takes no sums, until the thread begins a region. */
ALWAYS_INLINE void call_end(struct call *call)
{
    struct thread *thread = call->target.thread;
    unsigned depth = call->depth;
    struct frame *frame = &thread->frames[depth], *caller = frame - 1;
    struct spool_call *open = &thread->calls[depth];
    int *errno_at = thread->errno_at;
    if (LIKELY(call->target.record && thread->layers & BIT(call->layer))) {
        if (UNLIKELY(call->error))
            call_count_failure(CALL_COPY(call));
        if (UNLIKELY(frame->lower_time))
            call_count_lower(call->target, call_duration(call), frame);
        unsigned above = caller->layers;
        if (UNLIKELY(above)) {
            caller->lower_time += max_u64(call_duration(call), 1);
            if (call_passes_bytes_up(call->target, call->layer, depth - 1)) {
                caller->lower_bytes[READING] += call->bytes[READING];
                caller->lower_bytes[WRITING] += call->bytes[WRITING];
            }
        }
        busy_add(thread, call->layer, above, call->start, call->end);
    }
    __atomic_store_n(&open->start, 0, __ATOMIC_RELEASE);
    __atomic_store_n(&thread->depth, depth - 1, __ATOMIC_RELAXED);
    *errno_at = call->saved_errno;
    thread_end_update(thread);
}

/* For counting something that is learnt outside any measured call. End it with call_end. */
ALWAYS_INLINE bool call_begin_instant(struct call *call, enum layer layer)
{
    if (!call_prepare(call, layer, false))
        return false;
    call_enter(call, call);
    call_leave(call);
    call->start = call->end;
    call->error = 0;
    return true;
}

/* These put the call's time, and where they have one its count, in the shared groups. */
void call_count_open(const struct call *call);
void call_count_close(const struct call *call);

static inline void call_count_meta_time(const struct call *call)
{
    opens_of(call->target)->meta_time += call_duration(call);
}

#endif
