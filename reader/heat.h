/* A heat map's bytes, shared out into equal spans of the job's time. */
#ifndef IOSONDE_HEAT_H
#define IOSONDE_HEAT_H

#include "common/log/counters.h"
#include "common/log/job.h"

enum { MOST_SPANS = 200 };

struct time_grid {
    uint64_t start_ns, end_ns, width_ns;
    unsigned spans;
    uint64_t origin_ns; /* where the bins of the log count from */
};

/* As in Darshan, spans of 0.1 s, doubled until MOST_SPANS cover the job. */
struct time_grid time_grid_of(const struct job *job);

/* The same from the finest span that a log has, which suits short jobs better. */
struct time_grid finest_time_grid_of(const struct job *job);

/* Those of a rank's totals. */
struct entries heat_bins(struct counters *counters, const struct module *module,
                         enum direction way);

/* Adds to `bytes`, so that the sum is exactly that of the bins. */
void heat_regrid(const struct time_grid *grid, struct entries bins, uint64_t bytes[MOST_SPANS]);

#endif
