/* A job's I/O by layer, by file and by rank, from one pass over its log. */
#ifndef IOSONDE_PROFILE_H
#define IOSONDE_PROFILE_H

#include "common/index.h"
#include "reader/darshan/darshan.h"
#include "reader/gaps.h"
#include "util/analysis/communication.h"
#include "util/analysis/findings.h"
#include "util/analysis/regions.h"

/* Times are nanoseconds, summed over ranks and threads. */
enum measure {
    READS_MADE,
    WRITES_MADE,
    BYTES_READ,
    BYTES_WRITTEN,
    LOWER_BYTES_READ,
    LOWER_BYTES_WRITTEN,
    OPENS_MADE,
    FAILED_CALLS,
    WHOLE_TIME,
    OWN_TIME,
    READ_TIME,
    WRITE_TIME,
    SYNC_TIME,
    LOCK_TIME,
    DIRECTORY_TIME,
    OTHER_TIME,
    FAILED_TIME,
    MEASURES
};

struct measure_info {
    const char *counter, *key; /* in the log, and in JSON */
    bool is_time;
};

extern const struct measure_info measure_table[MEASURES];

struct rank_cost {
    int32_t rank;
    uint64_t time, own_time, busy_time, bytes[DIRECTIONS], calls[DIRECTIONS];
};

struct layer_cost {
    bool is_used;
    unsigned measured; /* a bit for each measure that the log has; the others are unknown, not 0 */
    uint64_t measures[MEASURES];
    struct buffer ranks; /* a rank_cost for each rank that used it */
};

/* Bytes and calls are those that reached the file: POSIX and STDIO, or else the lowest layer that
 * moved any. A file's costs include its variables'. */
struct file_cost {
    uint64_t id;
    size_t name_at;    /* in the profile's names */
    uint64_t time;     /* each layer's own, summed */
    uint64_t own_time; /* of a variable, whose `time` has the layers beneath */
    uint64_t bytes[DIRECTIONS], calls[DIRECTIONS];
    uint32_t ranks[LAYER_COUNT];
    uint8_t flags;
    enum layer layer; /* whose bytes and calls these are */
};

/* With the layers beneath. LAYER_POSIX has STDIO's too. */
struct file_times {
    uint64_t of[LAYER_COUNT];
};

struct profile {
    const struct job *job;
    bool is_damaged;
    bool is_darshans; /* see job_is_darshans. A file's time is then that of its longest layer */
    struct layer_cost layers[LAYER_COUNT + 1]; /* the last has only ranks: all layers together */
    struct buffer files, names;                /* a file_cost for each file, costliest first */
    struct buffer variables; /* the same for datasets and variables, with the time beneath them */
    struct file_cost system; /* system files, which `files` leaves out */
    uint64_t time;           /* each layer's own, summed */
    struct buffer notices;   /* see gaps_describe */
    struct region_list regions;
    struct findings findings;
    struct communication communication;
    struct buffer file_times; /* only while reading a Darshan log: a file_times for each file */
    struct buffer netcdf_variables; /* only while reading */
    struct index file_index, variable_index, netcdf_index;
};

/* Fills a zeroed profile. */
void profile_read(struct profile *profile, struct input *input, const struct filter *filter);
void profile_free(struct profile *profile);

static inline size_t profile_file_count(const struct profile *profile)
{
    return profile->files.size / sizeof(struct file_cost);
}

static inline const struct file_cost *profile_file(const struct profile *profile, size_t place)
{
    return (const struct file_cost *)profile->files.data + place;
}

static inline size_t profile_variable_count(const struct profile *profile)
{
    return profile->variables.size / sizeof(struct file_cost);
}

static inline const struct file_cost *profile_variable(const struct profile *profile, size_t place)
{
    return (const struct file_cost *)profile->variables.data + place;
}

static inline const char *profile_name(const struct profile *profile, const struct file_cost *file)
{
    return profile->names.data + file->name_at;
}

/* What NetCDF calls a dataset: FILE:/NAME is its FILE:NAME. `room` has MAX_NAME_SIZE + 1 bytes. */
const char *variable_name_in_netcdf(const char *name, char *room);

uint64_t file_cost_ranks(const struct file_cost *file);

/* Adds the time, bytes and calls. */
void file_cost_add(struct file_cost *sum, const struct file_cost *file);

/* A rank's processes may overlap in time, so only one process a rank gives a share of the run. */
static inline bool job_has_overlapping_processes(const struct job *job)
{
    return job->figures.value[JOB_PROCESSES] > max_u64(job->figures.value[JOB_RANKS], 1);
}

/* What a rank's totals say. `item` must be one of those. */
struct rank_cost rank_cost_of(const struct item *item);

struct distribution {
    uint64_t ranks, least, median, most;
    int32_t least_rank, most_rank;
};

uint64_t rank_busy_time(const struct rank_cost *cost);
uint64_t rank_bytes(const struct rank_cost *cost);

/* Over the ranks that used the layer. */
struct distribution layer_distribution(const struct layer_cost *layer,
                                       uint64_t (*value_of)(const struct rank_cost *));

#endif
