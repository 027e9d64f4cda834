#include "common/sys.h"

#include <dirent.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int sys_write_at(int fd, const void *data, size_t size, uint64_t offset)
{
    for (size_t done = 0; done < size;) {
        long written = SYS(SYS_pwrite64, fd, (const char *)data + done, size - done, offset + done);
        if (written > 0)
            done += (size_t)written;
        else if (written != -EINTR)
            return written ? (int)written : -EIO;
    }
    return 0;
}

long sys_read_at(int fd, void *data, size_t size, uint64_t offset)
{
    size_t done = 0;
    while (done < size) {
        long got = SYS(SYS_pread64, fd, (char *)data + done, size - done, offset + done);
        if (got == 0)
            break;
        if (got > 0)
            done += (size_t)got;
        else if (got != -EINTR)
            return got;
    }
    return (long)done;
}

struct listing {
    char path[PATH_MAX];
    _Alignas(8) char entries[32768];
};

static int list_open_directory(int fd, const char *directory, struct listing *listing,
                               sys_entry_fn *visit, void *context)
{
    long size;
    while ((size = SYS(SYS_getdents64, fd, listing->entries, sizeof listing->entries)) > 0) {
        for (long at = 0; at < size;) {
            const struct dirent64 *entry = (const void *)(listing->entries + at);
            const char *name = entry->d_name;
            bool is_dots = !strcmp(name, ".") || !strcmp(name, "..");
            if (!is_dots && snprintf(listing->path, PATH_MAX, "%s/%s", directory, name) < PATH_MAX)
                visit(listing->path, name, context);
            at += entry->d_reclen;
        }
    }
    return (int)size;
}

int sys_list(const char *directory, sys_entry_fn *visit, void *context)
{
    int fd = sys_open(directory, O_RDONLY | O_DIRECTORY, 0);
    if (fd < 0)
        return fd;
    struct listing *listing = sys_allocate(sizeof *listing);
    int result = listing ? list_open_directory(fd, directory, listing, visit, context) : -ENOMEM;
    sys_release(listing, sizeof *listing);
    sys_close(fd);
    return result;
}

int sys_open_temporary(void)
{
    const char *directory = secure_getenv("TMPDIR");
    return sys_open(directory && *directory ? directory : "/tmp", O_RDWR | O_TMPFILE, 0600);
}
