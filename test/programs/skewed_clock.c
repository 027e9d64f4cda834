/* A preloaded library that makes each rank a node of its own, whose clocks are wrong. */
#include <dlfcn.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <sys/utsname.h>
#include <time.h>
#include <unistd.h>

/* SKEW_RANKS_A_NODE ranks share a node. */
static long node(void)
{
    const char *rank = getenv("PMI_RANK") ? getenv("PMI_RANK") : getenv("OMPI_COMM_WORLD_RANK");
    const char *size = getenv("SKEW_RANKS_A_NODE");
    return rank ? strtol(rank, NULL, 10) / (size ? strtol(size, NULL, 10) : 1) : 0;
}

static int is_from_iosonde(const void *caller)
{
    static void *base;
    Dl_info place;
    if (!base && dladdr(dlsym(RTLD_DEFAULT, "pwrite"), &place))
        base = place.dli_fbase;
    return dladdr(caller, &place) && place.dli_fbase == base;
}

/* MPI must still find its peers. */
int uname(struct utsname *machine)
{
    int result = (int)syscall(SYS_uname, machine);
    if (is_from_iosonde(__builtin_return_address(0)))
        snprintf(machine->nodename, sizeof machine->nodename, "node%ld", node());
    return result;
}

/* Node n is 3n seconds ahead or behind, and gains or loses n parts in 2,000. */
int clock_gettime(clockid_t clock, struct timespec *now)
{
    static int (*real)(clockid_t, struct timespec *);
    static int64_t first[2], skew;
    if (!real) {
        skew = node() % 2 ? -node() : node();
        real = dlsym(RTLD_NEXT, "clock_gettime");
    }
    int result = real(clock, now);
    if (result || (clock != CLOCK_REALTIME && clock != CLOCK_MONOTONIC))
        return result;
    int64_t ns = now->tv_sec * 1000000000 + now->tv_nsec;
    first[clock] = first[clock] ? first[clock] : ns;
    ns += skew * (ns - first[clock]) / 2000 + (clock == CLOCK_REALTIME ? skew * 3000000000 : 0);
    *now = (struct timespec){ns / 1000000000, ns % 1000000000};
    return 0;
}
