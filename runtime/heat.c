#include "runtime/heat.h"

#include "runtime/clock.h"
#include "runtime/lane.h"
#include "runtime/store.h"

static struct spool_heat *heat_of(struct thread *thread, enum layer layer, uint64_t origin_ns)
{
    struct spool_heat *heat = thread->held.lane ? ref_get(&thread->held.lane->heat[layer]) : NULL;
    if (!heat && (heat = lane_allocate(thread, sizeof *heat, FOR_TOTALS))) {
        heat->origin_ns = origin_ns;
        heat->first_bin = origin_ns / HEAT_BASE_NS;
        ref_set(&thread->held.lane->heat[layer], heat);
    }
    return heat;
}

static void double_bins(struct spool_heat *heat)
{
    unsigned skew = heat->first_bin & 1;
    for (unsigned bin = 1; bin < heat->used_bins; bin++) {
        for (enum direction direction = 0; direction < DIRECTIONS; direction++) {
            uint64_t bytes = heat->bytes[bin][direction];
            heat->bytes[bin][direction] = 0;
            heat->bytes[(bin + skew) / 2][direction] += bytes;
        }
    }
    heat->first_bin /= 2;
    heat->level++;
}

/* Shares the bytes out in proportion to time, so that they add up exactly. */
static void add_over_time(struct spool_heat *heat, enum direction direction, uint64_t bytes,
                          uint64_t start_ns, uint64_t end_ns)
{
    uint64_t width = HEAT_BASE_NS << heat->level, last = end_ns / width, given = 0;
    for (uint64_t bin = start_ns / width; bin < last; bin++) {
        uint64_t so_far = (uint64_t)((unsigned __int128)bytes * ((bin + 1) * width - start_ns) /
                                     (end_ns - start_ns));
        heat->bytes[bin - heat->first_bin][direction] += so_far - given;
        given = so_far;
    }
    heat->used_bins = (uint32_t)max_u64(heat->used_bins, last - heat->first_bin + 1);
    heat->bytes[last - heat->first_bin][direction] += bytes - given;
}

void heat_spread(struct thread *thread, enum layer layer, enum direction direction, uint64_t bytes,
                 uint64_t start, uint64_t end)
{
    struct clock_scale scale = clock_calibrate();
    struct spool_heat *heat = heat_of(thread, layer, scale.origin_ns);
    if (!heat) {
        lane_note_loss();
        return;
    }
    /* In case of a kill. */
    __atomic_store(&thread->held.store->header->scale.ns_per_tick, &scale.ns_per_tick,
                   __ATOMIC_RELAXED);
    scale.origin_ns = heat->origin_ns;
    uint64_t start_ns = scale_moment(&scale, start), end_ns = scale_moment(&scale, end);
    while (end_ns / (HEAT_BASE_NS << heat->level) - heat->first_bin >= HEAT_BINS)
        double_bins(heat);
    add_over_time(heat, direction, bytes, start_ns, end_ns);

    /* The rate of the ticks is not trusted further ahead than it has been measured. */
    uint64_t width = HEAT_BASE_NS << heat->level;
    uint64_t left_ns = min_u64(width - end_ns % width, end_ns - scale.origin_ns);
    thread->held.heat[layer] =
        (struct heat_cursor){end, end + 1 + (uint64_t)((double)left_ns / scale.ns_per_tick),
                             heat->bytes[end_ns / width - heat->first_bin]};
}
