/* What can be learnt of a job from its launcher, without a message. */
#ifndef IOSONDE_MPI_LAUNCHER_H
#define IOSONDE_MPI_LAUNCHER_H

#include "common/base.h"

/* The first of these variables that holds a number. The list ends in NULL. */
uint64_t launcher_number(const char *const names[], uint64_t fallback);

#define LAUNCHER_SAYS(fallback, ...) \
    launcher_number((const char *const[]){__VA_ARGS__, NULL}, fallback)

int launcher_rank(void);
int launcher_ranks(void);
bool launcher_has_one_node(int ranks);

/* Whether MPI_Comm_spawn has started this job. */
bool launcher_says_spawned(void);

/* The same for all ranks of a job on this node, and for no other job there. 0 if it is unknown. */
uint64_t launcher_job_key(void);

#endif
