#include "common/log/codec.h"

#include <dlfcn.h>
#include <string.h>
#define ZLIB_CONST
#include <zlib.h>

#include "common/log/huffman.h"

enum { DEFLATE_WORKSPACE = 320 << 10, INFLATE_WORKSPACE = 48 << 10 };
enum { ZLIB_LEVEL = 1, ZLIB_MEMORY_LEVEL = 6, ZLIB_WINDOW_BITS = 13 };

/* zlib must not call malloc: a log may be written from _exit, inside a signal handler. */
static void *take_workspace(void *context, unsigned count, unsigned size)
{
    struct buffer *workspace = context;
    size_t bytes = round_up((size_t)count * size, 16);
    if (bytes > workspace->capacity - workspace->size)
        return NULL;
    workspace->size += bytes;
    return workspace->data + workspace->size - bytes;
}

static void keep_workspace(void *context, void *memory)
{
    (void)context;
    (void)memory;
}

static z_stream zlib_stream(const char *in, size_t in_size, char *out, size_t out_size,
                            struct buffer *workspace, size_t workspace_size)
{
    workspace->size = 0;
    buffer_reserve(workspace, workspace_size);
    return (z_stream){.next_in = (const Bytef *)in,
                      .avail_in = (uInt)in_size,
                      .next_out = (Bytef *)out,
                      .avail_out = (uInt)out_size,
                      .zalloc = take_workspace,
                      .zfree = keep_workspace,
                      .opaque = workspace};
}

/* Both compressors return the size, or 0 if they fail or the result does not fit. */
static size_t zlib_compress(const char *data, size_t size, char *out, size_t room, int window_bits,
                            struct buffer *workspace)
{
    z_stream stream = zlib_stream(data, size, out, room, workspace, DEFLATE_WORKSPACE);
    bool done = deflateInit2(&stream, ZLIB_LEVEL, Z_DEFLATED, window_bits, ZLIB_MEMORY_LEVEL,
                             Z_DEFAULT_STRATEGY) == Z_OK &&
                deflate(&stream, Z_FINISH) == Z_STREAM_END;
    return done ? stream.total_out : 0;
}

void *codec_bzip2_function(const char *name)
{
#ifdef BZIP2_LIBRARY
    static void *_Atomic library;
    if (!library)
        library = dlopen(BZIP2_LIBRARY, RTLD_NOW | RTLD_LOCAL);
    return library ? dlsym(library, name) : NULL;
#else
    (void)name;
    return NULL;
#endif
}

bool codec_is_available(enum codec codec)
{
    return codec != CODEC_BZIP2 || codec_bzip2_function("BZ2_bzBuffToBuffCompress");
}

static size_t bzip2_compress(const char *data, size_t size, char *out)
{
    int (*pack)(char *, unsigned *, const char *, unsigned, int, int, int) =
        codec_bzip2_function("BZ2_bzBuffToBuffCompress");
    unsigned out_size = (unsigned)size;
    int block_size = (int)min_u64(9, size / 100000 + 1);
    return pack && !pack(out, &out_size, data, (unsigned)size, block_size, 0, 0) ? out_size : 0;
}

enum codec codec_compress(enum codec codec, const char *data, size_t size, struct buffer *out,
                          struct buffer *workspace)
{
    char *room = size ? buffer_reserve(out, size) : NULL;
    if (!room)
        return CODEC_NONE;
    size_t packed = codec == CODEC_BZIP2 ? bzip2_compress(data, size, room) : 0;
    if (!packed && codec != CODEC_NONE) {
        codec = CODEC_ZLIB;
        packed = zlib_compress(data, size, room, size, ZLIB_WINDOW_BITS, workspace);
    }
    if (!packed) {
        buffer_append(out, data, size);
        return CODEC_NONE;
    }
    out->size += packed;
    return codec;
}

/* One zlib stream: its header, our blocks, zlib's own blocks for the last column, and the sum. */
static size_t deflate_columns(const char *data, const size_t *ends, size_t count, char *out,
                              struct buffer *workspace)
{
    struct bit_writer writer = {.at = mempcpy(out, "\x78\x01", 2)};
    size_t start = 0, size = ends[count - 1];
    workspace->size = 0;
    void *scratch = buffer_reserve(workspace, max_u64(HUFFMAN_SCRATCH_SIZE, DEFLATE_WORKSPACE));
    if (!scratch)
        return 0;
    for (size_t column = 0; column + 1 < count; start = ends[column++])
        huffman_put_block(&writer, data + start, ends[column] - start, scratch);
    char *at = huffman_finish(&writer);
    size_t last_size = zlib_compress(data + start, size - start, at, huffman_room(size - start),
                                     -ZLIB_WINDOW_BITS, workspace);
    uint32_t sum = __builtin_bswap32((uint32_t)adler32_z(1, (const Bytef *)data, size));
    return last_size ? (size_t)((char *)mempcpy(at + last_size, &sum, sizeof sum) - out) : 0;
}

enum codec codec_compress_columns(const char *data, const size_t *ends, size_t count,
                                  struct buffer *out, struct buffer *workspace)
{
    size_t size = ends[count - 1];
    char *room = buffer_reserve(out, huffman_room(size) + count * huffman_room(0));
    size_t packed = room ? deflate_columns(data, ends, count, room, workspace) : 0;
    if (packed && packed < size) {
        out->size += packed;
        return CODEC_ZLIB;
    }
    buffer_append(out, data, size);
    return CODEC_NONE;
}

static bool zlib_expand(const char *data, size_t size, char *raw, size_t raw_size,
                        struct buffer *workspace)
{
    z_stream stream = zlib_stream(data, size, raw, raw_size, workspace, INFLATE_WORKSPACE);
    /* The chunk's own checksum has covered these bytes. */
    return inflateInit(&stream) == Z_OK && inflateValidate(&stream, false) == Z_OK &&
           inflate(&stream, Z_FINISH) == Z_STREAM_END && stream.total_out == raw_size;
}

static bool bzip2_expand(const char *data, size_t size, char *raw, size_t raw_size,
                         struct error *error)
{
    int (*unpack)(char *, unsigned *, const char *, unsigned, int, int) =
        codec_bzip2_function("BZ2_bzBuffToBuffDecompress");
    unsigned got = (unsigned)raw_size;
    if (!unpack)
        return error_set(error, "it needs bzip2, which this installation lacks");
    return (!unpack(raw, &got, data, (unsigned)size, 0, 0) && got == raw_size) ||
           error_set(error, "its bzip2 data does not unpack");
}

bool codec_expand(enum codec codec, const char *data, size_t size, char *raw, size_t raw_size,
                  struct buffer *workspace, struct error *error)
{
    switch (codec) {
    case CODEC_NONE:
        if (size != raw_size)
            return error_set(error, "its two lengths disagree");
        memcpy(raw, data, size);
        return true;
    case CODEC_ZLIB:
        return zlib_expand(data, size, raw, raw_size, workspace) ||
               error_set(error, "its zlib data does not unpack");
    case CODEC_BZIP2:
        return bzip2_expand(data, size, raw, raw_size, error);
    }
    return error_set(error, "it uses codec %d, which this version does not know", (int)codec);
}

uint32_t codec_checksum(const void *data, size_t size)
{
    return (uint32_t)crc32_z(0, data, size);
}
