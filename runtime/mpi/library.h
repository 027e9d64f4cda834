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

    /* Local queries, for the layers. */
    int (*Cart_shift)(mpi_handle, int, int, int *, int *);
    int (*Cartdim_get)(mpi_handle, int *);
    int (*Comm_group)(mpi_handle, void *);
    int (*Comm_remote_group)(mpi_handle, void *);
    int (*Comm_test_inter)(mpi_handle, int *);
    int (*Dist_graph_neighbors_count)(mpi_handle, int *, int *, int *);
    int (*Get_elements_x)(const void *, mpi_handle, int64_t *);
    int (*Graph_neighbors_count)(mpi_handle, int, int *);
    int (*Group_free)(void *);
    int (*Group_size)(mpi_handle, int *);
    int (*Group_translate_ranks)(mpi_handle, int, const int *, mpi_handle, int *);
    int (*Initialized)(int *);
    int (*Query_thread)(int *);
    int (*Test_cancelled)(const void *, int *);
    int (*Topo_test)(mpi_handle, int *);

    /* These may be NULL. */
    int (*File_get_byte_offset)(void *, int64_t, int64_t *);
    int (*File_get_position)(void *, int64_t *);
    int (*Group_from_session_pset)(mpi_handle, const char *, void *);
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

static inline int mpi_status_source(const void *status)
{
    return *(const int *)((const char *)status + mpi.abi->status_source_offset);
}

static inline int mpi_status_tag(const void *status)
{
    return mpi_status_source((const int *)status + 1);
}

/* MPI would spin, and where ranks outnumber processors each message would take a time slice. */
void mpi_receive_politely(void *data, size_t size, int peer, int tag, mpi_handle comm);

/* The class of a call's result; 0 for success. */
int mpi_error_class(int result);

/* Only for a type that a call has just accepted, or else MPI may abort. */
uint64_t mpi_ask_bytes(int64_t count, mpi_handle type);

static inline uint64_t mpi_bytes(int64_t count, mpi_handle type)
{
    if (mpi.abi == &mpich_abi && mpich_basic_size(type) && count > 0)
        return (uint64_t)count * mpich_basic_size(type);
    return mpi_ask_bytes(count, type);
}

#endif
