/* One module's counters for one file, for one rank or reduced over several. A record is a view:
 * it owns none of what it points to. */
#ifndef IOSONDE_RECORD_H
#define IOSONDE_RECORD_H

#include "common/log/counters.h"
#include "common/log/spread.h"

enum { SHARED_RANK = -1, MAX_NAME_SIZE = 4200, MAX_FS_TYPE_SIZE = 63 };

enum record_flags {
    RECORD_PER_RANK = 1 << 0,   /* never merged with another rank's */
    RECORD_SYSTEM = 1 << 1,     /* stands for the files of a system directory */
    RECORD_EXCLUDED = 1 << 2,   /* stands for files that a filter left out */
    RECORD_OVERFLOW = 1 << 3,   /* stands for files that came after the memory budget was spent */
    RECORD_NOT_A_FILE = 1 << 4, /* a terminal, a pipe, a heat map */
    RECORD_INCOMPLETE = 1 << 5, /* some of this file's calls are in an overflow record */
    RECORD_VARIABLE = 1 << 6,   /* a dataset or variable, named FILE:NAME */
    RECORD_UNLOGGED = 1 << 7,   /* only in a spool: MPI's own files, which no log gets */
};

#define RECORD_FOLDED (RECORD_SYSTEM | RECORD_EXCLUDED | RECORD_OVERFLOW)

struct record {
    uint64_t id; /* the hash of the name */
    uint64_t time_base;
    int32_t rank;
    uint32_t body_size;
    uint16_t name_size;
    uint16_t mount_size; /* the mount point is this much of the name; 0 if there is none */
    uint8_t fs_type_size, module, flags;
    const char *name, *fs_type; /* both end in NUL */
    const char *body;           /* the counters, and then the spread if the rank is SHARED_RANK */
};

/* Merges the record's counters into `counters`. `spread` gets the record's own, which has no ranks
 * unless the record is shared. False if the body is malformed. */
bool record_unpack(const struct record *record, struct counters *counters, struct spread *spread);

/* Encodes a body into `scratch` and points the record at it. False if there is no memory. */
bool record_pack(struct record *record, struct counters *counters, const struct spread *spread,
                 struct buffer *scratch);

/* How much of the name is that of a file: all of it, unless the record is a variable's. */
size_t record_file_size(const struct record *record, const struct counters *counters);

/* The spread of a record that is one rank's. */
struct spread record_own_spread(const struct record *record, const struct counters *counters);

/* In a chunk, each record is coded against the one before it. A zeroed coder starts a chunk. */
struct record_coder {
    struct record last;
    char name[MAX_NAME_SIZE + 1], fs_type[MAX_FS_TYPE_SIZE + 1];
};

static inline void record_coder_restart(struct record_coder *coder)
{
    coder->last = (struct record){0};
    coder->name[0] = coder->fs_type[0] = '\0';
}

void record_encode(struct record_coder *coder, const struct record *record, struct buffer *out);

/* The next record, valid until the next call. NULL at the end, with `in->failed` set if the bytes
 * are malformed. */
const struct record *record_decode(struct record_coder *coder, struct cursor *in,
                                   const struct schema *schema);

#endif
