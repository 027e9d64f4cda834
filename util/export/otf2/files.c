/* A descriptor or stream has a handle from its open to its close. In the other layers a trace does
 * not tell two opens of a file apart, so calls go to the newest. A file whose open is not in the
 * export has a handle that was there from the start. */
#include "util/export/otf2/files.h"

#include <fnmatch.h>
#include <stdio.h>
#include <sys/file.h>

#include "common/text.h"
#include "reader/arguments.h"

#define ANY_DESCRIPTOR UINT64_MAX
#define PRE_CREATED (UINT64_MAX - 1)

/* With ANY_DESCRIPTOR, the file's newest one. Layers without descriptors count their opens. */
struct handle {
    struct handle_key {
        uint64_t descriptor;
        uint32_t file, layer;
    } key;
    OTF2_IoHandleRef id;
    uint32_t opens; /* 0 if it is closed */
};

enum file_action file_action_of(const char *function)
{
    static const struct {
        const char *pattern;
        enum file_action action;
    } table[] = {
        {"@(?(__)open?(at)?(64)?(_2)|shm_open|open_by_handle_at|?(_IO_)f?(d|re)open?(64))",
         FILE_OPEN},
        {"@(MPI_File_open|H5Fopen?(_async)|nc?(mpi)*(_)open*)", FILE_OPEN},
        {"@(creat?(64)|mk?(o)stemp*|tmpfile*|H5Fcreate*|nc?(mpi)*(_)create*)", FILE_CREATE},
        {"@(?(__)close|?(_IO_)fclose|MPI_File_close|H5Fclose*|nc?(mpi)?(_)@(close*|abort))",
         FILE_CLOSE},
        {"?(__)dup?([23])", FILE_DUPLICATE},
        {"@(?(__|l)lseek?(64)|fseek*|rewind)", FILE_SEEK},
        {"@(f?(data)sync|?(_IO_)fflush*|MPI_File_sync|H5Fflush*|nc?(mpi)?(_)@(sync|flush))",
         FILE_FLUSH},
        {"flock", FILE_LOCK},
        {"@(unlink?(at)|remove|MPI_File_delete)", FILE_DELETE},
        {"@(MPI_File|ncmpi)_*@(all|ordered)?(_*)", FILE_COLLECTIVE},
    };
    for (size_t i = 0; i < COUNT_OF(table); i++)
        if (!fnmatch(table[i].pattern, function, FNM_EXTMATCH))
            return table[i].action;
    return FILE_NOTHING;
}

void file_records_start(struct file_records *files, struct archive *archive)
{
    *files = (struct file_records){archive, .handles = MAP_OF(struct handle)};
}

void file_records_end_rank(struct file_records *files)
{
    map_clear(&files->handles);
}

void file_records_free(struct file_records *files)
{
    map_free(&files->handles);
    event_names_free(&files->names);
}

static OTF2_IoParadigmRef paradigm_of(struct file_records *files, enum layer layer)
{
    /* OTF2's manual lists these. */
    static const char *const identifications[LAYER_COUNT] = {
        [LAYER_POSIX] = "POSIX", [LAYER_STDIO] = "ISOC",    [LAYER_MPIIO] = "MPI-IO",
        [LAYER_HDF5] = "HDF5",   [LAYER_NETCDF] = "netCDF", [LAYER_PNETCDF] = "PnetCDF"};
    if (files->known_layers & BIT(layer))
        return files->paradigms[layer];
    OTF2_StringRef identification = archive_string(
        files->archive, identifications[layer] ? identifications[layer] : layers[layer].title);
    OTF2_GlobalDefWriter_WriteIoParadigm(
        files->archive->definitions, files->paradigm_count, identification,
        archive_string(files->archive, layers[layer].title),
        layer <= LAYER_STDIO ? OTF2_IO_PARADIGM_CLASS_SERIAL : OTF2_IO_PARADIGM_CLASS_PARALLEL,
        layer == LAYER_POSIX ? OTF2_IO_PARADIGM_FLAG_OS : OTF2_IO_PARADIGM_FLAG_NONE, 0, NULL, NULL,
        NULL);
    files->known_layers |= BIT(layer);
    return files->paradigms[layer] = files->paradigm_count++;
}

/* A variable is named FILE:NAME, and either part may have colons. */
static size_t file_of_variable(const struct file_records *files, const char *name)
{
    char file[MAX_NAME_SIZE + 1];
    size_t number = NO_NAME;
    snprintf(file, sizeof file, "%s", name);
    for (char *colon; number == NO_NAME && (colon = strrchr(file, ':'));) {
        *colon = '\0';
        number = event_names_find(&files->names, file);
    }
    return number;
}

static OTF2_IoFileRef file_of(struct file_records *files, const struct event *event)
{
    const char *name = event_file_name(event);
    size_t known = event_names_count(&files->names);
    size_t number = event->file->flags & RECORD_VARIABLE ? file_of_variable(files, name) : NO_NAME;
    if (number == NO_NAME && (number = event_names_add(&files->names, name)) == known)
        OTF2_GlobalDefWriter_WriteIoRegularFile(files->archive->definitions, (OTF2_IoFileRef)number,
                                                archive_string(files->archive, name), MACHINE_NODE);
    return (OTF2_IoFileRef)number;
}

static struct handle_key key_of(struct file_records *files, const struct event *event)
{
    const struct traced_function *function = event->function;
    struct handle_key key = {ANY_DESCRIPTOR, file_of(files, event), function->layer};
    char kind = function->layer == LAYER_POSIX ? VALUE_FILE_NUMBER : VALUE_FILE_POINTER;
    for (unsigned place = 1; function->layer <= LAYER_STDIO && place < function->count; place++)
        if (function->parameters[place].kind == kind)
            key.descriptor = event_value(event, place);
    return key;
}

static struct handle *handle_at(struct file_records *files, struct handle_key key,
                                uint64_t descriptor)
{
    key.descriptor = descriptor;
    return map_get(&files->handles, &key);
}

static OTF2_IoHandleRef define_handle(struct file_records *files, struct handle_key key,
                                      OTF2_IoHandleFlag flags, OTF2_IoHandleRef parent)
{
    OTF2_IoParadigmRef paradigm = paradigm_of(files, key.layer);
    OTF2_GlobalDefWriter_WriteIoHandle(files->archive->definitions, files->handle_count,
                                       files->archive->empty, key.file, paradigm, flags,
                                       OTF2_UNDEFINED_COMM, parent);
    return files->handle_count++;
}

static OTF2_IoHandleRef handle_of(struct file_records *files, struct handle_key key)
{
    struct handle *handle = map_find(&files->handles, &key);
    if (!handle || !handle->opens)
        handle = handle_at(files, key, PRE_CREATED);
    if (!handle->opens) {
        handle->opens = 1;
        handle->id =
            define_handle(files, key, OTF2_IO_HANDLE_FLAG_PRE_CREATED, OTF2_UNDEFINED_IO_HANDLE);
        OTF2_GlobalDefWriter_WriteIoPreCreatedHandleState(files->archive->definitions, handle->id,
                                                          OTF2_IO_ACCESS_MODE_READ_WRITE,
                                                          OTF2_IO_STATUS_FLAG_NONE);
    }
    return handle->id;
}

#define ACCESS(name) .mode = OTF2_IO_ACCESS_MODE_##name
#define CREATION(name) .creation = OTF2_IO_CREATION_FLAG_##name
#define STATUS(name) .status = OTF2_IO_STATUS_FLAG_##name

/* Read-only is the mode 0. */
static const struct {
    const char *name; /* the end of a constant's, or a letter of fopen's mode */
    struct open_flags flags;
} flag_table[] = {
    {"_WRONLY", {ACCESS(WRITE_ONLY)}},
    {"_RDWR", {ACCESS(READ_WRITE)}},
    {"NC_WRITE", {ACCESS(READ_WRITE)}},
    {"_CREAT", {CREATION(CREATE)}},
    {"_CREATE", {CREATION(CREATE)}},
    {"_TRUNC", {CREATION(TRUNCATE)}},
    {"_EXCL", {CREATION(EXCLUSIVE)}},
    {"O_DIRECTORY", {CREATION(DIRECTORY)}},
    {"O_NOFOLLOW", {CREATION(NO_FOLLOW)}},
    {"O_PATH", {CREATION(PATH)}},
    {"O_TMPFILE", {CREATION(TEMPORARY_FILE)}},
    {"_APPEND", {STATUS(APPEND)}},
    {"O_CLOEXEC", {STATUS(CLOSE_ON_EXEC)}},
    {"O_NONBLOCK", {STATUS(NON_BLOCKING)}},
    {"O_SYNC", {STATUS(SYNC)}},
    {"O_DSYNC", {STATUS(DATA_SYNC)}},
    {"O_DIRECT", {STATUS(AVOID_CACHING)}},
    {"O_NOATIME", {STATUS(NO_ACCESS_TIME)}},
    {"_DELETE_ON_CLOSE", {STATUS(DELETE_ON_CLOSE)}},
    {"w", {ACCESS(WRITE_ONLY), CREATION(CREATE) | OTF2_IO_CREATION_FLAG_TRUNCATE}},
    {"a", {ACCESS(WRITE_ONLY), CREATION(CREATE), STATUS(APPEND)}},
    {"+", {ACCESS(READ_WRITE)}},
    {"x", {CREATION(EXCLUSIVE)}},
    {"e", {STATUS(CLOSE_ON_EXEC)}},
};

static struct open_flags flags_of(const struct event *event, enum file_action action)
{
    struct open_flags flags = {0};
    const char *mode = event_text_named(event, "mode");
    if (action == FILE_CREATE && text_starts_with(event->function->name, "creat"))
        mode = "w";
    else if (action == FILE_CREATE)
        flags = (struct open_flags){ACCESS(READ_WRITE), CREATION(CREATE)};
    for (size_t i = 0; i < COUNT_OF(flag_table); i++) {
        const char *name = flag_table[i].name;
        if (name[1] ? event_has_constant(event, name)
                    : mode && memchr(mode, *name, strcspn(mode, ","))) {
            flags.mode = (OTF2_IoAccessMode)max_u64(flags.mode, flag_table[i].flags.mode);
            flags.creation |= flag_table[i].flags.creation;
            flags.status |= flag_table[i].flags.status;
        }
    }
    return flags;
}

static void open_handle(struct file_records *files, struct file_call *call, struct handle_key key,
                        const struct event *event, OTF2_IoHandleRef parent)
{
    struct handle *newest = handle_at(files, key, ANY_DESCRIPTOR);
    bool has_descriptor = key.layer <= LAYER_STDIO;
    newest->id = call->handle = define_handle(files, key, OTF2_IO_HANDLE_FLAG_NONE, parent);
    newest->opens = has_descriptor ? 1 : newest->opens + 1;
    struct handle *own =
        handle_at(files, key, has_descriptor ? event_value(event, 0) : newest->opens);
    *own = (struct handle){own->key, call->handle, 1};
}

/* False if its open is not in the export. */
static bool close_handle(struct file_records *files, struct file_call *call, struct handle_key key)
{
    struct handle *handle = map_find(&files->handles, &key);
    if (!handle || !handle->opens)
        return false;
    call->handle = handle->id;
    uint32_t left = --handle->opens;
    OTF2_IoHandleRef earlier = left ? handle_at(files, key, left)->id : call->handle;
    handle = handle_at(files, key, ANY_DESCRIPTOR);
    if (handle->id == call->handle)
        *handle = (struct handle){handle->key, earlier, left};
    return true;
}

/* A stream's seek does not tell where it ends up. */
static void read_seek(struct file_call *call, const struct event *event)
{
    static const char *const origins[] = {
        [OTF2_IO_SEEK_FROM_CURRENT] = "SEEK_CUR",
        [OTF2_IO_SEEK_FROM_END] = "SEEK_END",
        [OTF2_IO_SEEK_DATA] = "SEEK_DATA",
        [OTF2_IO_SEEK_HOLE] = "SEEK_HOLE",
    };
    event_find(event, "offset", &call->seek.request);
    for (size_t whence = OTF2_IO_SEEK_FROM_CURRENT; whence < COUNT_OF(origins); whence++)
        if (event_has_constant(event, origins[whence]))
            call->seek.whence = (OTF2_IoSeekOption)whence;
    if (event->function->layer == LAYER_POSIX)
        call->seek.result = event_value(event, 0);
    else
        call->seek.result = call->seek.whence ? OTF2_UNDEFINED_UINT64 : call->seek.request;
}

static void begin_operation(struct file_records *files, struct file_call *call,
                            const struct event *event, OTF2_EvtWriter *out, uint64_t ns)
{
    OTF2_IoOperationMode mode = event->movement == MOVED_READ      ? OTF2_IO_OPERATION_MODE_READ
                                : event->movement == MOVED_WRITTEN ? OTF2_IO_OPERATION_MODE_WRITE
                                                                   : OTF2_IO_OPERATION_MODE_FLUSH;
    uint64_t asked = mode == OTF2_IO_OPERATION_MODE_FLUSH ? OTF2_UNDEFINED_UINT64 : event->bytes;
    call->operation.id = ++files->operations;
    call->operation.bytes = asked;
    if (event->function->layer == LAYER_POSIX)
        event_find(event, "size", &asked);
    if (event->offset != NO_OFFSET)
        OTF2_AttributeList_AddUint64(files->archive->attributes, ATTRIBUTE_OFFSET, event->offset);
    OTF2_EvtWriter_IoOperationBegin(out, files->archive->attributes, ns, call->handle, mode,
                                    call->action == FILE_COLLECTIVE
                                        ? OTF2_IO_OPERATION_FLAG_COLLECTIVE
                                        : OTF2_IO_OPERATION_FLAG_NONE,
                                    asked, call->operation.id);
    call->action = FILE_MOVE;
}

/* Returns whether there is a record to write at the call's end. */
static bool prepare(struct file_records *files, struct file_call *call,
                    const struct file_call *caller, const struct event *event)
{
    struct handle_key key = key_of(files, event);
    bool is_in_open = caller && (caller->action == FILE_OPEN || caller->action == FILE_CREATE);
    switch (call->action) {
    case FILE_OPEN:
    case FILE_CREATE:
        call->open = flags_of(event, call->action);
        open_handle(files, call, key, event,
                    is_in_open ? caller->handle : OTF2_UNDEFINED_IO_HANDLE);
        return true;
    case FILE_CLOSE:
        return close_handle(files, call, key);
    case FILE_DUPLICATE:
        call->original = handle_of(files, key);
        if (key.descriptor == event_value(event, 0))
            return false;
        open_handle(files, call, key, event, OTF2_UNDEFINED_IO_HANDLE);
        return true;
    case FILE_DELETE:
        call->deletion.paradigm = paradigm_of(files, key.layer);
        call->deletion.file = key.file;
        return true;
    case FILE_SEEK:
        read_seek(call, event);
        break;
    case FILE_LOCK:
        call->lock = event_has_constant(event, "LOCK_UN")   ? LOCK_UN
                     : event_has_constant(event, "LOCK_SH") ? LOCK_SH
                                                            : LOCK_EX;
        break;
    default:
        break;
    }
    call->handle = handle_of(files, key);
    return true;
}

void file_call_enter(struct file_records *files, struct file_call *call,
                     const struct file_call *caller, const struct event *event, OTF2_EvtWriter *out,
                     uint64_t ns)
{
    bool moves = event->movement == MOVED_READ || event->movement == MOVED_WRITTEN;
    if (moves && call->action != FILE_COLLECTIVE)
        call->action = FILE_MOVE;
    else if (!moves && (event->error || call->action == FILE_COLLECTIVE))
        call->action = FILE_NOTHING;
    if (!call->action || !event->file->name_size || !prepare(files, call, caller, event))
        call->action = FILE_NOTHING;
    else if (moves || call->action == FILE_FLUSH)
        begin_operation(files, call, event, out, ns);
}

void file_call_leave(const struct file_call *call, OTF2_EvtWriter *out, uint64_t ns)
{
    OTF2_IoHandleRef handle = call->handle;
    if (call->action == FILE_MOVE)
        OTF2_EvtWriter_IoOperationComplete(out, NULL, ns, handle, call->operation.bytes,
                                           call->operation.id);
    else if (call->action == FILE_OPEN || call->action == FILE_CREATE)
        OTF2_EvtWriter_IoCreateHandle(out, NULL, ns, handle, call->open.mode, call->open.creation,
                                      call->open.status);
    else if (call->action == FILE_CLOSE)
        OTF2_EvtWriter_IoDestroyHandle(out, NULL, ns, handle);
    else if (call->action == FILE_DUPLICATE)
        OTF2_EvtWriter_IoDuplicateHandle(out, NULL, ns, call->original, handle,
                                         OTF2_IO_STATUS_FLAG_NONE);
    else if (call->action == FILE_SEEK)
        OTF2_EvtWriter_IoSeek(out, NULL, ns, handle, (int64_t)call->seek.request, call->seek.whence,
                              call->seek.result);
    else if (call->action == FILE_DELETE)
        OTF2_EvtWriter_IoDeleteFile(out, NULL, ns, call->deletion.paradigm, call->deletion.file);
    else if (call->action == FILE_LOCK && call->lock == LOCK_UN)
        OTF2_EvtWriter_IoReleaseLock(out, NULL, ns, handle, OTF2_LOCK_EXCLUSIVE);
    else if (call->action == FILE_LOCK)
        OTF2_EvtWriter_IoAcquireLock(
            out, NULL, ns, handle, call->lock == LOCK_SH ? OTF2_LOCK_SHARED : OTF2_LOCK_EXCLUSIVE);
}
