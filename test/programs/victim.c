/* Writes single bytes to "data.RANK" until it is killed, and keeps count in "progress.RANK".
 * Usage: victim WRITES FUSE_AT DELAY_NS RANK. That rank has itself killed that long after write
 * number FUSE_AT has returned. */
#include <signal.h>
#include <stdint.h>
#include <sys/mman.h>
#include <time.h>

#include "oracle.h"

#ifdef WITH_MPI
#undef EXPECT
#include "ranks.h"
#else
static int rank;
#endif

static volatile struct {
    uint64_t returned, is_ending;
} * progress;

static int create_own(const char *name)
{
    char path[32];
    snprintf(path, sizeof path, "%s.%d", name, rank);
    return create(path);
}

static void light_fuse(long ns)
{
    timer_t timer;
    struct sigevent kill = {.sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGKILL};
    if (!ns)
        raise(SIGKILL);
    CHECK(!timer_create(CLOCK_MONOTONIC, &kill, &timer));
    CHECK(!timer_settime(timer, 0, &(struct itimerspec){.it_value.tv_nsec = ns}, NULL));
}

int main(int count, char **words)
{
    CHECK(count == 5);
    long writes = strtol(words[1], NULL, 10), fuse_at = strtol(words[2], NULL, 10);
#ifdef WITH_MPI
    start_mpi(MPI_THREAD_SINGLE);
#endif
    int fd = create_own("progress");
    CHECK(!ftruncate(fd, sizeof *progress));
    progress = mmap(NULL, sizeof *progress, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    fd = create_own("data");
#ifdef WITH_MPI
    MUST(MPI_Barrier(MPI_COMM_WORLD));
#endif
    for (long done = 0;; progress->returned = (uint64_t)++done) {
        if (done == fuse_at && rank == strtol(words[4], NULL, 10))
            light_fuse(strtol(words[3], NULL, 10));
        if (done == writes)
            break;
        put(fd, 1);
    }
    progress->is_ending = 1;
#ifdef WITH_MPI
    MUST(MPI_Finalize());
#endif
    return 0;
}
