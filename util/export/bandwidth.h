/* Bytes by layer over time, as counters in Chrome's trace JSON. */
#ifndef IOSONDE_EXPORT_BANDWIDTH_H
#define IOSONDE_EXPORT_BANDWIDTH_H

#include "common/trace/decoder.h"
#include "reader/heat.h"
#include "reader/input.h"

struct byte_spans {
    uint64_t bytes[LAYER_COUNT][DIRECTIONS][MOST_SPANS];
    unsigned used; /* a bit for each layer and direction */
};

struct bandwidth {
    struct time_grid grid;
    uint64_t origin_ns;    /* where in the job the first span starts */
    unsigned first, limit; /* the spans to print */
    struct byte_spans rank, job;
};

/* For events, the spans cover the filter's time. Start with a zeroed one. */
void bandwidth_start(struct bandwidth *bandwidth, const struct job *job,
                     const struct filter *filter, bool is_of_events);

void bandwidth_add_event(struct bandwidth *bandwidth, const struct event *event);

/* Of a rank's totals. Returns whether they have a heat map. */
bool bandwidth_add_heat(struct bandwidth *bandwidth, struct item *item);

/* Prints what was added since the last call, each event after a comma. */
void bandwidth_print_rank(struct bandwidth *bandwidth, int32_t rank);

/* The sum of all that bandwidth_print_rank has printed. */
void bandwidth_print_job(const struct bandwidth *bandwidth, int32_t pid);

#endif
