/* Turns the counters of a running or dead process into records. */
#ifndef IOSONDE_HARVEST_H
#define IOSONDE_HARVEST_H

#include "common/log/job.h"
#include "common/log/record_set.h"
#include "common/spool/view.h"

#define HEATMAP_MODULE "HEATMAP"
#define HEATMAP_PREFIX "heatmap:"
#define HEATMAP_OF_ALL_LAYERS HEATMAP_PREFIX "ALL"

/* Adds a record for each file and module, and the rank's totals and heat map for each layer.
 * `layout` is the spool's own schema, with fields. Updates JOB_END and JOB_LOST in `figures`.
 * The rank is counted as a process if `counts_process`. */
void spool_harvest(struct spool_view view, const struct schema *layout, bool counts_process,
                   struct record_set *set, struct job_figures *figures);

#endif
