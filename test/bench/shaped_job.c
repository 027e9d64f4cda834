/* A job of a given shape, which is killed at its end so that `iosonde recover` has work too.
 * Usage: shaped_job PROCESSES THREADS FILES CALLS NAME_SIZE
 * Each thread makes its own FILES in the working directory, and CALLS on each. */
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { PROCESSES, THREADS, FILES, CALLS, NAME_SIZE, FIGURES };

static int shape[FIGURES];
static pthread_barrier_t halfway;

static void use_file(int number, unsigned *seed)
{
    char name[256], data[256] = {0};
    snprintf(name, sizeof name, "%0*d.%d", shape[NAME_SIZE], number, gettid());
    int fd = open(name, O_RDWR | O_CREAT, 0600);
    for (int call = 0; call < shape[CALLS]; call++) {
        size_t size = (size_t)rand_r(seed) % sizeof data;
        off_t offset = rand_r(seed) % 4096;
        if ((call % 2 ? pread(fd, data, size, offset) : pwrite(fd, data, size, offset)) < 0)
            abort();
        if (!number && call == shape[CALLS] / 2) /* so that all threads overlap in time */
            pthread_barrier_wait(&halfway);
    }
    close(fd);
    unlink(name);
}

static void *use_files(void *unused)
{
    unsigned seed = 1;
    for (int number = 0; number < shape[FILES]; number++)
        use_file(number, &seed);
    return unused;
}

static void run_process(void)
{
    pthread_t threads[shape[THREADS]];
    pthread_barrier_init(&halfway, NULL, (unsigned)shape[THREADS]);
    for (int i = 0; i < shape[THREADS]; i++)
        if (pthread_create(&threads[i], NULL, use_files, NULL))
            abort();
    for (int i = 0; i < shape[THREADS]; i++)
        pthread_join(threads[i], NULL);
    while (wait(NULL) > 0)
        continue;
    raise(SIGKILL);
}

int main(int count, char **words)
{
    if (count != FIGURES + 1)
        return 2;
    for (int i = 0; i < FIGURES; i++)
        shape[i] = (int)strtol(words[i + 1], NULL, 10);
    for (int process = 1; process < shape[PROCESSES] && fork(); process++)
        continue;
    run_process();
}
