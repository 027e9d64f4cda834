#include "runtime/mpi/launcher.h"

#include <stdlib.h>
#include <sys/socket.h>

#include "common/hash.h"
#include "common/sys.h"
#include "common/text.h"

uint64_t launcher_number(const char *const names[], uint64_t fallback)
{
    uint64_t number;
    for (; *names; names++) {
        const char *text = secure_getenv(*names);
        if (text && text_to_u64(text, &number) && number <= INT32_MAX)
            return number;
    }
    return fallback;
}

int launcher_rank(void)
{
    return (int)LAUNCHER_SAYS(0, "PMI_RANK", "OMPI_COMM_WORLD_RANK", "PMIX_RANK", "SLURM_PROCID");
}

int launcher_ranks(void)
{
    return (int)LAUNCHER_SAYS(1, "PMI_SIZE", "OMPI_COMM_WORLD_SIZE", "SLURM_NTASKS");
}

/* Hydra's proxy, or Slurm's daemon of the step, made the socket that each rank has. */
static long proxy_pid(void)
{
    struct ucred proxy = {0};
    socklen_t size = sizeof proxy;
    SYS(SYS_getsockopt, LAUNCHER_SAYS(INT32_MAX, "PMI_FD"), SOL_SOCKET, SO_PEERCRED, &proxy, &size);
    return proxy.pid;
}

bool launcher_has_one_node(int ranks)
{
    return ranks == 1 ||
           LAUNCHER_SAYS(0, "MPI_LOCALNRANKS", "OMPI_COMM_WORLD_LOCAL_SIZE") == (uint64_t)ranks;
}

bool launcher_says_spawned(void)
{
    return LAUNCHER_SAYS(0, "PMI_SPAWNED") || secure_getenv("OMPI_PARENT_PORT");
}

uint64_t launcher_job_key(void)
{
    static const char *const names[] = {"PMIX_NAMESPACE", "OMPI_MCA_orte_precondition_transports",
                                        "SLURM_JOB_ID", "SLURM_STEP_ID", "FLUX_JOB_ID"};
    uint64_t key = (uint64_t)proxy_pid();
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const char *text = secure_getenv(names[i]);
        if (text)
            key = hash_mix(key) ^ hash_bytes(text, strlen(text));
    }
    return key;
}
