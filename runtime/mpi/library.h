/* The MPI library that this process uses. */
#ifndef IOSONDE_MPI_LIBRARY_H
#define IOSONDE_MPI_LIBRARY_H

#include <string.h>

#include "runtime/mpi/abi.h"

typedef int mpi_copy_fn(mpi_handle comm, int key, void *state, void *in, void *out, int *flag);
typedef int mpi_delete_fn(mpi_handle comm, int key, void *value, void *state);

struct mpi_library {
    const struct mpi_abi *abi; /* NULL before mpi_library_load, and for an unknown MPI */
    mpi_handle handle_mask;
    mpi_handle constants[MPI_CONSTANTS];

    /* The profiling entry points, so that other tools do not see our calls. */
    int (*Bcast)(void *, int, mpi_handle, int, mpi_handle);
    int (*Comm_create_keyval)(mpi_copy_fn *, mpi_delete_fn *, int *, void *);
    int (*Comm_dup)(mpi_handle, void *);
    int (*Comm_free)(void *);
    int (*Comm_rank)(mpi_handle, int *);
    int (*Comm_set_attr)(mpi_handle, int, void *);
    int (*Comm_set_errhandler)(mpi_handle, mpi_handle);
    int (*Comm_size)(mpi_handle, int *);
    int (*Comm_split)(mpi_handle, int, int, void *);
    int (*Error_class)(int, int *);
    int (*Iprobe)(int, int, mpi_handle, int *, void *);
    int (*Recv)(void *, int, mpi_handle, int, int, mpi_handle, void *);
    int (*Send)(const void *, int, mpi_handle, int, int, mpi_handle);
    int (*Sendrecv)(const void *, int, mpi_handle, int, int, void *, int, mpi_handle, int, int,
                    mpi_handle, void *);
    int (*Type_size_x)(mpi_handle, int64_t *);
};

extern struct mpi_library mpi;

/* Returns whether the library is of a known family. It need not be initialised. */
bool mpi_library_load(void);

static inline mpi_handle mpi_clean(mpi_handle handle)
{
    return handle & mpi.handle_mask;
}

/* Element `index` of an array of handles. */
static inline mpi_handle mpi_handle_at(const void *handles, size_t index)
{
    if (mpi.abi->handle_size == sizeof(uint32_t))
        return ((const uint32_t *)handles)[index];
    return ((const mpi_handle *)handles)[index];
}

static inline int mpi_status_error(const void *status)
{
    return *(const int *)((const char *)status + mpi.abi->status_error_offset);
}

/* The class of a call's result; 0 for success. */
int mpi_error_class(int result);

/* Only for a type that a call has just accepted, or else MPI may abort. */
uint64_t mpi_bytes(int64_t count, mpi_handle type);

#endif
