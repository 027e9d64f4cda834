/* File calls that a program makes through syscall(). They go to the same hooks as the functions. */
#include <linux/openat2.h>

#include "common/sys.h"
#include "modules/posix/posix.h"

bool posix_syscall_matters(const struct call *call, long number, long first_argument,
                           long second_argument)
{
    switch (number) {
    case SYS_read:
    case SYS_write:
    case SYS_pread64:
    case SYS_pwrite64:
    case SYS_readv:
    case SYS_writev:
    case SYS_preadv:
    case SYS_pwritev:
    case SYS_preadv2:
    case SYS_pwritev2:
    case SYS_lseek:
    case SYS_fsync:
    case SYS_fdatasync:
    case SYS_getdents64:
        return descriptor_is_watched((int)first_argument);
    case SYS_fcntl:
        return posix_fcntl_matters((int)first_argument, (int)second_argument);
    case SYS_io_submit:
    case SYS_io_getevents:
    case SYS_io_uring_setup:
        return !call_is_inside(call, LAYER_POSIX); /* libaio's own, which is counted already */
#ifdef SYS_open
    case SYS_open:
    case SYS_dup2:
#endif
    case SYS_openat:
    case SYS_openat2:
    case SYS_close:
    case SYS_close_range:
    case SYS_dup:
    case SYS_dup3:
    case SYS_statx:
    case SYS_renameat2:
    case SYS_copy_file_range:
    case SYS_splice:
    case SYS_sendfile:
        return true;
    default:
        return false;
    }
}

void posix_before_syscall(long number, const long *arguments, struct syscall_state *state)
{
    if (number == SYS_close)
        state->closed = descriptor_forget((int)arguments[0]);
    else if (number == SYS_close_range)
        posix_close_many((unsigned)arguments[0], (unsigned)arguments[1], (int)arguments[2]);
    else if (number == SYS_io_submit)
        posix_queue_expect(&state->batch, (void *)arguments[2], arguments[2] ? arguments[1] : 0);
}

static uintptr_t vector_addresses(long result, const long *word)
{
    return result < 0 ? 0 : posix_addresses((void *)word[1], (int)word[2]);
}

static bool after_descriptor_call(struct call *call, long result, long number, const long *word)
{
    int fd = (int)word[0];
    bool has_cursor =
        number == SYS_read || number == SYS_write || number == SYS_readv || number == SYS_writev;
    off_t offset = has_cursor ? AT_CURSOR : word[3];
    if (number == SYS_read || number == SYS_pread64)
        posix_read(call, result, fd, (uintptr_t)word[1], offset);
    else if (number == SYS_write || number == SYS_pwrite64)
        posix_write(call, result, fd, (uintptr_t)word[1], offset);
    else if (number == SYS_readv || number == SYS_preadv || number == SYS_preadv2)
        posix_read(call, result, fd, vector_addresses(result, word), offset);
    else if (number == SYS_writev || number == SYS_pwritev || number == SYS_pwritev2)
        posix_write(call, result, fd, vector_addresses(result, word),
                    posix_write_offset(offset, number == SYS_pwritev2 ? (int)word[5] : 0));
    else if (number == SYS_sendfile)
        posix_copy(call, result, (int)word[1], (void *)word[2], fd, NULL);
    else if (number == SYS_fcntl)
        posix_fcntl(call, (int)result, fd, (int)word[1], word[2]);
    else if (number == SYS_lseek)
        posix_seek(call, result, fd);
    else if (number == SYS_fsync || number == SYS_fdatasync)
        posix_on_descriptor(call, fd, number == SYS_fsync ? OP_FSYNC : OP_FDATASYNC);
    else if (number == SYS_getdents64)
        posix_on_descriptor(call, fd, OP_READ_DIRECTORY);
    else if (number == SYS_copy_file_range || number == SYS_splice)
        posix_copy(call, result, fd, (void *)word[1], (int)word[2], (void *)word[3]);
    else
        return false;
    return true;
}

static void after_openat2(struct call *call, int fd, const long *word)
{
    struct open_how how = fd < 0 ? (struct open_how){0} : *(const struct open_how *)word[2];
    if (how.resolve) /* the path may not mean what it usually does */
        posix_open_nameless(call, fd, (int)how.flags, (mode_t)how.mode);
    else
        posix_open(call, fd, (int)word[0], (void *)word[1], (int)how.flags, (mode_t)how.mode);
}

void posix_after_syscall(struct call *call, long result, long number, const long *arguments,
                         const struct syscall_state *state)
{
    const long *word = arguments;
    switch (after_descriptor_call(call, result, number, word) ? -1 : number) {
#ifdef SYS_open
    case SYS_open:
        posix_open(call, (int)result, AT_FDCWD, (void *)word[0], (int)word[1], (mode_t)word[2]);
        break;
    case SYS_dup2:
#endif
    case SYS_dup:
    case SYS_dup3:
        posix_dup(call, (int)result, (int)word[0]);
        break;
    case SYS_openat:
        posix_open(call, (int)result, (int)word[0], (void *)word[1], (int)word[2], (mode_t)word[3]);
        break;
    case SYS_openat2:
        after_openat2(call, (int)result, word);
        break;
    case SYS_close:
        posix_close(call, state->closed);
        break;
    case SYS_statx:
        posix_on_path(call, (int)word[0], (void *)word[1],
                      word[2] & AT_SYMLINK_NOFOLLOW ? KEEP_LINK : FOLLOW_LINK, OP_STAT);
        break;
    case SYS_renameat2:
        posix_rename(call, (int)word[0], (void *)word[1], (int)word[2], (void *)word[3],
                     (unsigned)word[4]);
        break;
    case SYS_io_submit:
        posix_queue_submitted(call, &state->batch, (void *)word[2], word[2] ? word[1] : 0, result);
        break;
    case SYS_io_getevents:
        posix_queue_reaped(call, (void *)word[3], result);
        break;
    case SYS_io_uring_setup:
        posix_ring_created(call);
        break;
    default:
        break;
    }
}
