/* Whether this process is tracing at the moment. */
#ifndef IOSONDE_TRACE_CONTROL_H
#define IOSONDE_TRACE_CONTROL_H

#include "common/base.h"

/* Tracing goes on only while none of these holds it back. */
enum trace_hold { HELD_BY_RANK, HELD_BY_PROGRAM, HELD_BY_PHASE };

/* For all threads, from their next call on. A forked child inherits it. */
void trace_hold(enum trace_hold hold, bool holds);

bool trace_is_on(void);

/* Holds the trace back unless TRACE_PHASES has the phase. */
void trace_enter_phase(int64_t phase);

/* The same for phase 0, while the process starts. */
void trace_enter_first_phase(void);

/* Whether TRACE_RANKS leaves it in. */
bool trace_wants_rank(int rank);

/* MPI_Pcontrol: 0 pauses, 1 resumes, and 2 spills the calling thread's events. */
void trace_control(int level);

#endif
