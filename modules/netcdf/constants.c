#include "modules/netcdf/constants.h"

#define FIELD(mask, name, value)       \
    {                                  \
        mask, (uint64_t)(value), #name \
    }
#define FLAG(name, value) FIELD(value, name, value)
#define IS(name, value)                      \
    {                                        \
        UINT64_MAX, (uint64_t)(value), #name \
    }

#define MODE_FLAGS                                                                               \
    FLAG(NC_DISKLESS, 0x8), FLAG(NC_MMAP, 0x10), FLAG(NC_64BIT_DATA, 0x20), FLAG(NC_UDF0, 0x40), \
        FLAG(NC_UDF1, 0x80), FLAG(NC_CLASSIC_MODEL, 0x100), FLAG(NC_64BIT_OFFSET, 0x200),        \
        FLAG(NC_LOCK, 0x400), FLAG(NC_SHARE, 0x800), FLAG(NC_NETCDF4, 0x1000),                   \
        FLAG(NC_MPIIO, 0x2000), FLAG(NC_PERSIST, 0x4000), FLAG(NC_INMEMORY, 0x8000),             \
        FLAG(NC_NOATTCREORD, 0x20000), FLAG(NC_NODIMSCALE_ATTACH, 0x40000)

NAME_TABLE(cdf_open_modes, FIELD(0x1, NC_NOWRITE, 0), FLAG(NC_WRITE, 0x1), MODE_FLAGS);
NAME_TABLE(cdf_create_modes, FIELD(0x4, NC_CLOBBER, 0), FLAG(NC_NOCLOBBER, 0x4),
           FLAG(NC_WRITE, 0x1), MODE_FLAGS);
NAME_TABLE(cdf_types, IS(NC_NAT, 0), IS(NC_BYTE, 1), IS(NC_CHAR, 2), IS(NC_SHORT, 3), IS(NC_INT, 4),
           IS(NC_FLOAT, 5), IS(NC_DOUBLE, 6), IS(NC_UBYTE, 7), IS(NC_USHORT, 8), IS(NC_UINT, 9),
           IS(NC_INT64, 10), IS(NC_UINT64, 11), IS(NC_STRING, 12));
NAME_TABLE(cdf_variable_ids, IS(NC_GLOBAL, -1));
NAME_TABLE(cdf_formats, IS(NC_FORMAT_CLASSIC, 1), IS(NC_FORMAT_64BIT_OFFSET, 2),
           IS(NC_FORMAT_NETCDF4, 3), IS(NC_FORMAT_NETCDF4_CLASSIC, 4), IS(NC_FORMAT_64BIT_DATA, 5));
NAME_TABLE(cdf_fill_modes, IS(NC_FILL, 0), IS(NC_NOFILL, 0x100));
NAME_TABLE(cdf_lengths, IS(NC_UNLIMITED, 0));
NAME_TABLE(netcdf_storages, IS(NC_CHUNKED, 0), IS(NC_CONTIGUOUS, 1), IS(NC_COMPACT, 2));
NAME_TABLE(netcdf_byte_orders, IS(NC_ENDIAN_NATIVE, 0), IS(NC_ENDIAN_LITTLE, 1),
           IS(NC_ENDIAN_BIG, 2));
NAME_TABLE(netcdf_quantizations, IS(NC_NOQUANTIZE, 0), IS(NC_QUANTIZE_BITGROOM, 1),
           IS(NC_QUANTIZE_GRANULARBR, 2), IS(NC_QUANTIZE_BITROUND, 3));
NAME_TABLE(netcdf_accesses, IS(NC_INDEPENDENT, 0), IS(NC_COLLECTIVE, 1));
NAME_TABLE(netcdf_filters, IS(H5Z_FILTER_DEFLATE, 1), IS(H5Z_FILTER_SHUFFLE, 2),
           IS(H5Z_FILTER_FLETCHER32, 3), IS(H5Z_FILTER_SZIP, 4), IS(H5Z_FILTER_BZIP2, 307),
           IS(H5Z_FILTER_BLOSC, 32001), IS(H5Z_FILTER_ZSTD, 32015));
NAME_TABLE(pnetcdf_request_counts, IS(NC_REQ_ALL, -1), IS(NC_GET_REQ_ALL, -2),
           IS(NC_PUT_REQ_ALL, -3));
