/* Spool files: their names, and reading one that another process left. */
#ifndef IOSONDE_SPOOL_H
#define IOSONDE_SPOOL_H

#include <limits.h>

#include "common/log/job.h"
#include "common/spool/view.h"

#define SPOOL_SUFFIX ".spool"
#define SPILL_SUFFIX ".events"

/* What the names of a session's spools start with. Session 0 stands for all of them. */
void spool_name_prefix(char prefix[64], uint64_t session);

/* A new name for a spool of this process. */
void spool_new_path(char path[PATH_MAX], const char *directory, uint64_t session);

void spool_new_spill_name(char name[SPILL_NAME_SIZE]);

struct spool {
    struct spool_view view;
    struct job job; /* its fact "log" is the path of the log that it belongs to */
    struct schema *layout;
};

/* Maps a spool of this user. Close it whatever the result. */
bool spool_open(struct spool *spool, const char *path, struct error *error);
void spool_close(struct spool *spool);

bool spool_process_is_alive(const struct spool *spool);

#endif
