#include "runtime/mounts.h"

#include <stdio.h>
#include <sys/statfs.h>

#include "common/log/record.h"
#include "common/sys.h"
#include "common/text.h"
#include "runtime/clock.h"
#include "runtime/process.h"

enum { MAX_TABLE_SIZE = 64 << 20, LUSTRE_BLOCK_SIZE = 1 << 20, USUAL_BLOCK_SIZE = 4096 };

#define REREAD_AFTER_NS 5e9

struct mount_table {
    struct buffer text, words;
    size_t count;
    struct mount mounts[];
};

/* A table is never freed, since threads read it without a lock. It is replaced only on a change. */
static struct mount_table *table;
static uint64_t fresh_until;

static struct mount unlisted_root = {"/", "", "", "/", 1, 0, &unlisted_root};

/* The kernel writes a space, tab, newline or backslash as three octal digits. */
static char *unescape(char *word)
{
    char *out = word;
    for (const char *at = word; *at; at++) {
        bool is_escape = *at == '\\' && strspn(at + 1, "01234567") >= 3;
        *out++ = is_escape ? (char)((at[1] - '0') << 6 | (at[2] - '0') << 3 | (at[3] - '0')) : *at;
        at += is_escape ? 3 : 0;
    }
    *out = '\0';
    return word;
}

/* ID PARENT DEVICE ROOT PATH OPTIONS [TAG...] - TYPE SOURCE OPTIONS */
static bool parse_mount(struct mount *mount, char *line)
{
    char *words[5], *type = strstr(line, " - ");
    for (size_t i = 0; i < COUNT_OF(words); i++)
        words[i] = strsep(&line, " ");
    if (!type || !line || line > type)
        return false;
    type += strlen(" - ");
    type[min_u64(strcspn(type, " "), MAX_FS_TYPE_SIZE)] = '\0';
    *mount = (struct mount){unescape(words[4]), type, words[2], unescape(words[3]), 0, 0, NULL};
    mount->size = strlen(mount->path);
    return true;
}

static struct mount_table *parse_table(struct buffer text)
{
    size_t lines = 1;
    for (size_t i = 0; i < text.size; i++)
        lines += text.data[i] == '\n';
    struct mount_table *parsed = sys_allocate(sizeof *parsed + lines * sizeof *parsed->mounts);
    if (!parsed || !buffer_append(&parsed->words, text.data, text.size))
        return NULL;
    parsed->text = text;
    buffer_text(&parsed->words);
    for (char *rest = parsed->words.data; rest;)
        parsed->count += parse_mount(&parsed->mounts[parsed->count], strsep(&rest, "\n"));
    return parsed;
}

static void read_table(uint64_t now)
{
    struct buffer text = {0};
    struct mount_table *parsed = NULL;
    lock_take(&process->mounts_lock);
    if (!buffer_append_file(&text, "/proc/self/mountinfo", MAX_TABLE_SIZE) &&
        (!table || strcmp(buffer_text(&table->text), buffer_text(&text)) != 0))
        parsed = parse_table(text);
    if (parsed)
        __atomic_store_n(&table, parsed, __ATOMIC_RELEASE);
    else
        buffer_free(&text);
    uint64_t lease = (uint64_t)(REREAD_AFTER_NS / clock_calibrate().ns_per_tick);
    __atomic_store_n(&fresh_until, now + lease, __ATOMIC_RELAXED);
    lock_release(&process->mounts_lock);
}

static bool is_under(const char *path, size_t size, const char *directory, size_t directory_size)
{
    return directory_size == 1 ||
           (directory_size <= size && (directory_size == size || path[directory_size] == '/') &&
            !memcmp(path, directory, directory_size));
}

/* Of two mounts on one directory, the later hides the earlier. */
static struct mount *search(const char *path, size_t size)
{
    struct mount_table *known = __atomic_load_n(&table, __ATOMIC_ACQUIRE);
    struct mount *best = NULL;
    for (size_t i = 0; known && i < known->count; i++) {
        struct mount *mount = &known->mounts[i];
        if (is_under(path, size, mount->path, mount->size) && (!best || mount->size >= best->size))
            best = mount;
    }
    return best;
}

struct mount *mount_find(const char *path, size_t size, uint64_t now)
{
    if (now >= __atomic_load_n(&fresh_until, __ATOMIC_RELAXED))
        read_table(now);
    struct mount *mount = search(path, size);
    if (!mount) /* in a chroot, or without /proc */
        return &unlisted_root;
    if (!strcmp(mount->fs_type, "autofs")) { /* the program may just have mounted it */
        read_table(now);
        mount = search(path, size);
    }
    return mount ? mount : &unlisted_root;
}

/* Lustre gets its usual stripe size, as in Darshan; statfs there would ask every server. */
uint32_t mount_block_size(struct mount *mount)
{
    uint32_t size = __atomic_load_n(&mount->block_size, __ATOMIC_RELAXED);
    struct statfs status = {0};
    if (size)
        return size;
    if (!strcmp(mount->fs_type, "lustre"))
        size = LUSTRE_BLOCK_SIZE;
    else if (!SYS(SYS_statfs, mount->path, &status) && status.f_bsize > 0)
        size = (uint32_t)status.f_bsize;
    else
        size = USUAL_BLOCK_SIZE;
    __atomic_store_n(&mount->block_size, size, __ATOMIC_RELAXED);
    return size;
}

/* The first mount that shows the most of the device, provided that it includes `mount`'s part. */
static const struct mount *widest_view(const struct mount *mount)
{
    const struct mount_table *known = __atomic_load_n(&table, __ATOMIC_ACQUIRE);
    const struct mount *best = NULL;
    for (size_t i = 0; i < known->count; i++) {
        const struct mount *other = &known->mounts[i];
        if (!strcmp(other->device, mount->device) &&
            is_under(mount->root, strlen(mount->root), other->root, strlen(other->root)) &&
            (!best || strlen(other->root) < strlen(best->root)))
            best = other;
    }
    return best;
}

static const char *below(const char *path, const char *directory)
{
    return strcmp(directory, "/") ? path + strlen(directory) : strcmp(path, "/") ? path : "";
}

size_t mount_original_path(struct mount *mount, const char *path, char *out, size_t capacity)
{
    const struct mount *original = __atomic_load_n(&mount->original, __ATOMIC_RELAXED);
    if (!original)
        __atomic_store_n(&mount->original, original = widest_view(mount), __ATOMIC_RELAXED);
    if (!original || original == mount)
        return 0;
    size_t size =
        (size_t)snprintf(out, capacity, "%s%s%s", original->size > 1 ? original->path : "",
                         below(mount->root, original->root), below(path, mount->path));
    bool is_reachable = size && size < capacity && search(out, size) == original;
    return is_reachable ? size : 0;
}
