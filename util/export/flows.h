/* Gives both ends of a message the same number, by the rule of analysis/messages.h but for a whole
 * trace. Memory grows with the channels and with the ends that overtook others, up to limits. */
#ifndef IOSONDE_EXPORT_FLOWS_H
#define IOSONDE_EXPORT_FLOWS_H

#include "common/trace/decoder.h"
#include "util/export/export.h"

/* Numbers start at 1. 0 is no message, or one whose other end is unknown or filtered out. */
struct flow_ends {
    uint64_t sent, received;
    int32_t sender; /* of what was received */
};

struct flows;

/* Reads the trace, and says how many messages cannot be paired. NULL if there are none to pair. */
struct flows *flows_find(const struct export *export);

/* Give it each event of the filter's ranks once, rank by rank, also those outside the filter's
 * time and functions. */
struct flow_ends flows_next(struct flows *flows, const struct event *event);

void flows_free(struct flows *flows);

#endif
