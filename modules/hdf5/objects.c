/* Files, and the calls on what is in them that move no dataset's data. */
#include "common/hash.h"
#include "modules/hdf5/hdf5.h"
#include "runtime/names.h"

_Static_assert(sizeof(struct object) <= HANDLE_VALUE_SIZE, "an object fits the map");

struct handle_map hdf5_objects;

static void forget_object(const struct hdf5 *hdf5, hid_t id)
{
    struct object forgotten;
    handle_take(&hdf5_objects, (uint64_t)id + hdf5->salt, &forgotten, sizeof forgotten);
}

void hdf5_remember(const struct hdf5 *hdf5, hid_t id, const struct object *object)
{
    forget_object(hdf5, id);
    handle_add(&hdf5_objects, (uint64_t)id + hdf5->salt, object, sizeof *object);
}

static uint32_t hash_of(const char *path)
{
    return (uint32_t)hash_bytes(path, strlen(path));
}

static struct object inside(const struct object *parent, enum topic topic)
{
    return (struct object){parent->file, .file_name_hash = parent->file_name_hash, .references = 1,
                           .topic = (uint8_t)topic, .has_path = parent->has_path};
}

/* The group that a callback is given is HDF5's own, so we never saw it opened. */
static bool is_in_callback(const struct call *call)
{
    return call->target.thread->frames[call->depth - 1].layers & BIT(LAYER_HDF5);
}

/* An external link or a mount may have led into another file. Otherwise the parent's file is the
 * better answer, since the working directory may have changed. */
struct object hdf5_locate(const struct call *call, const struct hdf5 *hdf5, hid_t id, hid_t parent)
{
    const struct object *known = hdf5_object(hdf5, parent);
    struct object object =
        inside(known ? known : &(struct object){.has_path = is_in_callback(call)}, ABOUT_OBJECT);
    char path[PATH_MAX];
    struct asking asking = asking_begin(hdf5, call);
    if (hdf5->H5Fget_name(id, path, sizeof path) <= 0)
        *path = '\0';
    asking_end(&asking);
    if (!object.file || (*path && hash_of(path) != object.file_name_hash)) {
        object.file = file_of_library(call, path, FOLLOW_LINK);
        object.file_name_hash = hash_of(path);
    }
    return object;
}

bool hdf5_call_on(struct call *call, const struct hdf5 *hdf5, hid_t id, enum topic topic)
{
    const struct object *object = hdf5_object(hdf5, id);
    if (object && object->dataset && topic == ABOUT_DATASET)
        return call_on(call, MODULE_H5D, object->dataset);
    if (object)
        return call_on(call, MODULE_H5F, object->file);
    return call_on(call, MODULE_H5F,
                   call->error || id <= 0 ? file_unnamed(call)
                                          : hdf5_locate(call, hdf5, id, 0).file);
}

static bool is_on_dataset(const struct call *call)
{
    return call->target.record->module == MODULE_H5D;
}

static void count_by_topic(struct hdf5_file_calls *calls, enum topic topic, uint64_t ticks)
{
    switch (topic) {
    case ABOUT_GROUP:
        calls->group_calls++;
        calls->group_time += ticks;
        break;
    case ABOUT_LINK:
        calls->link_calls++;
        calls->link_time += ticks;
        break;
    case ABOUT_ATTRIBUTE:
        calls->attribute_calls++;
        calls->attribute_time += ticks;
        break;
    default:
        calls->others++;
    }
}

static void count_ticks(const struct call *call, enum topic topic, uint64_t ticks)
{
    opens_of(call->target)->meta_time += ticks;
    if (is_on_dataset(call))
        hdf5_dataset_calls_of(call->target)->others++;
    else
        count_by_topic(hdf5_file_calls_of(call->target), topic, ticks);
}

static void count_call(const struct call *call, enum topic topic)
{
    count_ticks(call, topic, call_duration(call));
}

static bool asks_for_mpiio(const struct call *call, const struct hdf5 *hdf5, plist_id access)
{
    if (call->error || access == H5P_DEFAULT || !hdf5->H5Pget_fapl_mpio)
        return false;
    struct asking asking = asking_begin(hdf5, call);
    bool is_mpiio = hdf5->H5Pget_fapl_mpio(access, NULL, NULL) >= 0; /* NULL: nothing is copied */
    asking_end(&asking);
    return is_mpiio;
}

void hdf5_open_file(struct call *call, const struct hdf5 *hdf5, const char *path, plist_id access,
                    hid_t opened)
{
    bool is_mpiio = asks_for_mpiio(call, hdf5, access);
    const struct spool_file *file = file_of_library(call, path, FOLLOW_LINK);
    if (!call_on(call, MODULE_H5F, file))
        return;
    hdf5_remember(hdf5, opened,
                  &(struct object){file, .file_name_hash = hash_of(path), .references = 1,
                                   .topic = ABOUT_FILE, .has_path = true, .is_opened = true});
    call_count_open(call);
    hdf5_file_calls_of(call->target)->uses_mpiio |= is_mpiio;
}

static void remember_file(const struct call *call, const struct hdf5 *hdf5, hid_t id, hid_t from,
                          bool is_opened)
{
    const struct object *known = hdf5_object(hdf5, from);
    struct object file = known ? inside(known, ABOUT_FILE) : hdf5_locate(call, hdf5, id, 0);
    file.has_path = true;
    file.is_opened = is_opened;
    hdf5_remember(hdf5, id, &file);
}

void hdf5_reopen_file(struct call *call, const struct hdf5 *hdf5, hid_t id, hid_t opened)
{
    if (!call->error)
        remember_file(call, hdf5, opened, id, true);
    if (hdf5_call_on(call, hdf5, id, ABOUT_FILE))
        call_count_open(call);
}

void hdf5_get_file(struct call *call, const struct hdf5 *hdf5, hid_t id, hid_t got)
{
    if (!call->error && hdf5_object(hdf5, got))
        hdf5_add_reference(hdf5, got, 0);
    else if (!call->error)
        remember_file(call, hdf5, got, id, false);
    hdf5_other(call, hdf5, id, ABOUT_FILE);
}

void hdf5_on_path(struct call *call, const char *path)
{
    if (call_on(call, MODULE_H5F, file_of_library(call, path, FOLLOW_LINK)))
        count_call(call, ABOUT_FILE);
}

static bool is_dataset(const struct call *call, const struct hdf5 *hdf5, hid_t id)
{
    struct asking asking = asking_begin(hdf5, call);
    id_kind kind = hdf5->H5Iget_type(id);
    asking_end(&asking);
    return kind == H5I_DATASET;
}

void hdf5_open(struct call *call, struct hdf5 *hdf5, hid_t parent, hid_t opened, enum topic topic,
               enum reach reach)
{
    if (call->error) {
        hdf5_call_on(call, hdf5, parent, topic);
        return;
    }
    if (topic == ABOUT_OBJECT && is_dataset(call, hdf5, opened)) {
        hdf5_open_dataset(call, hdf5, parent, opened, reach, NULL, false);
        return;
    }
    const struct object *known = topic == ABOUT_ATTRIBUTE ? hdf5_object(hdf5, parent) : NULL;
    struct object object = known ? inside(known, topic) : hdf5_locate(call, hdf5, opened, parent);
    object.topic = (uint8_t)topic;
    object.has_path &= reach == BY_PATH;
    hdf5_remember(hdf5, opened, &object);
    call_on(call, MODULE_H5F, object.file);
    count_call(call, topic);
}

static void count_closing(struct call *call, const struct hdf5 *hdf5, hid_t id, bool is_last)
{
    const struct object *object = hdf5_object(hdf5, id);
    if (!hdf5_call_on(call, hdf5, id, ABOUT_DATASET))
        return;
    if (is_last && (object->dataset || object->is_opened))
        call_count_close(call);
    else
        count_call(call, object->topic);
    if (is_last)
        forget_object(hdf5, id);
}

/* Most datatypes are in no file, and their calls are counted nowhere. */
void hdf5_close(struct call *call, const struct hdf5 *hdf5, hid_t id, enum topic topic)
{
    struct object *object = hdf5_object(hdf5, id);
    if (object)
        count_closing(call, hdf5, id,
                      !call->error &&
                          __atomic_sub_fetch(&object->references, 1, __ATOMIC_RELAXED) <= 0);
    else if (topic != ABOUT_OBJECT && call_on(call, MODULE_H5F, file_unnamed(call)))
        count_call(call, topic);
}

void hdf5_add_reference(const struct hdf5 *hdf5, hid_t id, int result)
{
    struct object *object = hdf5 && result >= 0 ? hdf5_object(hdf5, id) : NULL;
    if (object)
        __atomic_fetch_add(&object->references, 1, __ATOMIC_RELAXED);
}

/* h5py closes everything this way. */
void hdf5_release(struct call *call, struct hdf5 *hdf5, hid_t id, int remaining)
{
    struct object *object = hdf5_object(hdf5, id);
    if (!remaining)
        hdf5_forget(hdf5, id);
    if (object && remaining > 0)
        __atomic_store_n(&object->references, remaining, __ATOMIC_RELAXED);
    if (object)
        count_closing(call, hdf5, id, !remaining);
}

void hdf5_other(struct call *call, const struct hdf5 *hdf5, hid_t id, enum topic topic)
{
    if (hdf5_call_on(call, hdf5, id, topic))
        count_call(call, topic);
}

/* A callback may have left errors on the stack, so nothing is asked. It may also have stopped the
 * iteration with a negative value, which is the program's choice and no failure of the file's. */
void hdf5_iterate(struct call *call, const struct hdf5 *hdf5, hid_t id, enum topic topic,
                  const struct callback *callback)
{
    if (callback->was_called)
        call->error = 0;
    if (hdf5_call_on(call, hdf5, hdf5_object(hdf5, id) ? id : 0, topic))
        count_ticks(call, topic, callback_own_ticks(callback));
}

void hdf5_flush(struct call *call, const struct hdf5 *hdf5, hid_t id, enum topic topic)
{
    if (!hdf5_call_on(call, hdf5, id, topic))
        return;
    call_count_meta_time(call);
    if (is_on_dataset(call)) {
        hdf5_dataset_calls_of(call->target)->flushes++;
    } else {
        struct hdf5_file_calls *calls = hdf5_file_calls_of(call->target);
        calls->flushes++;
        calls->flush_time += call_duration(call);
    }
}

void hdf5_attribute_transfer(struct call *call, const struct hdf5 *hdf5, hid_t id,
                             enum direction direction)
{
    if (!hdf5_call_on(call, hdf5, id, ABOUT_ATTRIBUTE))
        return;
    struct hdf5_file_calls *calls = hdf5_file_calls_of(call->target);
    ++*(direction == READING ? &calls->attribute_reads : &calls->attribute_writes);
    count_call(call, ABOUT_ATTRIBUTE);
}

static bool call_on_library(struct call *call)
{
    return call_on(call, MODULE_H5F,
                   file_pseudo(call->target.thread, "<HDF5 library>", RECORD_NOT_A_FILE));
}

void hdf5_wait(struct call *call)
{
    if (!call_on_library(call))
        return;
    struct hdf5_file_calls *calls = hdf5_file_calls_of(call->target);
    calls->waits++;
    calls->wait_time += call_duration(call);
    call_count_meta_time(call);
}

void hdf5_close_library(struct call *call, struct hdf5 *hdf5)
{
    hdf5_restart(hdf5);
    if (call_on_library(call))
        count_call(call, ABOUT_FILE);
}
