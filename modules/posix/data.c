/* Calls that move bytes, or the offset. */
#include "common/sys.h"
#include "modules/posix/posix.h"
#include "runtime/transfer.h"

ALWAYS_INLINE bool is_aligned(uint64_t offset, uint32_t block_size)
{
    if (LIKELY(!(block_size & (block_size - 1))))
        return !block_size || !(offset & (block_size - 1));
    return offset % block_size == 0;
}

/* Darshan's rules, in which a last byte of 0 also stands for "no call yet". */
ALWAYS_INLINE void count_transfer(struct call *call, enum direction direction, uint64_t bytes,
                                  uintptr_t addresses, uint64_t offset, uint32_t block_size)
{
    transfer_count(call, direction, bytes, offset);
    struct placement *placement = placement_of(call->target, direction);
    int64_t last = (int64_t)placement->last_byte, gap = (int64_t)offset - last - 1;
    placement->last_byte = offset + bytes - 1;
    placement->sequential += gap >= 0;
    placement->consecutive += gap == 0;
    placement->unaligned += !is_aligned(offset, block_size);
    if (gap > 0 && last)
        tally_add(call->target, &placement->strides, (uint64_t)gap);
    if (LIKELY(addresses))
        tally_add(call->target, &placement->buffers, (uint64_t)__builtin_ctzll(addresses));
}

void posix_count_transfer(struct call *call, enum direction direction, uint64_t bytes,
                          uintptr_t addresses, uint64_t offset, uint32_t block_size)
{
    count_transfer(call, direction, bytes, addresses, offset, block_size);
}

static uint64_t back_from(long end, uint64_t bytes)
{
    return (uint64_t)end - min_u64((uint64_t)end, bytes);
}

/* Where a call that has just moved `bytes` began. On Linux even pwrite appends under O_APPEND. */
NEVER_INLINE uint64_t ask_kernel(struct descriptor *descriptor, int fd, enum direction direction,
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

ALWAYS_INLINE void transfer(struct call *call, enum direction direction, ssize_t result, int fd,
                            uintptr_t addresses, off_t offset)
{
    struct descriptor *descriptor = descriptor_at(fd);
    const struct spool_file *file = descriptor ? descriptor->file : NULL;
    if (UNLIKELY(!file))
        file = descriptor_file(call, fd);
    if (!call_on(call, MODULE_POSIX, file))
        return;
    uint64_t bytes = (uint64_t)result, start = (uint64_t)offset;
    if (UNLIKELY(!descriptor || offset < AT_CURSOR ||
                 (offset == AT_CURSOR ? descriptor->asks_kernel : descriptor->appends)))
        start = ask_kernel(descriptor, fd, direction, bytes, offset);
    else if (offset == AT_CURSOR)
        start = __atomic_fetch_add(&descriptor->offset, bytes, __ATOMIC_RELAXED);
    count_transfer(call, direction, bytes, addresses, start, file->block_size);
}

void posix_read(struct call *call, ssize_t result, int fd, uintptr_t addresses, off_t offset)
{
    transfer(call, READING, result, fd, addresses, offset);
}

void posix_write(struct call *call, ssize_t result, int fd, uintptr_t addresses, off_t offset)
{
    transfer(call, WRITING, result, fd, addresses, offset);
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

void posix_ring_created(struct call *call)
{
    if (call_on(call, MODULE_POSIX, file_unnamed(call)))
        upkeep_of(call->target)->rings++;
}
