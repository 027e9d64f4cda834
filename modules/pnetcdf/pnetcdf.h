/* The hooks that only pnetcdf.spec calls. */
#ifndef IOSONDE_PNETCDF_H
#define IOSONDE_PNETCDF_H

#include "modules/netcdf/access.h"
#include "runtime/mpi/library.h"
#include "runtime/mpi/names.h"

/* With MPI_DATATYPE_NULL the count is ignored, and the buffer has the variable's own type. */
ALWAYS_INLINE bool pnetcdf_is_empty(int64_t bufcount, mpi_handle buftype)
{
    return UNLIKELY(!bufcount) && mpi.abi && mpi_clean(buftype) != mpi.constants[MPI_NO_TYPE];
}

/* ---- lists.c: the calls that take more than one block */

typedef const int64_t *const *pnetcdf_rows;

/* The elements of a varn call. */
uint64_t pnetcdf_listed_points(const struct call *call, struct library_copy *copy, int ncid,
                               int varid, int number, pnetcdf_rows counts);

/* The bytes of a vard call. */
uint64_t pnetcdf_typed_bytes(const struct call *call, mpi_handle filetype, bool is_empty);

/* The arguments of mput and mget. The lists that a function lacks are NULL. */
struct pnetcdf_multiple {
    struct library_copy *copy;
    int ncid, number;
    const int *varids;
    struct cdf_access access;
    pnetcdf_rows counts, strides;
    const int64_t *bufcounts;
    const void *buftypes;
};

void pnetcdf_transfer_multiple(struct call *call, const struct pnetcdf_multiple *multiple);

/* For the trace: a list of lists as one. */
struct pnetcdf_joined {
    struct trace_list list;
    int64_t items[MAX_LIST_ITEMS];
};

/* Each row has `rank` items, or with `multiple` as many as its variable has dimensions. */
uintptr_t pnetcdf_join(const struct call *call, struct pnetcdf_joined *joined, pnetcdf_rows rows,
                       int number, int rank, const struct pnetcdf_multiple *multiple);

#define JOINED_VALUE(...) \
    pnetcdf_join(call, __builtin_alloca(sizeof(struct pnetcdf_joined)), __VA_ARGS__)

/* ---- requests.c */

/* Returns the length of the call's lists, for the trace. */
int pnetcdf_post(struct call *call, struct library_copy *copy, int ncid, int varid,
                 const struct cdf_access *access, const int *id);

struct pnetcdf_wait {
    struct cdf_file *file;
    int ids[MAX_LIST_ITEMS]; /* for the trace, since the library overwrites them */
};

/* Outside an update. */
void pnetcdf_before_wait(const struct call *call, const struct library_copy *copy, int ncid,
                         struct pnetcdf_wait *wait, int number, const int *ids);
void pnetcdf_wait(struct call *call, const struct pnetcdf_wait *wait, enum cdf_style style);
void pnetcdf_cancel(struct call *call, struct library_copy *copy, int ncid,
                    const struct pnetcdf_wait *wait);

#endif
