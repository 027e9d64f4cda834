#include "util/convert/aliases.h"

#include <inttypes.h>

#include "common/hash.h"
#include "common/user_names.h"
#include "util/base/memory.h"
#include "util/output/encode.h"

/* An alias can be longer than its word. Past this size the rest of a path is one word, so that
 * FILE:NAME still fits a record. */
enum { LONGEST_PATH = 2000, LAST_FIXED_COMMUNICATOR = 1 };

/* What iosonde itself puts in names. */
static const char own_labels[] =
    "|<system files>|<excluded files>|<other files>|<memory files>|<unnamed>|<other variables>"
    "|<remote datasets>|<HDF5 library>|<STDIN>|<STDOUT>|<STDERR>|<annotations>|<other names>"
    "|<no name>|";

/* Anybody can give a FUSE mount a type of their own. */
static const char public_types[] =
    "|9p|autofs|beegfs|btrfs|ceph|cifs|cvfs|cvmfs|devtmpfs|dvs|ext2|ext3|ext4|f2fs|fuse|fuse.daos"
    "|fuse.glusterfs|fuse.sshfs|gpfs|hugetlbfs|lustre|nfs|nfs4|overlay|panfs|proc|pvfs2|ramfs"
    "|rootfs|squashfs|sysfs|tmpfs|vfat|virtiofs|wekafs|xfs|zfs|UNKNOWN|";

static const char *const prefixes[ALIAS_KINDS] = {"n", "text", "host", "type", "call"};

static bool is_own_label(const char *word, size_t size)
{
    return size && *word == '<' && text_is_among(word, size, own_labels);
}

void aliases_start(struct aliases *aliases, const struct event_names *annotations)
{
    *aliases = (struct aliases){.annotations = annotations, .owner_sizes.size = sizeof(size_t)};
}

void aliases_free(struct aliases *aliases)
{
    for (enum alias_kind kind = 0; kind < ALIAS_KINDS; kind++)
        event_names_free(&aliases->words[kind]);
    pair_map_free(&aliases->owner_sizes);
    pair_map_free(&aliases->communicators);
    pair_map_free(&aliases->directories);
    buffer_free(&aliases->word);
}

void alias_word(struct aliases *aliases, enum alias_kind kind, const char *word, size_t size,
                struct buffer *out)
{
    if (!size)
        return;
    aliases->word.size = 0;
    memcpy(array_add(&aliases->word, size + 1), word, size);
    size_t number = event_names_add(&aliases->words[kind], aliases->word.data) + 1;
    char *at = needed(buffer_reserve(out, MAX_NUMBER_SIZE));
    buffer_commit(out, put_unsigned(stpcpy(at, prefixes[kind]), number));
}

static void alias_step(struct aliases *aliases, const char *word, size_t size, struct buffer *out)
{
    size_t kept = 0;
    if (text_is_among(word, size, "|.|..|") || is_own_label(word, size))
        kept = size;
    else if (size >= strlen(NETCDF_DATASET_MARK) && text_starts_with(word, NETCDF_DATASET_MARK))
        kept = strlen(NETCDF_DATASET_MARK);
    buffer_append(out, word, kept);
    alias_word(aliases, ALIAS_OF_PATH, word + kept, size - kept, out);
}

void alias_path(struct aliases *aliases, const char *path, size_t size, struct buffer *out)
{
    size_t limit = out->size + LONGEST_PATH;
    const char *end = path + size;
    for (const char *slash; out->size < limit && (slash = memchr(path, '/', (size_t)(end - path)));
         path = slash + 1) {
        alias_step(aliases, path, (size_t)(slash - path), out);
        buffer_append(out, "/", 1);
    }
    alias_step(aliases, path, (size_t)(end - path), out);
}

/* A foreign id is the hash of a name, so it becomes the hash of that name's alias. */
void alias_annotation(struct aliases *aliases, const char *text, struct buffer *out)
{
    const char *name = event_names_resolve(aliases->annotations, text);
    size_t start = out->size;
    if (is_own_label(name, strlen(name)))
        buffer_append_text(out, name);
    else
        alias_word(aliases, ALIAS_OF_USER, name, strlen(name), out);
    if (!event_name_is_foreign(text))
        return;
    uint64_t id = hash_bytes(out->data + start, out->size - start);
    out->size = start;
    buffer_printf(out, FOREIGN_ID_PREFIX "%" PRIu64 ">", id);
}

void aliases_note_owner(struct aliases *aliases, const struct record *record, size_t size)
{
    *(size_t *)pair_map_get(&aliases->owner_sizes, record->id, record->name_size) = size;
}

static size_t owner_size(const struct aliases *aliases, const struct record *file)
{
    uint32_t known = pair_map_find(&aliases->owner_sizes, hash_bytes(file->name, file->name_size),
                                   file->name_size);
    if (known)
        return *(const size_t *)pair_map_at(&aliases->owner_sizes, known);
    return file->flags & RECORD_VARIABLE ? strcspn(file->name, ":") : file->name_size;
}

/* The mount point has as many steps as it had. */
static size_t mount_size_in(const char *alias, size_t size, const struct record *file)
{
    size_t at = 0;
    for (size_t i = 0; i < file->mount_size && at < size; i++)
        if (file->name[i] == '/')
            at = (size_t)(strchrnul(alias + at, '/') - alias) + 1;
    if (file->mount_size && file->name[file->mount_size - 1] != '/' && at < size)
        at = (size_t)(strchrnul(alias + at, '/') - alias);
    return min_u64(at, size);
}

void alias_file(struct aliases *aliases, struct record *file, struct buffer *room)
{
    size_t owner = owner_size(aliases, file);
    room->size = 0;
    alias_path(aliases, file->name, owner, room);
    file->mount_size = (uint16_t)mount_size_in(buffer_text(room), room->size, file);
    if (owner < file->name_size) {
        buffer_append(room, ":", 1);
        alias_path(aliases, file->name + owner + 1, file->name_size - owner - 1, room);
    }
    file->name_size = (uint16_t)room->size;
    buffer_append(room, "", 1);
    if (text_is_among(file->fs_type, file->fs_type_size, public_types))
        buffer_append(room, file->fs_type, file->fs_type_size);
    else
        alias_word(aliases, ALIAS_OF_TYPE, file->fs_type, file->fs_type_size, room);
    array_add(room, 1);
    file->name = needed(room->failed ? NULL : room->data);
    file->fs_type = file->name + file->name_size + 1;
    file->fs_type_size = (uint8_t)strlen(file->fs_type);
}

uint64_t alias_communicator(struct aliases *aliases, uint64_t id)
{
    return id <= LAST_FIXED_COMMUNICATOR
               ? id
               : LAST_FIXED_COMMUNICATOR + pair_map_add(&aliases->communicators, id, 0);
}
