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
    JOB_FIGURES
};

struct job_figures {
    uint64_t value[JOB_FIGURES];
};

/* A zeroed job is empty. */
struct job {
    struct job_figures figures;
    struct buffer facts; /* "key=value" strings, each ending in NUL */
};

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
