/* The hooks that only netcdf.spec calls. */
#ifndef IOSONDE_NETCDF_H
#define IOSONDE_NETCDF_H

#include "modules/netcdf/access.h"
#include "runtime/mpi/library.h"
#include "runtime/mpi/names.h"

/* The error of a call of the version 2 interface, which returns -1 and sets ncerr. */
int netcdf_old_error(int result);

/* When the library asks itself for a length, as it does for nc_get_var. Outside an update. */
void netcdf_overhear_length(const struct library_copy *copy, int ncid, int dimid, int result,
                            const size_t *length);

void netcdf_set_access(struct call *call, struct library_copy *copy, int ncid, int varid,
                       int access);

/* For chunks and filters. Returns the variable's rank, for the trace. */
int netcdf_define_storage(struct call *call, struct library_copy *copy, int ncid, int varid);

void netcdf_copy_variable(struct call *call, struct library_copy *copy, int from, int varid,
                          int to);

/* One record of each record variable whose buffer is not NULL. */
void netcdf_transfer_record(struct call *call, struct library_copy *copy, int ncid,
                            enum direction direction, void *const *buffers);

#endif
