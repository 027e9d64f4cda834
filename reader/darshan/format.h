/* The framing of a Darshan 3.x log: a header, and then regions that are each a run of compressed
 * streams. Numbers are words of eight bytes, in the byte order of the job's machine. */
#ifndef IOSONDE_DARSHAN_FORMAT_H
#define IOSONDE_DARSHAN_FORMAT_H

#include <string.h>

#include "common/base.h"

/* As the type of a file system. */
#define DARSHAN_NO_TYPE "UNKNOWN"

/* In the metadata of our export. Its texts have \xNN for each byte that is not printable UTF-8,
 * since PyDarshan fails on those and darshan-parser's rows break, and for a backslash before x. */
#define DARSHAN_EXPORT_MARK "exported_by=iosonde "

enum darshan_codec { DARSHAN_ZLIB, DARSHAN_BZIP2, DARSHAN_UNCOMPRESSED };

/* As format 3.41 numbers them. */
enum darshan_module_id {
    DARSHAN_POSIX = 1,
    DARSHAN_MPIIO,
    DARSHAN_H5F,
    DARSHAN_H5D,
    DARSHAN_PNETCDF_FILE,
    DARSHAN_PNETCDF_VAR,
    DARSHAN_BGQ,
    DARSHAN_LUSTRE,
    DARSHAN_STDIO,
    DARSHAN_DXT_POSIX,
    DARSHAN_DXT_MPIIO,
    DARSHAN_MDHIM,
    DARSHAN_APXC,
    DARSHAN_APMPI,
    DARSHAN_HEATMAP,
    DARSHAN_DFS,
    DARSHAN_DAOS,
    DARSHAN_KNOWN_MODULES,
    DARSHAN_MODULES = 64
};

enum {
    WORD = 8,
    DARSHAN_JOB_SIZE = 4096, /* with the metadata, the command line and the mounts */
    DARSHAN_METADATA_SIZE = 1024,
    DARSHAN_HOST_SIZE = 64,
};

struct darshan_extent {
    uint64_t offset, size;
};

/* Of format 3.41. Earlier ones have room for 16 modules, and 32 bits for `partial`. */
struct darshan_header {
    char format[8];
    uint64_t magic;
    uint8_t codec, padding[7];
    uint64_t partial; /* a bit for each module that ran out of memory */
    struct darshan_extent names, modules[DARSHAN_MODULES];
    uint32_t versions[DARSHAN_MODULES];
};

_Static_assert(sizeof(struct darshan_header) == 1328, "it is written as it is");

/* The words of the job. Formats before 3.41 lack the nanoseconds. */
enum darshan_job_word {
    DARSHAN_UID,
    DARSHAN_START,
    DARSHAN_START_NS,
    DARSHAN_END,
    DARSHAN_END_NS,
    DARSHAN_RANKS,
    DARSHAN_JOB_ID,
    DARSHAN_JOB_WORDS
};

/* Every record starts with these. */
enum { RECORD_ID, RECORD_RANK, RECORD_WORDS };

/* A heat map goes on with these, and then has the bins of its writes and those of its reads. */
enum { HEAT_WIDTH, HEAT_BIN_COUNT, HEAT_WORDS = 4 };

/* A DXT record is these words, and then the segments of its writes and those of its reads. */
enum {
    DXT_IS_SHARED = RECORD_WORDS,
    DXT_HOST,
    DXT_WRITES = DXT_HOST + DARSHAN_HOST_SIZE / WORD,
    DXT_READS,
    DXT_WORDS
};
enum { SEGMENT_OFFSET, SEGMENT_BYTES, SEGMENT_START, SEGMENT_END, SEGMENT_THREAD };

/* The version that Darshan 3.5.0 writes. Only the next has SEGMENT_THREAD. */
static inline uint32_t darshan_dxt_version(enum darshan_module_id id)
{
    return id == DARSHAN_DXT_POSIX ? 1 : 2;
}

static inline uint64_t word_in_order(uint64_t word, bool is_swapped)
{
    return is_swapped ? __builtin_bswap64(word) : word;
}

static inline uint64_t word_at(const char *words, size_t place, bool is_swapped)
{
    uint64_t word;
    memcpy(&word, words + place * WORD, sizeof word);
    return word_in_order(word, is_swapped);
}

static inline double word_to_real(uint64_t word)
{
    double real;
    memcpy(&real, &word, sizeof real);
    return real;
}

static inline uint64_t word_of_real(double real)
{
    uint64_t word;
    memcpy(&word, &real, sizeof word);
    return word;
}

/* Seconds as whole units. What is negative or no number gives 0, and nothing passes 2^61. */
static inline uint64_t word_to_units(uint64_t word, double units_a_second)
{
    double units = word_to_real(word) * units_a_second + 0.5;
    return units > 0x1p61 ? UINT64_C(1) << 61 : units >= 1 ? (uint64_t)units : 0;
}

#endif
