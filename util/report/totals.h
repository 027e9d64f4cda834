/* Each module's counters over all its records, and the cost of each file system. */
#ifndef IOSONDE_REPORT_TOTALS_H
#define IOSONDE_REPORT_TOTALS_H

#include "reader/event_names.h"
#include "reader/input.h"
#include "reader/values.h"

/* A zeroed one is empty. */
struct totals {
    struct counters modules[MAX_MODULES];
    struct counters
        placed; /* POSIX without system files and pipes, whose calls may have no offset */
    struct event_names mounts; /* "TYPE MOUNT" */
    struct buffer mount_costs;
};

/* For a decoded record that is not a rank's totals. */
void totals_add(struct totals *totals, const struct item *item);

void totals_print(struct totals *totals, const struct job *job);
void totals_free(struct totals *totals);

/* Those that are not zero, without the module's prefix. `spread` may be NULL. */
void print_counters(const struct job *job, struct counters *counters, const struct spread *spread);

#endif
