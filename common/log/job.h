/* What a log says about the job as a whole. */
#ifndef IOSONDE_JOB_H
#define IOSONDE_JOB_H

#include "common/buffer.h"

/* The figures that merge over processes. */
enum job_figure {
    JOB_START, /* nanoseconds since 1970 */
    JOB_END,
    JOB_RANKS, /* the size of MPI_COMM_WORLD; 0 without MPI */
    JOB_PROCESSES,
    JOB_UNFINISHED,    /* processes that were killed, or left out MPI_Finalize */
    JOB_STILL_RUNNING, /* processes that outlived the command */
    JOB_LOST,          /* records, calls or pieces that could not be kept */
    JOB_MEM_ALIGN,
    JOB_TRACE_TICK,         /* nanoseconds; 0 if the job was not traced */
    JOB_EVENTS,             /* that the log holds */
    JOB_DROPPED_EVENTS,     /* for which there was no room */
    JOB_OVERWRITTEN_EVENTS, /* under TRACE=last */
    JOB_CLOCK_ERROR,        /* nanoseconds by which aligned clocks may still differ */
    JOB_SNAPSHOTS,          /* processes that were still running when they were read */
    JOB_CUT,                /* bits of enum job_cut */
    JOB_ANONYMIZED,
    JOB_BROKEN_CALLS, /* 1 if a jump, fork, exit or cancellation fell inside a call */
    JOB_FIGURES
};

enum job_cut {
    /* The filters that a log was cut by. */
    CUT_BY_LAYER = 1 << 0,
    CUT_BY_RANK = 1 << 1,
    CUT_BY_FILE = 1 << 2,
    CUT_BY_TIME = 1 << 3,
    CUT_BY_FUNCTION = 1 << 4,
    /* What a reader of the whole log would have said, but can no longer see. */
    CUT_LEFT_SHARED = 1 << 5,
    CUT_LEFT_FOLDED = 1 << 6,
    CUT_LACKED_RANKS = 1 << 7,
    CUT_HAD_NOT_ENDED = 1 << 8,
};

#define CUT_RECORDS (CUT_BY_LAYER | CUT_BY_RANK | CUT_BY_FILE)
#define CUT_ONLY_EVENTS (CUT_BY_TIME | CUT_BY_FUNCTION)

struct job_figures {
    uint64_t value[JOB_FIGURES];
};

/* A zeroed job is empty. */
struct job {
    struct job_figures figures;
    struct buffer facts; /* "key=value" strings, each ending in NUL */
    struct buffer parts; /* a uint64_t for each that the log holds: see output/parts.h */
    struct buffer calls; /* an open_call for each thread that was in one, as text ending in NUL */
};

/* Whether its records are only those that passed a filter. */
static inline bool job_is_partial(const struct job *job)
{
    return job->figures.value[JOB_CUT] & CUT_RECORDS;
}

static inline bool job_is_traced(const struct job *job)
{
    return job->figures.value[JOB_TRACE_TICK];
}

/* The calls that a thread had not returned from when it was killed or looked at. */
struct open_call {
    uint64_t rank, pid, thread;
    uint64_t start_ns;     /* of the outermost */
    const char *functions; /* outermost first, with " > " between them */
};

/* Past a few megabytes of them, further ones are left out. */
void job_add_call(struct job *job, const struct open_call *call);

/* Steps through them. Start with `*at` 0. */
bool job_next_call(const struct job *job, size_t *at, struct open_call *call);

/* A new part's number. Never 0. */
uint64_t job_new_part(void);

/* The job's first part, which is new if it had none. */
uint64_t job_own_part(struct job *job);

bool job_parts_hold(const struct buffer *parts, uint64_t part);

void job_figures_merge(struct job_figures *into, const struct job_figures *from);

/* Merges the figures, and keeps the facts of whichever started first. */
void job_merge(struct job *into, const struct job *from);

void job_set_fact(struct job *job, const char *key, const char *value);

/* "" if the job has no such fact. */
const char *job_fact(const struct job *job, const char *key);

/* Sets the facts that a process knows of itself: version, command, user, uid, host, job_id and
 * settings. `arguments` holds the command's words, each ending in NUL. */
void job_describe(struct job *job, const struct buffer *arguments, const char *settings);

void job_encode(const struct job *job, struct buffer *out);
bool job_decode(struct job *job, const char *data, size_t size);
void job_free(struct job *job);

/* The user's name, from the environment or /etc/passwd, or else the number. */
void job_user_name(char *name, size_t size);

/* The wall clock, in nanoseconds since 1970. */
uint64_t job_now(void);

#endif
