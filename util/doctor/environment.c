/* What this shell's variables would do to a job. */
#include <ctype.h>
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "common/output/session.h"
#include "common/witness.h"
#include "util/base/memory.h"
#include "util/doctor/doctor.h"
#include "util/launch/launch.h"

#define PREFIX "IOSONDE_"

enum { NAME_SIZE = 64, NEAR_MISS = 2, FAR_MISS = 4 };

/* The letters to add, drop or change, whatever their case. */
static size_t edit_distance(const char *from, const char *to)
{
    size_t row[NAME_SIZE], size = strlen(to);
    for (size_t i = 0; i <= size; i++)
        row[i] = i;
    for (; *from; from++) {
        size_t diagonal = row[0]++;
        for (size_t i = 1; i <= size; i++) {
            size_t changed = diagonal + (toupper((unsigned char)*from) != to[i - 1]);
            diagonal = row[i];
            row[i] = min_u64(changed, min_u64(row[i], row[i - 1]) + 1);
        }
    }
    return row[size];
}

struct match {
    char name[NAME_SIZE];
    size_t distance;
    bool is_exact;
};

static void compare(struct match *best, const char *variable, const char *prefix, const char *name)
{
    struct match match = {.is_exact = best->is_exact};
    snprintf(match.name, sizeof match.name, "%s%s", prefix, name);
    match.distance = edit_distance(variable, match.name);
    match.is_exact |= !strcmp(variable, match.name);
    if (match.distance < best->distance)
        *best = match;
}

static void check_variable(const char *variable)
{
    static const char *const others[] = {PREFIX "CONFIG",  PREFIX "JOB_ID",  JOBID_ENV,
                                         SESSION_VARIABLE, WITNESS_VARIABLE, "LD_PRELOAD"};
    struct match best = {.distance = SIZE_MAX};
    for (enum setting_id id = 0; id < SETTING_COUNT; id++)
        compare(&best, variable, PREFIX, setting_table[id].name);
    for (size_t i = 0; i < COUNT_OF(others); i++)
        compare(&best, variable, "", others[i]);
    bool is_ours = !strncasecmp(variable, PREFIX, strlen(PREFIX));
    if (best.is_exact || (!is_ours && best.distance > NEAR_MISS))
        return;
    verdict_problem("%s is no variable that iosonde knows, so it has no effect: misspelt?",
                    variable);
    if (best.distance <= FAR_MISS)
        verdict_fix("rename it to %s", best.name);
    else
        verdict_fix("unset it; 'iosonde config' lists the settings");
}

void check_variables(void)
{
    char variable[NAME_SIZE];
    for (char **entry = environ; *entry; entry++) {
        snprintf(variable, sizeof variable, "%.*s", (int)strcspn(*entry, "="), *entry);
        check_variable(variable);
    }
}

void report_darshan(const char *where)
{
    verdict_problem("Darshan is also loaded in %s: each tool adds to the times that the other "
                    "measures, and Darshan's log counts as the job's I/O",
                    where);
    verdict_fix("unload Darshan's module, or take libdarshan out of LD_PRELOAD or the link");
}

/* This process has the same LD_PRELOAD, so the loader has just tried. */
static const char *preload_fault(const char *item)
{
    if (*item != '/' && strchr(item, '/'))
        return "not found from other directories";
    if (dlopen(item, RTLD_LAZY | RTLD_NOLOAD))
        return NULL;
    if (*item != '/')
        return "not on the loader's search path";
    return access(item, R_OK) ? "missing" : "no library for this machine";
}

bool check_preload(const char *library)
{
    const char *list = getenv("LD_PRELOAD");
    char *copy = needed(strdup(list ? list : "")), *rest = copy;
    bool is_preloaded = false;
    for (const char *item; (item = strsep(&rest, ": "));) {
        if (strstr(item, "libdarshan"))
            report_darshan("this shell");
        if (!strstr(launch_program_name(item), "iosonde"))
            continue;
        const char *fault = preload_fault(item);
        if (fault) {
            verdict_problem("LD_PRELOAD has %s, which is %s", item, fault);
            verdict_fix("export LD_PRELOAD=%s", library);
        } else {
            verdict_fine("this shell preloads %s", item);
        }
        is_preloaded |= strstr(item, LIBRARY_NAME) != NULL;
    }
    free(copy);
    if (!is_preloaded)
        verdict_note("this shell does not preload it: use 'iosonde run', an MPI profile, or "
                     "export LD_PRELOAD=%s",
                     library);
    return is_preloaded;
}
