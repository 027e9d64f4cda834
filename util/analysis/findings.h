/* What to change in a job, and what each change may gain. doc/findings.md gives the method.
 * profile_read fills a profile's findings. No text here is escaped. */
#ifndef IOSONDE_FINDINGS_H
#define IOSONDE_FINDINGS_H

#include "common/buffer.h"
#include "common/layers.h"

enum {
#define RULE(name) KIND_OF_##name,
#include "util/analysis/findings.def"
#undef RULE
    MOST_FINDINGS
};

enum { MOST_NAMED_FILES = 5, MOST_NAMED_RANKS = 8 };

struct finding {
    const char *id, *title; /* "small-requests", "Small requests" */
    unsigned kind;          /* below MOST_FINDINGS */
    enum layer layer;       /* that of the evidence */
    uint64_t time;          /* the nanoseconds of wall time at stake */
    char *evidence;         /* whole sentences, as the advice is */
    const char *advice;
    /* How many it concerns, and the first of them, worst first. The names are the profile's. */
    uint64_t file_count, rank_count;
    size_t named_files, named_ranks;
    const char *files[MOST_NAMED_FILES];
    int32_t ranks[MOST_NAMED_RANKS];
};

struct findings {
    char *verdict;           /* whether I/O is the job's problem, in a sentence or two */
    uint64_t estimated_time; /* only of a Darshan log: the wall time in I/O of the slowest rank */
    size_t count;
    struct finding ranked[MOST_FINDINGS]; /* the most time first */
};

const char *finding_kind_id(unsigned kind);

struct file_cost;
struct filter;
struct item;
struct profile;
struct schema;

/* profile_read shows a survey each record of an I/O layer, with the entry of its file. */
struct survey *survey_create(const struct profile *profile, const struct schema *schema,
                             const struct filter *filter);
void survey_add(struct survey *survey, struct item *item, const struct file_cost *file);

/* For a record of no layer, which may be Lustre's. */
void survey_add_striping(struct survey *survey, const struct item *item);

/* Destroys the survey. The profile must have its notices, and its files must not be sorted yet. */
void findings_draw(struct findings *findings, struct survey *survey);

/* Whether the tool that wrote the log measures what findings of that kind need. */
bool findings_could_draw(const struct profile *profile, unsigned kind);

void findings_free(struct findings *findings);

#endif
