/* Which jobs to list, and in what order. A zeroed selection takes all, oldest first. */
#ifndef IOSONDE_SELECTION_H
#define IOSONDE_SELECTION_H

#include "common/buffer.h"
#include "common/error.h"

enum sort_key {
    BY_DATE,
    BY_USER,
    BY_PROGRAM,
    BY_RANKS,
    BY_RUN_TIME,
    BY_IO_TIME,
    BY_IO_SHARE,
    BY_READ,
    BY_WRITTEN,
    BY_FINDING,
    SORT_KEYS
};

struct selection {
    struct buffer users, programs; /* patterns, each ending in NUL */
    struct buffer uids;            /* likewise: of those users that this machine knows */
    uint64_t since_ns, before_ns;  /* since 1970 */
    bool has_since, has_until;
    uint64_t least_io_time;
    double least_io_share;
    uint32_t findings; /* one bit for each kind */
    enum sort_key order;
};

/* `name` is that of the command's option, such as "since". */
bool selection_add(struct selection *selection, const char *name, const char *value,
                   struct error *error);

#endif
