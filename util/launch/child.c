#include "util/launch/child.h"

#include <errno.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "util/output/print.h"

int child_exec(char **words)
{
    execvp(words[0], words);
    int status = errno == ENOENT ? NOT_FOUND : CANNOT_EXECUTE;
    complain("cannot run %s: %s", words[0], strerror(errno));
    return status;
}

static int await(pid_t child, const sigset_t *signals)
{
    int status = 0;
    while (waitpid(child, &status, WNOHANG) == 0) {
        siginfo_t cause;
        int number = sigwaitinfo(signals, &cause);
        /* A terminal sends Ctrl-C to the whole group, and a second one would abort mpiexec. */
        bool is_from_keyboard =
            (number == SIGINT || number == SIGQUIT) && cause.si_code == SI_KERNEL;
        if (number > 0 && number != SIGCHLD && !is_from_keyboard)
            kill(child, number);
    }
    return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

int child_run(char **words)
{
    static const int handled[] = {SIGCHLD, SIGHUP,  SIGINT,  SIGQUIT, SIGTERM,
                                  SIGUSR1, SIGUSR2, SIGALRM, SIGXCPU, SIGURG};
    sigset_t signals, original_mask;
    sigemptyset(&signals);
    for (size_t i = 0; i < COUNT_OF(handled); i++)
        sigaddset(&signals, handled[i]);
    sigprocmask(SIG_BLOCK, &signals, &original_mask);
    sighandler_t original_reaping = signal(SIGCHLD, SIG_DFL);
    pid_t child = fork();
    if (child == 0) {
        signal(SIGCHLD, original_reaping);
        sigprocmask(SIG_SETMASK, &original_mask, NULL);
        _exit(child_exec(words));
    }
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    if (child > 0)
        return await(child, &signals);
    complain("cannot run %s: %s", words[0], strerror(errno));
    return CANNOT_EXECUTE;
}
