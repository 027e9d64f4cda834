/* What findings are drawn from: a few figures of each record, kept until the whole job is known.
 * Times are nanoseconds. Figures are doubles, since they only go into estimates. */
#ifndef IOSONDE_FINDINGS_SURVEY_H
#define IOSONDE_FINDINGS_SURVEY_H

#include "util/analysis/profile.h"

enum { KIB = 1 << 10, MIB = 1 << 20, SMALL_REQUEST = 100 * KIB, MOST_MOUNTS = 32, CAUSES = 256 };

/* Of one record, summed over its ranks and threads. Times include the layers beneath. */
struct figures {
    double calls[DIRECTIONS], bytes[DIRECTIONS], time[DIRECTIONS], small[DIRECTIONS];
    double consecutive[DIRECTIONS], sequential[DIRECTIONS], unaligned, untimed;
    double independent[DIRECTIONS], collective[DIRECTIONS], broken[DIRECTIONS];
    double opens, seeks, metadata_calls, metadata_time, syncs, sync_time, locks, lock_time;
    double directory_calls, failures, failed_time, mapped_bytes, ring_opens;
    double whole_time, own_time, lower_bytes, last_byte, block_size;
    double ranks, slowest_time, fastest_time, slowest_bytes;
};

/* Of one file, over all its records. */
struct file_notes {
    double asked[DIRECTIONS]; /* the bytes at `top` */
    double asked_calls;
    double added;         /* to those, by the layers beneath */
    double library_opens; /* of the file and its variables, above MPI-IO */
    double extent;        /* up to the last byte read */
    uint32_t block_size;
    uint32_t raised; /* a bit for each rule that has counted it */
    uint8_t top;     /* the layer that the application calls */
    uint8_t mount;
    bool was_opened, is_collective, lost_collective;
};

/* One record, as a rule sees it. */
struct usage {
    struct figures is;
    const struct survey *survey;
    const struct file_cost *file;
    struct file_notes *notes;
    size_t slot; /* of its rank, or of the slowest of its ranks */
    enum layer layer;
    unsigned flags;
};

/* Time and bytes at the lowest layers. */
struct load {
    double time, bytes[DIRECTIONS];
};

struct rank_notes {
    int32_t rank;
    double stands_for;   /* ranks: 1, unless it is all that a Darshan log does not tell apart */
    struct load foreign; /* on system files, pipes and terminals, besides the survey's share */
    double lock_time, own_time;                     /* the second is of all I/O layers */
    const struct rank_cost *costs[LAYER_COUNT + 1]; /* never NULL after survey_finish */
};

/* Requests so large that their time is all in moving bytes. */
struct mount_notes {
    uint64_t id;
    double time[DIRECTIONS], bytes[DIRECTIONS];
};

struct survey {
    const struct profile *profile;
    struct survey_plan *plans;
    struct buffer usages;       /* packed */
    struct buffer files, ranks; /* a file_notes in the order of the profile's, and rank_notes */
    struct index rank_index, striping_index;
    struct buffer stripings; /* Lustre's, by file */
    struct buffer estimates; /* see findings_estimates.c */
    uint64_t estimated_time;
    struct mount_notes mounts[MOST_MOUNTS + 1]; /* the last is for the rest, and stays empty */
    struct load foreign;                        /* what ranks share of that, summed over them */
    double errors[CAUSES];                      /* failed calls by errno */
    uint64_t broken_causes;                     /* the bits of H5Pget_mpio_no_collective_cause */
    double opened_files, run_time, job_ranks;
    double busiest; /* the most of survey_busy_time; the run time if no rank's is known */
    bool is_filtered;
};

/* Call it when the profile has all its records, with its files still in their first order. */
void survey_finish(struct survey *survey);

/* Finds or adds the rank's notes. */
size_t survey_slot(struct survey *survey, int32_t rank);

/* Of the file's widest component on Lustre. 0 if that is not known. */
uint64_t survey_stripes(const struct survey *survey, const struct file_cost *file);

/* For a Darshan log, these give each rank its costs. `slot` is that of the record. */
void estimates_add(struct survey *survey, const struct item *item, const struct figures *is,
                   size_t slot);
void estimates_finish(struct survey *survey);

struct cursor survey_usages(const struct survey *survey);
bool survey_next(const struct survey *survey, struct cursor *usages, struct usage *usage);

void survey_destroy(struct survey *survey);

static inline size_t survey_rank_count(const struct survey *survey)
{
    return survey->ranks.size / sizeof(struct rank_notes);
}

static inline struct rank_notes *survey_rank(const struct survey *survey, size_t slot)
{
    return (struct rank_notes *)survey->ranks.data + slot;
}

/* The rank's wall time in I/O on the program's own files. */
double survey_busy_time(const struct survey *survey, const struct rank_notes *rank);

/* Whether that much wall time in I/O is worth a user's attention. */
static inline bool survey_io_matters(const struct survey *survey, double time)
{
    return time >= survey->run_time / 20;
}

static inline double least(double a, double b)
{
    return a < b ? a : b;
}

static inline double most(double a, double b)
{
    return a > b ? a : b;
}

static inline double ratio(double part, double whole)
{
    return whole > 0 ? part / whole : 0;
}

/* How far `value` is above `base`, if it is. */
static inline double excess(double value, double base)
{
    return most(value - base, 0);
}

static inline double both_ways(const double figure[DIRECTIONS])
{
    return figure[READING] + figure[WRITING];
}

#endif
