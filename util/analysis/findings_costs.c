/* The model of a call's cost that the rules share. */
#include "util/analysis/findings_rules.h"

/* Nanoseconds a byte: large requests are taken to be no slower than 100 MB/s, and no faster than
 * the page cache. */
static const double slowest_pace = 10, fastest_pace[DIRECTIONS] = {0.1, 0.3};

enum { BLOCKS_A_CALL_COSTS = 2, LEAST_SAMPLE = 16 * MIB, MANY_OPENS = 32 };

double usage_beneath(const struct usage *usage, double time)
{
    return time * excess(1, ratio(usage->is.own_time, usage->is.whole_time));
}

double usage_unwaited(const struct usage *usage, double time)
{
    const struct figures *is = &usage->is;
    return time * least(ratio(is->fastest_time * is->ranks, is->whole_time), 1);
}

double usage_own(const struct usage *usage, double time)
{
    double own = time - usage_beneath(usage, time);
    return both_ways(usage->is.collective) > 0 ? usage_unwaited(usage, own) : own;
}

bool is_mostly_headers(const struct usage *usage)
{
    double opens = usage->notes->library_opens;
    return opens > MANY_OPENS * (double)file_cost_ranks(usage->file) &&
           usage_file_bytes(usage) <= HEADERS_OF_AN_OPEN * opens;
}

double usage_charged(const struct usage *usage, double time)
{
    if (!is_mostly_headers(usage))
        return usage_own(usage, time);
    if (usage->layer < usage->notes->top)
        return 0;
    return usage_unwaited(usage, time);
}

double large_request_pace(const struct usage *usage, enum direction way)
{
    const struct mount_notes *mount = &usage->survey->mounts[usage->notes->mount];
    return mount->bytes[way] >= LEAST_SAMPLE ? mount->time[way] / mount->bytes[way] : 0;
}

/* A call costs as much as two blocks do, or more if its bytes cannot explain its time. That second
 * test would be misled where a layer waits for other ranks, or compresses. The job's own large
 * requests get a margin of two, since they may have met another state of the cache. */
double fixed_cost(const struct usage *usage, enum direction way, double time, double calls,
                  double bytes)
{
    double as_bytes = calls * BLOCKS_A_CALL_COSTS * usage->notes->block_size;
    double cost = time * ratio(as_bytes, as_bytes + bytes);
    double pace = large_request_pace(usage, way);
    bool only_moves_bytes = usage->layer <= LAYER_MPIIO && usage->is.collective[way] == 0;
    if (only_moves_bytes && bytes <= calls * SMALL_REQUEST)
        cost = most(cost, time - bytes * (pace > 0 ? 2 * pace : slowest_pace));
    return least(cost, excess(time, bytes * most(pace, fastest_pace[way])));
}
