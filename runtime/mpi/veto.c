#include "runtime/mpi/veto.h"

#include <stdio.h>
#include <string.h>

#include "common/output/place.h"
#include "common/spool/spool.h"
#include "runtime/mpi/launcher.h"
#include "runtime/process.h"

static char path[PATH_MAX];
static bool has_cast;

static bool find_path(void)
{
    char prefix[64];
    uint64_t key = launcher_job_key();
    spool_name_prefix(prefix, key);
    snprintf(path, sizeof path, "%s/%s" VETO_SUFFIX, settings.value[SET_SPOOL_DIR].text, prefix);
    return key;
}

/* A link holds its maker's pid from the start, so that one which a killed job left can be told. */
void veto_cast(void)
{
    char pid[16];
    snprintf(pid, sizeof pid, "%d", process->pid);
    if (!find_path())
        return;
    spool_remove_if_abandoned(path, strrchr(path, '/') + 1);
    has_cast = !SYS(SYS_symlinkat, pid, AT_FDCWD, path);
}

bool veto_was_cast(void)
{
    if (!find_path() || !place_is_ours(path, S_IFLNK))
        return false;
    spool_remove_if_abandoned(path, strrchr(path, '/') + 1);
    return place_is_ours(path, S_IFLNK);
}

void veto_withdraw(void)
{
    if (has_cast)
        sys_unlink(path);
}
