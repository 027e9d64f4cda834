/* MPI may report a collective or strided read at the size asked for, even past the end of the file.
 * So we follow each file's view and individual pointer, and work out what was there to read. The
 * pointer is not asked for on each call, since ROMIO finds it by walking the view from the start.
 */
#include "common/sys.h"
#include "modules/mpiio/mpiio.h"
#include "runtime/descriptors.h"

/* The same in MPICH and Open MPI. */
enum { FROM_START = 600, MODE_APPEND = 128 };

struct view view_at_open(const struct spool_file *file, int mode)
{
    bool is_followed = mpi.abi && mpi.File_get_byte_offset && mpi.File_get_position &&
                       !(mode & MPI_SEQUENTIAL_MODE) && !(file->flags & ~RECORD_INCOMPLETE);
    return (struct view){.pointer = mode & MODE_APPEND ? -1 : 0,
                         .element_size = is_followed,
                         .is_followed = is_followed};
}

void view_set(struct view *view, mpi_handle element, mpi_handle layout, const char *representation)
{
    if (!view->is_followed)
        return;
    uint64_t size = mpi_bytes(1, element);
    /* ROMIO would divide by the number of elements in the layout. */
    bool is_usable = size <= UINT32_MAX && mpi_bytes(1, layout) >= size && representation &&
                     !strcasecmp(representation, "native");
    view->element_size = is_usable ? (uint32_t)size : 0;
    view->is_strided = mpi_clean(layout) != mpi.constants[MPI_BYTE_TYPE];
    view->pointer = 0;
}

void view_seek(struct open_file *open, int64_t offset, int whence)
{
    struct view *view = &open->view;
    if (!view->element_size)
        return;
    /* For the other origins, the seek itself has just walked the view. */
    bool is_known = whence == FROM_START || mpi.File_get_position(open->handle, &offset) == MPI_OK;
    view->pointer = is_known ? offset * view->element_size : -1;
}

/* A descriptor is surer than the name, but ROMIO may open the file on some ranks only. */
static int descriptor_under(const struct spool_file *file)
{
    for (int fd = 0; fd < descriptors_end(); fd++) {
        const struct descriptor *descriptor = descriptor_at(fd);
        if (descriptor && descriptor->file == file && descriptor->opener == LAYER_MPIIO)
            return fd;
    }
    return -1;
}

/* INT64_MAX if it cannot be told. */
static int64_t size_of(const struct spool_file *file)
{
    struct statx status = {0};
    int fd = descriptor_under(file);
    bool is_known = !SYS(SYS_statx, fd, fd < 0 ? file->name : "",
                         AT_EMPTY_PATH | AT_STATX_FORCE_SYNC, STATX_TYPE | STATX_SIZE, &status);
    return is_known && S_ISREG(status.stx_mode) ? (int64_t)status.stx_size : INT64_MAX;
}

/* How much of an element of the view lies in the file. */
static uint64_t bytes_present(const struct open_file *open, uint64_t element)
{
    int64_t start = 0, size = open->view.known_size;
    if (mpi.File_get_byte_offset(open->handle, (int64_t)element, &start) != MPI_OK || start < 0)
        return open->view.element_size;
    return start < size ? min_u64((uint64_t)(size - start), open->view.element_size) : 0;
}

uint64_t view_bytes_read(struct open_file *open, int64_t start, uint64_t bytes)
{
    uint64_t size = open->view.element_size;
    if (!size || start < 0 || bytes < size)
        return bytes;
    uint64_t first = (uint64_t)start / size, low = first, high = first + bytes / size - 1;
    if (bytes_present(open, high) == size)
        return bytes;
    open->view.known_size = size_of(open->file);
    if (bytes_present(open, high) == size)
        return bytes;
    /* A view never goes backwards, so halving finds the first element that is not whole. */
    while (low < high) {
        uint64_t middle = low + (high - low) / 2;
        if (bytes_present(open, middle) == size)
            low = middle + 1;
        else
            high = middle;
    }
    return (low - first) * size + bytes_present(open, low);
}
