/* A session is a tree of processes that share one log. Its root chooses the path, hands it down in
 * an environment variable, and at the end collects what the others have left. */
#ifndef IOSONDE_SESSION_H
#define IOSONDE_SESSION_H

#include "common/log/job.h"
#include "common/output/place.h"

#define SESSION_VARIABLE "IOSONDE_SESSION"

enum { SESSION_TEXT_SIZE = PATH_MAX + 128 };

struct session {
    uint64_t id; /* when it began, in nanoseconds since 1970; 0 if there is none */
    int root_pid;
    int rank; /* of the MPI process that this one descends from */
    struct log_place place;
};

/* Takes the session from the environment. A process that has been given another log file or
 * directory than the root had is not part of it. */
bool session_inherit(struct session *session, const struct settings *settings);

/* Writes "IOSONDE_SESSION=...". */
void session_describe(const struct session *session, const struct settings *settings,
                      char text[SESSION_TEXT_SIZE]);

/* Fills an empty job that began at `start_ns`. `arguments` holds words that each end in NUL. */
void session_describe_job(struct job *job, const struct buffer *arguments,
                          const struct settings *settings, uint64_t start_ns);

/* Writes LOG.partial, with the job's description and no records, to show that it has started. */
void session_mark_start(const struct session *session, const struct job *job);

/* mpiexec and its like: their own I/O is not the job's. */
bool program_is_launcher(const char *name);

#endif
