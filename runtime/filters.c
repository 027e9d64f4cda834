#include "runtime/filters.h"

#include <fnmatch.h>
#include <limits.h>

#include "common/log/record.h"
#include "common/text.h"
#include "runtime/process.h"

#define DIRECTORY(path)        \
    {                          \
        path, sizeof(path) - 1 \
    }

/* Not all of /usr, /var or /opt: sites keep data in /usr/workspace, /var/tmp and the like. */
static const struct {
    char path[19];
    uint8_t size;
} system_directories[] = {
    DIRECTORY("/sys"),           DIRECTORY("/proc"),
    DIRECTORY("/dev"),           DIRECTORY("/etc"),
    DIRECTORY("/bin"),           DIRECTORY("/sbin"),
    DIRECTORY("/lib"),           DIRECTORY("/lib64"),
    DIRECTORY("/boot"),          DIRECTORY("/usr/bin"),
    DIRECTORY("/usr/sbin"),      DIRECTORY("/usr/lib"),
    DIRECTORY("/usr/lib64"),     DIRECTORY("/usr/libexec"),
    DIRECTORY("/usr/share"),     DIRECTORY("/usr/include"),
    DIRECTORY("/usr/local/bin"), DIRECTORY("/usr/local/lib"),
    DIRECTORY("/usr/local/etc"), DIRECTORY("/usr/local/share"),
    DIRECTORY("/var/cache"),
};

static bool is_in_directory(const char *path, const char *directory, size_t size)
{
    return !strncmp(path, directory, size) && (!path[size] || path[size] == '/');
}

size_t filter_system_directory(const char *path)
{
    for (size_t i = 0; path[0] && i < COUNT_OF(system_directories); i++)
        if (path[1] == system_directories[i].path[1] &&
            is_in_directory(path, system_directories[i].path, system_directories[i].size))
            return is_in_directory(path, "/dev/shm", strlen("/dev/shm"))
                       ? 0
                       : system_directories[i].size;
    return 0;
}

/* MPI's shared memory and Open MPI's session directory are also used long after MPI_Init. Returns
 * the size of the directory, or 0. */
static size_t mpi_housekeeping_directory(const char *path)
{
    static const char *const segments[] = {"mpich_shar_tmp", "ucx_shm_posix_", "vader_segment.",
                                           "osc_sm.", "osc_rdma."};
    static const char memory[] = "/dev/shm/";
    for (size_t i = 0; text_starts_with(path, memory) && i < COUNT_OF(segments); i++)
        if (text_starts_with(path + strlen(memory), segments[i]))
            return strlen(memory) - 1;
    const char *session = strstr(path, "/ompi.");
    const char *job = session ? strchr(session + 1, '/') : NULL;
    return job && (text_starts_with(job, "/pid.") || text_starts_with(job, "/jf."))
               ? (size_t)(job - path)
               : 0;
}

/* A pattern that does not start at the root may start after any slash. */
static bool matches_pattern(const char *pattern, const char *path)
{
    for (const char *tail = path; tail; tail = *pattern == '/' ? NULL : strchr(tail + 1, '/'))
        if (!fnmatch(pattern, tail + (*pattern != '/'), FNM_LEADING_DIR))
            return true;
    return false;
}

struct match {
    bool by_pattern;
    size_t by_directory; /* the size of the longest, plus one */
};

static struct match match_list(enum setting_id id, const char *resolved, const char *given,
                               char *item)
{
    struct match match = {false, 0};
    for (const char *list = settings.value[id].text; setting_next_item(&list, item, PATH_MAX);) {
        size_t size = strlen(item);
        bool is_directory = *item == '/' && !strpbrk(item, "*?[");
        while (size && item[size - 1] == '/')
            item[--size] = '\0';
        const char *pattern = item + (text_starts_with(item, "./") ? 2 : 0);
        if (!is_directory)
            match.by_pattern |=
                matches_pattern(pattern, resolved) || matches_pattern(pattern, given);
        else if (is_in_directory(resolved, item, size))
            match.by_directory = max_u64(match.by_directory, size + 1);
        else
            match.by_pattern |= is_in_directory(given, item, size);
    }
    return match;
}

struct verdict filter_judge(const char *resolved, const char *given, char *scratch)
{
    size_t parent_size = (size_t)(strrchr(resolved, '/') - resolved);
    struct match in = match_list(SET_INCLUDE, resolved, given, scratch);
    struct match out = match_list(SET_EXCLUDE, resolved, given, scratch);
    bool is_included = in.by_pattern || in.by_directory;
    bool is_excluded = out.by_pattern || (out.by_directory && out.by_directory >= in.by_directory);
    if (is_included && !is_excluded)
        return (struct verdict){0, 0};
    size_t system_size = filter_system_directory(resolved);
    if (!system_size)
        system_size = mpi_housekeeping_directory(resolved);
    if (system_size)
        return (struct verdict){RECORD_SYSTEM, system_size};
    if (is_excluded || setting_number(SET_INCLUDE))
        return (struct verdict){RECORD_EXCLUDED,
                                out.by_directory ? out.by_directory - 1 : parent_size};
    return (struct verdict){0, 0};
}
