/* A path that is given again costs one hash, and a new file in a known directory one readlink. */
#include "runtime/names.h"

#include "common/hash.h"
#include "common/sys.h"
#include "common/text.h"
#include "runtime/descriptors.h"
#include "runtime/filters.h"
#include "runtime/mounts.h"
#include "runtime/resolve.h"

static uint32_t generation = 1, directory_changes;
static bool cwd_is_untrusted, has_system_data;

void names_have_changed(void)
{
    __atomic_fetch_add(&generation, 1, __ATOMIC_RELEASE);
}

void names_note_directory_change(void)
{
    __atomic_fetch_add(&directory_changes, 1, __ATOMIC_RELEASE);
}

static uint32_t names_generation(void)
{
    return __atomic_load_n(&generation, __ATOMIC_ACQUIRE);
}

uint32_t names_directory_generation(void)
{
    return names_generation() + __atomic_load_n(&directory_changes, __ATOMIC_ACQUIRE);
}

/* It may bring symlinks to names beneath `file`, which can be trusted only while `file` is. */
void names_note_moved_directory(const struct call *call, const struct spool_file *file)
{
    if (__atomic_load_n(&process->is_threaded, __ATOMIC_RELAXED) || file->flags ||
        trust_holds(file->trust, names_generation(), call->end))
        names_have_changed();
    names_note_directory_change();
}

void names_distrust_working_directory(void)
{
    __atomic_store_n(&cwd_is_untrusted, true, __ATOMIC_RELAXED);
}

static struct lookup lookup_for(const struct call *call)
{
    struct thread *thread = call->target.thread;
    return (struct lookup){thread, &thread->paths, call->end,
                           .trust = trust_begin(thread, names_generation(), call->end)};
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
    return (struct file_name){.name = path,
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
    lookup_find(lookup);
    return mount_find(paths->resolved, size, lookup->now);
}

/* The file for paths->resolved. */
static const struct spool_file *admit(struct lookup *lookup, const char *given)
{
    char *path = lookup->paths->resolved;
    struct verdict verdict = filter_judge(path, given, lookup->paths->link);
    if (verdict.flag)
        return fold(lookup, path, lookup->size, verdict);
    struct spool_file *file = lookup->known;
    if (!file || !file->admitted) {
        struct mount *mount = leave_bind_mount(lookup, mount_find(path, lookup->size, lookup->now));
        struct file_name name = describe(path, lookup->size, mount);
        name.id = lookup->id;
        if (!(file = lookup->known) && !(file = file_add(lookup->thread, &name, FOR_FILE)))
            return file_overflow(lookup->thread, name);
        file->admitted = true;
        file->block_size = name.block_size;
    }
    if (lookup->is_plain)
        file->trust = lookup->trust;
    return file;
}

const struct spool_file *file_behind(const struct call *call, int fd)
{
    struct lookup lookup = lookup_for(call);
    char *path = lookup.paths->resolved;
    if (lookup.thread->is_starting_mpi)
        return file_unlogged(call);
    lookup.size = descriptor_read_path(fd, path);
    if (!lookup.size)
        return file_unnamed(call);
    if (text_starts_with(path, "/memfd:"))
        return file_pseudo(lookup.thread, "<memory files>", RECORD_SYSTEM);
    lookup_find(&lookup);
    return admit(&lookup, path);
}

/* These three write a path to paths->given, and return its size, or 0. */
static size_t copy_working_directory(const struct call *call, struct path_buffers *paths)
{
    uint32_t changes = names_directory_generation();
    if (!trust_holds(paths->cwd_trust, changes, call->end) ||
        __atomic_load_n(&cwd_is_untrusted, __ATOMIC_RELAXED)) {
        long size = SYS(SYS_getcwd, paths->cwd, sizeof paths->cwd);
        paths->cwd_size = size > 0 && *paths->cwd == '/' ? (uint32_t)size - 1 : 0;
        paths->cwd_trust = trust_begin(call->target.thread, changes, call->end);
    }
    memcpy(paths->given, paths->cwd, paths->cwd_size);
    return paths->cwd_size;
}

static size_t copy_open_directory(int fd, struct path_buffers *paths)
{
    struct descriptor *descriptor = descriptor_at(fd);
    const struct spool_file *file = descriptor ? descriptor->file : NULL;
    uint32_t current = names_directory_generation();
    bool has_name = file && !file->flags;
    if (has_name && __atomic_load_n(&descriptor->generation, __ATOMIC_RELAXED) == current) {
        memcpy(paths->given, file->name, file->name_size);
        return file->name_size;
    }
    size_t size = descriptor_read_path(fd, paths->given);
    if (has_name && size == file->name_size && !memcmp(paths->given, file->name, size))
        __atomic_store_n(&descriptor->generation, current, __ATOMIC_RELAXED);
    return size;
}

static size_t make_absolute(const struct call *call, int directory, const char *path)
{
    struct path_buffers *paths = &call->target.thread->paths;
    size_t size = directory == AT_FDCWD ? copy_working_directory(call, paths)
                                        : copy_open_directory(directory, paths);
    while (path[0] == '.' && path[1] == '/')
        path += 2;
    size_t path_size = strnlen(path, PATH_MAX);
    if (!size || size + 1 + path_size >= PATH_MAX)
        return 0;
    if (size > 1)
        paths->given[size++] = '/';
    memcpy(paths->given + size, path, path_size + 1);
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

/* The file that an open system directory is folded into also stands for what is in it. */
static const struct spool_file *system_fold_around(int directory, const char *path)
{
    const struct descriptor *descriptor = descriptor_at(directory);
    const struct spool_file *file = descriptor ? descriptor->file : NULL;
    bool is_closed_in = file && file->flags == RECORD_SYSTEM && !strstr(path, "..") &&
                        !text_starts_with(file->name, "/dev/") &&
                        !text_starts_with(file->name, "/proc/") &&
                        plain_system_directory(file->name);
    return is_closed_in ? file : NULL;
}

static const struct spool_file *look_up(const struct call *call, struct lookup *lookup,
                                        const char *path, size_t size, enum last_link last)
{
    size_t system_size = plain_system_directory(path);
    if (system_size)
        return fold(lookup, path, size, (struct verdict){RECORD_SYSTEM, system_size});
    return lookup_resolve(lookup, path, size, last) ? admit(lookup, path) : file_unnamed(call);
}

/* For a path that is not the trusted name of a record: it has dots, or is folded, missing or new.
 * What is found about a missing file serves only other calls that find it missing. */
NEVER_INLINE const struct spool_file *file_by_alias(const struct call *call, const char *path,
                                                    size_t size, uint64_t id, enum last_link last)
{
    bool is_missing = call->error == ENOENT;
    if (is_missing || (call->error && last == NO_LINK))
        last = KEEP_LINK;
    uint64_t key = id + (is_missing ? NO_LINK + 1 : last);
    struct alias *set = call->target.thread->paths.aliases[key % ALIAS_SETS];
    for (const struct alias *alias = set; alias != set + ALIAS_WAYS; alias++)
        if (alias->key == key && trust_holds(alias->trust, names_generation(), call->end))
            return alias->file;
    struct lookup lookup = lookup_for(call);
    const struct spool_file *file = look_up(call, &lookup, path, size, last);
    bool is_own_name = file->id == id && lookup.is_plain;
    if (!is_own_name && !lookup.links && (is_missing || !lookup.lacks_part)) {
        memmove(set + 1, set, (ALIAS_WAYS - 1) * sizeof *set);
        *set = (struct alias){key, file, lookup.trust};
    }
    return file;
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
    if (UNLIKELY(call->target.thread->is_starting_mpi))
        return file_unlogged(call);
    if (call->error == ENAMETOOLONG || !path_is_readable(call, path))
        return file_unnamed(call);
    if (!path || !*path)
        return descriptor_file(call, directory);
    const struct spool_file *file = *path == '/' ? NULL : system_fold_around(directory, path);
    if (file)
        return file;
    size_t size = *path == '/' ? strnlen(path, PATH_MAX) : make_absolute(call, directory, path);
    if (!size || size == PATH_MAX)
        return file_unnamed(call);
    if (*path != '/')
        path = call->target.thread->paths.given;
    uint64_t id = hash_bytes(path, size);
    file = file_find(call->target.thread, id, path, size);
    if (file && file->admitted && trust_holds(file->trust, names_generation(), call->end))
        return file;
    return file_by_alias(call, path, size, id, last);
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
