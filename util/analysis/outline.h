/* A job in a few figures, by which jobs are listed and compared. */
#ifndef IOSONDE_OUTLINE_H
#define IOSONDE_OUTLINE_H

#include "util/analysis/profile.h"
#include "util/output/encode.h"

/* A figure that the log does not have. */
#define NOT_KNOWN UINT64_MAX

enum outline_figure {
    OUTLINE_RANKS,
    OUTLINE_RUN_TIME,
    OUTLINE_IO_TIME, /* the wall time of the busiest rank */
    OUTLINE_SUMMED_TIME,
    OUTLINE_FILES,
    OUTLINE_BYTES, /* that reached the files, for each direction, as the calls are */
    OUTLINE_CALLS = OUTLINE_BYTES + DIRECTIONS,
    OUTLINE_FIGURES = OUTLINE_CALLS + DIRECTIONS
};

struct outline_info {
    const char *key, *title;
    struct words (*human)(uint64_t);
};

extern const struct outline_info outline_table[OUTLINE_FIGURES];

struct outline {
    uint64_t value[OUTLINE_FIGURES];
    bool is_time_estimated; /* the busiest rank's */
};

struct outline outline_of(const struct profile *profile);

/* For a job that has only started. */
struct outline outline_of_start(const struct job *job);

/* A layer's total. It is 0 only if the layer was watched. */
uint64_t outline_measure(const struct profile *profile, enum layer layer, enum measure measure);

/* Whether the job did more than its log holds. */
bool outline_is_incomplete(const struct profile *profile);

/* Whether the log has the whole job, and what such a finding is drawn from. */
bool outline_could_show(const struct profile *profile, const struct finding *finding);

/* In words, or "?". */
static inline struct words human_if_known(struct words (*human)(uint64_t), uint64_t value)
{
    return value == NOT_KNOWN ? (struct words){"?"} : human(value);
}

/* The same, with "-" for nothing and "~" before an estimate. */
struct words outline_in_words(const struct outline *outline, enum outline_figure figure);

/* A member that is a number, or null. `human` tells whether it is a time. */
void json_if_known(const char *key, struct words (*human)(uint64_t), uint64_t value);

/* A member for each figure. */
void json_outline(const struct outline *outline);

#endif
