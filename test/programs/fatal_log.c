/* Preloaded into iosonde, it kills the process that looks at a log with "poison" in its name. */
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

int access(const char *path, int mode)
{
    if (strstr(path, "poison"))
        raise(SIGKILL);
    return faccessat(AT_FDCWD, path, mode, 0);
}
