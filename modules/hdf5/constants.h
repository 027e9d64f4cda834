/* The names that a trace gives to HDF5's constants and predefined identifiers. */
#ifndef IOSONDE_HDF5_CONSTANTS_H
#define IOSONDE_HDF5_CONSTANTS_H

#include "modules/hdf5/library.h"
#include "runtime/trace.h"

extern struct name_table h5_ids, h5_lists, h5_spaces, h5_types, h5_stacks, h5_sets, h5_access_flags,
    h5_alloc_times, h5_byte_orders, h5_character_sets, h5_close_degrees, h5_fill_times, h5_filters,
    h5_flush_scopes, h5_format_versions, h5_id_kinds, h5_index_kinds, h5_iteration_orders,
    h5_layouts, h5_link_kinds, h5_reference_kinds, h5_select_operations, h5_selection_kinds,
    h5_space_classes, h5_string_paddings, h5_transfer_modes, h5_type_classes;

void hdf5_find_predefined(struct hdf5 *hdf5, const struct library_copy *copy);

/* A predefined identifier has another value in each copy and run. These give the value that it has
 * in h5_types or h5_lists, and any other identifier as it is. `hdf5` may be NULL. */
hid_t hdf5_shown_type(const struct hdf5 *hdf5, type_id id);
hid_t hdf5_shown_list(const struct hdf5 *hdf5, plist_id id);

#endif
