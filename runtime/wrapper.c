#include "runtime/wrapper.h"

bool shared_call_prepare(struct call *call, enum layer layer, bool always)
{
    return call_prepare(call, layer, always);
}

void shared_call_enter(struct call *call, const char *name, size_t name_size)
{
    struct spool_call *open = call_enter_open(call, call);
    *(char *)mempcpy(open->name, name, min_u64(name_size, sizeof open->name - 1)) = '\0';
    __atomic_store_n(&open->start, call->start, __ATOMIC_RELEASE);
}

void shared_call_leave(struct call *call)
{
    call_leave(call);
}

void shared_call_end(struct call *call)
{
    call_end(call);
}
