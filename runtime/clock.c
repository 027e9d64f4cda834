#include "runtime/clock.h"

#include <string.h>
#include <time.h>

#include "common/log/job.h"
#include "common/sys.h"

bool clock_uses_counter;

struct reading {
    uint64_t ticks, monotonic_ns;
};

static struct reading origin;

/* Other threads may be counting while MPI aligns the clocks. */
static _Atomic uint64_t origin_wall_ns, adopted_error_ns;
static _Atomic double adopted_ns_per_tick; /* 0 while the rate is our own */

uint64_t clock_monotonic_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * NS_PER_SECOND + (uint64_t)now.tv_nsec;
}

/* The kernel keeps time by the cycle counter only while it is steady and equal on all processors.
 */
static bool kernel_trusts_counter(void)
{
    char source[32] = "";
    int fd =
        sys_open("/sys/devices/system/clocksource/clocksource0/current_clocksource", O_RDONLY, 0);
    if (fd < 0)
        return false;
    SYS(SYS_read, fd, source, sizeof source - 1);
    sys_close(fd);
    return !strcmp(source, "tsc\n") || !strcmp(source, "arch_sys_counter\n");
}

/* The tightest of a few tries: an interruption between the two clocks would skew every time. */
static struct reading read_both_clocks(void)
{
    struct reading best = {0};
    uint64_t best_gap = UINT64_MAX;
    for (int attempt = 0; attempt < 3; attempt++) {
        uint64_t before = clock_ticks(), ns = clock_monotonic_ns(), gap = clock_ticks() - before;
        if (gap < best_gap) {
            best = (struct reading){before + gap / 2, ns};
            best_gap = gap;
        }
    }
    return best;
}

void clock_start(bool may_use_counter)
{
    clock_uses_counter = may_use_counter && kernel_trusts_counter();
    origin = read_both_clocks();
    origin_wall_ns = job_now() - (clock_monotonic_ns() - origin.monotonic_ns);
}

struct clock_scale clock_calibrate(void)
{
    struct clock_scale scale = {origin.ticks, origin_wall_ns, 1};
    if (adopted_ns_per_tick > 0) {
        scale.ns_per_tick = adopted_ns_per_tick;
    } else if (clock_uses_counter) {
        struct reading now = read_both_clocks();
        scale.ns_per_tick = (double)max_u64(now.monotonic_ns - origin.monotonic_ns, 1) /
                            (double)max_u64(now.ticks - origin.ticks, 1);
    }
    return scale;
}

uint64_t clock_now_ns(void)
{
    struct clock_scale scale = clock_calibrate();
    return scale_moment(&scale, clock_ticks());
}

struct clock_scale clock_from_origin(struct clock_scale scale)
{
    double distance_ns = (double)(int64_t)(origin.ticks - scale.origin_ticks) * scale.ns_per_tick;
    return (struct clock_scale){origin.ticks, scale.origin_ns + (uint64_t)(int64_t)distance_ns,
                                scale.ns_per_tick};
}

int64_t clock_adopt(struct clock_scale scale, bool is_final, uint64_t error_ns)
{
    uint64_t before = origin_wall_ns;
    origin_wall_ns = clock_from_origin(scale).origin_ns;
    adopted_ns_per_tick = is_final ? scale.ns_per_tick : 0;
    adopted_error_ns = error_ns;
    return (int64_t)(origin_wall_ns - before);
}

uint64_t clock_error_ns(void)
{
    return adopted_error_ns;
}
