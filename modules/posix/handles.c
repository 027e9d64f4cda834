/* Calls that make, copy and close descriptors. */
#include <linux/close_range.h>

#include "common/sys.h"
#include "modules/posix/posix.h"
#include "runtime/trace.h"

static bool has_ring;

static bool is_tmpfile(int flags)
{
    return (flags & O_TMPFILE) == O_TMPFILE;
}

/* As in Darshan, sequence is judged afresh after each open and close. */
static void forget_last_bytes(struct target target)
{
    for (enum direction direction = 0; direction < DIRECTIONS; direction++) {
        struct placement *placement = ref_get(&target.record->groups[GROUP_PLACEMENT + direction]);
        if (placement)
            placement->last_byte = 0;
    }
}

static void count_open(struct call *call, int fd, const struct spool_file *file, int flags,
                       mode_t mode)
{
    if (!call_on(call, MODULE_POSIX, file))
        return;
    descriptor_open(call, fd, file, flags & O_APPEND);
    call_count_open(call);
    forget_last_bytes(call->target);
    if (posix_takes_mode(flags) && mode)
        creation_of(call->target)->mode = (struct owned){call->end, mode};
    if (UNLIKELY(__atomic_load_n(&has_ring, __ATOMIC_RELAXED)) && !(flags & O_DIRECTORY))
        upkeep_of(call->target)->ring_opens++;
}

void posix_open(struct call *call, int fd, int directory, const char *path, int flags, mode_t mode)
{
    bool is_new = (flags & (O_CREAT | O_EXCL)) == (O_CREAT | O_EXCL);
    enum last_link unfollowed = flags & O_PATH ? KEEP_LINK : NO_LINK;
    enum last_link last = is_new || flags & O_NOFOLLOW ? unfollowed : FOLLOW_LINK;
    count_open(call, fd,
               is_tmpfile(flags) && fd >= 0 ? file_behind(call, fd)
                                            : file_at(call, directory, path, last),
               flags, mode);
}

void posix_open_nameless(struct call *call, int fd, int flags, mode_t mode)
{
    count_open(call, fd, file_behind(call, fd), flags, mode);
}

void posix_close(struct call *call, const struct spool_file *file)
{
    if (file && call_on(call, MODULE_POSIX, file)) {
        call_count_close(call);
        forget_last_bytes(call->target);
    }
}

void posix_close_many(unsigned first, unsigned last, int flags)
{
    if (!((unsigned)flags & CLOSE_RANGE_CLOEXEC) && thread_get())
        descriptors_forget(first, last);
}

/* A copy of a pipe or terminal is no event, but it may close a file, as when a shell ends a
 * redirection. */
static void trace_replaced_file(struct call call, int copy)
{
    const struct descriptor *replaced = descriptor_at(copy);
    if (replaced && replaced->file && call_on(&call, MODULE_POSIX, replaced->file))
        trace_call(&call, SIGNATURE("closed_by_dup -:result S:fd"), VALUES(0, (uint64_t)copy));
}

void posix_dup(struct call *call, int copy, int fd)
{
    bool is_watched = descriptor_is_watched(fd);
    const struct spool_file *file = is_watched ? descriptor_file(call, fd) : NULL;
    if (copy >= 0 && !file && call_is_traced(call))
        trace_replaced_file(*call, copy);
    if (copy >= 0)
        descriptor_copy(fd, copy);
    if (file && call_on(call, MODULE_POSIX, file)) {
        call_count_open(call);
        lookups_of(call->target)->dups++;
    }
}

static bool is_dup_command(int command)
{
    return command == F_DUPFD || command == F_DUPFD_CLOEXEC;
}

static bool is_lock_command(int command)
{
    return command == F_GETLK || command == F_SETLK || command == F_SETLKW ||
           command == F_OFD_GETLK || command == F_OFD_SETLK || command == F_OFD_SETLKW;
}

/* Reading or setting flags never reaches the file system, and some programs do it to every number.
 */
bool posix_fcntl_matters(int fd, int command)
{
    return is_dup_command(command) || (command != F_GETFD && command != F_SETFD &&
                                       command != F_GETFL && descriptor_is_watched(fd));
}

/* The flag belongs to every copy of the descriptor, and we do not know which those are. */
static void reread_append_flags(const struct spool_file *file)
{
    for (int fd = 0; fd < descriptors_end(); fd++) {
        struct descriptor *descriptor = descriptor_at(fd);
        if (descriptor && descriptor->file == file) {
            descriptor->appends = SYS(SYS_fcntl, fd, F_GETFL) & O_APPEND;
            descriptor->asks_kernel = true;
        }
    }
}

void posix_fcntl(struct call *call, int result, int fd, int command, long argument)
{
    if (is_dup_command(command)) {
        posix_dup(call, result, fd);
        return;
    }
    posix_on_descriptor(call, fd, is_lock_command(command) ? OP_LOCK : OP_OTHER);
    const struct descriptor *descriptor = descriptor_at(fd);
    if (command == F_SETFL && !call->error && descriptor &&
        descriptor->appends != !!(argument & O_APPEND))
        reread_append_flags(descriptor->file);
}

bool posix_stream_is_file(const FILE *stream)
{
    return descriptor_of_stream(stream) >= 0 && descriptor_is_watched(stream->_fileno);
}

void posix_fileno(struct call *call, int fd)
{
    if (call_on(call, MODULE_POSIX, descriptor_file(call, fd))) {
        call_count_open(call);
        lookups_of(call->target)->filenos++;
    }
}

/* From now on, any open file may have bytes moved where no wrapper sees it. */
void posix_ring_created(struct call *call)
{
    if (!call_on(call, MODULE_POSIX, file_unnamed(call)))
        return;
    upkeep_of(call->target)->rings++;
    if (__atomic_exchange_n(&has_ring, true, __ATOMIC_RELAXED))
        return;
    for (int fd = 0; fd < descriptors_end(); fd++) {
        const struct descriptor *descriptor = descriptor_at(fd);
        const struct spool_file *file = descriptor ? descriptor->file : NULL;
        if (file)
            upkeep_of(target_for(call->target.thread, MODULE_POSIX, file))->ring_opens++;
    }
}

void posix_open_directory(struct call *call, DIR *stream, const char *path)
{
    const struct spool_file *file = file_at(call, AT_FDCWD, path, FOLLOW_LINK);
    if (stream)
        descriptor_open(call, dirfd(stream), file, false);
    posix_on_file(call, file, OP_OPEN_DIRECTORY);
}

void posix_close_directory(struct call *call, const struct spool_file *file)
{
    if (file)
        posix_on_file(call, file, OP_CLOSE_DIRECTORY);
}
