#include "common/output/place.h"

#include <inttypes.h>
#include <stdio.h>
#include <sys/utsname.h>
#include <time.h>
#include <unistd.h>

#include "common/log/job.h"
#include "common/sys.h"
#include "common/text.h"

enum { LONGEST_SUFFIX = 200 };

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
    while (out->data && out->size && out->data[out->size - 1] == '/')
        out->size--;
}

void place_append_day(struct buffer *out, int64_t seconds)
{
    struct tm day = {0};
    localtime_r(&(time_t){seconds}, &day);
    buffer_printf(out, "/%d/%d/%d", day.tm_year + 1900, day.tm_mon + 1, day.tm_mday);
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
        place_append_day(out, time(NULL));
    }
    append_default_name(out, program);
}

bool place_is_ours(const char *path, mode_t type)
{
    struct stat status = {0};
    return !sys_lstat(path, &status) && (status.st_mode & S_IFMT) == type &&
           status.st_uid == geteuid();
}

static bool is_in_the_way(const char *path, mode_t type)
{
    struct stat status = {0};
    return !sys_lstat(path, &status) &&
           ((status.st_mode & S_IFMT) != type || status.st_uid != geteuid());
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
static bool take_path(struct log_place *place, struct buffer *path, enum earlier_log earlier,
                      struct error *error)
{
    if (path->failed || path->size > PATH_MAX - LONGEST_SUFFIX)
        return error_from_system(error, buffer_text(path), -ENAMETOOLONG);
    memcpy(place->path, buffer_text(path), path->size + 1);
    if (!directory_is_writable(place->path, error))
        return false;
    buffer_append_text(path, PIECES_SUFFIX);
    const char *pieces = buffer_text(path);
    if (is_in_the_way(place->path, S_IFREG))
        return error_set(error, "%.400s: it exists, and is not a plain file of this user",
                         place->path);
    if (is_in_the_way(pieces, S_IFDIR))
        return error_set(error, "%.400s: it exists, and is not a directory of this user", pieces);
    if (earlier == EARLIER_LOG_GOES && place_is_ours(place->path, S_IFREG))
        sys_unlink(place->path);
    if (earlier == EARLIER_LOG_GOES && place_is_ours(pieces, S_IFDIR)) {
        sys_list(pieces, remove_entry, NULL);
        SYS(SYS_unlinkat, AT_FDCWD, pieces, AT_REMOVEDIR);
    }
    return true;
}

void place_remove_earlier_log(const struct settings *settings)
{
    static struct log_place place;
    struct buffer path = {0};
    struct error ignored;
    if (!settings->value[SET_LOG_FILE].number)
        return;
    append_absolute(&path, settings->value[SET_LOG_FILE].text);
    take_path(&place, &path, EARLIER_LOG_GOES, &ignored);
    buffer_free(&path);
}

static const char *const fallbacks[] = {".", "/tmp"};

static void name_fallback(struct buffer *path, size_t number, const char *program)
{
    path->size = 0;
    append_absolute(path, fallbacks[number]);
    append_default_name(path, program);
}

bool place_choose(struct log_place *place, const struct settings *settings, const char *wanted,
                  const char *program, enum earlier_log earlier, struct error *warning)
{
    struct buffer path = {0};
    struct error ignored;
    wanted = wanted ? wanted : settings->value[SET_LOG_FILE].text;
    warning->text[0] = '\0';
    place->is_site = false;
    if (*wanted)
        append_absolute(&path, wanted);
    else
        append_configured(&path, settings, program, &place->is_site);
    bool taken = take_path(place, &path, earlier, warning);
    place->is_second_best = !taken;
    place->is_site &= taken;
    for (size_t i = 0; !taken && i < COUNT_OF(fallbacks); i++) {
        name_fallback(&path, i, program);
        taken = take_path(place, &path, earlier, &ignored);
    }
    buffer_free(&path);
    return taken;
}

int place_fall_back(struct log_place *place, int failure, int (*write)(const char *log, void *),
                    void *context)
{
    struct buffer path = {0};
    bool is_written = false;
    for (size_t i = 0; !is_written && i < COUNT_OF(fallbacks); i++) {
        name_fallback(&path, i, program_invocation_short_name);
        is_written = !path.failed && path.size < PATH_MAX - LONGEST_SUFFIX &&
                     !write(buffer_text(&path), context);
    }
    if (is_written) {
        place_beside(place->path, path.data, "");
        place->failure = failure;
    }
    buffer_free(&path);
    return is_written ? 0 : failure;
}
