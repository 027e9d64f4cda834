/* iosonde recover: makes logs from the spools that killed processes have left on this node. */
#include <stdlib.h>

#include "common/output/collect.h"
#include "common/sys.h"
#include "util/command.h"
#include "util/own_settings.h"
#include "util/print.h"

struct recovery {
    const struct settings *settings;
    char prefix[64];
    unsigned recovered, failed;
};

static void recover_session(struct recovery *recovery, const char *log, uint64_t session)
{
    const struct setting_value *setting = recovery->settings->value;
    struct merger *merger = needed(merger_create());
    int result = collect_log(merger, log, setting[SET_SPOOL_DIR].text, session,
                             setting[SET_COMPRESS].number);
    merger_destroy(merger);
    if (result) {
        complain("could not write %s: %s", log, strerror(-result));
        recovery->failed++;
        return;
    }
    text_append_escaped(&printed, log);
    print("\n");
    recovery->recovered++;
}

/* One spool leads to all of its session's, so the others are gone when their turn comes. */
static void visit_spool(const char *path, const char *name, void *context)
{
    struct recovery *recovery = context;
    struct spool spool;
    struct error error;
    if (!text_starts_with(name, recovery->prefix) || !text_ends_with(name, SPOOL_SUFFIX))
        return;
    uint64_t session = strtoull(name + strlen(recovery->prefix), NULL, 16);
    if (spool_open(&spool, path, &error) && session && !spool_process_is_alive(&spool))
        recover_session(recovery, job_fact(&spool.job, "log"), session);
    spool_close(&spool);
}

static int recover(const struct request *request)
{
    struct recovery recovery = {.settings = own_settings(false)};
    const char *directory = recovery.settings->value[SET_SPOOL_DIR].text;
    (void)request;
    spool_name_prefix(recovery.prefix, 0);
    int result = sys_list(directory, visit_spool, &recovery);
    if (result)
        complain("%s: %s", directory, strerror(-result));
    else if (!recovery.recovered && !recovery.failed)
        complain("%s holds nothing from a killed process of yours", directory);
    return result || recovery.failed ? STATUS_FAILED : STATUS_DONE;
}

const struct command recover_command = {
    .name = "recover",
    .purpose = "write the logs of your killed jobs on this node",
    .operands = "",
    .details = "Adds the counters that your killed processes left in this node's SPOOL_DIR to\n"
               "their jobs' logs, and prints each log's path. 'iosonde run' does this by itself.",
    .examples = "  iosonde recover\n"
                "  srun --ntasks-per-node=1 iosonde recover\n",
    .run = recover,
};
