/* A name is resolved as the kernel resolves it, one part at a time. A part that was found to be no
 * symlink is trusted for a second, or until this process changes a name. So a file that is opened
 * again costs one hash, and a new file in a known directory one readlink. */
#include "runtime/names.h"

#include <stdio.h>

#include "common/hash.h"
#include "common/sys.h"
#include "common/text.h"
#include "runtime/descriptors.h"
#include "runtime/filters.h"
#include "runtime/mounts.h"
#include "runtime/store.h"

enum { MAX_LINKS = 40 };

#define TRUST_NS 1e9

static uint32_t generation = 1;
static bool cwd_is_untrusted, has_system_data;

void names_have_changed(void)
{
    __atomic_fetch_add(&generation, 1, __ATOMIC_RELEASE);
}

void names_distrust_working_directory(void)
{
    __atomic_store_n(&cwd_is_untrusted, true, __ATOMIC_RELAXED);
}

struct lookup {
    struct thread *thread;
    struct path_buffers *paths;
    uint64_t now;
    uint32_t generation;
    size_t size;    /* of paths->resolved */
    bool is_plain;  /* the last part exists and is no symlink */
    unsigned links; /* followed so far */
};

static struct lookup lookup_for(const struct call *call)
{
    struct thread *thread = call->target.thread;
    return (struct lookup){thread, &thread->paths, call->end,
                           .generation = __atomic_load_n(&generation, __ATOMIC_ACQUIRE)};
}

static uint64_t end_of_trust(const struct lookup *lookup)
{
    const struct store *store = lookup->thread->held.store;
    double ns_per_tick;
    if (store)
        __atomic_load(&store->header->scale.ns_per_tick, &ns_per_tick, __ATOMIC_RELAXED);
    else
        ns_per_tick = clock_calibrate().ns_per_tick;
    return lookup->now + (uint64_t)(TRUST_NS / ns_per_tick);
}

static bool is_trusted(const struct lookup *lookup, const struct spool_file *file)
{
    return file && file->generation == lookup->generation && lookup->now < file->trusted_until;
}

static void trust(const struct lookup *lookup, struct spool_file *file)
{
    file->generation = lookup->generation;
    file->trusted_until = end_of_trust(lookup);
}

static struct spool_file *find(const struct lookup *lookup, const char *path, size_t size)
{
    return file_find(lookup->thread, hash_bytes(path, size), path, size);
}

const struct spool_file *file_unnamed(const struct call *call)
{
    return file_pseudo(call->target.thread, "<unnamed>", RECORD_NOT_A_FILE);
}

static const struct spool_file *file_unlogged(const struct call *call)
{
    return file_pseudo(call->target.thread, "<files of MPI_Init>", RECORD_SYSTEM | RECORD_UNLOGGED);
}

static struct file_name describe(const char *path, size_t size, struct mount *mount)
{
    return (struct file_name){.id = hash_bytes(path, size),
                              .name = path,
                              .size = size,
                              .fs_type = mount ? mount->fs_type : "",
                              .mount_size = mount ? mount->size : 0,
                              .block_size = mount ? mount_block_size(mount) : 0};
}

static const struct spool_file *fold(const struct lookup *lookup, const char *path, size_t size,
                                     struct verdict verdict)
{
    bool is_system = verdict.flag == RECORD_SYSTEM;
    /* A system directory may span mounts, and is not worth reading the mount table for. */
    struct mount *mount = is_system ? NULL : mount_find(path, size, lookup->now);
    struct file_name name = describe(path, size, mount);
    name.flags = verdict.flag;
    const struct spool_file *file = file_fold(
        lookup->thread, &name, max_u64(verdict.directory_size, name.mount_size),
        is_system ? "<system files>" : "<excluded files>", is_system ? FOR_TOTALS : FOR_DIRECTORY);
    return file ? file : file_overflow(lookup->thread, name);
}

/* Moves a path under a bind mount to where its file system is mounted whole. */
static struct mount *leave_bind_mount(struct lookup *lookup, struct mount *mount)
{
    struct path_buffers *paths = lookup->paths;
    size_t size = mount_original_path(mount, paths->resolved, paths->rest, PATH_MAX);
    if (!size || filter_system_directory(paths->rest))
        return mount;
    memcpy(paths->resolved, paths->rest, size + 1);
    lookup->size = size;
    lookup->is_plain = false;
    return mount_find(paths->resolved, size, lookup->now);
}

/* The file for paths->resolved. */
static const struct spool_file *admit(struct lookup *lookup, const char *given)
{
    char *path = lookup->paths->resolved;
    struct verdict verdict = filter_judge(path, given, lookup->paths->link);
    if (verdict.flag)
        return fold(lookup, path, lookup->size, verdict);
    struct mount *mount = leave_bind_mount(lookup, mount_find(path, lookup->size, lookup->now));
    struct file_name name = describe(path, lookup->size, mount);
    struct spool_file *file = file_find(lookup->thread, name.id, path, name.size);
    if (!file)
        file = file_add(lookup->thread, &name, FOR_FILE);
    if (!file)
        return file_overflow(lookup->thread, name);
    file->admitted = true;
    file->block_size = name.block_size;
    if (lookup->is_plain)
        trust(lookup, file);
    return file;
}

static void remember_directory(const struct lookup *lookup, struct spool_file *known)
{
    const char *path = lookup->paths->resolved;
    if (!known && lane_may_spend(lookup->thread, FOR_FILE)) {
        struct mount *mount = mount_find(path, lookup->size, lookup->now);
        /* Without the block size: the program may never use this file system itself. */
        struct file_name name = describe(path, lookup->size, NULL);
        name.fs_type = mount->fs_type;
        name.mount_size = mount->size;
        known = file_add(lookup->thread, &name, FOR_FILE);
    }
    if (known)
        trust(lookup, known);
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
    struct spool_file *known = is_last ? NULL : find(lookup, paths->resolved, lookup->size);
    lookup->is_plain = true;
    if (is_trusted(lookup, known))
        return 0;
    long size = SYS(SYS_readlinkat, AT_FDCWD, paths->resolved, paths->link, PATH_MAX - 1);
    lookup->is_plain = size == -EINVAL;
    bool is_in_proc = text_starts_with(paths->resolved, "/proc/");
    if (lookup->is_plain && !is_last && !is_in_proc)
        remember_directory(lookup, known);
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

/* Fills paths->resolved. False if the result would be too long. */
static bool resolve(struct lookup *lookup, const char *rest, enum last_link last)
{
    char *resolved = lookup->paths->resolved;
    while (rest && *(rest += strspn(rest, "/"))) {
        const char *part = rest;
        rest = strchrnul(rest, '/');
        size_t size = (size_t)(rest - part);
        if (*part == '.' && size <= 2 && part[size - 1] == '.') {
            if (size == 2)
                drop_last_part(lookup);
            continue;
        }
        if (lookup->size + 1 + size >= PATH_MAX)
            return false;
        resolved[lookup->size] = '/';
        *(char *)mempcpy(resolved + lookup->size + 1, part, size) = '\0';
        lookup->size += 1 + size;
        lookup->is_plain = false;
        size_t link_size = *rest || last == FOLLOW_LINK ? read_link(lookup, !*rest) : 0;
        if (link_size)
            rest = splice_link(lookup, link_size, rest);
    }
    if (!lookup->size)
        resolved[lookup->size++] = '/';
    resolved[lookup->size] = '\0';
    return rest;
}

/* Writes the path of an open file, and returns its size, or 0. */
static size_t read_descriptor_path(int fd, char *path)
{
    char link[48];
    snprintf(link, sizeof link, "/proc/thread-self/fd/%d", fd);
    long size = SYS(SYS_readlinkat, AT_FDCWD, link, path, PATH_MAX - 1);
    return size > 0 && *path == '/' ? without_deleted_mark(path, (size_t)size) : 0;
}

const struct spool_file *file_behind(const struct call *call, int fd)
{
    struct lookup lookup = lookup_for(call);
    char *path = lookup.paths->resolved;
    if (lookup.thread->is_starting_mpi)
        return file_unlogged(call);
    lookup.size = read_descriptor_path(fd, path);
    if (!lookup.size)
        return file_unnamed(call);
    if (text_starts_with(path, "/memfd:"))
        return file_pseudo(lookup.thread, "<memory files>", RECORD_SYSTEM);
    return admit(&lookup, path);
}

static size_t copy_working_directory(const struct lookup *lookup, char *out)
{
    struct path_buffers *paths = lookup->paths;
    if (paths->cwd_generation != lookup->generation || lookup->now >= paths->cwd_trusted_until ||
        __atomic_load_n(&cwd_is_untrusted, __ATOMIC_RELAXED)) {
        long size = SYS(SYS_getcwd, paths->cwd, sizeof paths->cwd);
        paths->cwd_size = size > 0 && *paths->cwd == '/' ? (uint32_t)size - 1 : 0;
        paths->cwd_generation = lookup->generation;
        paths->cwd_trusted_until = end_of_trust(lookup);
    }
    memcpy(out, paths->cwd, paths->cwd_size);
    return paths->cwd_size;
}

static size_t copy_directory(const struct lookup *lookup, int directory, char *out)
{
    if (directory == AT_FDCWD)
        return copy_working_directory(lookup, out);
    const struct descriptor *descriptor = descriptor_at(directory);
    const struct spool_file *file = descriptor ? descriptor->file : NULL;
    if (!file || file->flags || descriptor->generation != lookup->generation)
        return read_descriptor_path(directory, out);
    memcpy(out, file->name, file->name_size);
    return file->name_size;
}

/* Makes a relative path absolute in paths->given. Returns its size, or 0. */
static size_t join(const struct lookup *lookup, int directory, const char *path)
{
    char *given = lookup->paths->given;
    size_t size = copy_directory(lookup, directory, given);
    while (path[0] == '.' && path[1] == '/')
        path += 2;
    size_t path_size = strnlen(path, PATH_MAX);
    if (!size || size + 1 + path_size >= PATH_MAX)
        return 0;
    if (size > 1)
        given[size++] = '/';
    memcpy(given + size, path, path_size + 1);
    return size + path_size;
}

/* Most system paths need no resolving, since they cannot lead to the program's own files. */
static size_t plain_system_directory(const char *path)
{
    static const char *const ways_out[] = {"..", "/fd/", "/cwd", "/root", "/dev/std"};
    size_t size = setting_number(SET_INCLUDE) ? 0 : filter_system_directory(path);
    for (size_t i = 0; size && i < COUNT_OF(ways_out); i++)
        if (strstr(path, ways_out[i]))
            return 0;
    return size;
}

static const struct spool_file *look_up_slowly(const struct call *call, struct lookup *lookup,
                                               const char *path, size_t size, enum last_link last)
{
    size_t system_size = plain_system_directory(path);
    if (system_size)
        return fold(lookup, path, size, (struct verdict){RECORD_SYSTEM, system_size});
    return resolve(lookup, path, last) ? admit(lookup, path) : file_unnamed(call);
}

bool path_is_mapped(const char *path)
{
    char byte;
    return SYS(SYS_readlinkat, -1, path, &byte, 1) != -EFAULT;
}

/* The kernel may refuse another argument before it looks at the path. */
bool path_is_readable(const struct call *call, const char *path)
{
    if (!path || !call->error || call->error == ENOENT || call->error == EEXIST)
        return true;
    return call->error != EFAULT && path_is_mapped(path);
}

const struct spool_file *file_at(const struct call *call, int directory, const char *path,
                                 enum last_link last)
{
    struct lookup lookup = lookup_for(call);
    if (UNLIKELY(lookup.thread->is_starting_mpi))
        return file_unlogged(call);
    if (call->error == ENAMETOOLONG || !path_is_readable(call, path))
        return file_unnamed(call);
    if (!path || !*path)
        return descriptor_file(call, directory);
    size_t size = *path == '/' ? strnlen(path, PATH_MAX) : join(&lookup, directory, path);
    if (!size || size == PATH_MAX)
        return file_unnamed(call);
    if (*path != '/')
        path = lookup.paths->given;
    const struct spool_file *file = find(&lookup, path, size);
    if (is_trusted(&lookup, file) && file->admitted)
        return file;
    return look_up_slowly(call, &lookup, path, size, last);
}

uint32_t names_generation(void)
{
    return __atomic_load_n(&generation, __ATOMIC_ACQUIRE);
}

/* ROMIO takes a prefix such as "lustre:" as the name of a driver. To Open MPI's own MPI-IO it is
 * part of the file's name. */
static const char *without_driver(const char *path)
{
    static const char drivers[] = ":ufs:nfs:lustre:gpfs:pvfs2:panfs:xfs:daos:ime:quobyte:testfs:";
    size_t size = strcspn(path, ":/");
    for (const char *at = drivers; path[size] == ':' && at[1]; at = strchr(at + 1, ':'))
        if (!strncasecmp(at + 1, path, size + 1))
            return SYS(SYS_faccessat, AT_FDCWD, path, F_OK) ? path + size + 1 : path;
    return path;
}

const struct spool_file *file_of_library(const struct call *call, const char *path,
                                         enum last_link last)
{
    struct call naming = *call;
    naming.error = 0; /* it is no errno */
    const struct spool_file *file =
        path && *path ? file_at(&naming, AT_FDCWD, without_driver(path), last) : file_unnamed(call);
    if (file->flags & RECORD_SYSTEM && !call->error)
        __atomic_store_n(&has_system_data, true, __ATOMIC_RELAXED);
    return file;
}

bool names_have_system_data(void)
{
    return __atomic_load_n(&has_system_data, __ATOMIC_RELAXED);
}
