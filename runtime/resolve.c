#include "runtime/resolve.h"

#include <stdio.h>

#include "common/hash.h"
#include "common/sys.h"
#include "common/text.h"
#include "runtime/mounts.h"
#include "runtime/store.h"

enum { MAX_LINKS = 40 };

#define TRUST_NS 1e9

struct trust trust_begin(const struct thread *thread, uint32_t generation, uint64_t now)
{
    const struct store *store = thread->held.store;
    double ns_per_tick;
    if (store)
        __atomic_load(&store->header->scale.ns_per_tick, &ns_per_tick, __ATOMIC_RELAXED);
    else
        ns_per_tick = clock_calibrate().ns_per_tick;
    return (struct trust){now + (uint64_t)(TRUST_NS / ns_per_tick), generation};
}

void lookup_find(struct lookup *lookup)
{
    const char *path = lookup->paths->resolved;
    lookup->id = hash_bytes(path, lookup->size);
    lookup->known = file_find(lookup->thread, lookup->id, path, lookup->size);
}

/* Whether paths->resolved is still known to have no symlink in it. */
static bool rely_on_known(struct lookup *lookup)
{
    lookup_find(lookup);
    const struct spool_file *file = lookup->known;
    if (!file || !trust_holds(file->trust, lookup->trust.generation, lookup->now))
        return false;
    lookup->trust.until = min_u64(lookup->trust.until, file->trust.until);
    return true;
}

static void remember_directory(struct lookup *lookup)
{
    const char *path = lookup->paths->resolved;
    if (!lookup->known && lane_may_spend(lookup->thread, FOR_FILE)) {
        const struct mount *mount = mount_find(path, lookup->size, lookup->now);
        /* Without the block size: the program may never use this file system itself. */
        struct file_name name = {lookup->id, path, mount->fs_type, lookup->size,
                                 .mount_size = mount->size};
        lookup->known = file_add(lookup->thread, &name, FOR_FILE);
    }
    if (lookup->known)
        lookup->known->trust = lookup->trust;
    else
        lookup->trust.until = 0; /* a name is trusted no longer than its directory */
}

/* Ends a link's target, without the mark that /proc puts on a file that has lost its name. */
static size_t without_deleted_mark(char *target, size_t size)
{
    static const char mark[] = " (deleted)";
    target[size] = '\0';
    if (text_ends_with(target, mark))
        target[size -= strlen(mark)] = '\0';
    return size;
}

/* If paths->resolved is a symlink, returns the size of its target, which is in paths->link. */
static size_t read_link(struct lookup *lookup, bool is_last)
{
    struct path_buffers *paths = lookup->paths;
    lookup->is_plain = rely_on_known(lookup);
    if (lookup->is_plain)
        return 0;
    long size = SYS(SYS_readlinkat, AT_FDCWD, paths->resolved, paths->link, PATH_MAX - 1);
    lookup->is_plain = size == -EINVAL;
    lookup->lacks_part |= size < 0 && !lookup->is_plain;
    bool is_in_proc = text_starts_with(paths->resolved, "/proc/");
    if (lookup->is_plain && !is_last && !is_in_proc)
        remember_directory(lookup);
    if (size > 0 && is_in_proc)
        size = (long)without_deleted_mark(paths->link, (size_t)size);
    return size > 0 && lookup->links++ < MAX_LINKS ? (size_t)size : 0;
}

static void drop_last_part(struct lookup *lookup)
{
    while (lookup->size && lookup->paths->resolved[--lookup->size] != '/')
        continue;
    lookup->is_plain = false;
}

/* Puts a link's target in front of what remains. Returns the new remainder, or NULL. */
static const char *splice_link(struct lookup *lookup, size_t link_size, const char *rest)
{
    struct path_buffers *paths = lookup->paths;
    if (link_size + strlen(rest) >= PATH_MAX)
        return NULL;
    memmove(paths->rest + link_size, rest, strlen(rest) + 1);
    memcpy(paths->rest, paths->link, link_size);
    drop_last_part(lookup);
    if (*paths->rest == '/')
        lookup->size = 0;
    return paths->rest;
}

/* Most paths end in a name in a directory that is known. Returns what is left to walk. */
static const char *skip_known_directory(struct lookup *lookup, const char *path, size_t size)
{
    lookup->size = (size_t)((const char *)memrchr(path, '/', size) - path);
    memcpy(lookup->paths->resolved, path, lookup->size);
    if (lookup->size < 2 || !rely_on_known(lookup))
        lookup->size = 0;
    return path + lookup->size;
}

static bool is_dots(const char *part, size_t size)
{
    return *part == '.' && size <= 2 && part[size - 1] == '.';
}

static bool add_part(struct lookup *lookup, const char *part, size_t size)
{
    char *resolved = lookup->paths->resolved;
    if (lookup->size + 1 + size >= PATH_MAX)
        return false;
    resolved[lookup->size] = '/';
    *(char *)mempcpy(resolved + lookup->size + 1, part, size) = '\0';
    lookup->size += 1 + size;
    lookup->is_plain = false;
    return true;
}

/* For a path whose last part was not read. */
static bool finish(struct lookup *lookup, bool is_plain)
{
    if (!lookup->size)
        lookup->paths->resolved[lookup->size++] = '/';
    lookup->paths->resolved[lookup->size] = '\0';
    lookup->is_plain = is_plain && !lookup->lacks_part;
    lookup_find(lookup);
    return true;
}

bool lookup_resolve(struct lookup *lookup, const char *path, size_t size, enum last_link last)
{
    const char *rest = skip_known_directory(lookup, path, size);
    while (rest && *(rest += strspn(rest, "/"))) {
        const char *part = rest;
        rest = strchrnul(rest, '/');
        size_t part_size = (size_t)(rest - part);
        if (is_dots(part, part_size)) {
            if (part_size == 2)
                drop_last_part(lookup);
            continue;
        }
        if (!add_part(lookup, part, part_size))
            return false;
        if (!*rest && last != FOLLOW_LINK)
            return finish(lookup, last == NO_LINK);
        size_t link_size = read_link(lookup, !*rest);
        if (link_size)
            rest = splice_link(lookup, link_size, rest);
    }
    return rest && (lookup->is_plain || finish(lookup, false));
}

size_t descriptor_read_path(int fd, char *path)
{
    char link[48];
    snprintf(link, sizeof link, "/proc/thread-self/fd/%d", fd);
    long size = SYS(SYS_readlinkat, AT_FDCWD, link, path, PATH_MAX - 1);
    return size > 0 && *path == '/' ? without_deleted_mark(path, (size_t)size) : 0;
}
