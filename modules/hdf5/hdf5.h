/* The hooks that hdf5.spec calls. */
#ifndef IOSONDE_HDF5_H
#define IOSONDE_HDF5_H

#include "modules/hdf5/constants.h"
#include "modules/hdf5/library.h"
#include "runtime/callback.h"
#include "runtime/handles.h"
#include "runtime/mpi/library.h"

/* Sizes and addresses have no value that always means failure. */
#define HDF5_FAILED(result) _Generic(result, uint64_t : false, default : (int64_t)(result) < 0)

/* For the trace: an array is known to have `count` items only if HDF5 has accepted it. */
#define ACCEPTED_LIST(items, count) LIST_VALUE(items, result < 0 ? -1 : (int64_t)(count))

/* ---- objects.c */

enum topic { ABOUT_FILE, ABOUT_GROUP, ABOUT_LINK, ABOUT_ATTRIBUTE, ABOUT_OBJECT, ABOUT_DATASET };

/* What an identifier in a file stands for. */
struct object {
    const struct spool_file *file, *dataset; /* the second is NULL for all else */
    uint64_t elements;
    uint32_t element_size, extent_changes; /* the library's, when `elements` was found */
    uint32_t file_name_hash;               /* of the name that HDF5 has for the file */
    int32_t references;
    uint8_t topic, rank;
    bool has_path;  /* without one, H5Iget_name would search the whole file */
    bool is_opened; /* it is a file, and its opening was counted */
    bool is_virtual, has_variable_length;
};

extern struct handle_map hdf5_objects;

ALWAYS_INLINE struct object *hdf5_object(const struct hdf5 *hdf5, hid_t id)
{
    return handle_find(&hdf5_objects, (uint64_t)id + hdf5->salt);
}

void hdf5_remember(const struct hdf5 *hdf5, hid_t id, const struct object *object);

/* For an identifier that was just opened from `parent`, which may be unknown. */
struct object hdf5_locate(const struct call *call, const struct hdf5 *hdf5, hid_t id, hid_t parent);

/* Names the call's record: the dataset if the call is about one, or else the file. */
bool hdf5_call_on(struct call *call, const struct hdf5 *hdf5, hid_t id, enum topic topic);

enum reach { BY_PATH, BY_ADDRESS };

void hdf5_open_file(struct call *call, const struct hdf5 *hdf5, const char *path, plist_id access,
                    hid_t opened);
void hdf5_reopen_file(struct call *call, const struct hdf5 *hdf5, hid_t id, hid_t opened);
void hdf5_get_file(struct call *call, const struct hdf5 *hdf5, hid_t id, hid_t got);
void hdf5_on_path(struct call *call, const char *path);
void hdf5_open(struct call *call, struct hdf5 *hdf5, hid_t parent, hid_t opened, enum topic topic,
               enum reach reach);
void hdf5_close(struct call *call, const struct hdf5 *hdf5, hid_t id, enum topic topic);
void hdf5_add_reference(const struct hdf5 *hdf5, hid_t id, int result);
void hdf5_release(struct call *call, struct hdf5 *hdf5, hid_t id, int remaining);
void hdf5_other(struct call *call, const struct hdf5 *hdf5, hid_t id, enum topic topic);
void hdf5_iterate(struct call *call, const struct hdf5 *hdf5, hid_t id, enum topic topic,
                  const struct callback *callback);
void hdf5_flush(struct call *call, const struct hdf5 *hdf5, hid_t id, enum topic topic);
void hdf5_attribute_transfer(struct call *call, const struct hdf5 *hdf5, hid_t id,
                             enum direction direction);
void hdf5_wait(struct call *call);
void hdf5_close_library(struct call *call, struct hdf5 *hdf5);

/* ---- datasets.c */

/* What a dataset was created with. */
struct dataset_creation {
    type_id type;
    space_id space;
    plist_id properties;
};

/* `creation` is NULL for one that existed. */
void hdf5_open_dataset(struct call *call, struct hdf5 *hdf5, hid_t parent, hid_t opened,
                       enum reach reach, const struct dataset_creation *creation,
                       bool is_deprecated);

/* For a dataset whose opening was not seen, or that has just got a name. NULL without memory. */
struct object *hdf5_adopt_dataset(struct call *call, struct hdf5 *hdf5, hid_t id, enum reach reach);

void hdf5_link(struct call *call, struct hdf5 *hdf5, hid_t linked, hid_t id);
void hdf5_resize(struct call *call, struct hdf5 *hdf5, hid_t id);
void hdf5_refresh(struct call *call, struct hdf5 *hdf5, hid_t id);
void hdf5_update_extent(const struct call *call, const struct hdf5 *hdf5, hid_t id,
                        struct object *dataset);

static inline int hdf5_dataset_rank(const struct hdf5 *hdf5, hid_t id)
{
    const struct object *dataset = hdf5_object(hdf5, id);
    return dataset && dataset->rank ? dataset->rank : -1;
}

/* ---- selections.c. `hdf5` may be NULL in those that run outside a measured call. */

struct hyperslab {
    const hsize_t *stride, *count, *block;
};

/* `rank` is -1 where the dataspace has it. */
void hdf5_select(struct hdf5 *hdf5, hid_t id, int rank, bool replaces, struct hyperslab slab);
void hdf5_forget_mode(struct hdf5 *hdf5, plist_id id);
void hdf5_forget(struct hdf5 *hdf5, hid_t id);

/* Only for a dataspace that HDF5 has just accepted. */
int hdf5_space_rank(struct hdf5 *hdf5, space_id space);

ALWAYS_INLINE struct memo *memo_place(struct hdf5 *hdf5, hid_t id)
{
    return &hdf5->memos[((uint64_t)id + ((uint64_t)id >> 51)) % MEMOS];
}

ALWAYS_INLINE struct memo *memo_find(struct hdf5 *hdf5, hid_t id)
{
    struct memo *memo = memo_place(hdf5, id);
    return __atomic_load_n(&memo->id, __ATOMIC_ACQUIRE) == id ? memo : NULL;
}

/* NULL if nothing is known. */
ALWAYS_INLINE const struct selection *hdf5_known_selection(struct hdf5 *hdf5, hid_t id)
{
    const struct memo *memo = memo_find(hdf5, id);
    return memo && __atomic_load_n(&memo->selection.pattern, __ATOMIC_ACQUIRE) ? &memo->selection
                                                                               : NULL;
}

/* These ask HDF5 about what the call has just used, and remember the answer. */
struct selection hdf5_ask_selection(const struct call *call, struct hdf5 *hdf5, space_id space);
enum known_mode hdf5_ask_mode(const struct call *call, struct hdf5 *hdf5, plist_id transfer);

/* ---- transfers.c */

struct request {
    hid_t dataset;
    space_id memory_space, file_space;
    plist_id transfer;
    enum direction direction;
    bool is_async;
};

struct multi_request {
    size_t count;
    const hid_t *datasets, *memory_spaces, *file_spaces;
    struct request common;
};

void hdf5_transfer(struct call *call, struct hdf5 *hdf5, const struct request *request);
void hdf5_transfer_multi(struct call *call, struct hdf5 *hdf5, const struct multi_request *multi);
void hdf5_transfer_chunk(struct call *call, struct hdf5 *hdf5, hid_t id, enum direction direction,
                         uint64_t bytes);
void hdf5_read_chunk(struct call *call, struct hdf5 *hdf5, hid_t id, const hsize_t *offset);

/* With too little `room`, H5Dread_chunk2 only says how much it needs. */
void hdf5_read_sized_chunk(struct call *call, struct hdf5 *hdf5, hid_t id, size_t room,
                           const size_t *size);

#endif
