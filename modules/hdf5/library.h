/* One copy of HDF5, and the questions that we ask it.
 *
 * Nearly every HDF5 function begins by clearing the error stack. So we ask only just after such a
 * call has succeeded, when the stack is empty, and never after one has failed. */
#ifndef IOSONDE_HDF5_LIBRARY_H
#define IOSONDE_HDF5_LIBRARY_H

#include "modules/hdf5/types.h"
#include "runtime/call.h"
#include "runtime/copies.h"

/* Every version has these. */
#define HDF5_QUERIES(X)                                                                       \
    X(plist_id, H5Dget_create_plist, hid_t)                                                   \
    X(space_id, H5Dget_space, hid_t)                                                          \
    X(type_id, H5Dget_type, hid_t)                                                            \
    X(herr_t, H5Eauto_is_v2, stack_id, unsigned *)                                            \
    X(herr_t, H5Eclear2, stack_id)                                                            \
    X(herr_t, H5Eget_auto2, stack_id, void **, void **)                                       \
    X(herr_t, H5Eset_auto2, stack_id, void *, void *)                                         \
    X(ssize_t, H5Fget_name, hid_t, char *, size_t)                                            \
    X(ssize_t, H5Iget_name, hid_t, char *, size_t)                                            \
    X(id_kind, H5Iget_type, hid_t)                                                            \
    X(herr_t, H5Pclose, plist_id)                                                             \
    X(int, H5Pget_chunk, plist_id, int, hsize_t *)                                            \
    X(filter_id, H5Pget_filter2, plist_id, unsigned, void *, void *, void *, size_t, char *,  \
      void *)                                                                                 \
    X(layout_kind, H5Pget_layout, plist_id)                                                   \
    X(int, H5Pget_nfilters, plist_id)                                                         \
    X(herr_t, H5Sclose, space_id)                                                             \
    X(htri_t, H5Sget_regular_hyperslab, space_id, hsize_t *, hsize_t *, hsize_t *, hsize_t *) \
    X(int64_t, H5Sget_select_npoints, space_id)                                               \
    X(selection_kind, H5Sget_select_type, space_id)                                           \
    X(int, H5Sget_simple_extent_ndims, space_id)                                              \
    X(int64_t, H5Sget_simple_extent_npoints, space_id)                                        \
    X(htri_t, H5Sis_regular_hyperslab, space_id)                                              \
    X(herr_t, H5Tclose, type_id)                                                              \
    X(htri_t, H5Tdetect_class, type_id, type_class)                                           \
    X(type_class, H5Tget_class, type_id)                                                      \
    X(type_id, H5Tget_member_type, type_id, unsigned)                                         \
    X(int, H5Tget_nmembers, type_id)                                                          \
    X(size_t, H5Tget_size, type_id)                                                           \
    X(type_id, H5Tget_super, type_id)                                                         \
    X(htri_t, H5Tis_variable_str, type_id)

/* These are NULL in some versions and builds. */
#define HDF5_OPTIONAL_QUERIES(X)                                            \
    X(herr_t, H5Dget_chunk_storage_size, hid_t, const hsize_t *, hsize_t *) \
    X(herr_t, H5Eget_auto1, void **, void **)                               \
    X(herr_t, H5Eset_auto1, void *, void *)                                 \
    X(herr_t, H5Pget_dxpl_mpio, plist_id, transfer_mode *)                  \
    X(herr_t, H5Pget_fapl_mpio, plist_id, void *, void *)                   \
    X(herr_t, H5Pget_mpio_actual_io_mode, plist_id, int *)                  \
    X(herr_t, H5Pget_mpio_no_collective_cause, plist_id, uint32_t *, uint32_t *)

enum pattern { PATTERN_UNKNOWN, PATTERN_WHOLE, PATTERN_REGULAR, PATTERN_IRREGULAR, PATTERN_POINTS };

struct selection {
    enum pattern pattern; /* an empty selection is whole */
    struct shape shape;   /* with elements in place of bytes */
};

enum known_mode { MODE_UNKNOWN, MODE_INDEPENDENT, MODE_COLLECTIVE };

/* What is known about a dataspace or transfer list. A question costs as much as all of our
 * counting, so the calls that change the answer keep this up to date. */
struct memo {
    hid_t id; /* 0 if it is free */
    int rank; /* 0 if it is not known */
    enum known_mode mode;
    struct selection selection;
};

enum { MEMOS = 256, MOST_PREDEFINED = 128 };

struct hdf5 {
    uint64_t salt;           /* keeps its identifiers apart from other copies', and earlier ones */
    uint32_t extent_changes; /* of any dataset */
#define DECLARE_QUERY(result, name, ...) result (*name)(__VA_ARGS__);
    HDF5_QUERIES(DECLARE_QUERY)
    HDF5_OPTIONAL_QUERIES(DECLARE_QUERY)
    bool is_supported;
    const hid_t *predefined[MOST_PREDEFINED];
    struct memo memos[MEMOS];
};

void hdf5_fill(void *data, const struct library_copy *copy);

/* NULL if it is older than 1.10. */
ALWAYS_INLINE struct hdf5 *hdf5_of(struct library_copy *copy)
{
    struct hdf5 *hdf5 = library_data(copy, sizeof *hdf5, hdf5_fill);
    return LIKELY(hdf5 && hdf5->is_supported) ? hdf5 : NULL;
}

/* After H5close, HDF5 gives out the same identifiers again. */
void hdf5_restart(struct hdf5 *hdf5);

/* For questions in an `after` hook, before it names its file. They may wait for HDF5's lock, so
 * the update is paused. Those that fail leave no output, and nothing on the error stack. */
struct asking {
    const struct hdf5 *hdf5;
    struct thread *thread;
    unsigned is_version_2;
    void *printer, *printer_data;
};

struct asking asking_begin(const struct hdf5 *hdf5, const struct call *call);
void asking_end(const struct asking *asking);

#endif
