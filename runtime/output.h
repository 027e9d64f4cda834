/* Which log this process belongs to, and how its counters get there. */
#ifndef IOSONDE_OUTPUT_H
#define IOSONDE_OUTPUT_H

#include "common/output/merger.h"
#include "common/output/session.h"

struct output {
    struct session session; /* its id is 0 while there is no log to write */
    bool is_exported;       /* the session is in the environment */
    bool is_logging;        /* this process's calls belong in the log */
    int ranks;
    int mpi_pid;       /* of the process that is between MPI_Init and MPI_Finalize */
    int gathering_pid; /* of the one that is in the reduction: an exit must write nothing again */
    int writer_pid;    /* of the process that is to make the log itself, and not a piece */
};

extern struct output output;

/* Makes this process the writer of a new session's log. False if there is nowhere to put it. */
bool output_begin_session(enum earlier_log earlier);

/* From now on, counters go to a spool of the session, and children join it if it is exported. */
void output_start_logging(int rank);

/* Writes LOG.partial. */
void output_mark_start(void);

/* Prints what was wrong with the settings, once. */
void output_warn_of_settings(void);

/* A module's chance to count what it still holds, before the records are gathered. */
void output_before_gathering(void (*finish)(void));

/* Takes all that this process has counted and not yet written. NULL if there is no memory. */
struct merger *output_gather(enum merge_scope scope, bool counts_process);

/* Says where the log went, or why there is none, and lets go of the spools if it was written. */
void output_report(const struct log_place *written, int result, bool names_log);

/* Whether the session's root runs on this node, and would find what was gathered in the spools. */
bool output_can_leave_to_root(void);

/* Writes what was gathered as the log, if this process is its writer, or else as a piece. */
void output_write_alone(struct merger *merger);

void output_at_exit(void);
void output_before_exec(void);

#endif
