/* A library call that calls the program back, as H5Literate does. What the callback does is the
 * program's own: its time is not the call's, and its I/O is no amplification. */
#ifndef IOSONDE_CALLBACK_H
#define IOSONDE_CALLBACK_H

#include "runtime/call.h"

struct callback {
    void *function, *data; /* the program's */
    const struct call *call;
    uint64_t ticks; /* spent in the function */
    bool was_called;
};

/* Replaces the function and its data by ours, which are good until the call returns. The function
 * takes words and returns an int. Its last argument is the data: number 2, 3 or 4, from 0. */
void callback_begin(struct callback *callback, const struct call *call, void **function,
                    void **data, unsigned data_place);

/* The finished call's duration without the callbacks. */
static inline uint64_t callback_own_ticks(const struct callback *callback)
{
    uint64_t duration = call_duration(callback->call);
    return duration - min_u64(duration, callback->ticks);
}

/* Whether the call at this depth, or the innermost one, is now calling the program back. */
bool callback_is_from(unsigned depth);
bool callback_is_innermost(void);

/* Whether a function that returns to `address` was jumped to by a callback. */
bool callback_returns_to(uintptr_t address);

#endif
