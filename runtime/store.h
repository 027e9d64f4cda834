/* The memory that holds the counters: private at first, and a spool file once there is a log to
 * recover. A store is never moved or unmapped. It is retired, and the threads start another. */
#ifndef IOSONDE_STORE_H
#define IOSONDE_STORE_H

#include <limits.h>

#include "common/log/job.h"
#include "common/spool/view.h"

struct store {
    struct store *next; /* among the retired */
    struct spool_header *header;
    size_t capacity;
    uint32_t number; /* no other store of this process or its ancestors has it */
    bool is_mapped_file, is_sealed;
    bool has_files, has_file_bytes; /* of files other than system files and terminals */
    char path[PATH_MAX];            /* of its spool, or "" */
    char new_path[PATH_MAX], spill_path[PATH_MAX];
};

/* Where new stores are spooled, and what their spools say. `describe` fills in an empty job. */
struct spooling {
    _Atomic uint64_t session; /* 0: keep stores private */
    int rank;
    const char *log;
    void (*describe)(struct job *job);
};

extern struct spooling spooling;

/* Creates it if need be. NULL if there is no memory. */
struct store *store_current(void);

/* Zeroed memory, whole pages of it, or NULL. */
void *store_take(struct store *store, size_t size);

/* In a forked child: what it writes to its parent's store stays private, and it takes no more. */
void store_disown(struct store *store);

/* Adds the current store, if there is one, to the retired ones, once no thread writes to it. */
void store_retire(void);

/* Saves the retired stores as spools, under what `spooling` says now. */
void store_save_retired(void);

/* Before they are written to the log as that part: see output/parts.h. */
void store_seal_retired(uint64_t part);

/* Whether recovery would find all that they hold. */
bool store_has_spooled_retired(void);

/* Tells recovery that the process was not killed. */
void store_mark_retired_finished(void);

/* Their spilled events then count as dropped. */
void store_remove_retired_spills(void);

/* Lets go of the retired stores. Their spools stay for recovery unless `are_logged`. */
void store_release_retired(bool are_logged);

/* With the rank, and the clock as it is known now. */
struct spool_view store_view(struct store *store, int rank);

/* For a thread that reads its own part of a store that is in use. */
struct spool_view store_live_view(struct store *store);

/* For a spill file that has a name. Hold the spill lock, unless the store is retired. */
const char *store_spill_path(struct store *store);

#endif
