/* The calls that are open in one thread, from which follow each call's level and own time. */
#ifndef IOSONDE_REPORT_NESTING_H
#define IOSONDE_REPORT_NESTING_H

#include "util/report/overview.h"

/* A zeroed one is empty. */
struct nesting {
    struct open_call *calls;
    uint32_t count, capacity;
    uint64_t now_ns;
};

/* Give the calls in the order that they began. Sets the call's level. */
void nesting_add(struct nesting *nesting, struct overview *overview, struct placed_call *call,
                 unsigned depth);

/* Ends what is open, and frees it. */
void nesting_finish(struct nesting *nesting, struct overview *overview);

#endif
