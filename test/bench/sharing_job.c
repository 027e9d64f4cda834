/* Four processes that share one file, and close it only when all are done.
 * Usage: sharing_job same|random|fragments CALLS */
#include <fcntl.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { PROCESSES = 4, LARGE = 1 << 20 };

static char data[LARGE];

/* With `fragments`, one writes single bytes, and the others then read all of them again and again.
 */
static ssize_t take_step(const char *pattern, int fd, int process, int call, unsigned *seed)
{
    if (!strcmp(pattern, "fragments"))
        return process ? pread(fd, data, LARGE, 0) : pwrite(fd, data, 1, 2L * call);
    off_t offset = strcmp(pattern, "same") ? rand_r(seed) % (16 * LARGE) : 0;
    return call % 2 ? pread(fd, data, 256, offset) : pwrite(fd, data, 256, offset);
}

int main(int count, char **words)
{
    pthread_barrierattr_t shared;
    pthread_barrier_t *done =
        mmap(NULL, sizeof *done, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (count != 3 || done == MAP_FAILED)
        return 2;
    pthread_barrierattr_init(&shared);
    pthread_barrierattr_setpshared(&shared, PTHREAD_PROCESS_SHARED);
    pthread_barrier_init(done, &shared, PROCESSES);
    int process = 0, calls = (int)strtol(words[2], NULL, 10) / PROCESSES;
    while (process + 1 < PROCESSES && !fork())
        process++;
    unsigned seed = (unsigned)process + 1;
    int fd = open("shared", O_RDWR | O_CREAT, 0600);
    for (int turn = 0; turn < 2; turn++) {
        for (int call = 0; turn == (process > 0) && call < calls; call++)
            if (take_step(words[1], fd, process, call, &seed) < 0)
                abort();
        pthread_barrier_wait(done);
    }
    close(fd);
    wait(NULL);
    return 0;
}
