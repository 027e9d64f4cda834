/* Which file system a path is on. */
#ifndef IOSONDE_MOUNTS_H
#define IOSONDE_MOUNTS_H

#include "common/base.h"

struct mount {
    const char *path, *fs_type;
    const char *device, *root;    /* the directory of that device which it shows */
    size_t size;                  /* of the path */
    uint32_t block_size;          /* 0 until it is needed */
    const struct mount *original; /* likewise; itself unless it is a bind mount */
};

/* `path` is absolute and free of symlinks. Where the table has no mount for it, gives a root of
 * unknown type. A mount stays valid for the life of the process. */
struct mount *mount_find(const char *path, size_t size, uint64_t now);

uint32_t mount_block_size(struct mount *mount);

/* If `mount` is a bind mount, writes the path that the same file has under the mount of its whole
 * file system, and returns that path's size. Or else returns 0. */
size_t mount_original_path(struct mount *mount, const char *path, char *out, size_t capacity);

#endif
