/* A kind of finding is one function and one row. doc/findings.md explains each estimate. */
#ifndef IOSONDE_FINDINGS_RULES_H
#define IOSONDE_FINDINGS_RULES_H

#include "util/analysis/findings_survey.h"

enum { MOST_VARIANTS = 2, HEADERS_OF_AN_OPEN = 16 * KIB };

/* What a rule found. Without a `stake` it found nothing. The clues of all records add up. */
struct clue {
    double stake;           /* the time that the fix would save, summed over ranks and threads */
    double time, calls;     /* of the calls in question */
    double bytes, of_bytes; /* theirs, and what the evidence compares them with */
    double of_time;
    double by_variant[MOST_VARIANTS]; /* the parts of `stake` that the rule's variants describe */
};

/* What a rule found by comparing ranks. Its stake is wall time. */
struct culprit {
    struct clue clue;
    size_t slot;
    enum layer layer;
    unsigned ways; /* a bit for each direction */
};

/* The evidence may hold {time}, {calls}, {bytes}, {of_bytes}, {of_time}, {size} for the bytes a
 * call, {factor} for bytes over of_bytes, {layer}, {transfers} for reads, writes or both, {moved}
 * for read, wrote or moved, {rank}, {block}, {error}, {causes} and {unseen}. */
struct rule {
    const char *id, *title, *evidence;
    /* It has one of these three. */
    struct clue (*of_record)(const struct usage *usage);
    struct clue (*of_transfers)(const struct usage *usage, enum direction way);
    struct culprit (*of_ranks)(const struct survey *survey);
    double least_calls; /* for each rank: fewer are no habit */
    double least_files;
    bool is_unmeasured; /* its time is outside the calls that were timed */
    bool adds_layers;   /* its evidence is of all layers together, not of the chief one */
    enum { NEEDS_ANY_LOG, NEEDS_OUR_LOG, NEEDS_DARSHANS_LOG } needs; /* for what it looks at */
    /* By the layer that the application calls. POSIX's serves the layers that have none. */
    const char *advice[LAYER_COUNT];
    /* Other evidence and advice, for when one of them has most of the stake. */
    const struct rule *variants[MOST_VARIANTS];
};

#define RULE(name) extern const struct rule name;
#include "util/analysis/findings.def"
#undef RULE

#define NO_CLUE ((struct clue){0})

/* The part of `time` that the record's layer spent itself, so that layers add up. In collective
 * calls, what ranks spent beyond the fastest is waiting for each other, and is left out. */
double usage_own(const struct usage *usage, double time);

/* Whether a library opens the file or its variables so often, for so little data, that what reaches
 * the file is mostly headers. */
bool is_mostly_headers(const struct usage *usage);

/* As usage_own, but the library's calls answer for all the time that such headers take. */
double usage_charged(const struct usage *usage, double time);

/* The part of `time` that was spent in the layers beneath, where no rank waits for a late one. */
double usage_beneath(const struct usage *usage, double time);

/* The part of `time` that even the fastest rank spent. */
double usage_unwaited(const struct usage *usage, double time);

/* What that many calls spent other than on moving their bytes. */
double fixed_cost(const struct usage *usage, enum direction way, double time, double calls,
                  double bytes);

/* Nanoseconds a byte in the job's large requests on that file system. 0 if it made too few. */
double large_request_pace(const struct usage *usage, enum direction way);

static inline double usage_file_bytes(const struct usage *usage)
{
    return (double)usage->file->bytes[READING] + (double)usage->file->bytes[WRITING];
}

/* What goes into a rule's evidence. */
struct testimony {
    const struct survey *survey;
    struct clue clue;
    enum layer layer;
    unsigned ways;
    uint32_t block_size;
    int32_t rank;
};

/* Returns text to free. */
char *evidence_of(const struct rule *rule, const struct testimony *testimony);

/* Returns text to free. `gain` is the finding with the most measured time, if there is one. */
char *verdict_of(const struct survey *survey, const struct finding *gain);

static inline uint64_t whole_number(double value)
{
    return (uint64_t)least(most(value + 0.5, 0), 0x1p63);
}

#endif
