/* The hooks that mpiio.spec calls. Bytes are those that MPI reports in the status, so a short read
 * counts as what it got. */
#ifndef IOSONDE_MPIIO_H
#define IOSONDE_MPIIO_H

#include "runtime/call.h"
#include "runtime/handles.h"
#include "runtime/mpi/library.h"
#include "runtime/mpi/names.h"

/* ---- files.c */

struct view {
    int64_t pointer;        /* the individual one, in bytes of the view; negative if unknown */
    int64_t split_position; /* as the split call in progress gave it */
    int64_t known_size;     /* the file has been seen to be this long */
    uint32_t element_size;  /* 0 where the view is not followed */
    bool is_followed, is_strided;
};

struct open_file {
    const struct spool_file *file;
    void *handle;
    bool is_sequential, has_empty_view;
    uint64_t split_offset; /* of the split collective call in progress */
    struct view view;
};

_Static_assert(sizeof(struct open_file) <= HANDLE_VALUE_SIZE, "it is kept in a handle map");

struct access {
    int64_t position;
    uint64_t offset; /* in the file, of its first byte; only for the trace */
    struct mpi_status status;
};

/* For a call that has no offset among its arguments. */
enum { OWN_POSITION = INT32_MIN, SHARED_POSITION, SPLIT_POSITION };

uint64_t mpiio_find_offset(void *handle, int64_t position);

/* `position` counts the view's elements. */
ALWAYS_INLINE void mpiio_locate(const struct call *call, struct access *access, void *handle,
                                int64_t position)
{
    access->position = position;
    access->offset = call_is_traced(call) ? mpiio_find_offset(handle, position) : NO_OFFSET;
}

enum style { STYLE_INDEPENDENT, STYLE_COLLECTIVE, STYLE_SPLIT, STYLE_NON_BLOCKING };
enum file_operation { FILE_SYNC, FILE_SEEK, FILE_RESIZE, FILE_OTHER };

void mpiio_open(struct call *call, mpi_handle comm, const char *path, int mode, mpi_handle info,
                void *const *opened);
void mpiio_before_close(struct open_file *closing, void *const *handle);
void mpiio_close(struct call *call, const struct open_file *closing);
void mpiio_delete(struct call *call, const char *path);
void mpiio_set_view(struct call *call, void *handle, mpi_handle element, mpi_handle layout,
                    const char *representation, mpi_handle info);
void mpiio_seek(struct call *call, void *handle, int64_t offset, int whence);
void mpiio_other(struct call *call, void *handle, enum file_operation operation);

const struct spool_file *mpiio_file(const struct call *call, void *handle);

/* ROMIO also takes NULL for "no status". */
static inline void *mpiio_own_status(void *given, struct mpi_status *own)
{
    *own = (struct mpi_status){0};
    return !given || (uintptr_t)given == mpi.abi->ignored_status ? own : given;
}

void mpiio_count_transfer(struct call *call, enum direction direction, enum style style,
                          uint64_t bytes, uint64_t offset);
/* Follows a transfer of which MPI reports `bytes`, and returns how many it can have moved. */
uint64_t mpiio_follow(const struct call *call, void *handle, enum direction direction,
                      enum style style, int64_t position, uint64_t bytes);
void mpiio_transfer(struct call *call, void *handle, enum direction direction, enum style style,
                    const void *status, const struct access *access);
void mpiio_count_start(const struct call *call, enum direction direction, uint64_t asked_bytes);
void mpiio_begin_split(struct call *call, void *handle, enum direction direction, int64_t count,
                       mpi_handle type, const struct access *access);

/* ---- views.c */

struct view view_at_open(const struct spool_file *file, int mode);
void view_set(struct view *view, mpi_handle element, mpi_handle layout, const char *representation);
void view_seek(struct open_file *open, int64_t offset, int whence);

/* Of `bytes` from byte `start` of the view, those that the file holds. */
uint64_t view_bytes_read(struct open_file *open, int64_t start, uint64_t bytes);

/* ---- requests.c */

extern struct handle_map mpiio_requests;

static inline bool mpiio_has_requests(void)
{
    return handles_exist(&mpiio_requests);
}

enum status_shape { NO_STATUS, ONE_STATUS, STATUS_FOR_EACH, STATUS_FOR_DONE };

enum { FEW_REQUESTS = 8 };

struct request {
    mpi_handle key;
    const struct spool_file *file;
    uint64_t asked_bytes, offset;
    enum direction direction;
    int pid; /* a forked child has a copy of the map */
};

struct completion {
    size_t count;
    bool has_only_files;
    struct request *taken; /* the key is 0 for a request that is not on a file */
    struct mpi_status *statuses;
    struct request few_taken[FEW_REQUESTS];
    struct mpi_status few_statuses[FEW_REQUESTS];
};

void mpiio_start(struct call *call, void *handle, enum direction direction, int64_t count,
                 mpi_handle type, const void *request, const struct access *access);
bool mpiio_has_request_among(const void *requests, int count);
/* Returns the statuses to pass to MPI. */
void *mpiio_before_completion(struct completion *completion, const void *requests, int count,
                              void *statuses, enum status_shape shape);
void mpiio_complete(struct call *call, struct completion *completion, const void *requests,
                    const void *statuses, enum status_shape shape, const int *done,
                    const int *indices);
void mpiio_end_completion(struct call *call, const struct completion *completion);

#endif
