/* What the MPI test programs share. */
#ifndef IOSONDE_TEST_RANKS_H
#define IOSONDE_TEST_RANKS_H

#include <dlfcn.h>
#include <mpi.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static int rank, ranks;

static inline void require(int holds, const char *condition, int line)
{
    if (holds)
        return;
    fprintf(stderr, "rank %d, line %d: %s\n", rank, line, condition);
    _exit(1);
}

#define REQUIRE(condition) require(!!(condition), #condition, __LINE__)
#define MUST(call) require((call) == MPI_SUCCESS, #call, __LINE__)

/* Prints a line for expect_listed, about the file of that name in any directory. */
#define EXPECT(name, format, ...) (rank ? 0 : printf("*/%s " format "\n", name, __VA_ARGS__))

/* See far_ranks.c. The first 200 are dense. */
#define FAR_RANK(number) ((number) < 200 ? (number) : (number)*1999)

/* For a loop that polls. Each poll is an event, so the pauses grow: a minute has about 1,000. */
static inline void pause_after(int polls)
{
    if (polls)
        usleep(100 * (unsigned)polls);
}

static inline void start_mpi(int threading)
{
    int provided = MPI_THREAD_SINGLE;
    MUST(threading == provided ? MPI_Init(NULL, NULL)
                               : MPI_Init_thread(NULL, NULL, threading, &provided));
    REQUIRE(provided == threading);
    MUST(MPI_Comm_rank(MPI_COMM_WORLD, &rank));
    MUST(MPI_Comm_size(MPI_COMM_WORLD, &ranks));
}

#ifdef MPICH
/* MPICH polls UCX without ever yielding, so with more ranks than cores each message would take a
 * whole time slice. */
unsigned ucp_worker_progress(void *worker);

unsigned ucp_worker_progress(void *worker)
{
    static unsigned (*next)(void *);
    if (!next)
        next = dlsym(RTLD_NEXT, "ucp_worker_progress");
    sched_yield();
    return next(worker);
}
#endif

#endif
