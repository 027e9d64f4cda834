/* The framing of a log file, as doc/log-format.md describes it. Everything is little-endian. */
#ifndef IOSONDE_FORMAT_H
#define IOSONDE_FORMAT_H

#include "common/log/codec.h"

#define LOG_MAGIC "\x89IOSONDE"
#define CHUNK_MARKER \
    "\x89"           \
    "CHK"

enum { LOG_VERSION = 1, MAX_CHUNK_SIZE = 16 << 20 };

struct log_header {
    char magic[8];
    uint32_t version;
    uint32_t checksum; /* of the fields above */
};

enum chunk_kind { CHUNK_JOB = 1, CHUNK_SCHEMA, CHUNK_RECORDS, CHUNK_END, CHUNK_EVENTS };

struct chunk_header {
    char marker[4];
    uint16_t kind, codec;
    uint32_t stored_size, raw_size;
    int32_t lowest_rank, highest_rank;
    uint64_t earliest_ns, latest_ns; /* both 0 if the contents have no place in time */
    uint32_t payload_checksum;       /* of the stored bytes */
    uint32_t checksum;               /* of the fields above */
};

_Static_assert(sizeof(struct log_header) == 16 && sizeof(struct chunk_header) == 48,
               "these are written as they are");

static inline uint32_t chunk_header_checksum(const struct chunk_header *header)
{
    return codec_checksum(header, offsetof(struct chunk_header, checksum));
}

#endif
