/* Calls that are only counted and timed. */
#include <linux/fs.h>
#include <sys/ioctl.h>

#include "common/sys.h"
#include "modules/posix/posix.h"

static uint64_t *counter_of(struct target target, enum operation operation)
{
    switch (operation) {
    case OP_STAT:
        return &lookups_of(target)->stats;
    case OP_FSYNC:
        return &upkeep_of(target)->fsyncs;
    case OP_FDATASYNC:
        return &upkeep_of(target)->fdsyncs;
    case OP_OTHER_SYNC:
        return &upkeep_of(target)->other_syncs;
    case OP_LOCK:
        return &upkeep_of(target)->locks;
    case OP_TRUNCATE:
        return &upkeep_of(target)->truncates;
    case OP_ALLOCATE:
        return &upkeep_of(target)->fallocates;
    case OP_CLONE:
        return &upkeep_of(target)->clones;
    case OP_UNLINK:
        return &names_of(target)->unlinks;
    case OP_LINK:
        return &names_of(target)->links;
    case OP_MKDIR:
        return &names_of(target)->mkdirs;
    case OP_RMDIR:
        return &names_of(target)->rmdirs;
    case OP_OPEN_DIRECTORY:
        return &names_of(target)->opendirs;
    case OP_READ_DIRECTORY:
        return &names_of(target)->dir_reads;
    case OP_WALK:
        return &names_of(target)->walks;
    default:
        return &lookups_of(target)->others;
    }
}

static uint64_t *timer_of(struct target target, enum operation operation)
{
    if (operation >= OP_FSYNC && operation <= OP_OTHER_SYNC)
        return &waits_of(target)->sync_time;
    if (operation == OP_LOCK)
        return &waits_of(target)->lock_time;
    if (operation >= OP_UNLINK && operation <= OP_WALK)
        return &waits_of(target)->dir_time;
    return &opens_of(target)->meta_time;
}

void posix_on_file(struct call *call, const struct spool_file *file, enum operation operation)
{
    if (!call_on(call, MODULE_POSIX, file))
        return;
    ++*counter_of(call->target, operation);
    *timer_of(call->target, operation) += call_duration(call);
}

void posix_on_descriptor(struct call *call, int fd, enum operation operation)
{
    posix_on_file(call, descriptor_file(call, fd), operation);
}

void posix_on_path(struct call *call, int directory, const char *path, enum last_link last,
                   enum operation operation)
{
    bool is_on_descriptor =
        directory != AT_FDCWD && path_is_readable(call, path) && (!path || !*path);
    if (!is_on_descriptor || descriptor_is_watched(directory))
        posix_on_file(call, file_at(call, directory, path, last), operation);
}

void posix_on_no_file(struct call *call, enum operation operation)
{
    posix_on_file(call, file_unnamed(call), operation);
}

bool posix_ioctl_matters(int fd, unsigned long request)
{
    return (request == FICLONE || request == FICLONERANGE) && descriptor_is_watched(fd);
}

void posix_symlink(struct call *call, int directory, const char *path)
{
    posix_on_path(call, directory, path, KEEP_LINK, OP_LINK);
    names_have_changed();
}

/* A directory or a symlink may lie on the way to other files. The type alone needs no server. */
static void note_new_name(const struct call *call, const struct spool_file *file, int directory,
                          const char *path)
{
    struct statx status = {0};
    SYS(SYS_statx, directory, path, AT_SYMLINK_NOFOLLOW | AT_STATX_DONT_SYNC, STATX_TYPE, &status);
    if (S_ISDIR(status.stx_mode))
        names_note_moved_directory(call, file);
    else if (!S_ISREG(status.stx_mode))
        names_have_changed();
}

void posix_link(struct call *call, int directory, const char *path)
{
    const struct spool_file *file = file_at(call, directory, path, KEEP_LINK);
    posix_on_file(call, file, OP_LINK);
    if (!call->error)
        note_new_name(call, file, directory, path);
}

void posix_rename(struct call *call, int from_directory, const char *from, int to_directory,
                  const char *to, unsigned flags)
{
    const struct spool_file *source = file_at(call, from_directory, from, KEEP_LINK);
    if (!call->error) {
        const struct spool_file *file = file_at(call, to_directory, to, KEEP_LINK);
        struct names *names = names_of(target_for(call->target.thread, MODULE_POSIX, file));
        names->rename_targets++;
        if (!names->renamed_from.value)
            names->renamed_from = (struct owned){call->end, source->id};
        if (flags & RENAME_EXCHANGE)
            names_have_changed();
        else
            note_new_name(call, file, to_directory, to);
    }
    if (call_on(call, MODULE_POSIX, source)) {
        names_of(call->target)->rename_sources++;
        waits_of(call->target)->dir_time += call_duration(call);
    }
}

void posix_change_directory(struct call *call, int directory, const char *path, bool is_root)
{
    if (call->error) {
        posix_on_path(call, directory, path, FOLLOW_LINK, OP_OTHER);
        return;
    }
    if (is_root)
        names_have_changed();
    names_note_directory_change();
    posix_on_path(call, AT_FDCWD, ".", KEEP_LINK, OP_OTHER);
}

/* The walk is not timed, because most of its time may be the program's own, in the callback. */
void posix_begin_walk(const char *path)
{
    struct call call;
    names_distrust_working_directory();
    if (call_begin_instant(&call, LAYER_POSIX)) {
        posix_on_path(&call, AT_FDCWD, path, FOLLOW_LINK, OP_WALK);
        call_end(&call);
    }
}
