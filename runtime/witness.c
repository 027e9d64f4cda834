#include "runtime/witness.h"

#include <stdlib.h>

#include "common/sys.h"
#include "common/witness.h"
#include "runtime/next.h"
#include "runtime/output.h"
#include "runtime/process.h"

static const char *witness_path;

/* Without a text, it gives the program's path. */
static void tell(enum witness_event event, const char *text)
{
    char line[PATH_MAX + 2] = {(char)event};
    long size = text ? stpncpy(line + 1, text, PATH_MAX) - (line + 1)
                     : SYS(SYS_readlinkat, AT_FDCWD, "/proc/self/exe", line + 1, PATH_MAX);
    size = size < 0 ? 0 : size;
    line[size + 1] = '\n';
    int fd = sys_open(witness_path, O_WRONLY | O_APPEND | O_NOFOLLOW | O_NONBLOCK, 0);
    struct write_guard guard = write_guard_begin();
    SYS(SYS_write, fd, line, size + 2);
    write_guard_end(guard);
    sys_close(fd);
}

static void tell_of_log(void)
{
    if (output.is_logging)
        tell(WITNESS_LOG, output.session.place.path);
}

/* After the process has joined its session. */
__attribute__((constructor(111))) static void witness_load(void)
{
    const char *path = secure_getenv(WITNESS_VARIABLE);
    if (!path || program_is_launcher(program_invocation_short_name) || next_is_superseded())
        return;
    witness_path = path;
    tell(WITNESS_LOADED, NULL);
    if (!process->is_active)
        tell(WITNESS_EXCLUDED, NULL);
    if (next_look_up_variable("darshan_core_initialize") ||
        next_look_up_variable("darshan_core_register_module"))
        tell(WITNESS_DARSHAN, NULL);
    tell_of_log();
}

void witness_init(bool has_succeeded, bool is_known_mpi)
{
    static bool has_told;
    if (!witness_path || !has_succeeded || has_told)
        return;
    has_told = true;
    tell(WITNESS_INIT, NULL);
    if (!is_known_mpi)
        tell(WITNESS_UNKNOWN_MPI, NULL);
    tell_of_log();
}

void witness_finalize(void)
{
    static bool has_told;
    if (witness_path && !has_told)
        tell(WITNESS_FINALIZE, NULL);
    has_told = true;
}
