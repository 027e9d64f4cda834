/* What to change in a job, and what each change may gain. doc/findings.md gives the method.
 * profile_read fills a profile's findings. No text here is escaped. */
#ifndef IOSONDE_FINDINGS_H
#define IOSONDE_FINDINGS_H

#include "common/buffer.h"

enum { MOST_FINDINGS = 17, MOST_NAMED_FILES = 5, MOST_NAMED_RANKS = 8 };

struct finding {
    const char *id, *title;  /* "small-requests", "Small requests" */
    uint64_t time;           /* the nanoseconds of wall time at stake */
    char *evidence, *advice; /* whole sentences */
    /* How many it concerns, and the first of them, worst first. The names are the profile's. */
    uint64_t file_count, rank_count;
    size_t named_files, named_ranks;
    const char *files[MOST_NAMED_FILES];
    int32_t ranks[MOST_NAMED_RANKS];
};

struct findings {
    char *verdict; /* whether I/O is the job's problem, in a sentence or two */
    size_t count;
    struct finding ranked[MOST_FINDINGS]; /* the most time first */
};

struct profile;

/* For a profile that has all its records. */
void findings_draw(struct profile *profile);

void findings_free(struct findings *findings);

#endif
