/* Resolves a path as the kernel does, one part at a time. A part that was found to be no symlink is
 * trusted for a second, or until this process changes a name. A symlink is read every time. */
#ifndef IOSONDE_RESOLVE_H
#define IOSONDE_RESOLVE_H

#include "runtime/names.h"

struct lookup {
    struct thread *thread;
    struct path_buffers *paths;
    uint64_t now;

    struct trust trust;       /* ends with the first of the parts' */
    size_t size;              /* of paths->resolved */
    uint64_t id;              /* its hash */
    struct spool_file *known; /* this thread's file of that name, or NULL */
    bool is_plain;            /* the last part exists and is no symlink */
    bool lacks_part;          /* a part could not be looked at */
    unsigned links;           /* followed so far */
};

struct trust trust_begin(const struct thread *thread, uint32_t generation, uint64_t now);

static inline bool trust_holds(struct trust trust, uint32_t generation, uint64_t now)
{
    return trust.generation == generation && now < trust.until;
}

/* Fills paths->resolved from an absolute path. False if the result would be too long. */
bool lookup_resolve(struct lookup *lookup, const char *path, size_t size, enum last_link last);

/* Sets `id` and `known` for the first `size` bytes of paths->resolved. */
void lookup_find(struct lookup *lookup);

/* Writes the path of an open file, and returns its size, or 0. */
size_t descriptor_read_path(int fd, char *path);

#endif
