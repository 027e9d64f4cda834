/* A fair sample of the reads and writes of the costliest files, for a trace that is summarised. */
#ifndef IOSONDE_REPORT_SAMPLES_H
#define IOSONDE_REPORT_SAMPLES_H

#include "util/analysis/profile.h"
#include "util/report/calls.h"

enum { SAMPLED_FILES = 24, SAMPLES_A_FILE = 2000 };

struct samples {
    struct event_names files;
    uint64_t seen[SAMPLED_FILES], random;
    struct placed_call kept[SAMPLED_FILES][SAMPLES_A_FILE];
};

/* Fills a zeroed struct. */
void samples_start(struct samples *samples, const struct profile *profile);

void samples_offer(struct samples *samples, const struct placed_call *call,
                   const struct event *event);

/* Their files are numbers in `files`. */
void samples_give(const struct samples *samples, struct calls *calls);

#endif
