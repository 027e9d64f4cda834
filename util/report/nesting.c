#include "util/report/nesting.h"

#include <stdlib.h>

#include "util/base/memory.h"

/* Spans need not nest, so any number can be open. Those beyond this share the last level. */
enum { MOST_LEVELS = 160 };

struct open_call {
    struct placed_call call;
    unsigned depth;
};

/* Time counts as the innermost call's own. One that takes no time may be at the very end of the
 * call that made it, and then only its depth shows that it is inside. */
static void advance(struct nesting *nesting, struct overview *overview, uint64_t to_ns,
                    unsigned depth)
{
    for (; nesting->count; nesting->count--) {
        const struct open_call *top = &nesting->calls[nesting->count - 1];
        uint64_t until_ns = min_u64(top->call.end_ns, to_ns);
        if (until_ns > nesting->now_ns) {
            overview_add_own_time(overview, &top->call, nesting->now_ns, until_ns);
            nesting->now_ns = until_ns;
        }
        if (top->call.end_ns > to_ns || (top->call.end_ns == to_ns && top->depth < depth))
            break;
    }
    nesting->now_ns = to_ns;
}

void nesting_add(struct nesting *nesting, struct overview *overview, struct placed_call *call,
                 unsigned depth)
{
    advance(nesting, overview, call->start_ns, depth);
    call->level = nesting->count;
    if (nesting->count == MOST_LEVELS)
        return;
    if (nesting->count == nesting->capacity) {
        nesting->capacity = 2 * nesting->capacity + 2;
        nesting->calls =
            needed(realloc(nesting->calls, nesting->capacity * sizeof *nesting->calls));
    }
    nesting->calls[nesting->count++] = (struct open_call){*call, depth};
}

void nesting_finish(struct nesting *nesting, struct overview *overview)
{
    advance(nesting, overview, UINT64_MAX, 0);
    free(nesting->calls);
}
