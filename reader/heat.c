#include "reader/heat.h"

#include "common/spool/layout.h"
#include "reader/darshan/darshan.h"

static struct time_grid grid_from(const struct job *job, uint64_t least_width_ns)
{
    struct time_grid grid = {job->figures.value[JOB_START], job->figures.value[JOB_END],
                             least_width_ns, 0,
                             job_is_darshans(job) ? job->figures.value[JOB_START] : 0};
    uint64_t duration = grid.end_ns - grid.start_ns;
    while (duration / grid.width_ns >= MOST_SPANS)
        grid.width_ns *= 2;
    grid.spans = (unsigned)(duration / grid.width_ns) + 1;
    return grid;
}

struct time_grid time_grid_of(const struct job *job)
{
    return grid_from(job, NS_PER_SECOND / 10);
}

struct time_grid finest_time_grid_of(const struct job *job)
{
    return job_is_darshans(job) ? time_grid_of(job) : grid_from(job, HEAT_BASE_NS);
}

struct entries heat_bins(struct counters *counters, const struct module *module, enum direction way)
{
    unsigned row = module_row(module, way == READING ? "READ_BIN_%" : "WRITE_BIN_%");
    return row == NO_ROW ? (struct entries){0} : counters_entries(counters, row);
}

/* Nanoseconds into the job. A bin may reach beyond either end. */
static uint64_t moment_in_job(const struct time_grid *grid, uint64_t bin, unsigned level)
{
    unsigned __int128 ns = (unsigned __int128)(bin << level) * HEAT_BASE_NS + grid->origin_ns;
    return max_u64(ns > grid->end_ns ? grid->end_ns : (uint64_t)ns, grid->start_ns) -
           grid->start_ns;
}

void heat_regrid(const struct time_grid *grid, struct entries bins, uint64_t bytes[MOST_SPANS])
{
    for (; bins.at != bins.end; bins.at++) {
        unsigned level = bins.at->key ? (unsigned)__builtin_ctzll(bins.at->key) : 0;
        uint64_t bin = bins.at->key >> level >> 1, given = 0;
        uint64_t from = moment_in_job(grid, bin, level), to = moment_in_job(grid, bin + 1, level);
        for (uint64_t span = from / grid->width_ns; span < to / grid->width_ns; span++) {
            uint64_t so_far = (uint64_t)((unsigned __int128)bins.at->count *
                                         ((span + 1) * grid->width_ns - from) / (to - from));
            bytes[span] += so_far - given;
            given = so_far;
        }
        bytes[to / grid->width_ns] += bins.at->count - given;
    }
}
