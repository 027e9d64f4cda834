/* iosonde run: one log for everything that a command starts. */
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "common/log/builtin.h"
#include "common/output/collect.h"
#include "common/output/session.h"
#include "common/text.h"
#include "util/command.h"
#include "util/input/own_settings.h"
#include "util/launch/child.h"
#include "util/launch/launch.h"
#include "util/output/print.h"

enum { KILLED = 128, DYING_STEPS = 100, DYING_STEP_US = 20000 };

static bool is_inside_launcher(char **words)
{
    static const char *const marks[] = {"PMI_RANK",      "PMI_ID",
                                        "PMIX_RANK",     "OMPI_COMM_WORLD_RANK",
                                        "SLURM_STEP_ID", "FLUX_TASK_RANK"};
    for (size_t i = 0; i < COUNT_OF(marks); i++)
        if (getenv(marks[i]))
            return !program_is_launcher(launch_program_name(words[0]));
    return false;
}

/* After a launcher, the first word that is a program. */
static const char *application_name(char **words)
{
    for (char **word = words + 1; *word && program_is_launcher(launch_program_name(words[0]));
         word++)
        if (launch_is_program(*word))
            return launch_program_name(*word);
    return launch_program_name(words[0]);
}

static bool begin_session(struct session *session, const struct settings *settings,
                          const struct request *request)
{
    static char assignment[SESSION_TEXT_SIZE];
    struct error warning;
    if (!place_choose(&session->place, settings, request->output,
                      application_name(request->operands), EARLIER_LOG_GOES, &warning)) {
        complain("there will be no log: %s", warning.text);
        return false;
    }
    if (*warning.text)
        complain("cannot write %s; the log will be %s", warning.text, session->place.path);
    session->id = job_now();
    session->root_pid = getpid();
    session_describe(session, settings, assignment);
    if (settings->had_relative_spool_directory)
        setenv("IOSONDE_SPOOL_DIR", settings->value[SET_SPOOL_DIR].text, true);
    return !putenv(assignment);
}

static struct merger *start_log(const struct session *session, const struct settings *settings,
                                char **words)
{
    struct merger *merger = needed(merger_create());
    struct buffer arguments = {0};
    struct error error;
    if (!merger_use_schema(merger, builtin_schema, builtin_schema_size, &error))
        needed(NULL);
    for (char **word = words; *word; word++)
        buffer_append(&arguments, *word, strlen(*word) + 1);
    session_describe_job(&merger->job, &arguments, settings, session->id);
    job_set_fact(&merger->job, "program", application_name(words));
    session_mark_start(session, &merger->job);
    buffer_free(&arguments);
    return merger;
}

static bool can_spool(const struct settings *settings)
{
    const char *directory = settings->value[SET_SPOOL_DIR].text;
    int result = spool_check_directory(directory);
    if (result && !settings->value[SET_QUIET].number)
        complain(NO_SPOOL_WARNING, directory, strerror(-result));
    return !result;
}

struct rank_search {
    char prefix[64];
    bool is_found;
};

static void look_for_live_rank(const char *path, const char *name, void *context)
{
    struct rank_search *search = context;
    struct spool spool;
    struct error error;
    if (search->is_found || !text_starts_with(name, search->prefix))
        return;
    search->is_found = spool_open(&spool, path, &error) && spool.job.figures.value[JOB_RANKS] &&
                       spool_process_is_alive(&spool);
    spool_close(&spool);
}

/* A launcher that fails or is killed does not wait for its ranks to go. */
static void await_dying_ranks(const struct session *session, const char *directory)
{
    struct rank_search search;
    spool_name_prefix(search.prefix, session->id);
    for (int step = 0; step < DYING_STEPS; step++) {
        search.is_found = false;
        sys_list(directory, look_for_live_rank, &search);
        if (!search.is_found)
            return;
        usleep(DYING_STEP_US);
    }
}

static void finish_log(struct merger *merger, const struct session *session,
                       const struct settings *settings)
{
    static struct log_place place;
    const struct setting_value *setting = settings->value;
    const char *log = session->place.path;
    place = session->place;
    merger->job.figures.value[JOB_END] = max_u64(job_now(), session->id);
    int result = collect_log(
        merger, &(struct collect_order){&place, setting[SET_SPOOL_DIR].text, session->id,
                                        setting[SET_COMPRESS].number, .may_fall_back = true});
    if (result)
        complain("could not write %s: %s", log, strerror(-result));
    else if (place.failure)
        complain(FELL_BACK_WARNING, log, strerror(-place.failure), place.path);
    else if (!setting[SET_QUIET].number && !place.is_second_best)
        complain("wrote %s%s", log,
                 merger->job.figures.value[JOB_PROCESSES]
                     ? ""
                     : ", but no process reported: none did I/O, or they are static, setuid or "
                       "excluded");
}

/* The variable replaces the settings files' list, so it repeats that. */
static void enable_mpi_layer(void)
{
    static struct settings before;
    struct buffer list = {0};
    settings_load(&before);
    const char *others = before.value[SET_ENABLE].text;
    buffer_printf(&list, "%s%smpi", others, *others ? "," : "");
    setenv("IOSONDE_ENABLE", buffer_text(&list), true);
    buffer_free(&list);
}

static void export_options(const struct request *request)
{
    setenv("IOSONDE_NON_MPI", "1", true);
    if (request_has(request, OPTION_TRACE))
        setenv("IOSONDE_TRACE", "1", true);
    if (request_has(request, OPTION_MPI))
        enable_mpi_layer();
}

static int run(const struct request *request)
{
    static struct session session;
    char **words = request->operands;
    if (!launch_preload())
        return STATUS_FAILED;
    export_options(request);
    if (is_inside_launcher(words)) {
        if (request->output)
            setenv("IOSONDE_LOG_FILE", request->output, true);
        return child_exec(words);
    }
    char program[PATH_MAX];
    if (!launch_find_program(words[0], program)) /* a typing error must not cost the earlier log */
        return child_exec(words);
    const struct settings *settings = own_settings(false);
    if (!begin_session(&session, settings, request)) {
        setenv("IOSONDE_DISABLE", "all", true);
        unsetenv("IOSONDE_ENABLE");
        return child_exec(words);
    }
    bool has_spools = can_spool(settings);
    struct merger *merger = start_log(&session, settings, words);
    int status = child_run(words);
    if (status)
        await_dying_ranks(&session, settings->value[SET_SPOOL_DIR].text);
    merger->job.figures.value[JOB_LOST] += !has_spools && status > KILLED;
    finish_log(merger, &session, settings);
    merger_destroy(merger);
    return status;
}

const struct command run_command = {
    .name = "run",
    .purpose = "run a command, and write one log of its I/O",
    .operands = "COMMAND...",
    .least_operands = 1,
    .most_operands = INT_MAX,
    .runs_operands = true,
    .options = BIT(OPTION_OUTPUT) | BIT(OPTION_TRACE) | BIT(OPTION_MPI),
    .details =
        "Runs COMMAND, and writes one log for every process that it starts. COMMAND may be a\n"
        "serial program, a script or an MPI launcher. The exit status is COMMAND's.",
    .examples = "  iosonde run -- mpiexec -n 4 ./app\n"
                "  iosonde run -o tar.iosonde -- tar cf data.tar data\n"
                "  iosonde run --trace --mpi -- mpiexec -n 4 ./app\n"
                "  srun iosonde run -o job.iosonde -- ./app\n",
    .run = run,
};
