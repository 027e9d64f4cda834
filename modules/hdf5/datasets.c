/* What a dataset is called, and what it is like. */
#include "modules/hdf5/hdf5.h"
#include "runtime/variables.h"

enum { FILTERS_SHOWN = 4, LONGEST_NAME = 2048 };

#define UNNAMED "<unnamed>"

struct description {
    struct object object;
    layout_kind layout;
    int chunk_rank, filter_count;
    hsize_t chunk[MAX_RANK];
    filter_id filters[FILTERS_SHOWN];
    char name[LONGEST_NAME];
};

/* H5Tdetect_class does not take a string of variable length for H5T_VLEN. */
static bool has_variable_length(const struct hdf5 *hdf5, type_id type) // NOLINT(misc-no-recursion)
{
    if (hdf5->H5Tdetect_class(type, H5T_VLEN) > 0)
        return true;
    if (hdf5->H5Tdetect_class(type, H5T_STRING) <= 0)
        return false;
    type_class class = hdf5->H5Tget_class(type);
    if (class == H5T_STRING)
        return hdf5->H5Tis_variable_str(type) > 0;
    int parts = class == H5T_COMPOUND ? hdf5->H5Tget_nmembers(type) : 1;
    bool has_one = false;
    for (int i = 0; i < parts && !has_one; i++) {
        type_id part = class == H5T_COMPOUND ? hdf5->H5Tget_member_type(type, (unsigned)i)
                                             : hdf5->H5Tget_super(type);
        has_one = part > 0 && has_variable_length(hdf5, part);
        hdf5->H5Tclose(part);
    }
    return has_one;
}

static void read_type(const struct hdf5 *hdf5, type_id type, struct object *dataset)
{
    dataset->element_size = (uint32_t)hdf5->H5Tget_size(type); /* a file has 32 bits for it */
    dataset->has_variable_length = has_variable_length(hdf5, type);
}

static void read_space(const struct hdf5 *hdf5, space_id space, struct object *dataset)
{
    int rank = hdf5->H5Sget_simple_extent_ndims(space);
    int64_t elements = hdf5->H5Sget_simple_extent_npoints(space);
    dataset->rank = rank > 0 ? (uint8_t)rank : 0;
    dataset->elements = elements > 0 ? (uint64_t)elements : 0;
    dataset->extent_changes = __atomic_load_n(&hdf5->extent_changes, __ATOMIC_RELAXED);
}

static void read_own_space(const struct hdf5 *hdf5, hid_t id, struct object *dataset)
{
    space_id space = hdf5->H5Dget_space(id);
    read_space(hdf5, space, dataset);
    hdf5->H5Sclose(space);
}

static void read_properties(const struct hdf5 *hdf5, plist_id list, struct description *about)
{
    about->layout = list == H5P_DEFAULT ? H5D_CONTIGUOUS : hdf5->H5Pget_layout(list);
    about->object.is_virtual = about->layout == H5D_VIRTUAL;
    if (about->layout != H5D_CHUNKED)
        return;
    about->chunk_rank = hdf5->H5Pget_chunk(list, MAX_RANK, about->chunk);
    about->filter_count = hdf5->H5Pget_nfilters(list);
    for (int i = 0; i < about->filter_count && i < FILTERS_SHOWN; i++)
        about->filters[i] =
            hdf5->H5Pget_filter2(list, (unsigned)i, NULL, NULL, NULL, 0, NULL, NULL);
}

/* Asking a virtual dataset for its extent may open its source files, so that waits for a need. */
static void read_existing(const struct hdf5 *hdf5, hid_t id, struct description *about)
{
    plist_id list = hdf5->H5Dget_create_plist(id);
    read_properties(hdf5, list, about);
    hdf5->H5Pclose(list);
    type_id type = hdf5->H5Dget_type(id);
    read_type(hdf5, type, &about->object);
    hdf5->H5Tclose(type);
    if (!about->object.is_virtual)
        read_own_space(hdf5, id, &about->object);
}

static void describe(const struct call *call, const struct hdf5 *hdf5, hid_t id,
                     const struct dataset_creation *creation, struct description *about)
{
    struct asking asking = asking_begin(hdf5, call);
    if (!about->object.has_path || hdf5->H5Iget_name(id, about->name, sizeof about->name) <= 0)
        strcpy(about->name, UNNAMED);
    if (creation) {
        read_properties(hdf5, creation->properties, about);
        read_type(hdf5, creation->type, &about->object);
        read_space(hdf5, creation->space, &about->object);
    } else {
        read_existing(hdf5, id, about);
    }
    asking_end(&asking);
}

static void raise_to(uint64_t *counter, int64_t value)
{
    if (value > 0)
        *counter = max_u64(*counter, (uint64_t)value);
}

static void count_extent(struct hdf5_layout *layout, const struct object *dataset)
{
    raise_to(&layout->rank, dataset->rank);
    raise_to(&layout->elements, (int64_t)dataset->elements);
}

static void count_layout(struct hdf5_layout *layout, const struct description *about)
{
    uint64_t *chunk[] = {&layout->chunk_1, &layout->chunk_2, &layout->chunk_3, &layout->chunk_4,
                         &layout->chunk_5};
    uint64_t *filters[FILTERS_SHOWN] = {&layout->filter_1, &layout->filter_2, &layout->filter_3,
                                        &layout->filter_4};
    count_extent(layout, &about->object);
    raise_to(&layout->element_size, about->object.element_size);
    raise_to(&layout->layout, about->layout);
    raise_to(&layout->filters, about->filter_count);
    for (int i = 0; i < about->chunk_rank && i < (int)COUNT_OF(chunk); i++)
        raise_to(chunk[i], (int64_t)about->chunk[about->chunk_rank - 1 - i]);
    for (int i = 0; i < about->filter_count && i < FILTERS_SHOWN; i++)
        raise_to(filters[i], about->filters[i]);
}

/* All of a file's unnamed datasets share a record. h5py writes a dataset before it names it. */
static bool is_alone_in_record(const struct call *call, const struct spool_file *dataset)
{
    return opens_of(target_for(call->target.thread, MODULE_H5D, dataset))->opens == 1;
}

/* Makes the dataset known, and the call's target. */
static void admit(struct call *call, const struct hdf5 *hdf5, hid_t id, struct object object,
                  const struct dataset_creation *creation)
{
    struct description about;
    about.object = object;
    about.chunk_rank = about.filter_count = 0;
    describe(call, hdf5, id, creation, &about);
    about.object.topic = ABOUT_DATASET;
    about.object.dataset = file_variable(call->target.thread, object.file, about.name);
    if (object.dataset && is_alone_in_record(call, object.dataset))
        variable_rename(call->target.thread, object.dataset, about.object.dataset);
    hdf5_remember(hdf5, id, &about.object);
    call_on(call, MODULE_H5D, about.object.dataset);
    count_layout(hdf5_layout_of(call->target), &about);
}

void hdf5_open_dataset(struct call *call, struct hdf5 *hdf5, hid_t parent, hid_t opened,
                       enum reach reach, const struct dataset_creation *creation,
                       bool is_deprecated)
{
    if (call->error) {
        hdf5_call_on(call, hdf5, parent, ABOUT_FILE);
        return;
    }
    struct object object = hdf5_locate(call, hdf5, opened, parent);
    object.has_path &= reach == BY_PATH;
    admit(call, hdf5, opened, object, creation);
    call_count_open(call);
    struct hdf5_dataset_calls *calls = hdf5_dataset_calls_of(call->target);
    calls->creates += creation != NULL;
    calls->uses_deprecated |= is_deprecated;
}

struct object *hdf5_adopt_dataset(struct call *call, struct hdf5 *hdf5, hid_t id, enum reach reach)
{
    const struct object *known = hdf5_object(hdf5, id);
    struct object object = known ? *known : hdf5_locate(call, hdf5, id, 0);
    object.has_path = reach == BY_PATH;
    admit(call, hdf5, id, object, NULL);
    return hdf5_object(hdf5, id);
}

/* An anonymous object gets its first path here. */
void hdf5_link(struct call *call, struct hdf5 *hdf5, hid_t linked, hid_t id)
{
    struct object *object = hdf5_object(hdf5, linked);
    const struct object *parent = hdf5_object(hdf5, id);
    if (!call->error && object && !object->has_path && parent && parent->has_path) {
        object->has_path = true;
        if (object->dataset)
            hdf5_adopt_dataset(call, hdf5, linked, BY_PATH);
    }
    hdf5_other(call, hdf5, id, ABOUT_LINK);
}

void hdf5_update_extent(const struct call *call, const struct hdf5 *hdf5, hid_t id,
                        struct object *dataset)
{
    struct asking asking = asking_begin(hdf5, call);
    read_own_space(hdf5, id, dataset);
    asking_end(&asking);
    count_extent(hdf5_layout_of(target_for(call->target.thread, MODULE_H5D, dataset->dataset)),
                 dataset);
}

/* Other identifiers may stand for the same dataset, so all extents are in doubt. */
void hdf5_refresh(struct call *call, struct hdf5 *hdf5, hid_t id)
{
    __atomic_fetch_add(&hdf5->extent_changes, 1, __ATOMIC_RELAXED);
    hdf5_other(call, hdf5, id, ABOUT_DATASET);
}

void hdf5_resize(struct call *call, struct hdf5 *hdf5, hid_t id)
{
    struct object *dataset = hdf5_object(hdf5, id);
    __atomic_fetch_add(&hdf5->extent_changes, 1, __ATOMIC_RELAXED);
    if (!call->error && !(dataset && dataset->dataset))
        hdf5_adopt_dataset(call, hdf5, id, BY_ADDRESS);
    else if (!call->error)
        hdf5_update_extent(call, hdf5, id, dataset);
    if (hdf5_call_on(call, hdf5, id, ABOUT_DATASET) && call->target.record->module == MODULE_H5D) {
        hdf5_dataset_calls_of(call->target)->resizes++;
        call_count_meta_time(call);
    }
}
