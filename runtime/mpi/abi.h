/* MPI without its header. Every handle fits a machine word, and a small table for each family of
 * implementations gives the rest. test/programs/abi.c checks the tables against real headers. */
#ifndef IOSONDE_MPI_ABI_H
#define IOSONDE_MPI_ABI_H

#include "common/base.h"

/* As an argument it may have stray upper bits: see mpi_clean. */
typedef uintptr_t mpi_handle;

enum mpi_constant {
    MPI_WORLD,
    MPI_SELF,
    MPI_NO_COMM,
    MPI_NO_OPERATION,
    MPI_NO_INFO,
    MPI_NO_REQUEST,
    MPI_NO_TYPE,
    MPI_BYTE_TYPE,
    MPI_RETURN_ERRORS,
    MPI_CONSTANTS
};

enum { MPI_OK = 0, MPI_GENERAL_ERROR = 16, MPI_SEQUENTIAL_MODE = 256 };

/* Large enough for any implementation's MPI_Status. */
struct mpi_status {
    uint64_t words[4];
};

struct mpi_abi {
    const char *name;
    size_t handle_size, status_size, status_error_offset;
    size_t status_source_offset; /* the tag follows it */
    uintptr_t ignored_status, in_place;
    int any_source, no_process, root;        /* the last is MPI_ROOT */
    int truncated, error_in_status, pending; /* classes of errors */
    int cartesian, graph;                    /* kinds of topology */
    int many_threads;                        /* MPI_THREAD_MULTIPLE */
    int (*usual_mode)(int mode);             /* NULL if its access modes are the usual ones */
    bool (*status_is_cancelled)(const void *status);
    uint64_t (*status_bytes)(const void *status);
    mpi_handle values[MPI_CONSTANTS];
    const char *symbols[MPI_CONSTANTS]; /* where constants are addresses of variables */
};

extern const struct mpi_abi mpich_abi, open_mpi_abi, standard_abi;

/* The handle of one of MPICH's basic datatypes holds its size. 0 for any other. */
static inline unsigned mpich_basic_size(mpi_handle type)
{
    return (uint32_t)type >> 16 == 0x4c00 ? type >> 8 & 0xff : 0;
}

#endif
