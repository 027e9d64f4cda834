/* Calls that move bytes, or the offset. */
#include "common/sys.h"
#include "modules/posix/posix.h"
#include "runtime/trace.h"

static uint64_t back_from(long end, uint64_t bytes)
{
    return (uint64_t)end - min_u64((uint64_t)end, bytes);
}

/* On Linux even pwrite appends under O_APPEND. */
uint64_t posix_ask_offset(struct descriptor *descriptor, int fd, enum direction direction,
                          uint64_t bytes, off_t offset)
{
    struct stat status = {0};
    bool appends = offset == AT_END || (direction == WRITING && descriptor && descriptor->appends);
    if (offset >= 0 || offset == AT_END)
        return appends && !SYS(SYS_fstat, fd, &status) ? back_from(status.st_size, bytes)
                                                       : (uint64_t)offset;
    long end = SYS(SYS_lseek, fd, 0, SEEK_CUR);
    if (!descriptor)
        return end < 0 ? 0 : back_from(end, bytes);
    descriptor->knows_position = false;
    descriptor->offset = end < 0 ? descriptor->offset + bytes : (uint64_t)end;
    return back_from((long)descriptor->offset, bytes);
}

void posix_read(struct call *call, ssize_t result, int fd, uintptr_t addresses, off_t offset)
{
    posix_transfer(call, READING, result, fd, addresses, offset);
}

void posix_write(struct call *call, ssize_t result, int fd, uintptr_t addresses, off_t offset)
{
    posix_transfer(call, WRITING, result, fd, addresses, offset);
}

uintptr_t posix_addresses(const struct iovec *vector, int count)
{
    uintptr_t addresses = 0;
    for (int i = 0; i < count; i++)
        addresses |= (uintptr_t)vector[i].iov_base;
    return addresses;
}

/* A read of one file and a write of the other, each with half the time. The kernel has already
 * moved the offsets on. */
void posix_copy(struct call *call, ssize_t result, int from, const off_t *from_offset, int to,
                const off_t *to_offset)
{
    bool reads = descriptor_is_watched(from), writes = descriptor_is_watched(to);
    if (result < 0) {
        call_on(call, MODULE_POSIX, descriptor_file(call, writes ? to : from));
        return;
    }
    uint64_t start = call->start, end = call->end;
    uint64_t middle = !reads ? start : !writes ? end : start + (end - start) / 2;
    call->end = middle;
    if (reads)
        posix_read(call, result, from, 0, from_offset ? *from_offset - result : AT_CURSOR);
    if (reads && writes && result > 0) /* the call's own event is the write */
        trace_effect(call, SIGNATURE("copied_from -:result"), VALUES(0));
    call->start = middle;
    call->end = end;
    if (writes && result > 0) /* the call that finds the end of the source writes nothing */
        posix_write(call, result, to, 0, to_offset ? *to_offset - result : AT_CURSOR);
    call->start = start;
}

void posix_seek(struct call *call, off_t result, int fd)
{
    struct descriptor *descriptor = descriptor_at(fd);
    if (!call_on(call, MODULE_POSIX, descriptor_file(call, fd)))
        return;
    if (descriptor) {
        __atomic_store_n(&descriptor->offset, (uint64_t)result, __ATOMIC_RELAXED);
        descriptor->knows_position = false;
    }
    lookups_of(call->target)->seeks++;
    call_count_meta_time(call);
}

void posix_map(struct call *call, int fd, size_t size)
{
    if (!call_on(call, MODULE_POSIX, descriptor_file(call, fd)))
        return;
    struct upkeep *upkeep = upkeep_of(call->target);
    upkeep->mmaps++;
    upkeep->mapped_bytes += size;
    call_count_meta_time(call);
}
