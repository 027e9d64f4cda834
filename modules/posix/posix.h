/* The hooks that posix.spec and queues.spec call. */
#ifndef IOSONDE_POSIX_H
#define IOSONDE_POSIX_H

#include <aio.h>
#include <dirent.h>
#include <fcntl.h>
#include <linux/aio_abi.h>
#include <sys/uio.h>

#include "modules/posix/transfer.h"
#include "runtime/names.h"

/* ---- handles.c: descriptors come and go */

static inline bool posix_takes_mode(int flags)
{
    return flags & O_CREAT || (flags & O_TMPFILE) == O_TMPFILE;
}

void posix_open(struct call *call, int fd, int directory, const char *path, int flags, mode_t mode);
void posix_open_nameless(struct call *call, int fd, int flags, mode_t mode);
void posix_close(struct call *call, const struct spool_file *file);
void posix_close_many(unsigned first, unsigned last, int flags);
void posix_dup(struct call *call, int copy, int fd);
bool posix_fcntl_matters(int fd, int command);
void posix_fcntl(struct call *call, int result, int fd, int command, long argument);
bool posix_stream_is_file(const FILE *stream);
void posix_fileno(struct call *call, int fd);
void posix_ring_created(struct call *call);
void posix_open_directory(struct call *call, DIR *stream, const char *path);
void posix_close_directory(struct call *call, const struct spool_file *file);

/* ---- data.c: bytes move */

/* posix_transfer, not inlined. */
void posix_read(struct call *call, ssize_t result, int fd, uintptr_t addresses, off_t offset);
void posix_write(struct call *call, ssize_t result, int fd, uintptr_t addresses, off_t offset);
uintptr_t posix_addresses(const struct iovec *vector, int count);

/* For the offset and flags of pwritev2. */
static inline off_t posix_write_offset(off_t offset, int flags)
{
    return !(flags & RWF_APPEND) ? offset : offset == AT_CURSOR ? AT_END_MOVING : AT_END;
}

void posix_copy(struct call *call, ssize_t result, int from, const off_t *from_offset, int to,
                const off_t *to_offset);
void posix_seek(struct call *call, off_t result, int fd);
void posix_map(struct call *call, int fd, size_t size);

/* ---- metadata.c: everything that is only counted and timed */

enum operation {
    OP_STAT,
    OP_FSYNC,
    OP_FDATASYNC,
    OP_OTHER_SYNC,
    OP_LOCK,
    OP_TRUNCATE,
    OP_ALLOCATE,
    OP_CLONE,
    OP_UNLINK,
    OP_LINK,
    OP_MKDIR,
    OP_RMDIR,
    OP_OPEN_DIRECTORY,
    OP_READ_DIRECTORY,
    OP_CLOSE_DIRECTORY,
    OP_WALK,
    OP_OTHER,
};

void posix_on_file(struct call *call, const struct spool_file *file, enum operation operation);
void posix_on_descriptor(struct call *call, int fd, enum operation operation);
void posix_on_path(struct call *call, int directory, const char *path, enum last_link last,
                   enum operation operation);
void posix_on_no_file(struct call *call, enum operation operation);
bool posix_ioctl_matters(int fd, unsigned long request);
void posix_link(struct call *call, int directory, const char *path);
void posix_symlink(struct call *call, int directory, const char *path);
void posix_rename(struct call *call, int from_directory, const char *from, int to_directory,
                  const char *to, unsigned flags);
void posix_change_directory(struct call *call, int directory, const char *path, bool is_root);
void posix_begin_walk(const char *path);

/* ---- aio.c: requests that end later */

/* A call's time goes to the first of its requests. */
struct aio_batch {
    int fd; /* -1 if none is on a file */
    enum direction direction;
};

void posix_aio_expect(const struct aiocb *request, enum direction direction,
                      struct aio_batch *batch);
void posix_aio_started(struct call *call, const struct aiocb *request,
                       const struct aio_batch *batch);
void posix_aio_expect_list(struct aio_batch *batch, struct aiocb *const *requests, int count);
void posix_aio_started_list(struct call *call, const struct aio_batch *batch,
                            struct aiocb *const *requests, int count, int wait);
bool posix_aio_find_awaited(struct aio_batch *batch, struct aiocb *const *requests, int count);
void posix_aio_suspended(struct call *call, const struct aio_batch *batch,
                         struct aiocb *const *requests, int count);
void posix_aio_check(const struct aiocb *request);

/* Open MPI spins on such a request, which would give millions of events a second. */
bool posix_aio_is_awaited_by_mpi(const struct aiocb *request);

void posix_queue_expect(struct aio_batch *batch, struct iocb *const *requests, long count);
void posix_queue_submitted(struct call *call, const struct aio_batch *batch,
                           struct iocb *const *requests, long count, long accepted);
void posix_queue_reaped(struct call *call, const struct io_event *events, long count);

/* ---- syscalls.c */

struct syscall_state {
    const struct spool_file *closed;
    struct aio_batch batch;
};

bool posix_syscall_matters(const struct call *call, long number, long first_argument,
                           long second_argument);
void posix_before_syscall(long number, const long *arguments, struct syscall_state *state);
void posix_after_syscall(struct call *call, long result, long number, const long *arguments,
                         const struct syscall_state *state);

#endif
