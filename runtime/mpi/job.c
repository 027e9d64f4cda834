#include "runtime/mpi/job.h"

#include "common/sys.h"
#include "runtime/mpi/clocks.h"
#include "runtime/mpi/launcher.h"
#include "runtime/mpi/marks.h"
#include "runtime/mpi/pmi.h"
#include "runtime/mpi/pmix.h"
#include "runtime/mpi/reduce.h"
#include "runtime/mpi/roll.h"
#include "runtime/output.h"
#include "runtime/store.h"
#include "runtime/thread.h"
#include "runtime/trace_control.h"

static enum { NOT_STARTED, STARTING, RUNNING, REDUCED, FINISHED } stage;
static bool is_willing, is_reducing, parts_at_fence;
static mpi_handle own_comm;

/* Static, so that a rank without memory still takes part in the reduction. */
static struct reduction reduction;
static struct log_writer writer;
static struct draft draft;

static bool has_log_from_ancestor(void)
{
    return output.is_exported && output.session.root_pid != process->pid;
}

/* A spawned job has its parent's LOG_FILE, where an earlier one may have written its part. */
static enum earlier_log fate_of_earlier_log(void)
{
    return launcher_says_spawned() ? EARLIER_LOG_STAYS : EARLIER_LOG_GOES;
}

/* A process that was the root of its own session has a path already, but no longer collects. */
static void choose_log(enum earlier_log earlier)
{
    if (has_log_from_ancestor())
        return;
    if (!output.session.id)
        output_begin_session(earlier);
    output.session.root_pid = 0;
    output.writer_pid = process->pid;
}

static void prepare_roll(void)
{
    is_willing = mpi_library_load() && setting_number(SET_REDUCE);
    if (is_willing)
        roll_sign_by_mark();
    roll_await_fence(is_willing);
}

void mpi_job_before_init(void)
{
    process_start();
    if (stage != NOT_STARTED)
        return;
    stage = STARTING;
    prepare_roll();
    /* Now, so that no rank removes what a faster one has written. */
    if (process->is_active && !output.session.id && fate_of_earlier_log() == EARLIER_LOG_GOES)
        place_remove_earlier_log(&settings);
    thread_set_starting_mpi(true);
}

static void start_logging(int rank, int ranks)
{
    if (!rank && !has_log_from_ancestor())
        output_warn_of_settings();
    output.ranks = ranks;
    trace_hold(HELD_BY_RANK, !output.session.id || !trace_wants_rank(rank));
    if (!output.session.id || !process->is_active)
        return;
    output_start_logging(rank);
    store_current(); /* a rank that is killed before any I/O still leaves a spool */
}

/* Without MPI_COMM_WORLD there is only the launcher's word for the rank, and the log is written
 * at exit. */
static void start_without_world(void)
{
    start_logging(launcher_rank(), launcher_ranks());
}

static void move_piece(const char *path, const char *name, void *log)
{
    (void)name;
    place_add_piece(log, path, draft.scratch);
}

static void adopt_session(const struct session *first)
{
    if (output.session.root_pid == process->pid && first->id &&
        strcmp(first->place.path, output.session.place.path) != 0) {
        place_list_pieces(output.session.place.path, move_piece, (void *)first->place.path);
        SYS(SYS_unlinkat, AT_FDCWD,
            place_beside(draft.path, output.session.place.path, PIECES_SUFFIX), AT_REMOVEDIR);
    }
    output.session = *first;
    output.writer_pid = 0;
}

/* What rank 0 decides for the job. */
struct plan {
    bool reduces, aligns_clocks, parts_at_fence;
    struct session session;
};

static const struct plan *agree_on_plan(int rank, int ranks)
{
    static struct plan plan;
    if (is_willing && (ranks == 1 || setting_number(SET_REDUCE) == REDUCE_ALWAYS))
        roll_trust_unless_signed();
    if (!roll_is_signed())
        return &plan;
    if (roll_gather(rank, ranks)) {
        choose_log(fate_of_earlier_log());
        plan = (struct plan){true, ranks > 1 && setting_number(SET_TRACE),
                             ranks > 1 && pmi_parting_is_needed(), output.session};
    }
    roll_spread(&plan, sizeof plan);
    return &plan;
}

static bool exchange(void *context, int peer, const void *out, size_t out_size, void *in,
                     size_t in_size)
{
    struct mpi_status status;
    mpi_handle byte = mpi.constants[MPI_BYTE_TYPE];
    (void)context;
    return mpi.Sendrecv(out, (int)out_size, byte, peer, 0, in, (int)in_size, byte, peer, 0,
                        own_comm, &status) == MPI_OK;
}

/* What rank 0 tells the others after the records have been reduced. */
struct order {
    uint64_t part; /* send everything, to be written as this part; 0 when it is all over */
    int64_t result;
};

static struct order share_order(struct order order)
{
    if (mpi.Bcast(&order, sizeof order, mpi.constants[MPI_BYTE_TYPE], 0, own_comm) != MPI_OK &&
        reduction.transport.rank)
        return (struct order){0, -EIO};
    return order;
}

static void restart_writer(void)
{
    log_writer_free(&writer);
    memset(&writer, 0, sizeof writer);
    writer.codec = setting_number(SET_COMPRESS);
}

/* A rank that could gather nothing keeps its spools for recovery. */
static void follow_orders(bool has_records)
{
    struct order order;
    while ((order = share_order((struct order){0})).part) {
        if (has_records)
            store_seal_retired(order.part);
        restart_writer();
        reduce_gather(&reduction);
    }
    store_release_retired(has_records && (!order.result || order.result == -ENODATA));
}

/* Every rank keeps its records until the end, so this can be tried again somewhere else. */
static int write_reduced_log(struct merger *merger, const char *log, enum draft_goal goal)
{
    merger->job.parts.size = 0;
    uint64_t part = job_own_part(&merger->job);
    store_seal_retired(part);
    restart_writer();
    draft_open(&draft, log, part);
    if (draft.fd < 0)
        return draft.fd;
    log_writer_begin(&writer, draft.fd, &merger->job, merger->schema);
    share_order((struct order){.part = part});
    reduce_gather(&reduction);
    return draft_finish(&draft, log_writer_end(&writer), log, goal);
}

static int write_elsewhere(const char *log, void *merger)
{
    return write_reduced_log(merger, log, DRAFT_AS_LOG);
}

static int lead_writing(struct merger *merger)
{
    static struct log_place place;
    if (merger && (!output.session.id || !reduction.figures.value[JOB_PROCESSES])) {
        store_release_retired(true);
        return -ENODATA;
    }
    int result = -ENOMEM;
    place = output.session.place;
    if (merger) {
        merger->job.figures = reduction.figures;
        result = write_reduced_log(merger, place.path,
                                   output.writer_pid ? DRAFT_AS_LOG : DRAFT_AS_PIECE);
    }
    if (result && launcher_has_one_node(reduction.transport.ranks) && output_can_leave_to_root()) {
        store_release_retired(false);
        return result;
    }
    if (result && merger)
        result = place_fall_back(&place, result, write_elsewhere, merger);
    output_report(&place, result, output.writer_pid);
    return result;
}

static void reduce_job(struct merger *merger)
{
    static struct record_set no_records;
    reduction.records = merger ? &merger->records : &no_records;
    reduction.figures = merger ? merger->job.figures : (struct job_figures){.value[JOB_LOST] = 1};
    reduction.writer = &writer;
    reduction.traces = merger ? &merger->traces : NULL;
    reduce_records(&reduction);
    if (reduction.transport.rank) {
        follow_orders(merger);
    } else {
        int result = lead_writing(merger);
        if (output.writer_pid && (!result || result == -ENODATA))
            sys_unlink(place_beside(draft.path, output.session.place.path, PARTIAL_SUFFIX));
        share_order((struct order){.result = result});
    }
    output.writer_pid = 0;
    log_writer_free(&writer);
    reduction_free(&reduction);
    if (parts_at_fence)
        pmi_part(own_comm, reduction.transport.rank, reduction.transport.ranks);
    mpi.Comm_free(&own_comm);
}

/* MPI_Finalize first deletes the attributes of MPI_COMM_SELF, newest first. Ours is the oldest, so
 * this runs after every other library's last I/O, and while MPI still works. */
static int finish_job(mpi_handle comm, int key, void *value, void *state)
{
    (void)comm, (void)key, (void)value, (void)state;
    int saved_errno = errno;
    if (stage != RUNNING || process_is_borrowed() || output.mpi_pid != process->pid)
        return MPI_OK;
    struct write_guard guard = write_guard_begin();
    clocks_align_at_end();
    lock_take(&process->output_lock);
    output.gathering_pid = process->pid;
    lock_release(&process->output_lock);
    spooling.session = 0;
    struct merger *merger = output_gather(ACROSS_RANKS, true);
    output.mpi_pid = 0;
    if (is_reducing)
        reduce_job(merger);
    else if (output.is_logging)
        output_write_alone(merger);
    merger_destroy(merger);
    output.gathering_pid = 0;
    stage = REDUCED;
    write_guard_end(guard);
    errno = saved_errno;
    return MPI_OK;
}

static int copy_nothing(mpi_handle comm, int key, void *state, void *in, void *out, int *is_copied)
{
    (void)comm, (void)key, (void)state, (void)in, (void)out;
    *is_copied = false;
    return MPI_OK;
}

static void choose_log_alone(void)
{
    if (process->is_active)
        choose_log(EARLIER_LOG_STAYS);
}

/* A root collects the pieces, and says itself which ranks are missing. */
static void explain_pieces(void)
{
    if (output.session.id && !output.session.root_pid && !output.session.place.is_site &&
        !setting_number(SET_QUIET))
        process_say("%s, so each rank writes its own part of the log",
                    roll_is_signed() ? "some rank lacks iosonde or has REDUCE=0"
                                     : "the launcher cannot tell whether all ranks have iosonde");
}

static void start_with_world(void)
{
    mpi_handle world = mpi.constants[MPI_WORLD];
    int rank = 0, ranks = 1, key;
    mpi.Comm_rank(world, &rank);
    mpi.Comm_size(world, &ranks);
    const struct plan *plan = agree_on_plan(rank, ranks);
    is_reducing = plan->reduces;
    parts_at_fence = plan->parts_at_fence;
    if (is_reducing) {
        mpi.Comm_dup(world, &own_comm);
        mpi.Comm_set_errhandler(own_comm, mpi.constants[MPI_RETURN_ERRORS]);
        reduction.transport = (struct transport){rank, ranks, exchange, NULL};
        if (rank)
            adopt_session(&plan->session);
        if (plan->aligns_clocks)
            clocks_align_at_start(own_comm);
    } else {
        choose_log_alone();
        if (!rank && is_willing)
            explain_pieces();
    }
    output.mpi_pid = process->pid;
    start_logging(rank, ranks);
    if (is_reducing && output.writer_pid && output.session.id && process->is_active)
        output_mark_start();
    mpi.Comm_create_keyval(copy_nothing, finish_job, &key, NULL);
    mpi.Comm_set_attr(mpi.constants[MPI_SELF], key, NULL);
}

void mpi_job_after_init(int result)
{
    int saved_errno = errno;
    if (stage != STARTING)
        return;
    roll_await_fence(false);
    stage = result == MPI_OK ? RUNNING : NOT_STARTED;
    if (stage == RUNNING && mpi.abi) {
        start_with_world();
    } else if (stage == RUNNING) {
        choose_log_alone();
        start_without_world();
        if (output.is_logging && !output.session.rank && !setting_number(SET_QUIET))
            process_say("this MPI library is unknown: MPI calls are not counted, and each rank "
                        "writes its own part of the log at exit");
    }
    marks_remove_own();
    pmix_withdraw();
    thread_set_starting_mpi(false);
    errno = saved_errno;
}

void mpi_job_before_session_init(void)
{
    static bool has_session;
    int saved_errno = errno;
    process_start();
    if (stage == NOT_STARTED && !__atomic_test_and_set(&has_session, __ATOMIC_RELAXED)) {
        prepare_roll();
        if (process->is_active) {
            choose_log(fate_of_earlier_log());
            start_without_world();
        }
    } else if (stage == NOT_STARTED) {
        roll_await_fence(is_willing);
    }
    thread_set_starting_mpi(true);
    errno = saved_errno;
}

void mpi_job_after_session_init(void)
{
    if (stage != STARTING)
        roll_await_fence(false);
    thread_set_starting_mpi(stage == STARTING);
}

/* MPI's own clearing up is no reason for a piece, unless it moved bytes to or from a file. */
void mpi_job_after_finalize(void)
{
    if (stage != REDUCED)
        return;
    stage = FINISHED;
    marks_remove_others();
    const struct store *store = process->store;
    if (store && !store->has_file_bytes) {
        store_retire();
        store_release_retired(true);
    }
    spooling.session = output.is_logging ? output.session.id : 0;
}
