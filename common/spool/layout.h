/* How a running process keeps its counters. The memory holds no pointers, so it can be a mapped
 * file, the spool, that another process reads after a kill. Times are in clock ticks.
 *
 *     header -> lanes (one a thread) -> files -> records (one a module) -> groups of counters
 */
#ifndef IOSONDE_SPOOL_LAYOUT_H
#define IOSONDE_SPOOL_LAYOUT_H

#include "common/log/shapes.h"

#define SPOOL_MAGIC "IOSPOOL1"

/* A distance from the reference itself, in units of four bytes. 0 is none. */
typedef int32_t spool_ref;

static inline void *ref_target(const spool_ref *ref)
{
    return (void *)((uintptr_t)ref + (uintptr_t)((intptr_t)*ref * 4));
}

static inline void *ref_get(const spool_ref *ref)
{
    return *ref ? ref_target(ref) : NULL;
}

static inline spool_ref ref_to(const spool_ref *ref, const void *target)
{
    return target ? (spool_ref)(((intptr_t)target - (intptr_t)ref) / 4) : 0;
}

/* The target is complete before a reader, or a kill, can see the reference. */
static inline void ref_set(spool_ref *ref, const void *target)
{
    __atomic_store_n(ref, ref_to(ref, target), __ATOMIC_RELEASE);
}

struct clock_scale {
    uint64_t origin_ticks, origin_ns; /* one moment; ns are since 1970 */
    double ns_per_tick;
};

static inline uint64_t scale_duration(const struct clock_scale *scale, uint64_t ticks)
{
    double ns = (double)ticks * scale->ns_per_tick + 0.5;
    return ns >= 0 && ns < 4e18 ? (uint64_t)ns : 0;
}

static inline uint64_t scale_moment(const struct clock_scale *scale, uint64_t ticks)
{
    return scale->origin_ns + scale_duration(scale, ticks - min_u64(ticks, scale->origin_ticks));
}

/* Busy time is kept for each layer, and for all of them together. */
enum { ANY_LAYER = LAYER_COUNT, BUSY_CLASSES };

enum { SPILL_NAME_SIZE = 70 };

struct spool_header {
    char magic[8];
    int32_t pid, rank;
    uint32_t layers;     /* one bit for each that is on */
    uint8_t keeps_ranks; /* its records are RECORD_PER_RANK */
    uint8_t torn;        /* part of it is in private memory, because the file could not grow */
    uint8_t continues;   /* an earlier spool or piece has counted this process */
    uint8_t is_retired;  /* no thread counts in it any more */
    uint8_t is_finished; /* its process ended normally, but could not write a log */
    uint8_t has_snapshot;
    uint8_t has_broken_calls; /* see JOB_BROKEN_CALLS */
    uint64_t part;            /* 0, or the one that it is sealed with: see output/parts.h */
    uint64_t boot_ns; /* CLOCK_BOOTTIME when it was made: tells its process from a later one */
    struct clock_scale scale;
    uint64_t used; /* bytes, from the start of this header */
    uint64_t lost; /* calls that found no memory */
    uint64_t shared_busy[BUSY_CLASSES];
    spool_ref lanes, job, schema; /* the last two are text, and only a file has them */
    uint32_t job_size, schema_size;

    /* The trace. Full blocks go to the spill file as chunks, whose times are still in ticks. */
    uint8_t is_traced; /* its events belong in the log */
    char host[65],
        spill_name[SPILL_NAME_SIZE]; /* that file is beside the spool; "" if there is none */
    uint64_t quantum;                /* the ticks in TRACE_TICK; 0 until it is needed */
    uint64_t spill_size, spilled_events, dropped_events, overwritten_events;
};

/* Bin `i` of a heat map at level `L` is the span of HEAT_BASE_NS << L that starts `i` such spans
 * after 1970. Bins of any two processes therefore nest, and need no agreement to merge. */
#define HEAT_BASE_NS UINT64_C(6250000)
enum { HEAT_BINS = 512, MAX_HEAT_LEVEL = 32 };

static inline uint64_t heat_key(uint64_t bin, unsigned level)
{
    return (bin << 1 | 1) << level;
}

struct spool_heat {
    uint64_t origin_ns; /* the clock's, when the map was made: aligning clocks may move it later */
    uint64_t first_bin;
    uint32_t level, used_bins;
    uint64_t bytes[HEAT_BINS][DIRECTIONS];
};

enum { MAX_DEPTH = 24, CALL_NAME_SIZE = 56 };

/* A thread's calls in progress, by their depth from 1. The first has the thread's id for a start.
 */
struct spool_call {
    uint64_t start; /* 0 once it has returned */
    char name[CALL_NAME_SIZE];
};

struct spool_lane {
    spool_ref next, files, calls;
    spool_ref heat[LAYER_COUNT];
    spool_ref blocks[2];              /* of events; the second only under TRACE=last */
    uint64_t solo_busy[BUSY_CLASSES]; /* while no other thread could overlap it */
};

/* For how long something that was learnt about a path is relied on. */
struct __attribute__((packed, aligned(4))) trust {
    uint64_t until;
    uint32_t generation;
};

struct spool_file {
    uint64_t id;
    struct trust trust; /* that the name has no symlink in it */
    uint32_t block_size;
    uint32_t holder; /* tells a running thread its own files */
    spool_ref next, records;
    uint16_t name_size, mount_size;
    uint16_t owner_size; /* of a variable: its file is this much of the name */
    uint8_t flags;       /* enum record_flags */
    bool admitted; /* it has passed the filters, and is not only a step on the way to a file */
    char name[];   /* then the file system's type; both end in NUL */
};

static inline const char *spool_file_fs_type(const struct spool_file *file)
{
    return file->name + file->name_size + 1;
}

struct spool_record {
    spool_ref next, file;
    uint8_t module;
    uint8_t last_direction; /* plus one */
    spool_ref groups[];     /* each is allocated when it is first needed */
};

/* Counts values. The latest run of equal values is kept here, and earlier runs in the table. */
struct tally {
    uint64_t value, count;
    spool_ref table;
    bool is_lossy;
};

/* Counts the shapes of accesses: exactly, up to this many different ones. */
enum { SHAPES_EXACT = 32 };

struct shapes {
    spool_ref first, latest;
    uint64_t untallied, turned_away;
};

struct counted_shape {
    spool_ref next;
    uint64_t count;
    struct shape shape;
};

/* A table of up to TALLY_EXACT entries has every value. The one larger size has the common ones. */
enum { TALLY_EXACT = 64, TALLY_LOSSY = 128, TALLY_WAYS = 4 };

struct tally_entry {
    uint64_t value, count;
};

/* Follows the entries of a lossy table. Sizes can still be put in their ranges exactly. */
struct tally_overflow {
    uint64_t by_bucket[SIZE_BUCKETS], zeroes;
    uint32_t turned_away[TALLY_LOSSY / TALLY_WAYS];
};

/* In an exact table, a byte of hash for each entry follows the entries. */
struct tally_table {
    uint32_t capacity, used;
    struct tally_entry entries[];
};

static inline struct tally_overflow *tally_overflow(const struct tally_table *table)
{
    return (struct tally_overflow *)(table->entries + TALLY_LOSSY);
}

static inline size_t tally_table_size(size_t capacity)
{
    return sizeof(struct tally_table) + capacity * sizeof(struct tally_entry) +
           (capacity == TALLY_LOSSY ? sizeof(struct tally_overflow) : round_up(capacity, 8));
}

#endif
