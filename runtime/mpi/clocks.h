/* Puts every rank's clock on rank 0's, for a trace.
 *
 * The ranks of a node share its ticks, so one of them speaks for all. These leaders form a tree.
 * Each times the quickest of some round trips to its parent, at MPI_Init and again at MPI_Finalize,
 * and the two points give offset and drift. Both calls are collective. */
#ifndef IOSONDE_MPI_CLOCKS_H
#define IOSONDE_MPI_CLOCKS_H

#include "runtime/mpi/abi.h"

void clocks_align_at_start(mpi_handle comm);

/* Does nothing unless the first was called. */
void clocks_align_at_end(void);

#endif
