#include "runtime/callback.h"

enum { MOST_WORDS = 5 };

typedef int word_function(uintptr_t, uintptr_t, uintptr_t, uintptr_t, uintptr_t);

/* The one place that every callback returns to. It is called through `invoker`, so that it is
 * never inlined. */
static int invoke(word_function *function, const uintptr_t *words)
{
    int result = function(words[0], words[1], words[2], words[3], words[4]);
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
    return invoker((void *)is_return_address, (uintptr_t[MOST_WORDS]){address});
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

/* Of the call whose callback this thread is in, or 0. */
static _Thread_local unsigned calling_depth __attribute__((tls_model("initial-exec")));

bool callback_is_from(unsigned depth)
{
    return calling_depth && calling_depth == depth;
}

bool callback_is_innermost(void)
{
    return callback_is_from(current_thread->depth);
}

static int call_back(uintptr_t *words, unsigned data_place)
{
    struct callback *callback = (struct callback *)words[data_place];
    const struct call *call = callback->call;
    words[data_place] = (uintptr_t)callback->data;
    callback->was_called = true;
    if (current_thread != call->target.thread) /* the library may use a thread of its own */
        return invoker(callback->function, words);
    struct frame *frame = &call->target.thread->frames[call->depth], before = *frame;
    unsigned outer_depth = calling_depth;
    calling_depth = call->depth;
    uint64_t start = clock_ticks();
    int result = invoker(callback->function, words);
    uint64_t ticks = max_u64(clock_ticks(), start) - start;
    callback->ticks += ticks;
    calling_depth = outer_depth;
    pass_to_caller(frame, &before, ticks);
    return result;
}

static int with_data_at_2(uintptr_t a, uintptr_t b, uintptr_t data)
{
    return call_back((uintptr_t[MOST_WORDS]){a, b, data}, 2);
}

static int with_data_at_3(uintptr_t a, uintptr_t b, uintptr_t c, uintptr_t data)
{
    return call_back((uintptr_t[MOST_WORDS]){a, b, c, data}, 3);
}

static int with_data_at_4(uintptr_t a, uintptr_t b, uintptr_t c, uintptr_t d, uintptr_t data)
{
    return call_back((uintptr_t[MOST_WORDS]){a, b, c, d, data}, 4);
}

void callback_begin(struct callback *callback, const struct call *call, void **function,
                    void **data, unsigned data_place)
{
    void *const ours[] = {[2] = with_data_at_2, with_data_at_3, with_data_at_4};
    *callback = (struct callback){*function, *data, .call = call};
    if (*function) {
        *function = ours[data_place];
        *data = callback;
    }
}
