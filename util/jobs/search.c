#include "util/jobs/search.h"

#include <dirent.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>

#include "common/output/place.h"
#include "reader/darshan/darshan.h"
#include "reader/event_names.h"
#include "util/output/print.h"

struct search {
    struct found_logs *logs;
    /* Directories are known by device and inode, and logs by those of theirs and a name. So what
     * several paths lead to is taken once. */
    struct event_names directories, keys;
    struct buffer pending, links; /* paths, each ending in NUL */
    bool is_whole;
};

struct identity {
    char text[40];
};

static struct identity identity_of(const struct stat *directory)
{
    struct identity identity;
    snprintf(identity.text, sizeof identity.text, "%jx:%jx/", (uintmax_t)directory->st_dev,
             (uintmax_t)directory->st_ino);
    return identity;
}

static void fail(struct search *search, const char *path)
{
    complain("%s: %s", path, strerror(errno));
    search->is_whole = false;
}

static void add_path(struct buffer *list, const char *path, size_t size)
{
    memcpy(array_add(list, size + 1), path, size);
}

/* How much of the path of a log, or of something beside one, is the log's. */
static size_t log_path_size(const char *path)
{
    static const char *const suffixes[] = {PARTIAL_SUFFIX, PIECES_SUFFIX};
    for (size_t i = 0; i < COUNT_OF(suffixes); i++)
        if (text_ends_with(path, suffixes[i]))
            return strlen(path) - strlen(suffixes[i]);
    return strlen(path);
}

static bool belongs_to_log(const char *name)
{
    size_t size = log_path_size(name), suffix = strlen(LOG_SUFFIX);
    return (size >= suffix && !strncmp(name + size - suffix, LOG_SUFFIX, suffix)) ||
           text_ends_with(name, DARSHAN_SUFFIX) || text_ends_with(name, DARSHAN_PARTIAL_SUFFIX);
}

static void add_log(struct search *search, const struct identity *directory, const char *path)
{
    struct found_logs *logs = search->logs;
    char key[sizeof *directory + NAME_MAX + 1];
    const char *name = strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
    snprintf(key, sizeof key, "%s%.*s", directory->text, (int)log_path_size(name), name);
    if (event_names_add(&search->keys, key) != logs->count)
        return;
    add_path(&logs->texts, path, log_path_size(path));
    logs->count++;
}

static bool is_directory(const char *path)
{
    struct stat status;
    return !stat(path, &status) && S_ISDIR(status.st_mode);
}

/* A link to a directory above it would bring in all that is beside the tree. */
static bool leads_upwards(const char *link, const char *directory)
{
    char target[PATH_MAX], here[PATH_MAX];
    if (!realpath(link, target) || !realpath(directory, here))
        return false;
    return !target[1] || (text_starts_with(here, target) && here[strlen(target)] == '/');
}

/* Some file systems do not give it with the name. */
static unsigned type_of(const struct dirent *entry, const char *path)
{
    struct stat status;
    return entry->d_type != DT_UNKNOWN || lstat(path, &status) ? entry->d_type
                                                               : IFTODT(status.st_mode);
}

static void take_entry(struct search *search, const char *directory,
                       const struct identity *identity, const struct dirent *entry)
{
    struct buffer joined = {0};
    buffer_printf(&joined, "%s%s%s", directory, strcmp(directory, "/") ? "/" : "", entry->d_name);
    const char *path = needed(joined.data);
    unsigned type = type_of(entry, path);
    bool is_tree = !text_ends_with(path, PIECES_SUFFIX) &&
                   (type == DT_DIR || (type == DT_LNK && is_directory(path)));
    if (!is_tree && belongs_to_log(entry->d_name))
        add_log(search, identity, path);
    else if (is_tree && (type == DT_DIR || !leads_upwards(path, directory)))
        add_path(type == DT_DIR ? &search->pending : &search->links, path, joined.size);
    buffer_free(&joined);
}

static int is_not_dots(const struct dirent *entry)
{
    return strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0;
}

static void list_directory(struct search *search, const char *path)
{
    struct stat status;
    struct dirent **entries = NULL;
    if (stat(path, &status)) {
        fail(search, path);
        return;
    }
    struct identity identity = identity_of(&status);
    size_t known = event_names_count(&search->directories);
    if (event_names_add(&search->directories, identity.text) != known)
        return;
    int count = scandir(path, &entries, is_not_dots, alphasort);
    if (count < 0)
        fail(search, path);
    for (int i = 0; i < count; i++) {
        take_entry(search, path, &identity, entries[i]);
        free(entries[i]);
    }
    free((void *)entries);
}

/* Links come last, so that a log is named by its own path where the search reaches that. */
static void list_directories(struct search *search)
{
    while (search->pending.size || search->links.size) {
        struct buffer *next = search->pending.size ? &search->pending : &search->links;
        struct buffer paths = *next;
        *next = (struct buffer){0};
        for (size_t at = 0; at < paths.size; at += strlen(paths.data + at) + 1)
            list_directory(search, paths.data + at);
        buffer_free(&paths);
    }
}

static void take_named_log(struct search *search, const char *path)
{
    char copy[PATH_MAX];
    struct stat status;
    if (stat(dirname(place_beside(copy, path, "")), &status)) {
        fail(search, path);
        return;
    }
    struct identity identity = identity_of(&status);
    add_log(search, &identity, path);
}

static void take_place(struct search *search, char *path)
{
    for (size_t size = strlen(path); size > 1 && path[size - 1] == '/';)
        path[--size] = '\0';
    if (is_directory(path) && !text_ends_with(path, PIECES_SUFFIX))
        add_path(&search->pending, path, strlen(path));
    else
        take_named_log(search, path);
}

static int by_path(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

bool logs_find(struct found_logs *logs, char **places)
{
    struct search search = {.logs = logs, .is_whole = true};
    *logs = (struct found_logs){0};
    for (; *places; places++)
        take_place(&search, *places);
    list_directories(&search);
    logs->paths = (const char **)needed(calloc(logs->count + 1, sizeof *logs->paths));
    for (size_t i = 0, at = 0; i < logs->count; at += strlen(logs->paths[i++]) + 1)
        logs->paths[i] = logs->texts.data + at;
    qsort((void *)logs->paths, logs->count, sizeof *logs->paths, by_path);
    event_names_free(&search.directories);
    event_names_free(&search.keys);
    return search.is_whole;
}

void logs_free(struct found_logs *logs)
{
    free((void *)logs->paths);
    buffer_free(&logs->texts);
}
