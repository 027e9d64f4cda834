/* iosonde mklogdirs: makes the site's YEAR/MONTH/DAY tree. */
#include <errno.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "common/output/place.h"
#include "util/command.h"
#include "util/input/own_settings.h"
#include "util/output/print.h"

enum { YEARS = 2, NOON = 12, UPPER_MODE = 0755, DAY_MODE = 01777 };

/* One that exists keeps its mode. A new one keeps the set-group-ID bit that it has inherited. */
static bool make_directory(const char *path, mode_t mode)
{
    struct stat status;
    bool is_new = !mkdir(path, 0700);
    if ((is_new || errno == EEXIST) && !stat(path, &status)) {
        errno = ENOTDIR;
        if (S_ISDIR(status.st_mode) && (!is_new || !chmod(path, mode | (status.st_mode & S_ISGID))))
            return true;
    }
    complain("cannot make %s: %s", path, strerror(errno));
    return false;
}

static bool make_day(const char *root, time_t noon)
{
    struct buffer path = {0};
    bool is_made = true;
    buffer_append_text(&path, root);
    place_append_day(&path, noon);
    needed(buffer_reserve(&path, 1));
    buffer_text(&path);
    for (char *slash = path.data + 1; is_made && (slash = strchr(slash, '/')); *slash++ = '/') {
        *slash = '\0';
        is_made = make_directory(path.data, UPPER_MODE);
    }
    is_made = is_made && make_directory(path.data, DAY_MODE);
    buffer_free(&path);
    return is_made;
}

static int make_tree(const struct request *request)
{
    const char *root = request->operand_count ? request->operands[0]
                                              : own_settings(true)->value[SET_LOG_TREE].text;
    struct tm today;
    if (!*root) {
        complain("name a directory, since LOG_TREE is not set; see 'iosonde mklogdirs --help'");
        return STATUS_USAGE;
    }
    localtime_r(&(time_t){time(NULL)}, &today);
    for (int number = 1;; number++) {
        struct tm day = {.tm_year = today.tm_year, .tm_mday = number, .tm_hour = NOON};
        time_t noon = mktime(&day);
        if (day.tm_year == today.tm_year + YEARS)
            break;
        if (!make_day(root, noon))
            return STATUS_FAILED;
    }
    text_append_escaped(&printed, root);
    print(" has a directory for each day until the end of %d\n", today.tm_year + 1900 + YEARS - 1);
    return STATUS_DONE;
}

const struct command mklogdirs_command = {
    .name = "mklogdirs",
    .purpose = "make the site's tree of directories for logs",
    .operands = "[DIRECTORY]",
    .most_operands = 1,
    .details =
        "Makes DIRECTORY/YEAR/MONTH/DAY for this year and the next. Anybody may add a log to a\n"
        "day, and remove only their own. The default is the LOG_TREE setting. Run it every year.",
    .examples = "  iosonde mklogdirs\n"
                "  iosonde mklogdirs /scratch/io-logs\n",
    .run = make_tree,
};
