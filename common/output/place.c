#include "common/output/place.h"

#include <inttypes.h>
#include <stdio.h>
#include <sys/utsname.h>
#include <time.h>
#include <unistd.h>

#include "common/log/job.h"
#include "common/sys.h"
#include "common/text.h"

enum { LONGEST_SUFFIX = 200, PIECE_ATTEMPTS = 100 };

char *place_beside(char path[PATH_MAX], const char *log, const char *suffix)
{
    snprintf(path, PATH_MAX, "%s%s", log, suffix);
    return path;
}

static void append_name_part(struct buffer *out, const char *part, size_t size)
{
    for (size_t i = 0; i < size && part[i]; i++) {
        char c = part[i];
        bool is_plain = (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') ||
                        (c >= '0' && c <= '9') || strchr("._+-", c);
        buffer_append(out, is_plain ? &c : "_", 1);
    }
    buffer_append_text(out, "-");
}

static void append_default_name(struct buffer *out, const char *program)
{
    struct utsname machine = {0};
    char user[40];
    uname(&machine);
    job_user_name(user, sizeof user);
    buffer_append_text(out, "/");
    append_name_part(out, machine.nodename, strcspn(machine.nodename, "."));
    append_name_part(out, user, sizeof user);
    append_name_part(out, program, 64);
    buffer_printf(out, "%d-%" PRIu64 LOG_SUFFIX, sys_getpid(), job_now() / NS_PER_SECOND);
}

/* Makes `path` absolute. A trailing slash is dropped. */
static void append_absolute(struct buffer *out, const char *path)
{
    char *directory = *path == '/' ? NULL : buffer_reserve(out, PATH_MAX);
    if (directory && SYS(SYS_getcwd, directory, PATH_MAX) > 0 && *directory == '/') {
        out->size += strlen(directory);
        buffer_append_text(out, directory[1] ? "/" : "");
    }
    while (text_starts_with(path, "./"))
        path += 2;
    buffer_append_text(out, strcmp(path, ".") ? path : "");
    while (out->size && out->data[out->size - 1] == '/')
        out->size--;
}

static void append_configured(struct buffer *out, const struct settings *settings,
                              const char *program, bool *is_site)
{
    const struct setting_value *directory = &settings->value[SET_LOG_DIR];
    const char *tree = settings->value[SET_LOG_TREE].text;
    *is_site = *directory->text ? directory->origin <= FROM_SITE_FILE : *tree != '\0';
    append_absolute(out, *directory->text ? directory->text : tree);
    if (*directory->text && !*is_site) {
        SYS(SYS_mkdirat, AT_FDCWD, buffer_text(out), 0777);
    } else if (!*directory->text && *tree) {
        struct tm day = {0};
        localtime_r(&(time_t){time(NULL)}, &day);
        buffer_printf(out, "/%d/%d/%d", day.tm_year + 1900, day.tm_mon + 1, day.tm_mday);
    }
    append_default_name(out, program);
}

static bool is_ours(const char *path, mode_t type)
{
    struct stat status = {0};
    return !sys_lstat(path, &status) && (status.st_mode & S_IFMT) == type &&
           status.st_uid == geteuid();
}

static void remove_entry(const char *path, const char *name, void *context)
{
    (void)name;
    (void)context;
    sys_unlink(path);
}

static bool directory_is_writable(char *path, struct error *error)
{
    char *name = strrchr(path, '/');
    if (!name)
        return error_set(error, "%.400s: the working directory is gone", path);
    char first = name[1];
    name[1] = '\0';
    long result = SYS(SYS_faccessat, AT_FDCWD, path, W_OK | X_OK);
    name[1] = first;
    if (!result && strlen(name + 1) + strlen(PARTIAL_SUFFIX) > NAME_MAX)
        result = -ENAMETOOLONG;
    return !result || error_from_system(error, path, result);
}

/* Makes room for a new log at this path. Only this user's own plain file is ever replaced. */
static bool take_path(struct log_place *place, struct buffer *path, struct error *error)
{
    struct stat status;
    if (path->failed || path->size > PATH_MAX - LONGEST_SUFFIX)
        return error_from_system(error, buffer_text(path), -ENAMETOOLONG);
    memcpy(place->path, buffer_text(path), path->size + 1);
    if (!directory_is_writable(place->path, error))
        return false;
    if (is_ours(place->path, S_IFREG))
        sys_unlink(place->path);
    else if (!sys_lstat(place->path, &status))
        return error_set(error, "%.400s: it exists, and is not a plain file of this user",
                         place->path);
    buffer_append_text(path, PIECES_SUFFIX);
    if (is_ours(buffer_text(path), S_IFDIR)) {
        sys_list(path->data, remove_entry, NULL);
        SYS(SYS_unlinkat, AT_FDCWD, path->data, AT_REMOVEDIR);
    }
    return true;
}

bool place_choose(struct log_place *place, const struct settings *settings, const char *wanted,
                  const char *program, bool may_fall_back, struct error *warning)
{
    static const char *const fallbacks[] = {".", "/tmp"};
    struct buffer path = {0};
    struct error ignored;
    wanted = wanted ? wanted : settings->value[SET_LOG_FILE].text;
    warning->text[0] = '\0';
    place->is_site = false;
    if (*wanted)
        append_absolute(&path, wanted);
    else
        append_configured(&path, settings, program, &place->is_site);
    bool taken = take_path(place, &path, warning);
    for (size_t i = 0; !taken && may_fall_back && i < COUNT_OF(fallbacks); i++) {
        path.size = 0;
        append_absolute(&path, fallbacks[i]);
        append_default_name(&path, program);
        place->is_site = false;
        taken = take_path(place, &path, &ignored);
    }
    buffer_free(&path);
    return taken;
}

static void append_unique_name(char *path, const char *prefix, const char *suffix)
{
    struct utsname machine = {0};
    size_t size = strlen(path);
    uname(&machine);
    snprintf(path + size, PATH_MAX - size, "%s%s-%d-%" PRIx64 "%s", prefix, machine.nodename,
             sys_getpid(), job_now(), suffix);
}

void place_unique_path(char path[PATH_MAX], const char *log)
{
    const char *name = strrchr(log, '/');
    snprintf(path, PATH_MAX, "%.*s", name ? (int)(name + 1 - log) : 0, log);
    append_unique_name(path, ".iosonde-", ".tmp");
}

void draft_open(struct draft *draft, const char *log)
{
    place_unique_path(draft->path, log);
    draft->fd = sys_open(draft->path, O_WRONLY | O_CREAT | O_EXCL, 0600);
    if (draft->fd >= 0 && LOG_MODE != 0600)
        SYS(SYS_fchmod, draft->fd, LOG_MODE);
}

int place_add_piece(const char *log, const char *file, const char *suffix, char scratch[PATH_MAX])
{
    /* The directory is gone again if another process has just claimed it, to merge the pieces. */
    int result = -ENOENT;
    for (int attempt = 0; result == -ENOENT && attempt < PIECE_ATTEMPTS; attempt++) {
        long made = SYS(SYS_mkdirat, AT_FDCWD, place_beside(scratch, log, PIECES_SUFFIX),
                        LOG_MODE | 0100 | (LOG_MODE & 040) >> 2);
        if (made && made != -EEXIST)
            return (int)made;
        if (!is_ours(scratch, S_IFDIR))
            continue;
        append_unique_name(scratch, "/", suffix);
        result = sys_rename(file, scratch);
    }
    return result;
}

/* A hard link never replaces, even on NFS. Without links, there is only rename. */
static int name_as_log(struct draft *draft, const char *log)
{
    long result = SYS(SYS_linkat, AT_FDCWD, draft->path, AT_FDCWD, log, 0);
    if (result == -EEXIST)
        return place_add_piece(log, draft->path, LOG_SUFFIX, draft->scratch);
    if (result)
        return sys_rename(draft->path, log);
    sys_unlink(draft->path);
    return 0;
}

int draft_finish(struct draft *draft, int result, const char *log, enum draft_goal goal)
{
    if (draft->fd < 0)
        return draft->fd;
    int closed = sys_close(draft->fd);
    if (!result)
        result = closed;
    if (!result)
        result = goal == DRAFT_AS_LOG
                     ? name_as_log(draft, log)
                     : place_add_piece(log, draft->path, LOG_SUFFIX, draft->scratch);
    if (result)
        sys_unlink(draft->path);
    return result;
}
