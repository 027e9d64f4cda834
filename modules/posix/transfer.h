/* The hook of every read and write. It is inlined into the wrappers that programs call most. */
#ifndef IOSONDE_POSIX_TRANSFER_H
#define IOSONDE_POSIX_TRANSFER_H

#include "runtime/descriptors.h"
#include "runtime/transfer.h"

/* In place of an offset. */
enum { AT_CURSOR = -1, AT_END = -2, AT_END_MOVING = -3 };

/* Where a call that has just moved `bytes` began. */
uint64_t posix_ask_offset(struct descriptor *descriptor, int fd, enum direction direction,
                          uint64_t bytes, off_t offset);

ALWAYS_INLINE bool is_aligned(uint64_t offset, uint32_t block_size)
{
    if (LIKELY(!(block_size & (block_size - 1))))
        return !(offset & (block_size - (block_size != 0)));
    return offset % block_size == 0;
}

/* Darshan's rules, in which a last byte of 0 also stands for "no call yet". */
ALWAYS_INLINE void posix_count_transfer(struct call *call, enum direction direction, uint64_t bytes,
                                        uintptr_t addresses, uint64_t offset, uint32_t block_size)
{
    struct placement *placement = placement_of(call->target, direction);
    transfer_count(call, direction, bytes, offset);
    int64_t last = (int64_t)placement->last_byte, gap = (int64_t)offset - last - 1;
    placement->last_byte = offset + bytes - 1;
    placement->sequential += gap >= 0;
    placement->consecutive += gap == 0;
    placement->unaligned += !is_aligned(offset, block_size);
    tally_add_if(call->target, &placement->strides, (uint64_t)gap, (gap > 0) & (last != 0));
    if (LIKELY(addresses))
        tally_add(call->target, &placement->buffers, (uint64_t)__builtin_ctzll(addresses));
}

/* `addresses` is the buffer's address, those of several buffers or-ed together, or 0 for none. */
ALWAYS_INLINE void posix_transfer(struct call *call, enum direction direction, ssize_t result,
                                  int fd, uintptr_t addresses, off_t offset)
{
    struct descriptor *descriptor = descriptor_at(fd);
    const struct spool_file *file = descriptor ? descriptor->file : NULL;
    if (UNLIKELY(!file))
        file = descriptor_file(CALL_COPY(call), fd);
    if (!call_on(call, MODULE_POSIX, file))
        return;
    uint64_t bytes = (uint64_t)result, start = (uint64_t)offset;
    if (UNLIKELY(!descriptor || offset < AT_CURSOR ||
                 (offset == AT_CURSOR ? descriptor->asks_kernel : descriptor->appends)))
        start = posix_ask_offset(descriptor, fd, direction, bytes, offset);
    else if (offset == AT_CURSOR)
        start = __atomic_fetch_add(&descriptor->offset, bytes, __ATOMIC_RELAXED);
    posix_count_transfer(call, direction, bytes, addresses, start, file->block_size);
}

#endif
