# shellcheck shell=bash
# See link/libraries.sh.
library mpiio 'P?MPI_File_' iosonde_needs_mpi PMPI_File_get_{byte_offset,position} --
