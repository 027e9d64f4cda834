/* The statistics of reads and writes that all layers share. */
#ifndef IOSONDE_TRANSFER_H
#define IOSONDE_TRANSFER_H

#include "runtime/call.h"
#include "runtime/heat.h"

ALWAYS_INLINE void transfer_add(struct target target, struct transfers *transfers,
                                enum direction direction, uint64_t bytes, uint64_t offset)
{
    transfers->calls++;
    transfers->bytes += bytes;
    if (LIKELY(bytes) && offset != NO_OFFSET)
        transfers->max_byte = max_u64(transfers->max_byte, offset + bytes - 1);
    if (UNLIKELY(target.record->last_direction != direction + 1)) {
        transfers->switches += target.record->last_direction != 0;
        target.record->last_direction = (uint8_t)(direction + 1);
    }
    tally_add(target, &transfers->sizes, bytes);
}

ALWAYS_INLINE void transfer_stamp(struct transfers *transfers, uint64_t start, uint64_t end)
{
    if (UNLIKELY(!transfers->first))
        transfers->first = start;
    transfers->last = end;
}

/* Counts the call as one read or write of its target. */
ALWAYS_INLINE void transfer_count(struct call *call, enum direction direction, uint64_t bytes,
                                  uint64_t offset)
{
    uint64_t start = call->start, end = call->end, duration = end - start;
    struct transfers *transfers = transfers_of(call->target, direction);
    heat_add(call->target.thread, call->layer, direction, bytes, start, end);
    transfer_add(call->target, transfers, direction, bytes, offset);
    transfers->time += duration;
    transfer_stamp(transfers, start, end);
    if (UNLIKELY(duration > transfers->slowest.value))
        transfers->slowest = (struct owned){duration, bytes};
    call->bytes[direction] += bytes;
    call_set_moved(call, MOVED_READ + direction, bytes, offset);
}

/* For a call that spends time on reading or writing, but is no read or write of its own. */
static inline void transfer_count_time(const struct call *call, enum direction direction)
{
    struct transfers *transfers = transfers_of(call->target, direction);
    transfers->time += call_duration(call);
    transfer_stamp(transfers, call->start, call->end);
}

/* For a call that is several transfers. Takes `part` in `whole` of what is left.
 * The last part gets all of it, so nothing is lost. */
static inline uint64_t take_share(uint64_t *left, uint64_t part, uint64_t whole)
{
    uint64_t share = part ? (uint64_t)((unsigned __int128)*left * part / max_u64(whole, part)) : 0;
    *left -= share;
    return share;
}

void transfer_place_in_time(struct thread *thread, struct transfers *transfers, enum layer layer,
                            enum direction direction, uint64_t bytes);

/* For a call that is far cheaper than reading the clock. While such calls come slowly, each is
 * placed in time. In a burst, up to 63 in a row take the time of the one before them. */
ALWAYS_INLINE void transfer_count_untimed(struct target target, enum layer layer,
                                          enum direction direction, uint64_t bytes, uint64_t offset)
{
    struct thread *thread = target.thread;
    struct transfers *transfers = transfers_of(target, direction);
    uint64_t *bin = thread->held.heat[layer].bytes;
    transfer_add(target, transfers, direction, bytes, offset);
    if (LIKELY(thread->unclocked_left && bin && transfers->first)) {
        thread->unclocked_left--;
        bin[direction] += bytes;
    } else {
        transfer_place_in_time(thread, transfers, layer, direction, bytes);
    }
    if (call_passes_bytes_up(target, layer, thread->depth))
        thread->frames[thread->depth].lower_bytes[direction] += bytes;
}

#endif
