/* POSIX's and MPI-IO's reads and writes in the order of Darshan's DXT: by layer, rank and file, the
 * writes and then the reads. System files are left out. */
#ifndef IOSONDE_SEGMENTS_H
#define IOSONDE_SEGMENTS_H

#include "reader/stream.h"

struct segment_group {
    const char *name, *fs_type, *host;
    uint16_t mount_size;
    enum layer layer;
    int32_t rank;
    uint64_t counts[DIRECTIONS];
};

struct dxt_segment {
    uint64_t line; /* among the rank's */
    uint64_t offset, bytes, start_ns, end_ns;
};

struct segment_sink {
    void (*start_group)(void *context, const struct segment_group *group);
    /* `number` counts those of one direction in the group. */
    void (*take)(void *context, enum direction way, uint64_t number,
                 const struct dxt_segment *segment);
    void *context;
};

/* Returns false after saying why it failed. */
bool segments_give(struct stream *stream, const struct segment_sink *sink);

#endif
