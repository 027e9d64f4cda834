#include "runtime/callback.h"

typedef int word_function(uintptr_t, uintptr_t, uintptr_t, uintptr_t, uintptr_t, uintptr_t);

static _Thread_local struct callback *innermost __attribute__((tls_model("initial-exec")));

/* The one place that every callback returns to. It is called through `invoker`, so that it is
 * never inlined. */
static int invoke(word_function *function, const uintptr_t *words)
{
    int result = function(words[0], words[1], words[2], words[3], words[4], words[5]);
    __asm__ volatile("" ::: "memory"); /* or else it would be a jump */
    return result;
}

static int (*const volatile invoker)(word_function *, const uintptr_t *) = invoke;

static int is_return_address(uintptr_t address)
{
    return address == (uintptr_t)__builtin_return_address(0);
}

bool callback_returns_to(uintptr_t address)
{
    return invoker((void *)is_return_address, (uintptr_t[6]){address});
}

/* What has gathered beneath the call since `before` belongs to its caller. call_end will add the
 * whole duration of the call to that caller, so the callback's part is taken off here. */
static void pass_to_caller(struct frame *frame, const struct frame *before, uint64_t ticks)
{
    struct frame *caller = frame - 1;
    caller->lower_time += frame->lower_time - before->lower_time - ticks;
    frame->lower_time = before->lower_time;
    for (enum direction way = 0; way < DIRECTIONS; way++) {
        caller->lower_bytes[way] += frame->lower_bytes[way] - before->lower_bytes[way];
        frame->lower_bytes[way] = before->lower_bytes[way];
    }
}

static int call_back(uintptr_t a, uintptr_t b, uintptr_t c, uintptr_t d, uintptr_t e, uintptr_t f)
{
    struct callback *callback = innermost;
    const struct call *call = callback->call;
    struct frame *frame = &call->target.thread->frames[call->depth], before = *frame;
    uint64_t start = clock_ticks();
    int result = invoker(callback->function, (uintptr_t[]){a, b, c, d, e, f});
    uint64_t ticks = max_u64(clock_ticks(), start) - start;
    innermost = callback; /* an exception or longjmp may have skipped an inner callback_end */
    callback->ticks += ticks;
    pass_to_caller(frame, &before, ticks);
    return result;
}

void *callback_begin(struct callback *callback, const struct call *call, void *function)
{
    *callback = (struct callback){function, call, innermost, 0};
    innermost = callback;
    return function ? (void *)call_back : NULL;
}

uint64_t callback_end(const struct callback *callback)
{
    uint64_t duration = call_duration(callback->call);
    innermost = callback->outer;
    return duration - min_u64(duration, callback->ticks);
}
