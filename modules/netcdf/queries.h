/* Our own questions to the libraries. Each is answered from the library's memory, on this rank
 * alone, and leaves no mark in the log. Two of NetCDF's plain inquiries are not of that sort:
 *
 * - nc_inq_var and its relatives first read the variable's attributes from an HDF5 file, which in
 *   a parallel file is collective.
 * - nc_inq_dimlen of an unlimited dimension calls MPI_Allreduce for each collective variable. */
#ifndef IOSONDE_NETCDF_QUERIES_H
#define IOSONDE_NETCDF_QUERIES_H

#include "modules/netcdf/cdf.h"

/* NULL without memory. */
const struct cdf_api *cdf_api_of(enum layer layer, struct library_copy *copy);

/* Fills in the format and the unlimited dimensions. */
void cdf_ask_about_file(struct cdf_file *file);
void cdf_note_unlimited(struct cdf_file *file, int dimid);
struct cdf_unlimited *cdf_find_unlimited(const struct cdf_file *file, int dimid);

/* Negative if there is no answer. */
int cdf_ask_rank(const struct cdf_file *file, int ncid, int varid);
int cdf_ask_variable_count(const struct cdf_file *file, int ncid);
int cdf_ask_request_count(const struct cdf_file *file);

/* The variable in group `ncid` that has the same name as `model`. */
int cdf_ask_namesake(struct thread *thread, const struct cdf_variable *model,
                     const struct cdf_file *file, int ncid);

/* Fills in the type and the dimensions, given the rank. */
void cdf_ask_about_variable(struct cdf_variable *variable);

/* "NAME", or "/GROUP/NAME" outside the root. It lasts until the thread next handles a path. */
const char *cdf_ask_name(struct thread *thread, const struct cdf_variable *variable);

/* Only once a call has transferred the variable or defined its storage: NetCDF loads it lazily. */
void cdf_ask_about_storage(struct cdf_variable *variable);

/* The product of the unlimited dimensions, after a call that began at `since`. */
bool cdf_ask_records(const struct cdf_variable *variable, uint64_t since, uint64_t *records);

/* PnetCDF's own count. It needs no update. */
uint64_t cdf_ask_traffic(const struct cdf_file *file, enum direction direction);

#endif
