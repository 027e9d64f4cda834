#include "util/report/calls.h"

#include "common/log/varint.h"
#include "reader/arguments.h"
#include "util/output/print.h"

void part_add(struct buffer *part, uint64_t number)
{
    buffer_commit(part, varint_put(needed(buffer_reserve(part, VARINT_MAX_SIZE)), number));
}

void calls_add(struct calls *calls, const struct placed_call *call, const struct event *event)
{
    struct buffer *parts = calls->parts;
    part_add(&parts[PART_ROW], call->row);
    part_add(&parts[PART_LEVEL], call->level);
    part_add(&parts[PART_KIND], call->kind);
    part_add(&parts[PART_START], zigzag(call->start_ns - calls->last_start_ns));
    part_add(&parts[PART_DURATION], call->end_ns - call->start_ns);
    part_add(&parts[PART_FILE], call->file);
    part_add(&parts[PART_OFFSET], call->offset + 1);
    part_add(&parts[PART_BYTES], call->bytes);
    part_add(&parts[PART_FLAGS], call->movement | (unsigned)call->has_failed << 2);
    if (event)
        append_call(&parts[PART_TEXTS], event, NULL);
    buffer_append(&parts[PART_TEXTS], "\n", 1);
    printed.failed |= parts[PART_TEXTS].failed;
    calls->last_start_ns = call->start_ns;
    calls->count++;
}

void calls_free(struct calls *calls)
{
    for (enum part part = 0; part < PARTS; part++)
        buffer_free(&calls->parts[part]);
    *calls = (struct calls){0};
}
