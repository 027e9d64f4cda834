/* Sharing a heat map's bins out into the spans of a job. */
#include "reader/heat.c" // NOLINT(bugprone-suspicious-include)

#include <string.h>

#include "tap.h"

enum { TRIALS = 3000, BINS = 40 };

#define YEAR_2027 (UINT64_C(1798761600) * NS_PER_SECOND)

static struct time_grid grid_of(uint64_t start_ns, uint64_t duration_ns)
{
    return time_grid_of(&(struct job){
        .figures.value = {[JOB_START] = start_ns, [JOB_END] = start_ns + duration_ns}});
}

/* Bins of every width, some of which begin before the job or end after it. */
static bool keeps_the_sum(void)
{
    uint64_t duration = random_magnitude() >> 12, bytes[MOST_SPANS] = {0}, sum = 0;
    struct time_grid grid = grid_of(YEAR_2027 + random_below(NS_PER_SECOND), duration);
    struct entry bins[BINS];
    for (size_t i = 0; i < BINS; i++) {
        unsigned level = random_below(MAX_HEAT_LEVEL + 1);
        uint64_t moment = grid.start_ns - duration / 4 + random_below(2 * duration + 1);
        bins[i] = (struct entry){heat_key(moment / (HEAT_BASE_NS << level), level),
                                 random_magnitude() >> 6, 0};
        sum += bins[i].count;
    }
    heat_regrid(&grid, (struct entries){bins, bins + BINS}, bytes);
    for (unsigned span = 0; span < min_u64(grid.spans, MOST_SPANS); span++)
        sum -= bytes[span];
    return !sum && grid.spans <= MOST_SPANS && grid.spans * grid.width_ns > duration;
}

/* A bin of 0.4 s, in a job that began 0.15 s before it. */
static bool shares_by_time(void)
{
    enum { LEVEL = 6 };
    const uint64_t wanted[MOST_SPANS] = {0, 100, 200, 200, 200, 100};
    uint64_t bytes[MOST_SPANS] = {0};
    struct time_grid grid = grid_of(YEAR_2027 - 150000000, NS_PER_SECOND);
    struct entry bin = {heat_key(YEAR_2027 / (HEAT_BASE_NS << LEVEL), LEVEL), 800, 0};
    heat_regrid(&grid, (struct entries){&bin, &bin + 1}, bytes);
    return !memcmp(bytes, wanted, sizeof bytes);
}

int main(void)
{
    ok(always(TRIALS, keeps_the_sum), "the spans cover the job and hold every byte");
    ok(shares_by_time(), "a bin is shared out in proportion to time");
    return done_testing();
}
