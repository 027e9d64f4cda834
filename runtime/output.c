#include "runtime/output.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "common/output/collect.h"
#include "common/spool/harvest.h"
#include "common/sys.h"
#include "runtime/clock.h"
#include "runtime/process.h"
#include "runtime/store.h"
#include "runtime/thread.h"
#include "runtime/trace_control.h"

enum { MAX_ARGUMENTS_SIZE = 32 << 10 };

struct output output;

static void (*finishers[LAYER_COUNT])(void);

static void describe_job(struct job *job)
{
    struct buffer arguments = {0};
    buffer_append_file(&arguments, "/proc/self/cmdline", MAX_ARGUMENTS_SIZE);
    buffer_text(&arguments);
    session_describe_job(job, &arguments, &settings, process->start_ns);
    job->figures.value[JOB_END] = clock_now_ns();
    job->figures.value[JOB_CLOCK_ERROR] = clock_error_ns();
    job->figures.value[JOB_RANKS] = (uint64_t)output.ranks;
    buffer_free(&arguments);
}

static void describe_spool(struct job *job)
{
    describe_job(job);
    job_set_fact(job, "log", output.session.place.path);
}

void output_warn_of_settings(void)
{
    char *rest = setting_number(SET_QUIET) ? NULL : settings.warnings.data;
    buffer_text(&settings.warnings);
    for (const char *line; (line = strsep(&rest, "\n")) && *line;)
        process_say("%s", line);
    buffer_free(&settings.warnings);
}

bool output_begin_session(enum earlier_log earlier)
{
    struct error warning;
    struct log_place *place = &output.session.place;
    bool found =
        place_choose(place, &settings, NULL, program_invocation_short_name, earlier, &warning);
    if (!found)
        process_say("there will be no log: %s", warning.text);
    else if (*warning.text)
        process_say("cannot write %s; the log will be %s", warning.text, place->path);
    output.session.id = found ? process->start_ns : 0;
    output.writer_pid = process->pid;
    return found;
}

/* Not setenv: a shell defines its own, and it is not ready this early. */
static void export(char *assignment)
{
    size_t count = 0, name_size = strcspn(assignment, "=");
    for (; environ && environ[count]; count++) {
        if (!strncmp(environ[count], assignment, name_size + 1)) {
            environ[count] = assignment;
            return;
        }
    }
    char **variables = sys_allocate((count + 2) * sizeof *variables);
    if (!variables)
        return;
    for (size_t i = 0; i < count; i++)
        variables[i] = environ[i];
    variables[count] = assignment;
    environ = variables;
}

static void export_session(void)
{
    static char assignment[SESSION_TEXT_SIZE];
    session_describe(&output.session, &settings, assignment);
    export(assignment);
}

/* Once for a job, by the process that has chosen its log. */
static void warn_of_spool_directory(int rank)
{
    static bool has_checked;
    const char *directory = settings.value[SET_SPOOL_DIR].text;
    if (rank || output.writer_pid != process->pid || has_checked || setting_number(SET_QUIET))
        return;
    has_checked = true;
    int result = spool_check_directory(directory);
    if (result)
        process_say(NO_SPOOL_WARNING, directory, strerrordesc_np(-result));
}

void output_start_logging(int rank)
{
    bool has_changed = rank != output.session.rank || output.writer_pid || output.mpi_pid;
    output.session.rank = spooling.rank = rank;
    output.is_logging = true;
    if (output.is_exported && has_changed)
        export_session();
    spooling =
        (struct spooling){output.session.id, rank, output.session.place.path, describe_spool};
    warn_of_spool_directory(rank);
    store_retire();
    store_save_retired();
    process_explain("process %d, rank %d, is counting for %s", process->pid, rank,
                    output.session.place.path);
}

void output_mark_start(void)
{
    struct job job = {0};
    struct write_guard guard = write_guard_begin();
    describe_job(&job);
    session_mark_start(&output.session, &job);
    job_free(&job);
    write_guard_end(guard);
}

void output_before_gathering(void (*finish)(void))
{
    size_t free = 0;
    while (finishers[free])
        free++;
    finishers[free] = finish;
}

static void finish_counting(void)
{
    for (size_t i = 0; i < COUNT_OF(finishers) && finishers[i]; i++)
        finishers[i]();
    thread_note_open_calls();
    store_retire();
}

static struct merger *harvest_retired(enum merge_scope scope, bool counts_process)
{
    struct merger *merger = merger_create();
    if (!merger || !(merger->records.schema = merger->schema = schema_parse_builtin())) {
        merger_destroy(merger);
        return NULL;
    }
    merger->records.scope = scope;
    describe_job(&merger->job);
    merger->job.figures.value[JOB_LOST] = __atomic_exchange_n(&process->lost, 0, __ATOMIC_RELAXED);
    for (struct store *store = process->retired_stores; store; store = store->next) {
        struct spool_view view = store_view(store, output.session.rank);
        spool_harvest(view, merger->schema, counts_process && !process->is_counted,
                      &merger->records, &merger->job.figures);
        trace_sources_add_spool(&merger->traces, view, settings.value[SET_SPOOL_DIR].text,
                                &merger->job.figures);
        if (counts_process)
            __atomic_store_n(&process->is_counted, true, __ATOMIC_RELAXED);
    }
    process->start_ns = merger->job.figures.value[JOB_END];
    return merger;
}

struct merger *output_gather(enum merge_scope scope, bool counts_process)
{
    finish_counting();
    store_mark_retired_finished();
    return harvest_retired(scope, counts_process);
}

void output_report(const struct log_place *written, int result, bool names_log)
{
    const char *log = output.session.place.path;
    store_release_retired(!result);
    if (result)
        process_say("could not write %s: %s", log, strerrordesc_np(-result));
    else if (written->failure)
        process_say(FELL_BACK_WARNING, log, strerrordesc_np(-written->failure), written->path);
    else if (names_log && !written->is_site && !written->is_second_best &&
             !setting_number(SET_QUIET))
        process_say("wrote %s", log);
    else
        process_explain("process %d has written its part of %s", process->pid, log);
}

static bool is_root(void)
{
    return output.session.root_pid == process->pid;
}

bool output_can_leave_to_root(void)
{
    int root = output.session.root_pid;
    return root > 0 && !is_root() && !SYS(SYS_kill, root, 0) && store_has_spooled_retired();
}

/* Static, since the stack may be small. One thread at a time writes. */
static struct log_place written_place;

static int write_draft(struct merger *merger, const char *log, enum draft_goal goal)
{
    static struct draft draft;
    /* A piece that a root will soon merge is not worth compressing. */
    enum codec codec = output.session.root_pid ? CODEC_NONE : setting_number(SET_COMPRESS);
    draft_open(&draft, log, job_own_part(&merger->job));
    return draft_finish(&draft, merger_write(merger, draft.fd, codec), log, goal);
}

static int write_elsewhere(const char *log, void *merger)
{
    return write_draft(merger, log, DRAFT_AS_LOG);
}

/* Where the log's directory is missing, this may be another node than the root's. */
void output_write_alone(struct merger *merger)
{
    bool makes_log = output.writer_pid == process->pid && !is_root();
    int result = -ENOMEM;
    written_place = output.session.place;
    if (merger) {
        store_seal_retired(job_own_part(&merger->job));
        result = write_draft(merger, written_place.path, makes_log ? DRAFT_AS_LOG : DRAFT_AS_PIECE);
    }
    if (result && result != -ENOENT && output_can_leave_to_root()) {
        store_release_retired(false);
        return;
    }
    if (result && merger)
        result = place_fall_back(&written_place, result, write_elsewhere, merger);
    output_report(&written_place, result, makes_log && !output.session.rank);
    if (makes_log)
        output.writer_pid = 0;
}

static void collect_session(void)
{
    struct collect_order order = {&written_place, settings.value[SET_SPOOL_DIR].text,
                                  output.session.id, setting_number(SET_COMPRESS),
                                  .may_fall_back = true};
    store_mark_retired_finished();
    struct merger *merger =
        process->is_active ? harvest_retired(WITHIN_RANKS, true) : merger_create();
    written_place = output.session.place;
    if (merger)
        store_seal_retired(job_own_part(&merger->job));
    int result = merger ? collect_log(merger, &order) : -ENOMEM;
    if (result != -ENODATA)
        output_report(&written_place, result, true);
    merger_destroy(merger);
}

/* Beside a finished log, a piece is only worth it for calls on real files. */
static bool has_something_to_add(void)
{
    bool will_be_merged = output.session.root_pid && !process->is_counted;
    for (const struct store *store = process->retired_stores; store; store = store->next)
        if (store->has_files || will_be_merged)
            return true;
    return output.writer_pid == process->pid && !is_root();
}

static void write_what_is_left(bool is_exiting)
{
    bool is_unfinished = output.mpi_pid == process->pid;
    if (!is_unfinished && !has_something_to_add()) {
        store_release_retired(true);
        return;
    }
    if (is_exiting && !is_unfinished)
        store_mark_retired_finished();
    struct merger *merger = harvest_retired(WITHIN_RANKS, is_exiting || is_unfinished);
    if (merger)
        merger->job.figures.value[JOB_UNFINISHED] = is_unfinished;
    output_write_alone(merger);
    merger_destroy(merger);
}

/* A process that has no log may still have spilled, in case it would get one. Its counters
 * stay, since it may yet get one after an exec that fails. */
static void discard_trace(void)
{
    const struct store *store = __atomic_load_n(&process->store, __ATOMIC_ACQUIRE);
    if (process_is_borrowed())
        return;
    if (store && store->header->spill_name[0]) {
        store_retire();
        store_remove_retired_spills();
    }
}

static void write_counts(bool is_exiting)
{
    if (is_exiting)
        spooling.session = 0; /* nobody would remove a later spool */
    if (is_exiting && process->is_active && (is_root() || getppid() == output.session.root_pid))
        store_current(); /* the command itself counts as a process even if it did no I/O */
    finish_counting();
    if (is_exiting)
        trace_hold(HELD_BY_RANK, true); /* other threads would spill while this one writes */
    if (is_exiting && is_root())
        collect_session();
    else if (process->is_active)
        write_what_is_left(is_exiting);
    output.is_logging = !is_exiting;
}

static void flush(bool is_exiting)
{
    int saved_errno = errno;
    if (!output.is_logging && setting_number(SET_TRACE))
        discard_trace();
    if (!output.is_logging || process_is_borrowed())
        return;
    struct write_guard guard = write_guard_begin();
    lock_take(&process->output_lock);
    if (output.gathering_pid != process->pid) /* or else MPI_Finalize is writing them */
        write_counts(is_exiting);
    lock_release(&process->output_lock);
    write_guard_end(guard);
    errno = saved_errno;
}

void output_at_exit(void)
{
    flush(true);
    trace_hold(HELD_BY_RANK, true); /* nobody would remove a later spill file */
}

void output_before_exec(void)
{
    flush(false);
}

static void on_exit_handler(int status, void *argument)
{
    (void)status;
    (void)argument;
    output_at_exit();
}

static bool may_be_root(void)
{
    const char *name = program_invocation_short_name;
    return process->is_active || (program_is_launcher(name) && strcmp(name, "iosonde") != 0);
}

/* An exit handler that is set this early runs after every library's destructor, and so after the
 * Fortran runtime has flushed its files. */
__attribute__((constructor(110))) static void join_session(void)
{
    int saved_errno = errno;
    output.is_exported = session_inherit(&output.session, &settings);
    if (setting_number(SET_NON_MPI) && !output.is_exported && may_be_root()) {
        output_warn_of_settings();
        output.is_exported = output_begin_session(EARLIER_LOG_GOES);
        output.session.root_pid = output.is_exported ? process->pid : 0;
    }
    if (setting_number(SET_NON_MPI) && output.is_exported)
        output_start_logging(output.session.rank);
    on_exit(on_exit_handler, NULL);
    at_quick_exit(output_at_exit);
    errno = saved_errno;
}
