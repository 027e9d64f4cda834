/* A library call that calls the program back, as H5Literate does. What the callback does is the
 * program's own: its time is not the call's, and its I/O is no amplification. */
#ifndef IOSONDE_CALLBACK_H
#define IOSONDE_CALLBACK_H

#include "runtime/call.h"

struct callback {
    void *function;
    const struct call *call;
    struct callback *outer;
    uint64_t ticks; /* spent in the function */
};

/* Returns what the library gets in place of `function`, which takes up to six words and returns
 * an int. It must be called on this thread, and before callback_end. */
void *callback_begin(struct callback *callback, const struct call *call, void *function);

/* Returns the call's duration without the callbacks. */
uint64_t callback_end(const struct callback *callback);

/* Whether a function that returns to `address` was jumped to by a callback. */
bool callback_returns_to(uintptr_t address);

#endif
