/* iosonde recover: makes logs from the spools on this node, of killed processes and running ones.
 */
#include <grp.h>
#include <pwd.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/output/collect.h"
#include "common/output/parts.h"
#include "util/command.h"
#include "util/input/own_settings.h"
#include "util/output/print.h"

/* In order of precedence. It is also the exit status of a process that acts for one user. */
enum outcome { FOUND_NOTHING, RECOVERED, FAILED };

/* What this node has of one session. */
struct remains {
    uint64_t session, ranks, dead_processes;
    bool has_dead, has_living, has_snapshot;
    int failure;
    struct log_place place;
};

struct recovery {
    const struct request *request;
    const char *directory;
    enum codec codec;
    char prefix[64];
    struct buffer sessions; /* their remains */
    struct buffer owners;   /* a struct stat of one file for each other user */
    enum outcome outcome;
};

static void note_outcome(struct recovery *recovery, enum outcome outcome)
{
    if (outcome > recovery->outcome)
        recovery->outcome = outcome;
}

static struct remains *remains_of(struct recovery *recovery, uint64_t session, const char *log)
{
    for (size_t at = 0; at < recovery->sessions.size; at += sizeof(struct remains)) {
        struct remains *known = (void *)(recovery->sessions.data + at);
        if (known->session == session)
            return known;
    }
    struct remains *remains = array_add(&recovery->sessions, sizeof *remains);
    remains->session = session;
    place_beside(remains->place.path, recovery->request->output ? recovery->request->output : log,
                 "");
    return remains;
}

/* A process looks for its snapshot only beside its own log, so -o takes none. */
static void note_spool(struct recovery *recovery, struct remains *remains,
                       const struct spool *spool, const char *path)
{
    remains->ranks = max_u64(remains->ranks, spool->job.figures.value[JOB_RANKS]);
    if (!spool_process_is_alive(spool)) {
        remains->has_dead = true;
        remains->dead_processes += !spool->view.header->continues;
        return;
    }
    remains->has_living = true;
    int result = recovery->request->output
                     ? -ENODATA
                     : part_take_snapshot(path, remains->place.path, recovery->codec);
    remains->has_snapshot |= !result;
    if (result && result != -ENODATA)
        remains->failure = result;
}

static void visit_file(const char *path, const char *name, void *context)
{
    struct recovery *recovery = context;
    const char *job_id = recovery->request->job_id;
    struct spool spool;
    struct error error;
    if (!text_starts_with(name, recovery->prefix))
        return;
    spool_remove_if_abandoned(path, name);
    uint64_t session = strtoull(name + strlen(recovery->prefix), NULL, 16);
    if (!session || !text_ends_with(name, SPOOL_SUFFIX))
        return;
    if (spool_open(&spool, path, &error)) {
        if (!job_id || !strcmp(job_id, job_fact(&spool.job, "job_id")))
            note_spool(recovery, remains_of(recovery, session, job_fact(&spool.job, "log")), &spool,
                       path);
    } else if (spool.is_damaged && !job_id) {
        complain("%s: %s", path, error.text);
        note_outcome(recovery, FAILED);
    }
    spool_close(&spool);
}

/* If every node of a large job rewrote the log, that would take time by the square of the nodes. */
static int collect_dead(const struct recovery *recovery, struct remains *remains)
{
    bool has_whole_job = !remains->has_living && remains->dead_processes >= remains->ranks;
    struct merger *merger = needed(merger_create());
    int result = collect_log(
        merger, &(struct collect_order){
                    &remains->place, recovery->directory, remains->session, recovery->codec,
                    .makes_piece = !has_whole_job && !recovery->request->output});
    merger_destroy(merger);
    return result == -ENODATA ? 0 : result;
}

static void finish_session(struct recovery *recovery, struct remains *remains)
{
    int result = remains->has_dead ? collect_dead(recovery, remains) : 0;
    if (result || remains->failure) {
        complain("could not write %s: %s", remains->place.path,
                 strerror(result ? -result : -remains->failure));
        note_outcome(recovery, FAILED);
    } else if (remains->has_dead || remains->has_snapshot) {
        text_append_escaped(&printed, remains->place.path);
        print("\n");
        note_outcome(recovery, RECOVERED);
    }
}

static void recover_own(struct recovery *recovery)
{
    spool_name_prefix(recovery->prefix, 0);
    int result = sys_list(recovery->directory, visit_file, recovery);
    if (result) {
        complain("%s: %s", recovery->directory, strerror(-result));
        note_outcome(recovery, FAILED);
    }
    for (size_t at = 0; at < recovery->sessions.size; at += sizeof(struct remains))
        finish_session(recovery, (void *)(recovery->sessions.data + at));
    buffer_free(&recovery->sessions);
    print_flush();
}

static void note_owner(const char *path, const char *name, void *context)
{
    struct buffer *owners = context;
    struct stat status;
    if (!text_starts_with(name, "iosonde-") || lstat(path, &status) || !status.st_uid)
        return;
    for (size_t at = 0; at < owners->size; at += sizeof status)
        if (((const struct stat *)(owners->data + at))->st_uid == status.st_uid)
            return;
    buffer_append(owners, &status, sizeof status);
}

static bool become_owner(const struct stat *file)
{
    const struct passwd *account = getpwuid(file->st_uid);
    gid_t group = account ? account->pw_gid : file->st_gid;
    return !(account ? initgroups(account->pw_name, group) : setgroups(0, NULL)) &&
           !setresgid(group, group, group) && !setresuid(file->st_uid, file->st_uid, file->st_uid);
}

/* A spool names the path to write to, so root reads none before it has become the owner for good.
 */
static enum outcome recover_for(struct recovery *recovery, const struct stat *file)
{
    int status = 0;
    pid_t child = fork();
    if (!child) {
        recovery->outcome = FOUND_NOTHING;
        if (!become_owner(file)) {
            complain("cannot act as user %u: %s", file->st_uid, strerror(errno));
            _exit(FAILED);
        }
        recover_own(recovery);
        _exit((int)recovery->outcome);
    }
    bool has_exited = child > 0 && waitpid(child, &status, 0) == child && WIFEXITED(status);
    return has_exited && WEXITSTATUS(status) < FAILED ? WEXITSTATUS(status) : FAILED;
}

static int recover(const struct request *request)
{
    const struct setting_value *setting = own_settings(false)->value;
    struct recovery recovery = {request, setting[SET_SPOOL_DIR].text, setting[SET_COMPRESS].number,
                                .outcome = FOUND_NOTHING};
    recover_own(&recovery);
    if (!geteuid() && !request->output)
        sys_list(recovery.directory, note_owner, &recovery.owners);
    for (size_t at = 0; at < recovery.owners.size; at += sizeof(struct stat))
        note_outcome(&recovery, recover_for(&recovery, (const void *)(recovery.owners.data + at)));
    buffer_free(&recovery.owners);
    if (recovery.outcome == FOUND_NOTHING)
        complain("%s holds nothing to recover", recovery.directory);
    return recovery.outcome == FAILED ? STATUS_FAILED : STATUS_DONE;
}

const struct command recover_command = {
    .name = "recover",
    .purpose = "write the logs of killed jobs on this node, and snapshots of running ones",
    .operands = "",
    .options = BIT(OPTION_OUTPUT) | BIT(OPTION_JOB),
    .details = "Adds the counters that your killed processes left in this node's SPOOL_DIR to\n"
               "their jobs' logs, takes a snapshot of your running ones, and prints each log's\n"
               "path. Root does so for every user. With -o, killed processes go to that log.",
    .examples = "  iosonde recover\n"
                "  srun --overlap -N 4 -n 4 iosonde recover --job $SLURM_JOB_ID\n",
    .run = recover,
};
