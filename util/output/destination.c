#include "util/output/destination.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/sys.h"
#include "util/output/print.h"

#define DRAFT_NAME ".iosonde-export-XXXXXX"
#define DIRECTORY_MODE (LOG_MODE | 0100 | (LOG_MODE & 040) >> 2)

static struct {
    const char *path;
    char *target;         /* the file that `path` leads to; kept until the command ends */
    char draft[PATH_MAX]; /* empty once there is nothing to remove */
    bool is_directory, has_made_directory;
} destination;

static bool fail(void)
{
    complain("cannot write %s: %s", destination.path, strerror(errno));
    return false;
}

void destination_give_up(const char *reason)
{
    complain("cannot write %s: %s", destination.path, reason);
    exit(EXIT_FAILURE);
}

/* It calls no malloc, so a signal handler may use it. */
static void remove_tree(const char *path, const char *name, void *context)
{
    (void)name;
    if (sys_unlink(path) == -EISDIR) {
        /* NOLINTNEXTLINE(bugprone-signal-handler): it only makes system calls */
        sys_list(path, remove_tree, context);
        rmdir(path);
    }
}

static void discard(void)
{
    if (*destination.draft)
        remove_tree(destination.draft, NULL, NULL);
    if (destination.has_made_directory)
        rmdir(destination.path);
}

static void discard_and_die(int number)
{
    discard();
    signal(number, SIG_DFL);
    raise(number);
}

void destination_make_private(void)
{
    umask(~DIRECTORY_MODE & 0777);
}

static void start(const char *path)
{
    static const int endings[] = {SIGHUP, SIGINT, SIGTERM};
    destination.path = path;
    atexit(discard);
    signal(SIGXFSZ, SIG_IGN);
    for (size_t i = 0; i < COUNT_OF(endings); i++)
        if (signal(endings[i], discard_and_die) == SIG_IGN)
            signal(endings[i], SIG_IGN);
    destination_make_private();
}

static bool name_draft(const char *directory, size_t size, const char *separator)
{
    errno = ENAMETOOLONG;
    return snprintf(destination.draft, PATH_MAX, "%.*s%s" DRAFT_NAME, (int)size, directory,
                    separator) < PATH_MAX;
}

static bool fail_without_draft(void)
{
    *destination.draft = '\0';
    return fail();
}

static bool is_standard_output(const struct stat *file)
{
    struct stat own;
    return !fstat(STDOUT_FILENO, &own) && own.st_dev == file->st_dev && own.st_ino == file->st_ino;
}

bool destination_open_file(const char *path)
{
    struct stat file;
    bool exists = !stat(path, &file);
    if (!strcmp(path, "-") || (exists && is_standard_output(&file)))
        return true;
    if (exists && !S_ISREG(file.st_mode))
        return print_to(path);
    start(path);
    if (!(destination.target = exists ? realpath(path, NULL) : strdup(path)) ||
        (exists && access(path, W_OK)))
        return fail();
    size_t size = (size_t)(basename(destination.target) - destination.target);
    int fd = name_draft(destination.target, size, "") ? mkstemp(destination.draft) : -1;
    if (fd < 0)
        return fail_without_draft();
    return (!fchmod(fd, LOG_MODE) && dup2(fd, STDOUT_FILENO) >= 0 && !close(fd)) || fail();
}

static bool is_free(const char *name)
{
    struct stat status;
    struct buffer path = {0};
    buffer_printf(&path, "%s/%s", destination.path, name);
    bool is_taken = !lstat(buffer_text(&path), &status);
    if (is_taken)
        complain("%s is there already: remove it, or name another directory", path.data);
    buffer_free(&path);
    return !is_taken;
}

const char *destination_open_directory(const char *path, const char *main_file)
{
    if (!strcmp(path, "-")) {
        complain("this format is several files, so -o must name a directory");
        return NULL;
    }
    start(path);
    destination.is_directory = true;
    destination.has_made_directory = !mkdir(path, DIRECTORY_MODE);
    bool is_there = destination.has_made_directory || errno == EEXIST;
    if (is_there && !is_free(main_file))
        return NULL;
    if (is_there && name_draft(path, strlen(path), "/") && mkdtemp(destination.draft))
        return destination.draft;
    fail_without_draft();
    return NULL;
}

static int is_entry(const struct dirent *entry)
{
    return *entry->d_name != '.';
}

static bool move_up(int draft, const char *name)
{
    char above[NAME_MAX + sizeof "../"];
    stpcpy(stpcpy(above, "../"), name);
    return !renameat(draft, name, draft, above) || fail();
}

static bool move_entries(void)
{
    struct dirent **entries = NULL;
    int draft = open(destination.draft, O_DIRECTORY);
    int count = draft < 0 ? -1 : scandir(destination.draft, &entries, is_entry, NULL);
    bool is_well = count >= 0 || fail();
    for (int i = 0; i < count && is_well; i++)
        is_well = is_free(entries[i]->d_name);
    for (int i = 0; i < count; i++) {
        is_well = is_well && move_up(draft, entries[i]->d_name);
        free(entries[i]);
    }
    free(entries);
    if (draft >= 0)
        close(draft);
    return is_well;
}

bool destination_finish(void)
{
    print_flush();
    if (destination.is_directory)
        return move_entries();
    if (!*destination.draft)
        return true;
    /* Some file systems report a full disk only when the file is closed. */
    if (fclose(stdout) || rename(destination.draft, destination.target))
        return fail();
    *destination.draft = '\0';
    return true;
}
