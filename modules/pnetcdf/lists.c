#include "modules/pnetcdf/pnetcdf.h"

/* A block without a count is one element. */
uint64_t pnetcdf_listed_points(const struct call *call, struct library_copy *copy, int ncid,
                               int varid, int number, pnetcdf_rows counts)
{
    const struct cdf_variable *variable =
        cdf_has_transferred(call) ? cdf_variable(call, copy, ncid, varid) : NULL;
    uint64_t sum = 0;
    for (int block = 0; variable && block < number; block++) {
        uint64_t points = 1;
        for (int i = 0; i < variable->rank && counts && counts[block]; i++)
            points *= (uint64_t)counts[block][i];
        sum += points;
    }
    return sum;
}

uint64_t pnetcdf_typed_bytes(const struct call *call, mpi_handle filetype, bool is_empty)
{
    bool is_accepted = cdf_has_transferred(call) && !is_empty && mpi.abi &&
                       mpi_clean(filetype) != mpi.constants[MPI_NO_TYPE];
    return is_accepted ? mpi_bytes(1, filetype) : 0;
}

static struct cdf_variable *variable_at(const struct call *call,
                                        const struct pnetcdf_multiple *multiple, int index)
{
    return cdf_variable(call, multiple->copy, multiple->ncid, multiple->varids[index]);
}

static struct cdf_variable *multiple_item(const struct call *call, const void *list, int index,
                                          struct cdf_access *access)
{
    const struct pnetcdf_multiple *multiple = list;
    *access = multiple->access;
    access->count = multiple->counts ? multiple->counts[index] : NULL;
    access->stride = multiple->strides ? multiple->strides[index] : NULL;
    access->is_empty = multiple->bufcounts && mpi.abi &&
                       pnetcdf_is_empty(multiple->bufcounts[index],
                                        mpi_handle_at(multiple->buftypes, (size_t)index));
    return variable_at(call, multiple, index);
}

void pnetcdf_transfer_multiple(struct call *call, const struct pnetcdf_multiple *multiple)
{
    cdf_transfer_list(call, cdf_file(call, multiple->copy, multiple->ncid), multiple_item, multiple,
                      multiple->number);
}

/* After an error, the number of rows cannot be trusted. A missing row of counts or strides is ones.
 */
uintptr_t pnetcdf_join(const struct call *call, struct pnetcdf_joined *joined, pnetcdf_rows rows,
                       int number, int rank, const struct pnetcdf_multiple *multiple)
{
    int64_t count = 0;
    for (int row = 0; rows && cdf_has_transferred(call) && row < number; row++) {
        const struct cdf_variable *variable = multiple ? variable_at(call, multiple, row) : NULL;
        for (int i = 0; i < (variable ? variable->rank : rank); i++, count++)
            if (count < MAX_LIST_ITEMS)
                joined->items[count] = rows[row] ? rows[row][i] : 1;
    }
    joined->list = (struct trace_list){rows ? joined->items : NULL, count, sizeof(int64_t)};
    return (uintptr_t)&joined->list;
}
