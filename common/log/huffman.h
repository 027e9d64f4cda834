/* Writes a column of small numbers as a deflate block (RFC 1951) that any zlib reads: Huffman codes
 * for its bytes, and copies for long runs. zlib's own Z_RLE makes much the same at a quarter of the
 * speed, and was the largest cost of a trace. */
#ifndef IOSONDE_HUFFMAN_H
#define IOSONDE_HUFFMAN_H

#include "common/base.h"

/* Start with only `at` set. */
struct bit_writer {
    char *at;
    uint64_t bits;
    unsigned count;
};

static inline size_t huffman_room(size_t size)
{
    return 2 * size + 1024;
}

/* The tables are not on the stack, which may be a signal handler's few KiB. */
enum { HUFFMAN_SCRATCH_SIZE = 9 << 10 };

/* The block is never the stream's last. The writer needs huffman_room(size) bytes, and `memory`
 * HUFFMAN_SCRATCH_SIZE aligned ones. */
void huffman_put_block(struct bit_writer *out, const char *data, size_t size, void *memory);

/* Pads to a whole byte, so that another compressor's blocks can follow. Returns the end. */
char *huffman_finish(struct bit_writer *out);

#endif
