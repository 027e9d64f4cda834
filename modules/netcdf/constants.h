/* The constants of netcdf.h and pnetcdf.h that we need. test/netcdf_api.py checks them, and the
 * tables of names, against the real headers. */
#ifndef IOSONDE_NETCDF_CONSTANTS_H
#define IOSONDE_NETCDF_CONSTANTS_H

#include "runtime/trace.h"

enum {
    NC_ERANGE = -60,
    NC_ENOTBUILT = -128,
    NC_STRING = 12,
    NC_VLEN = 13,
    NC_CHUNKED = 0,
    NC_COLLECTIVE = 1,
    NC_FORMATX_NC_HDF5 = 2,
    NC_FORMATX_PNETCDF = 4,
    NC_FORMATX_NCZARR = 10,
    H5Z_FILTER_DEFLATE = 1,
    H5Z_FILTER_SHUFFLE = 2,
    H5Z_FILTER_FLETCHER32 = 3,
    NC_REQ_NULL = -1,
    NC_REQ_ALL = -1,
    NC_GET_REQ_ALL = -2,
    NC_PUT_REQ_ALL = -3,
};

extern struct name_table cdf_open_modes, cdf_create_modes, cdf_types, cdf_variable_ids, cdf_formats,
    cdf_fill_modes, cdf_lengths, netcdf_storages, netcdf_byte_orders, netcdf_quantizations,
    netcdf_accesses, netcdf_filters, pnetcdf_request_counts;

#endif
