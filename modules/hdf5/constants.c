#include "modules/hdf5/constants.h"

#include <dlfcn.h>
#include <stdio.h>

#define C(name, value)                       \
    {                                        \
        UINT64_MAX, (uint64_t)(value), #name \
    }
#define F(name, value)      \
    {                       \
        value, value, #name \
    }
#define INVALID C(H5I_INVALID_HID, -1)

/* Small numbers are no identifiers, so they can stand for the predefined ones. */
#define STAND_IN(name)                    \
    {                                     \
        UINT64_MAX, __COUNTER__ + 1, name \
    }
#define T(name) STAND_IN("H5T_" #name)
#define P(name) STAND_IN("H5P_" #name)
#define ORDERS(name) T(name##LE), T(name##BE)
#define SIZES(name) ORDERS(name##8), ORDERS(name##16), ORDERS(name##32), ORDERS(name##64)
#define SIGNS(name) T(NATIVE_##name), T(NATIVE_U##name)

NAME_TABLE(h5_types, INVALID, SIGNS(INT), T(NATIVE_DOUBLE), T(NATIVE_FLOAT), T(C_S1), SIGNS(LONG),
           SIGNS(LLONG), SIGNS(SHORT), T(NATIVE_SCHAR), T(NATIVE_UCHAR), SIGNS(INT8), SIGNS(INT16),
           SIGNS(INT32), SIGNS(INT64), T(NATIVE_LDOUBLE), T(NATIVE_FLOAT16),
           T(NATIVE_FLOAT_COMPLEX), T(NATIVE_DOUBLE_COMPLEX), T(NATIVE_B8), T(NATIVE_B16),
           T(NATIVE_B32), T(NATIVE_B64), T(NATIVE_OPAQUE), T(NATIVE_HADDR), T(NATIVE_HSIZE),
           T(NATIVE_HSSIZE), T(NATIVE_HERR), T(NATIVE_HBOOL), T(FORTRAN_S1), ORDERS(IEEE_F16),
           ORDERS(IEEE_F32), ORDERS(IEEE_F64), SIZES(STD_I), SIZES(STD_U), SIZES(STD_B), T(STD_REF),
           T(STD_REF_OBJ), T(STD_REF_DSETREG));
NAME_TABLE(h5_lists, INVALID, C(H5P_DEFAULT, 0), P(FILE_CREATE), P(FILE_ACCESS), P(FILE_MOUNT),
           P(DATASET_CREATE), P(DATASET_ACCESS), P(DATASET_XFER), P(GROUP_CREATE), P(GROUP_ACCESS),
           P(DATATYPE_CREATE), P(DATATYPE_ACCESS), P(ATTRIBUTE_CREATE), P(ATTRIBUTE_ACCESS),
           P(OBJECT_CREATE), P(OBJECT_COPY), P(LINK_CREATE), P(LINK_ACCESS), P(STRING_CREATE),
           P(REFERENCE_ACCESS), P(VOL_INITIALIZE), P(ROOT));
NAME_TABLE(h5_ids, INVALID);
NAME_TABLE(h5_spaces, INVALID, C(H5S_ALL, 0), C(H5S_BLOCK, 1), C(H5S_PLIST, 2));
NAME_TABLE(h5_stacks, INVALID, C(H5E_DEFAULT, 0));
NAME_TABLE(h5_sets, INVALID, C(H5ES_NONE, 0));

NAME_TABLE(h5_access_flags, C(H5F_ACC_RDONLY, 0), C(H5F_ACC_DEFAULT, 0xffff), F(H5F_ACC_RDWR, 1),
           F(H5F_ACC_TRUNC, 2), F(H5F_ACC_EXCL, 4), F(H5F_ACC_CREAT, 0x10),
           F(H5F_ACC_SWMR_WRITE, 0x20), F(H5F_ACC_SWMR_READ, 0x40));
NAME_TABLE(h5_alloc_times, C(H5D_ALLOC_TIME_DEFAULT, 0), C(H5D_ALLOC_TIME_EARLY, 1),
           C(H5D_ALLOC_TIME_LATE, 2), C(H5D_ALLOC_TIME_INCR, 3));
NAME_TABLE(h5_byte_orders, C(H5T_ORDER_LE, 0), C(H5T_ORDER_BE, 1), C(H5T_ORDER_VAX, 2),
           C(H5T_ORDER_MIXED, 3), C(H5T_ORDER_NONE, 4));
NAME_TABLE(h5_character_sets, C(H5T_CSET_ASCII, 0), C(H5T_CSET_UTF8, 1));
NAME_TABLE(h5_close_degrees, C(H5F_CLOSE_DEFAULT, 0), C(H5F_CLOSE_WEAK, 1), C(H5F_CLOSE_SEMI, 2),
           C(H5F_CLOSE_STRONG, 3));
NAME_TABLE(h5_fill_times, C(H5D_FILL_TIME_ALLOC, 0), C(H5D_FILL_TIME_NEVER, 1),
           C(H5D_FILL_TIME_IFSET, 2));
NAME_TABLE(h5_filters, C(H5Z_FILTER_DEFLATE, 1), C(H5Z_FILTER_SHUFFLE, 2),
           C(H5Z_FILTER_FLETCHER32, 3), C(H5Z_FILTER_SZIP, 4), C(H5Z_FILTER_NBIT, 5),
           C(H5Z_FILTER_SCALEOFFSET, 6));
NAME_TABLE(h5_flush_scopes, C(H5F_SCOPE_LOCAL, 0), C(H5F_SCOPE_GLOBAL, 1));
NAME_TABLE(h5_format_versions, C(H5F_LIBVER_EARLIEST, 0), C(H5F_LIBVER_V18, 1),
           C(H5F_LIBVER_V110, 2), C(H5F_LIBVER_V112, 3), C(H5F_LIBVER_V114, 4),
           C(H5F_LIBVER_V200, 5));
/* The later kinds have other numbers in each version. */
NAME_TABLE(h5_id_kinds, C(H5I_BADID, -1), C(H5I_FILE, 1), C(H5I_GROUP, 2), C(H5I_DATATYPE, 3),
           C(H5I_DATASPACE, 4), C(H5I_DATASET, 5));
NAME_TABLE(h5_index_kinds, C(H5_INDEX_NAME, 0), C(H5_INDEX_CRT_ORDER, 1));
NAME_TABLE(h5_iteration_orders, C(H5_ITER_INC, 0), C(H5_ITER_DEC, 1), C(H5_ITER_NATIVE, 2));
NAME_TABLE(h5_layouts, C(H5D_COMPACT, 0), C(H5D_CONTIGUOUS, 1), C(H5D_CHUNKED, 2),
           C(H5D_VIRTUAL, 3));
NAME_TABLE(h5_link_kinds, C(H5L_TYPE_HARD, 0), C(H5L_TYPE_SOFT, 1), C(H5L_TYPE_EXTERNAL, 64));
NAME_TABLE(h5_reference_kinds, C(H5R_OBJECT, 0), C(H5R_DATASET_REGION, 1), C(H5R_OBJECT2, 2),
           C(H5R_DATASET_REGION2, 3), C(H5R_ATTR, 4));
NAME_TABLE(h5_select_operations, C(H5S_SELECT_SET, 0), C(H5S_SELECT_OR, 1), C(H5S_SELECT_AND, 2),
           C(H5S_SELECT_XOR, 3), C(H5S_SELECT_NOTB, 4), C(H5S_SELECT_NOTA, 5),
           C(H5S_SELECT_APPEND, 6), C(H5S_SELECT_PREPEND, 7));
NAME_TABLE(h5_selection_kinds, C(H5S_SEL_NONE, 0), C(H5S_SEL_POINTS, 1), C(H5S_SEL_HYPERSLABS, 2),
           C(H5S_SEL_ALL, 3));
NAME_TABLE(h5_space_classes, C(H5S_SCALAR, 0), C(H5S_SIMPLE, 1), C(H5S_NULL, 2));
NAME_TABLE(h5_string_paddings, C(H5T_STR_NULLTERM, 0), C(H5T_STR_NULLPAD, 1),
           C(H5T_STR_SPACEPAD, 2));
NAME_TABLE(h5_transfer_modes, C(H5FD_MPIO_INDEPENDENT, 0), C(H5FD_MPIO_COLLECTIVE, 1));
NAME_TABLE(h5_type_classes, C(H5T_INTEGER, 0), C(H5T_FLOAT, 1), C(H5T_TIME, 2), C(H5T_STRING, 3),
           C(H5T_BITFIELD, 4), C(H5T_OPAQUE, 5), C(H5T_COMPOUND, 6), C(H5T_REFERENCE, 7),
           C(H5T_ENUM, 8), C(H5T_VLEN, 9), C(H5T_ARRAY, 10), C(H5T_COMPLEX, 11));

_Static_assert(__COUNTER__ < MOST_PREDEFINED, "every stand-in has a place");

#define STAND_INS_EACH(named, table)                             \
    for (const struct named_value *named = (table)->values;      \
         (named) != (table)->values + (table)->count; (named)++) \
        if ((named)->value - 1 < MOST_PREDEFINED)

/* A program that was linked with HDF5 may hold the variable that counts. */
static const hid_t *variable_named(const struct library_copy *copy, const char *before,
                                   const char *name, const char *after)
{
    char symbol[64];
    snprintf(symbol, sizeof symbol, "%s%s%s", before, name + strlen("H5T_"), after);
    const hid_t *own = library_symbol(copy, symbol);
    return own && copy->is_global ? dlsym(RTLD_DEFAULT, symbol) : own;
}

void hdf5_find_predefined(struct hdf5 *hdf5, const struct library_copy *copy)
{
    STAND_INS_EACH (named, &h5_types)
        hdf5->predefined[named->value] = variable_named(copy, "H5T_", named->name, "_g");
    STAND_INS_EACH (named, &h5_lists)
        hdf5->predefined[named->value] = variable_named(copy, "H5P_CLS_", named->name, "_ID_g");
}

static hid_t shown(const struct hdf5 *hdf5, const struct name_table *table, hid_t id)
{
    if (!hdf5 || id <= 0)
        return id;
    STAND_INS_EACH (named, table)
        if (hdf5->predefined[named->value] && *hdf5->predefined[named->value] == id)
            return (hid_t)named->value;
    return id;
}

hid_t hdf5_shown_type(const struct hdf5 *hdf5, type_id id)
{
    return shown(hdf5, &h5_types, id);
}

hid_t hdf5_shown_list(const struct hdf5 *hdf5, plist_id id)
{
    return shown(hdf5, &h5_lists, id);
}
