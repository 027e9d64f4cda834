/* Moves, links and removes a few names at random, and writes through them in between. The kernel
 * says which file each write reached. */
#include <limits.h>
#include <stdbool.h>
#include <sys/stat.h>

#include "oracle.h"

enum { STEPS = 60000, MOST_FILES = 4000, DEEPEST = 150 };

static struct {
    char *path;
    int bytes;
} written[MOST_FILES];
static char top[PATH_MAX];
static int held = AT_FDCWD;

static char *random_path(char *path, int most_parts)
{
    static const char *const parts[] = {"a", "a", "b", "b", "c", "c", "."};
    char *at = path;
    if (random() % 2)
        at += sprintf(at, "%s/", top);
    for (long left = random() % most_parts; left; left--)
        at += sprintf(at, random() % 8 ? "%s/" : "%s/../", parts[random() % 6]);
    strcpy(at, parts[random() % COUNT_OF(parts)]);
    return path;
}

/* Relative to the top, or NULL for what is outside it, removed or deep. */
static const char *path_of(int fd, char *path)
{
    char link[64];
    sprintf(link, "/proc/self/fd/%d", fd);
    ssize_t size = readlink(link, path, PATH_MAX - 1);
    CHECK(size > 0);
    path[size] = '\0';
    bool is_inside = !strncmp(path, top, strlen(top)) && size < (ssize_t)strlen(top) + DEEPEST;
    return is_inside && !strstr(path, "(deleted)") ? path + strlen(top) : NULL;
}

static void write_through(int directory, const char *given, int flags)
{
    char path[PATH_MAX];
    int fd = openat(directory, given, O_WRONLY | O_CREAT | flags, 0600), at = 0;
    const char *real = fd < 0 ? NULL : path_of(fd, path);
    while (real && written[at].path && strcmp(written[at].path, real) != 0)
        at++;
    if (real && at + 1 < MOST_FILES) {
        written[at].path = written[at].path ? written[at].path : strdup(real);
        written[at].bytes++;
        put(fd, 1);
    }
    close(fd);
}

/* Neither a link nor dots may lead out of the top. */
static bool is_safe(int directory, const char *given)
{
    char parent[PATH_MAX], path[PATH_MAX];
    snprintf(parent, sizeof parent, "%s", given);
    char *slash = strrchr(parent, '/');
    strcpy(slash ? slash + 1 : parent, ".");
    int fd = openat(directory, parent, O_PATH);
    bool is_inside = fd < 0 || path_of(fd, path);
    close(fd);
    return is_inside;
}

static void move_to(const char *given, bool is_working)
{
    char path[PATH_MAX];
    int fd = open(given, O_RDONLY | O_DIRECTORY);
    if (fd < 0 || !path_of(fd, path)) {
        close(fd);
        fd = open(top, O_RDONLY | O_DIRECTORY);
    }
    CHECK(!is_working || !fchdir(fd));
    close(is_working ? fd : held);
    held = is_working ? held : fd;
}

/* A link leads to a name in its own directory, or in the top. */
static void make_link(int directory, const char *path)
{
    char text[PATH_MAX];
    (void)!symlinkat(random_path(text, 1), directory, path);
}

static void take_step(int directory, const char *path, const char *other)
{
    struct stat status;
    long choice = random() % 100;
    if (choice < 40)
        write_through(directory, path, choice < 4 ? O_EXCL : choice < 8 ? O_NOFOLLOW : 0);
    else if (choice < 50)
        fstatat(directory, path, &status, choice % 2 ? AT_SYMLINK_NOFOLLOW : 0);
    else if (choice < 62)
        mkdirat(directory, path, 0700);
    else if (choice < 84)
        unlinkat(directory, path, choice % 3 ? 0 : AT_REMOVEDIR);
    else if (choice < 94)
        renameat2(directory, path, AT_FDCWD, other, choice == 84 ? RENAME_EXCHANGE : 0);
    else if (choice < 96)
        (void)!linkat(directory, path, AT_FDCWD, other, 0);
    else if (choice < 97)
        make_link(directory, path);
    else
        move_to(path, choice % 2);
}

int main(void)
{
    char path[PATH_MAX], other[PATH_MAX];
    CHECK(!mkdir("top", 0700) && !chdir("top") && getcwd(top, sizeof top));
    for (int step = 0; step < STEPS; step++) {
        int directory = random() % 4 ? AT_FDCWD : held;
        if (is_safe(directory, random_path(path, 3)) && is_safe(AT_FDCWD, random_path(other, 3)))
            take_step(directory, path, other);
    }
    CHECK(written[20].path != NULL);
    for (int at = 0; written[at].path; at++)
        dprintf(answers_fd, "%s%s POSIX_BYTES_WRITTEN=%d\n", "*/top", written[at].path,
                written[at].bytes);
    return 0;
}
