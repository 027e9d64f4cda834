#include "reader/darshan/region.h"

#include "common/log/codec.h"
#include "common/sys.h"
#include "reader/base/heap.h"

enum { STEP = 32 << 10, MOST_UNCHECKED = 4 << 20, ZLIB_OR_GZIP = 15 + 32, BZIP2_STREAM_END = 4 };

/* Each step unpacks from `*in`, which it moves on, to the end of `plain`. */
enum outcome { GOES_ON, STREAM_ENDED, BROKEN };
typedef enum outcome step_fn(struct region *region, const char **in, size_t size);

static enum outcome broken(struct region *region, const char *why)
{
    region->failure = why;
    return BROKEN;
}

static enum outcome step_zlib(struct region *region, const char **in, size_t size)
{
    z_stream *stream = &region->zlib;
    if (!region->is_inside_stream &&
        (stream->state ? inflateReset(stream) : inflateInit2(stream, ZLIB_OR_GZIP)) != Z_OK)
        return broken(region, "out of memory");
    stream->next_in = (const Bytef *)*in;
    stream->avail_in = (uInt)size;
    stream->next_out = (Bytef *)region->plain.data + region->plain.size;
    /* Each call ends with a copy of up to 32 KiB, so there should be few. */
    stream->avail_out =
        (uInt)min_u64(region->plain.capacity - region->plain.size - 1, MOST_UNCHECKED);
    int result = inflate(stream, Z_NO_FLUSH);
    *in = (const char *)stream->next_in;
    buffer_commit(&region->plain, stream->next_out);
    if (result == Z_STREAM_END)
        return STREAM_ENDED;
    return result == Z_OK ? GOES_ON : broken(region, "its zlib data does not unpack");
}

static void end_bzip2(struct region *region)
{
    int (*end)(struct bzip2_stream *) =
        region->bzip2.state ? codec_bzip2_function("BZ2_bzDecompressEnd") : NULL;
    if (end)
        end(&region->bzip2);
}

static enum outcome step_bzip2(struct region *region, const char **in, size_t size)
{
    int (*start)(struct bzip2_stream *, int, int) = codec_bzip2_function("BZ2_bzDecompressInit");
    int (*unpack)(struct bzip2_stream *) = codec_bzip2_function("BZ2_bzDecompress");
    struct bzip2_stream *stream = &region->bzip2;
    if (!start || !unpack)
        return broken(region, "it needs bzip2, which this installation lacks");
    if (!region->is_inside_stream) {
        end_bzip2(region);
        if (start(stream, 0, 0))
            return broken(region, "out of memory");
    }
    stream->in = *in;
    stream->in_size = (unsigned)size;
    stream->out = region->plain.data + region->plain.size;
    stream->out_size = STEP;
    int result = unpack(stream);
    bool is_stuck = stream->in == *in && stream->out_size == STEP;
    *in = stream->in;
    buffer_commit(&region->plain, stream->out);
    if (result == BZIP2_STREAM_END)
        return STREAM_ENDED;
    return result || is_stuck ? broken(region, "its bzip2 data does not unpack") : GOES_ON;
}

static enum outcome step_plain(struct region *region, const char **in, size_t size)
{
    buffer_append(&region->plain, *in, size);
    *in += size;
    return STREAM_ENDED;
}

static bool load(struct region *region)
{
    size_t size = min_u64(region->unread.size, STEP);
    region->packed.size = region->packed_used = 0;
    char *room = buffer_reserve(&region->packed, size);
    long got = room ? sys_read_at(region->fd, room, size, region->unread.offset) : -ENOMEM;
    if (got != (long)size) {
        region->failure = got < 0 ? strerrordesc_np((int)-got) : "the file ends inside it";
        return false;
    }
    region->packed.size = size;
    region->unread =
        (struct darshan_extent){region->unread.offset + size, region->unread.size - size};
    return true;
}

static enum outcome step(struct region *region)
{
    static step_fn *const steps[] = {step_zlib, step_bzip2, step_plain};
    if (region->packed_used == region->packed.size && !load(region))
        return BROKEN;
    if (!buffer_reserve(&region->plain, STEP))
        return broken(region, "out of memory");
    const char *in = region->packed.data + region->packed_used;
    enum outcome outcome =
        steps[region->codec](region, &in, region->packed.size - region->packed_used);
    region->packed_used = (size_t)(in - region->packed.data);
    region->is_inside_stream = outcome == GOES_ON;
    return outcome;
}

static bool has_more(const struct region *region)
{
    return !region->failure && (region->is_inside_stream || region->unread.size ||
                                region->packed_used != region->packed.size);
}

size_t region_fill(struct region *region, size_t size)
{
    struct buffer *plain = &region->plain;
    size_t ready = plain->size - region->plain_used;
    if (ready >= size || !has_more(region))
        return ready;
    if (ready)
        memmove(plain->data, region_next(region), ready);
    plain->size = ready;
    region->plain_used = 0;
    while (ready < size && has_more(region)) {
        enum outcome outcome = step(region);
        if (outcome == BROKEN)
            plain->size = ready;
        else if (outcome == STREAM_ENDED || plain->size - ready >= MOST_UNCHECKED)
            ready = plain->size;
    }
    return ready;
}

const char *region_peek(struct region *region, size_t size)
{
    if (region_fill(region, size) >= size)
        return region_next(region);
    if (!region->failure)
        region->failure = "it ends inside a record";
    return NULL;
}

void region_start(struct region *region, struct darshan_extent extent)
{
    region->plain.resize = resize_on_heap; /* which keeps the pages for the next log */
    region->unread = extent;
    region->packed.size = region->packed_used = region->plain.size = region->plain_used = 0;
    region->is_inside_stream = false;
    region->failure = NULL;
}

void region_free(struct region *region)
{
    inflateEnd(&region->zlib);
    end_bzip2(region);
    buffer_free(&region->packed);
    buffer_free(&region->plain);
}
