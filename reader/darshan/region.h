/* Unpacks one region of a Darshan log, a little at a time. A stream's bytes are given only once it
 * has passed its checksum, unless it unpacks to more than a few megabytes. */
#ifndef IOSONDE_DARSHAN_REGION_H
#define IOSONDE_DARSHAN_REGION_H

#define ZLIB_CONST
#include <zlib.h>

#include "common/buffer.h"
#include "reader/darshan/format.h"

/* bzip2's bz_stream, so that building needs no header of it. */
struct bzip2_stream {
    const char *in;
    unsigned in_size, in_total[2];
    char *out;
    unsigned out_size, out_total[2];
    void *state, *allocate, *release, *context;
};

/* Zero it, and set `fd` and `codec`. It must not move. */
struct region {
    int fd;
    enum darshan_codec codec;
    const char *failure; /* why it ended early */

    struct darshan_extent unread;
    struct buffer packed, plain;
    size_t packed_used, plain_used;
    bool is_inside_stream;
    z_stream zlib;
    struct bzip2_stream bzip2;
};

void region_start(struct region *region, struct darshan_extent extent);
void region_free(struct region *region);

/* Makes `size` bytes ready, or all that are left. Returns how many are ready, which may be more. */
size_t region_fill(struct region *region, size_t size);

/* The bytes that are ready, valid until the next fill. */
static inline const char *region_next(const struct region *region)
{
    return region->plain.data + region->plain_used;
}

/* The next `size` bytes, which stay unread. NULL, with `failure` set, if there are fewer. */
const char *region_peek(struct region *region, size_t size);

static inline void region_skip(struct region *region, size_t size)
{
    region->plain_used += size;
}

#endif
