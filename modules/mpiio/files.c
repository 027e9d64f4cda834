/* The calls on an MPI file that end when they return. */
#include "common/sys.h"
#include "modules/mpiio/mpiio.h"
#include "runtime/names.h"
#include "runtime/transfer.h"

static struct handle_map open_files;

static struct open_file *find_open(void *handle)
{
    return handle_find(&open_files, (uintptr_t)handle);
}

const struct spool_file *mpiio_file(const struct call *call, void *handle)
{
    const struct open_file *open = find_open(handle);
    return open ? open->file : file_unnamed(call);
}

/* MPI aborts, or never returns, if it is asked about an empty view or a sequential file. Asking for
 * the shared pointer would lock a file, and the answer would not last. */
uint64_t mpiio_find_offset(void *handle, int64_t position)
{
    const struct open_file *open = find_open(handle);
    int64_t offset = -1;
    if (!open || open->is_sequential || open->has_empty_view || !mpi.File_get_byte_offset ||
        !mpi.File_get_position)
        return NO_OFFSET;
    if (position == SPLIT_POSITION)
        return open->split_offset;
    /* ROMIO would walk the view from its start, on every call. */
    bool is_known = mpi.abi == &mpich_abi && open->view.element_size && open->view.pointer >= 0;
    if (position == OWN_POSITION && is_known)
        position = open->view.pointer / open->view.element_size;
    else if (position == OWN_POSITION)
        mpi.File_get_position(handle, &position);
    if (position >= 0)
        mpi.File_get_byte_offset(handle, position, &offset);
    return offset < 0 ? NO_OFFSET : (uint64_t)offset;
}

static bool has_hints(mpi_handle info)
{
    return mpi_clean(info) != mpi.constants[MPI_NO_INFO];
}

void mpiio_open(struct call *call, mpi_handle comm, const char *path, int mode, mpi_handle info,
                void *const *opened)
{
    const struct spool_file *file = file_of_library(call, path, FOLLOW_LINK);
    int ranks = 0;
    /* What MPI reads and writes here, such as its hints, is no amplification of any data. */
    struct frame *frame = &call->target.thread->frames[call->depth];
    frame->lower_bytes[READING] = frame->lower_bytes[WRITING] = 0;
    if (!call_on(call, MODULE_MPIIO, file))
        return;
    if (mpi.abi->usual_mode)
        mode = mpi.abi->usual_mode(mode);
    handle_add(&open_files, (uintptr_t)*opened,
               &(struct open_file){file, *opened, mode & MPI_SEQUENTIAL_MODE, false, NO_OFFSET,
                                   view_at_open(file, mode)},
               sizeof(struct open_file));
    mpi.Comm_size(comm, &ranks);
    call_count_open(call);
    struct file_calls *calls = file_calls_of(call->target);
    ++*(ranks == 1 ? &calls->independent_opens : &calls->collective_opens);
    calls->hints += has_hints(info);
    calls->mode = (struct owned){call->end, (unsigned)mode};
}

/* Before the call, since another thread may get the same handle at once. */
void mpiio_before_close(struct open_file *closing, void *const *handle)
{
    if (!handle || !handle_take(&open_files, (uintptr_t)*handle, closing, sizeof *closing))
        closing->file = NULL;
}

void mpiio_close(struct call *call, const struct open_file *closing)
{
    if (call_on(call, MODULE_MPIIO, closing->file ? closing->file : file_unnamed(call)))
        call_count_close(call);
    else if (closing->file)
        handle_add(&open_files, (uintptr_t)closing->handle, closing, sizeof *closing);
}

void mpiio_delete(struct call *call, const char *path)
{
    if (call_on(call, MODULE_MPIIO, file_of_library(call, path, KEEP_LINK))) {
        file_calls_of(call->target)->deletes++;
        waits_of(call->target)->dir_time += call_duration(call);
    }
}

void mpiio_set_view(struct call *call, void *handle, mpi_handle element, mpi_handle layout,
                    const char *representation, mpi_handle info)
{
    struct open_file *open = find_open(handle);
    if (open) { /* a call that fails may leave any view */
        open->has_empty_view = call->error || !mpi_bytes(1, layout);
        open->view.element_size = 0;
        if (!open->has_empty_view)
            view_set(&open->view, element, layout, representation);
    }
    if (call_on(call, MODULE_MPIIO, mpiio_file(call, handle))) {
        struct file_calls *calls = file_calls_of(call->target);
        calls->views++;
        calls->hints += has_hints(info);
        call_count_meta_time(call);
    }
}

void mpiio_other(struct call *call, void *handle, enum file_operation operation)
{
    if (!call_on(call, MODULE_MPIIO, mpiio_file(call, handle)))
        return;
    struct file_calls *calls = file_calls_of(call->target);
    uint64_t *counters[] = {&calls->syncs, &calls->seeks, &calls->resizes, &calls->others};
    ++*counters[operation];
    struct open_file *resized = operation == FILE_RESIZE ? find_open(handle) : NULL;
    if (resized)
        resized->view.known_size = 0;
    if (operation == FILE_SYNC)
        waits_of(call->target)->sync_time += call_duration(call);
    else
        call_count_meta_time(call);
}

void mpiio_seek(struct call *call, void *handle, int64_t offset, int whence)
{
    struct open_file *open = find_open(handle);
    mpiio_other(call, handle, FILE_SEEK);
    if (open && !call->error)
        view_seek(open, offset, whence);
}

uint64_t mpiio_follow(const struct call *call, void *handle, enum direction direction,
                      enum style style, int64_t position, uint64_t bytes)
{
    struct open_file *open = find_open(handle);
    if (!open || !open->view.element_size)
        return bytes;
    struct view *view = &open->view;
    if (position == SPLIT_POSITION)
        position = view->split_position;
    int64_t start = position == OWN_POSITION ? view->pointer : position * view->element_size;
    if (position == OWN_POSITION && start >= 0)
        view->pointer += (int64_t)bytes;
    bool is_plain = style == STYLE_INDEPENDENT && !view->is_strided;
    uint64_t bytes_beneath = call->target.thread->frames[call->depth].lower_bytes[READING];
    bool is_reliable = direction == WRITING || (is_plain && bytes_beneath >= bytes);
    return is_reliable ? bytes : view_bytes_read(open, start, bytes);
}

void mpiio_count_transfer(struct call *call, enum direction direction, enum style style,
                          uint64_t bytes, uint64_t offset)
{
    struct access_styles *styles = access_styles_of(call->target, direction);
    uint64_t *counters[] = {&styles->independent, &styles->collective, &styles->split,
                            &styles->non_blocking};
    ++*counters[style];
    transfer_count(call, direction, bytes, NO_OFFSET);
    call->moved.offset = offset; /* no counter may depend on whether there is a trace */
}

void mpiio_transfer(struct call *call, void *handle, enum direction direction, enum style style,
                    const void *status, const struct access *access)
{
    if (!call_on(call, MODULE_MPIIO, mpiio_file(call, handle)))
        return;
    uint64_t bytes = mpiio_follow(call, handle, direction, style, access->position,
                                  mpi.abi->status_bytes(status));
    mpiio_count_transfer(call, direction, style, bytes, access->offset);
}

/* MPI may do all the work at the start, so that call can be the slowest. */
void mpiio_count_start(const struct call *call, enum direction direction, uint64_t asked_bytes)
{
    struct owned *slowest = &transfers_of(call->target, direction)->slowest;
    transfer_count_time(call, direction);
    if (call_duration(call) > slowest->value)
        *slowest = (struct owned){call_duration(call), asked_bytes};
}

void mpiio_begin_split(struct call *call, void *handle, enum direction direction, int64_t count,
                       mpi_handle type, const struct access *access)
{
    struct open_file *open = find_open(handle);
    if (open && !call->error) {
        open->split_offset = access->offset;
        open->view.split_position = access->position;
    }
    if (call_on(call, MODULE_MPIIO, mpiio_file(call, handle)))
        mpiio_count_start(call, direction, mpi_bytes(count, type));
}
