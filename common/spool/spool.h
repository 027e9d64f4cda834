/* Spool files: their names, and reading one that another process left. */
#ifndef IOSONDE_SPOOL_H
#define IOSONDE_SPOOL_H

#include <limits.h>

#include "common/log/job.h"
#include "common/spool/view.h"

#define SPOOL_SUFFIX ".spool"
#define NEW_SPOOL_SUFFIX ".new" /* follows that, until the file is whole */
#define SPILL_SUFFIX ".events"
#define MARK_SUFFIX ".mark" /* see runtime/mpi/marks.h */

/* What the names of a session's spools start with. Session 0 stands for all of them. */
void spool_name_prefix(char prefix[64], uint64_t session);

/* A new name for a spool of this process, with NEW_SPOOL_SUFFIX. */
void spool_new_path(char path[PATH_MAX], const char *directory, uint64_t session);

void spool_new_spill_name(char name[SPILL_NAME_SIZE]);

/* 0, or the -errno that says why there can be no spool in it. */
int spool_check_directory(const char *directory);

#define NO_SPOOL_WARNING "cannot use the spool directory %s: %s; a kill would lose the counters"

struct spool {
    struct spool_view view;
    struct job job; /* its fact "log" is the path of the log that it belongs to */
    struct schema *layout;
    bool is_damaged;
};

/* Only a plain file of this user. Returns its descriptor, or -errno. */
int spool_open_file(const char *path, int flags);

/* Each reads a spool of this user. Close it whatever the result. A claim fails while another
 * process has one, and lasts as long as the mapping. A copy is for a spool that is still in use. */
bool spool_open(struct spool *spool, const char *path, struct error *error);
bool spool_claim(struct spool *spool, const char *path, struct error *error);
bool spool_copy(struct spool *spool, const char *path, struct error *error);

/* Reads the job and the counter table from `spool->view`. */
bool spool_parse(struct spool *spool, struct error *error);

void spool_close(struct spool *spool);

/* True also for a process of another host, of which nothing can be known. */
bool spool_process_is_alive(const struct spool *spool);

bool spool_names_spill(const struct spool_header *header);

/* With its spill file. */
void spool_remove(const char *path, const struct spool_header *header);

/* For a file of this user in the spool directory: removes it if it is one that a process was killed
 * in the making of, a dead process's mark, or its spill file if it has no spool. */
void spool_remove_if_abandoned(const char *path, const char *name);

#endif
