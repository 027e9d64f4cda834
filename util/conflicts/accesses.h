/* A trace's reads and writes, each with the file that it reached and the time that it was synced.
 */
#ifndef IOSONDE_ACCESSES_H
#define IOSONDE_ACCESSES_H

#include "reader/input.h"
#include "util/base/pair_map.h"
#include "util/conflicts/semantics.h"

#define NEVER UINT64_MAX
#define LAYERS_WITH_OFFSETS (BIT(LAYER_POSIX) | BIT(LAYER_STDIO) | BIT(LAYER_MPIIO))
#define NO_SINGLE_FILE (RECORD_FOLDED | RECORD_NOT_A_FILE)

enum access_flags {
    ACCESS_WRITES = 1 << 0,
    ACCESS_APPENDS = 1 << 1,    /* so it overwrites nothing, whatever its offset seems to be */
    ACCESS_TRUNCATES = 1 << 2,  /* it discards the bytes, and leaves nothing to sync */
    ACCESS_OF_MPIIO = 1 << 3,   /* it counts only if its file has none beneath that layer */
    ACCESS_UNTIL_EXIT = 1 << 4, /* its process left the file open, and made no call after that */
    ACCESS_IS_CHOSEN = 1 << 5,  /* its rank passes the filter */
    ACCESS_IS_IN_SPAN = 1 << 6, /* so does its time */
};

/* A later access conflicts with an earlier one if it is `since_ns` before that is `settled_ns`. */
struct access {
    uint64_t offset, end;
    uint64_t start_ns, since_ns, settled_ns;
    uint32_t file, next;
    uint32_t party; /* the rank, or the process in a job without MPI */
    uint32_t function : 24, flags : 8;
};

struct party {
    int32_t rank;
    uint32_t process; /* 0 for a rank */
};

/* Why the conflicts may not be all, or not all real. */
struct doubts {
    uint64_t traced_bytes; /* of POSIX and STDIO, on files that have records of their own */
    uint64_t unplaced, lost_renames, stream_appends, of_mpiio, until_exit;
    bool has_syncs, has_local_files;
    size_t hosts;
};

struct accesses {
    struct buffer list;  /* in the order that they began */
    struct buffer names; /* for each file from 1 on, a uint32_t: its last name among `texts` */
    struct event_names texts, functions;
    struct pair_map parties;
    struct doubts doubts;
};

/* Fills a zeroed struct. Syncs count whether or not they pass the filter. */
void accesses_read(struct accesses *accesses, struct input *input, const struct filter *filter,
                   enum semantics semantics);
void accesses_free(struct accesses *accesses);

static inline size_t accesses_count(const struct accesses *accesses)
{
    return accesses->list.size / sizeof(struct access);
}

/* They are numbered from 1. */
static inline struct access *accesses_at(const struct accesses *accesses, uint32_t number)
{
    return (struct access *)accesses->list.data + number - 1;
}

static inline uint32_t accesses_name_of(const struct accesses *accesses, uint32_t file)
{
    return ((const uint32_t *)accesses->names.data)[file - 1];
}

#endif
