#include "runtime/mpi/launcher.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>

#include "common/buffer.h"
#include "common/hash.h"
#include "common/sys.h"
#include "common/text.h"

enum { MAX_PROC_FILE_SIZE = 1 << 20 };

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

static const char *read_about(struct buffer *text, long pid, const char *file)
{
    char path[64];
    snprintf(path, sizeof path, "/proc/%ld/%s", pid, file);
    text->size = 0;
    buffer_append_file(text, path, MAX_PROC_FILE_SIZE);
    return buffer_text(text);
}

/* Hydra's proxy, or Slurm's daemon of the step, made the socket that each rank has. */
static long proxy_pid(void)
{
    struct ucred proxy = {0};
    socklen_t size = sizeof proxy;
    SYS(SYS_getsockopt, LAUNCHER_SAYS(INT32_MAX, "PMI_FD"), SOL_SOCKET, SO_PEERCRED, &proxy, &size);
    return proxy.pid;
}

/* On one node the proxy's parent is mpiexec. */
static long hydra_pid(struct buffer *text)
{
    static const char label[] = "\nPPid:";
    const char *parent = strstr(read_about(text, proxy_pid(), "status"), label);
    return parent ? strtol(parent + strlen(label), NULL, 10) : 0;
}

/* Hydra tells ranks nothing of the other programs, so this reads its command line. Ranks on other
 * nodes could not, and would disagree. */
static bool hydra_has_several_programs(void)
{
    struct buffer words = {0};
    bool has_several = false;
    uint64_t ranks = LAUNCHER_SAYS(1, "PMI_SIZE");
    if (ranks == 1 || ranks != LAUNCHER_SAYS(0, "MPI_LOCALNRANKS"))
        return false;
    const char *word = read_about(&words, hydra_pid(&words), "cmdline");
    for (const char *end = word + words.size; word < end; word += strlen(word) + 1)
        has_several |= !strcmp(word, ":") || !strcmp(word, "-configfile");
    buffer_free(&words);
    return has_several;
}

bool launcher_has_several_programs(void)
{
    return LAUNCHER_SAYS(1, "OMPI_NUM_APP_CTX") > 1 || hydra_has_several_programs();
}

bool launcher_has_one_node(int ranks)
{
    return ranks == 1 ||
           LAUNCHER_SAYS(0, "MPI_LOCALNRANKS", "OMPI_COMM_WORLD_LOCAL_SIZE") == (uint64_t)ranks;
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
