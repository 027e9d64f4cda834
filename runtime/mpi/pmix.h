/* Signs the roll where MPI uses PMIx: under Open MPI's launchers, and `srun --mpi=pmix`. These are
 * the PMIx standard's structures, which test/programs/pmix_abi.c checks against its header. */
#ifndef IOSONDE_MPI_PMIX_H
#define IOSONDE_MPI_PMIX_H

#include "runtime/copies.h"

enum {
    PMIX_OK = 0,
    PMIX_GENERAL_ERROR = -1,
    PMIX_NO_TYPE = 0,
    PMIX_FLAG_TYPE = 1,
    PMIX_TO_ALL = 3
};

#define PMIX_EVERY_RANK (UINT32_MAX - 1)
#define PMIX_COLLECTS "pmix.collect"
#define PMIX_AT_ONCE "pmix.immediate"

struct pmix_process {
    char job[256];
    uint32_t rank;
};

struct pmix_datum {
    uint16_t type;
    union {
        bool flag;
        uint64_t room[3];
    };
};

struct pmix_option {
    char key[512];
    uint32_t flags;
    struct pmix_datum value;
};

void pmix_before_fence(const struct library_copy *copy, const struct pmix_process *processes,
                       size_t process_count, const struct pmix_option *options,
                       size_t option_count);

/* After the roll call. The key would otherwise speak for the next program that this rank runs. */
void pmix_withdraw(void);

#endif
