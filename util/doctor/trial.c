/* Runs the user's command, and judges by what its processes report. */
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "common/output/session.h"
#include "common/witness.h"
#include "util/doctor/doctor.h"
#include "util/doctor/program.h"
#include "util/launch/child.h"
#include "util/launch/launch.h"
#include "util/output/print.h"

enum { MOST_PROGRAMS = 8, MAX_EVENTS_SIZE = 256 << 20 };

struct trial {
    const struct settings *settings;
    struct program programs[MOST_PROGRAMS]; /* the applications, without what starts them */
    size_t count;
    bool has_launcher;
    struct buffer events; /* each ends in NUL */
};

static bool only_starts_another(const char *name)
{
    static const char *const starters[] = {"env",    "nice",    "nohup", "numactl",
                                           "stdbuf", "taskset", "time",  "timeout"};
    for (size_t i = 0; i < COUNT_OF(starters); i++)
        if (!strcmp(name, starters[i]))
            return true;
    return program_is_launcher(name);
}

/* As in "--map-by node" and "-p test", which name programs on the PATH only by chance. */
static bool may_be_value(const char *before, const char *word)
{
    return *before == '-' && strcmp(before, "--") != 0 && !strchr(before, '=') &&
           !strchr(word, '/');
}

/* A launcher's options are unknown, so its application is the next word that is a program. One that
 * may be an option's value gives way to a later one. Returns the words after the next ":". */
static char **find_program(struct trial *trial, char **words)
{
    bool is_found = false, is_certain = false;
    struct program program;
    for (const char *before = ""; *words; before = *words++) {
        const char *name = launch_program_name(*words);
        if (trial->has_launcher && !strcmp(*words, ":"))
            break;
        if (is_certain)
            continue;
        if (only_starts_another(name)) {
            trial->has_launcher |= program_is_launcher(name);
        } else if (program_inspect(&program, *words)) {
            trial->programs[trial->count] = program;
            is_found = true;
            is_certain = !may_be_value(before, *words);
        }
    }
    trial->count += is_found;
    return *words ? words + 1 : words;
}

static void find_programs(struct trial *trial, char **words)
{
    while (*words && trial->count < MOST_PROGRAMS)
        words = find_program(trial, words);
}

static void judge_file(const struct program *program)
{
    if (program->has_runtime) {
        verdict_fine("%s is linked with iosonde", program->path);
    } else if (program->is_static) {
        verdict_problem("%s is a static program, so nothing can be preloaded into it",
                        program->path);
        verdict_fix("link it dynamically, or with the iosonde-cc-static profile or with-iosonde");
    } else if (program->is_privileged) {
        verdict_problem("%s is setuid, setgid or has capabilities, so the loader ignores "
                        "LD_PRELOAD for any user who gains by that",
                        program->path);
        verdict_fix("run a plain copy of it, or link it with the iosonde-cc profile");
    } else if (program->has_own_mpi) {
        verdict_problem("%s has a static MPI library, whose calls cannot be seen", program->path);
        verdict_fix("link it with the iosonde-cc-static profile, or with a shared MPI");
    }
}

/* Of that kind, and with that text unless it is NULL. `last` gets the text of the last one. */
static unsigned count_events(const struct trial *trial, enum witness_event event, const char *text,
                             const char **last)
{
    const struct buffer *events = &trial->events;
    unsigned count = 0;
    for (size_t at = 0; at < events->size; at += strlen(events->data + at) + 1) {
        const char *line = events->data + at;
        if (*line != (char)event || (text && strcmp(line + 1, text) != 0))
            continue;
        count++;
        if (last)
            *last = line + 1;
    }
    return count;
}

/* The working directory is the likeliest to be on the other nodes too. */
static bool make_witness_file(char path[PATH_MAX])
{
    static const char *const places[] = {".", "/tmp"};
    char name[PATH_MAX];
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        snprintf(name, sizeof name, "%s/.iosonde-doctor-XXXXXX", places[i]);
        int fd = mkstemp(name);
        if (fd >= 0)
            return !close(fd) && realpath(name, path);
    }
    return false;
}

static bool run_trial(struct trial *trial, char **words)
{
    char path[PATH_MAX];
    if (!make_witness_file(path)) {
        verdict_problem("the command was not tried: the working directory and /tmp are unwritable");
        verdict_fix("change to a directory that you can write to");
        return false;
    }
    setenv(WITNESS_VARIABLE, path, true);
    print_flush();
    int status = child_run(words);
    buffer_append_file(&trial->events, path, MAX_EVENTS_SIZE);
    unlink(path);
    buffer_text(&trial->events);
    for (char *rest = trial->events.data; rest;)
        strsep(&rest, "\n");
    (status ? verdict_note : verdict_fine)("the command ran, and its exit status was %d", status);
    return true;
}

static const char *program_without_library(const struct trial *trial)
{
    for (const struct program *program = trial->programs; program != trial->programs + trial->count;
         program++)
        if (program->is_elf && !count_events(trial, WITNESS_LOADED, program->path, NULL))
            return program->path;
    return count_events(trial, WITNESS_LOADED, NULL, NULL) ? NULL : "any program";
}

static bool judge_loading(const struct trial *trial)
{
    const char *path = program_without_library(trial);
    if (!path)
        return true;
    if (!trial->count) {
        verdict_problem("the command names no program that can be run here, and none reported");
        verdict_fix("check the program's name, its mode and the PATH");
        return false;
    }
    verdict_problem("the library did not load in %s: %s did not pass LD_PRELOAD on, or did not "
                    "start it",
                    path, trial->has_launcher ? "the launcher" : "the command");
    verdict_fix("put 'iosonde run --' just before the program, or pass the variable: mpiexec -genv "
                "LD_PRELOAD PATH (MPICH), mpiexec -x LD_PRELOAD (Open MPI), srun --export=ALL");
    return false;
}

static bool judge_exclusion(const struct trial *trial)
{
    const struct setting_value *list = &trial->settings->value[SET_APP_EXCLUDE];
    const char *path = NULL;
    for (size_t i = 0; i < trial->count; i++)
        count_events(trial, WITNESS_EXCLUDED, trial->programs[i].path, &path);
    if (!count_events(trial, WITNESS_LOG, NULL, NULL))
        count_events(trial, WITNESS_EXCLUDED, NULL, path ? NULL : &path);
    if (!path || !trial->settings->layers)
        return !path;
    verdict_problem("%s is excluded by a setting", path);
    if (*list->text)
        verdict_fix("take it out of APP_EXCLUDE, which %s sets to %s", list->source, list->text);
    else
        verdict_fix("take APP_EXCLUDE or DISABLE out of the command's own environment");
    return false;
}

static void judge_mpi(const struct trial *trial)
{
    const char *path = NULL;
    unsigned started = count_events(trial, WITNESS_INIT, NULL, &path);
    unsigned ended = count_events(trial, WITNESS_FINALIZE, NULL, NULL);
    if (!started && !count_events(trial, WITNESS_LOG, NULL, NULL)) {
        verdict_problem("no process called MPI_Init, and only MPI jobs are logged by default");
        verdict_fix("use 'iosonde run -- COMMAND', or set IOSONDE_NON_MPI=1; if a script starts "
                    "an MPI program, which may be static, give doctor that program's own command");
    }
    if (ended < started) {
        verdict_problem("%u of %u ranks did not call MPI_Finalize, where the job's log is written",
                        started - ended, started);
        verdict_fix("call MPI_Finalize on every rank of %s; for a job that has died, run 'iosonde "
                    "recover' on its nodes",
                    path);
    }
    if (count_events(trial, WITNESS_UNKNOWN_MPI, NULL, &path)) {
        verdict_problem("%s uses an unknown MPI library: its MPI calls are not counted", path);
        verdict_fix("use MPICH, Open MPI, one derived from them, or the MPI-5 standard ABI");
    }
}

static void judge_darshan(const struct trial *trial)
{
    const char *path = NULL, *preload = getenv("LD_PRELOAD");
    count_events(trial, WITNESS_DARSHAN, NULL, &path);
    for (size_t i = 0; i < trial->count; i++)
        if (trial->programs[i].has_darshan)
            path = trial->programs[i].path;
    if (path && !(preload && strstr(preload, "libdarshan")))
        report_darshan(path);
}

static void judge_log(const struct trial *trial)
{
    const char *path = NULL;
    if (!count_events(trial, WITNESS_LOG, NULL, &path))
        return;
    if (!access(path, F_OK)) {
        verdict_fine("the log is %s", path);
    } else if (!verdict_problems()) {
        verdict_problem("the job did not write %s", path);
        verdict_fix(
            "if a message above says that it could not, set IOSONDE_LOG_DIR or "
            "IOSONDE_LOG_FILE to another place; if not, run 'iosonde recover' on its nodes");
    }
}

void check_command(char **words, const struct settings *settings, bool is_preloaded)
{
    static struct trial trial;
    char found[PATH_MAX];
    unsigned earlier = verdict_problems();
    trial.settings = settings;
    if (!launch_find_program(words[0], found)) {
        verdict_problem("%s is no program that can be run", words[0]);
        verdict_fix("check its name, its mode and the PATH");
        return;
    }
    find_programs(&trial, words);
    for (size_t i = 0; i < trial.count; i++)
        judge_file(&trial.programs[i]);
    bool is_linked = trial.count == 1 && trial.programs[0].has_runtime;
    if (verdict_problems() > earlier || !(is_preloaded || is_linked || launch_preload()))
        return;
    if (!is_preloaded && !is_linked)
        verdict_note("the library is preloaded for this trial");
    if (!run_trial(&trial, words))
        return;
    if (judge_loading(&trial) && judge_exclusion(&trial))
        judge_mpi(&trial);
    judge_darshan(&trial);
    judge_log(&trial);
}
