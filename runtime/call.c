#include "runtime/call.h"

void call_count_failure(const struct call *call)
{
    struct failures *failures = failures_of(call->target);
    failures->calls++;
    tally_add(call->target, &failures->causes, (unsigned)call->error);
    if (!call->bytes[READING] && !call->bytes[WRITING]) /* or else the transfer has the time */
        failures->time += call_duration(call);
}

void call_count_lower(const struct call *call, const struct frame *frame)
{
    enum direction busier = frame->lower_bytes[READING] ? READING : WRITING;
    lower_of(call->target, busier)->time += min_u64(frame->lower_time, call_duration(call));
    for (enum direction direction = 0; direction < DIRECTIONS; direction++)
        if (frame->lower_bytes[direction])
            lower_of(call->target, direction)->bytes += frame->lower_bytes[direction];
}

void call_count_open(const struct call *call)
{
    struct opens *opens = opens_of(call->target);
    opens->opens++;
    opens->first_open = opens->first_open ? opens->first_open : call->start;
    opens->last_open = call->end;
    opens->meta_time += call_duration(call);
}

void call_count_close(const struct call *call)
{
    struct opens *opens = opens_of(call->target);
    opens->closes++;
    opens->first_close = opens->first_close ? opens->first_close : call->start;
    opens->last_close = call->end;
    opens->meta_time += call_duration(call);
}
