/* HDF5's types as they are passed, from version 1.10 on. Where two are the same to C, they differ
 * in how a trace shows them. */
#ifndef IOSONDE_HDF5_TYPES_H
#define IOSONDE_HDF5_TYPES_H

#include <sys/types.h>

#include "common/base.h"

typedef int64_t hid_t, plist_id, space_id, type_id, stack_id, set_id;
typedef uint64_t hsize_t, haddr_t;
typedef int herr_t, htri_t;
typedef unsigned hbool_t; /* a bool in most builds, so only its lowest byte counts */
typedef unsigned access_flags;

typedef int alloc_time, character_set, close_degree, fill_time, filter_id, flush_scope,
    format_version, id_kind, index_kind, iteration_order, layout_kind, link_kind, reference_kind,
    select_operation, selection_kind, space_class, string_padding, transfer_mode, type_class,
    byte_order;

typedef struct {
    uint64_t words[2];
} object_token;

enum { MAX_RANK = 32, H5P_DEFAULT = 0, H5E_DEFAULT = 0, H5S_ALL = 0, H5S_PLIST = 2 };
enum { H5I_DATASET = 5 };
enum { H5D_CONTIGUOUS = 1, H5D_CHUNKED = 2, H5D_VIRTUAL = 3 };
enum { H5S_SELECT_SET = 0, H5S_SEL_POINTS = 1, H5S_SEL_HYPERSLABS = 2 };
enum { H5T_STRING = 3, H5T_COMPOUND = 6, H5T_VLEN = 9 };
enum { H5FD_MPIO_COLLECTIVE = 1, H5D_MPIO_CHUNK_INDEPENDENT = 1 };

#endif
