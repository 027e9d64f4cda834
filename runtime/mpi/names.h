/* MPI's predefined handles and constants, for the `show` lines of specs. */
#ifndef IOSONDE_MPI_NAMES_H
#define IOSONDE_MPI_NAMES_H

#include "runtime/mpi/abi.h"
#include "runtime/trace.h"

extern struct name_table mpi_handles, mpi_ranks, mpi_tags, mpi_colors, mpi_split_types,
    mpi_lock_types, mpi_seek_origins, mpi_displacements, mpi_access_modes, mpi_assertions;

/* Until this, the tables are empty. */
void mpi_names_fill(const struct mpi_abi *abi);

#endif
