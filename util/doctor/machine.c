/* This machine: its directories, its alignments, and the logs on it. */
#include <libgen.h>
#include <stdalign.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "common/output/place.h"
#include "common/spool/spool.h"
#include "common/sys.h"
#include "util/doctor/doctor.h"
#include "util/output/encode.h"
#include "util/output/print.h"

enum { LOGS_SHOWN = 5, DAYS_SEARCHED = 14, SECONDS_PER_DAY = 24 * 60 * 60 };

static void advise_on_log_place(const struct settings *settings)
{
    const struct setting_value *value = settings->value;
    enum setting_id id = *value[SET_LOG_FILE].text ? SET_LOG_FILE : SET_LOG_DIR;
    if (*value[id].text)
        verdict_fix("make that directory writable, or change %s, which comes from %s",
                    setting_table[id].name, value[id].source);
    else if (*value[SET_LOG_TREE].text)
        verdict_fix("have the administrator run 'iosonde mklogdirs', or set IOSONDE_LOG_DIR");
    else
        verdict_fix("set IOSONDE_LOG_DIR to a directory that you can write to");
}

static void check_spool_directory(const char *directory)
{
    if (!spool_check_directory(directory)) {
        verdict_fine("running processes keep their counters in %s", directory);
        return;
    }
    verdict_problem("the spool directory %s is unwritable, so a killed job leaves no log",
                    directory);
    verdict_fix("set IOSONDE_SPOOL_DIR to a writable directory on the node itself");
}

const char *check_directories(const struct settings *settings)
{
    static struct log_place place;
    struct error warning;
    bool is_found = place_choose(&place, settings, NULL, "doctor", EARLIER_LOG_STAYS, &warning);
    const char *directory = is_found ? dirname(place.path) : ".";
    if (*warning.text) {
        verdict_problem("the log's place is unwritable: %s", warning.text);
        advise_on_log_place(settings);
    }
    if (is_found)
        (*warning.text ? verdict_note : verdict_fine)("logs go to %s", directory);
    check_spool_directory(settings->value[SET_SPOOL_DIR].text);
    return directory;
}

void report_alignments(const struct settings *settings)
{
    const struct setting_value *chosen = &settings->value[SET_MEM_ALIGN];
    long cache_line = sysconf(_SC_LEVEL1_DCACHE_LINESIZE);
    struct stat here;
    print("\nAlignments, in bytes\n");
    print("  %7s  MEM_ALIGN, from ", chosen->text);
    text_append_escaped(&printed, chosen->source);
    print("\n  %7zu  what malloc guarantees\n", alignof(max_align_t));
    if (cache_line > 0)
        print("  %7ld  a cache line\n", cache_line);
    print("  %7ld  a page, which is enough for O_DIRECT\n", sysconf(_SC_PAGESIZE));
    if (!stat(".", &here))
        print("  %7ld  a block of the working directory's file system\n", (long)here.st_blksize);
}

struct log_list {
    struct found_log {
        uint64_t changed_ns;
        char path[PATH_MAX];
    } newest[LOGS_SHOWN + 1];
    size_t count;
};

static int newer_first(const void *one, const void *other)
{
    const struct found_log *a = one, *b = other;
    return (a->changed_ns < b->changed_ns) - (a->changed_ns > b->changed_ns);
}

static void consider_log(const char *path, const char *name, void *context)
{
    struct log_list *list = context;
    struct found_log *found = &list->newest[list->count];
    struct stat status = {0};
    if (!(text_ends_with(name, LOG_SUFFIX) || text_ends_with(name, LOG_SUFFIX PARTIAL_SUFFIX)) ||
        sys_lstat(path, &status) || status.st_uid != geteuid() || !realpath(path, found->path))
        return;
    for (size_t i = 0; i < list->count; i++)
        if (!strcmp(list->newest[i].path, found->path))
            return;
    found->changed_ns =
        (uint64_t)status.st_mtim.tv_sec * NS_PER_SECOND + (uint64_t)status.st_mtim.tv_nsec;
    qsort(list->newest, list->count + 1, sizeof *found, newer_first);
    list->count = min_u64(list->count + 1, LOGS_SHOWN);
}

void report_last_logs(const struct settings *settings, const char *directory)
{
    static struct log_list list;
    const char *tree = settings->value[SET_LOG_TREE].text;
    const char *const places[] = {directory, ".", "/tmp"};
    for (size_t i = 0; i < COUNT_OF(places); i++)
        sys_list(places[i], consider_log, &list);
    for (time_t age = 0; *tree && age < DAYS_SEARCHED; age++) {
        struct buffer day = {0};
        buffer_append_text(&day, tree);
        place_append_day(&day, time(NULL) - age * SECONDS_PER_DAY);
        sys_list(buffer_text(&day), consider_log, &list);
        buffer_free(&day);
    }
    print("\nYour last logs\n%s", list.count ? "" : "  none in the log's place, here or in /tmp\n");
    for (const struct found_log *log = list.newest; log != list.newest + list.count; log++) {
        print("  %s  ", human_date(log->changed_ns).text);
        text_append_escaped(&printed, log->path);
        print("%s\n", text_ends_with(log->path, PARTIAL_SUFFIX)
                          ? "  (still running, or killed: see 'iosonde recover')"
                          : "");
    }
}
