#include "runtime/mpi/marks.h"

#include <stdio.h>
#include <string.h>

#include "common/output/place.h"
#include "common/spool/spool.h"
#include "runtime/mpi/launcher.h"
#include "runtime/mpi/roll.h"
#include "runtime/process.h"

#define SIGNED " signed"

enum { MAX_MARK_SIZE = 32 };

static char prefix[64], path[PATH_MAX];
static int signer_pid, own_rank = -1, absent[ROLL_MAX_NEIGHBOURS], absent_count;

static const char *path_of(int rank)
{
    char key[ROLL_KEY_SIZE];
    snprintf(path, sizeof path, "%s/%s%s" MARK_SUFFIX, settings.value[SET_SPOOL_DIR].text, prefix,
             roll_key(key, rank));
    return path;
}

/* A link holds its maker's pid from the start, so that one which a killed job left can be told. */
static bool make_mark(int rank, const char *verdict)
{
    char mark[MAX_MARK_SIZE];
    snprintf(mark, sizeof mark, "%d%s", process->pid, verdict);
    if (!SYS(SYS_symlinkat, mark, AT_FDCWD, path_of(rank)))
        return true;
    spool_remove_if_abandoned(path, strrchr(path, '/') + 1);
    return !SYS(SYS_symlinkat, mark, AT_FDCWD, path);
}

bool marks_has_signed(int rank)
{
    char mark[MAX_MARK_SIZE] = "";
    if (make_mark(rank, " absent"))
        absent[absent_count++] = rank;
    SYS(SYS_readlinkat, AT_FDCWD, path, mark, sizeof mark - 1);
    return place_is_ours(path, S_IFLNK) && strstr(mark, SIGNED);
}

bool marks_sign(void)
{
    if (signer_pid == process->pid)
        return own_rank >= 0;
    signer_pid = process->pid;
    int ranks = launcher_ranks();
    uint64_t job = ranks > 1 && launcher_has_one_node(ranks) ? launcher_job_key() : 0;
    spool_name_prefix(prefix, job);
    if (job && make_mark(launcher_rank(), SIGNED))
        own_rank = launcher_rank();
    return own_rank >= 0;
}

void marks_remove_own(void)
{
    if (own_rank >= 0)
        sys_unlink(path_of(own_rank));
    own_rank = -1;
}

void marks_remove_others(void)
{
    while (absent_count)
        sys_unlink(path_of(absent[--absent_count]));
}

/* A program with a session may never call MPI_Init, or outlive its MPI_Finalize. */
__attribute__((destructor)) static void remove_at_exit(void)
{
    if (!signer_pid || signer_pid != sys_getpid())
        return;
    marks_remove_own();
    marks_remove_others();
}
