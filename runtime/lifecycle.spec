# Calls that start, replace or end a process.
library libc
include <spawn.h>
include <stdlib.h>
include "runtime/descriptors.h"
include "runtime/output.h"

kind child
    mode   unmeasured
    before descriptors_share()
    int forkpty(int *master, char *name, const void *terminal, const void *window);
    int system(const char *command);
    FILE *popen|_IO_popen(const char *command, const char *mode);
    int posix_spawn{,p}(pid_t *pid, const char *program, const void *actions, const void *attributes, char *const *words, char *const *variables);

kind fork like child
    after thread_finish_fork()
    pid_t fork|__fork|_Fork(void);

kind exec
    mode   unmeasured
    before output_before_exec()
    int execv{,p}(const char *program, char *const *words);
    int execve|execvpe(const char *program, char *const *words, char *const *variables);
    int fexecve(int fd, char *const *words, char *const *variables);
    int execveat(int directory, const char *program, char *const *words, char *const *variables, int flags);

kind exit
    mode   unmeasured
    before output_at_exit()
    void _exit|_Exit(int status);

kind unload
    mode  unmeasured
    after library_forget_unloaded()
    int dlclose(void *handle);
