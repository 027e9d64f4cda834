/* iosonde merge: joins logs and pieces into one log. */
#include <unistd.h>

#include "common/output/collect.h"
#include "common/sys.h"
#include "reader/input.h"
#include "util/command.h"
#include "util/input/own_settings.h"
#include "util/output/print.h"

static bool write_merged(struct merger *merger, const char *log, enum codec codec)
{
    static struct draft draft;
    draft_open(&draft, log, job_new_part());
    int result = draft_finish(&draft, merger_write(merger, draft.fd, codec), log, DRAFT_AS_NEW_LOG);
    if (result)
        complain("could not write %s: %s", log, strerror(-result));
    return !result;
}

static bool merge_into_new_log(struct merger *merger, const struct request *request,
                               enum codec codec)
{
    struct stat status;
    bool is_whole = true;
    if (!sys_lstat(request->output, &status)) {
        complain("%s exists already", request->output);
        return false;
    }
    for (char **log = request->operands; *log; log++)
        is_whole &= input_merge(merger, *log);
    return merger->schema && write_merged(merger, request->output, codec) && is_whole;
}

/* The log is read once beforehand, so that nothing is moved unless all of it is sound. */
static bool merge_in_place(struct merger *merger, const char *log, enum codec codec)
{
    static struct log_place place;
    struct merger *trial = needed(merger_create());
    bool is_whole = input_merge(trial, log);
    merger_destroy(trial);
    place_beside(place.path, log, "");
    int result =
        is_whole ? collect_log(merger, &(struct collect_order){&place, .codec = codec}) : 0;
    if (result == -ENODATA)
        complain("%s has only snapshots, which its job may yet replace; join them with -o PATH",
                 log);
    else if (result)
        complain("could not write %s: %s", log, strerror(-result));
    return is_whole && !result;
}

static int merge(const struct request *request)
{
    if (!request->output && request->operand_count > 1) {
        complain("several logs need -o PATH; see 'iosonde merge --help'");
        return STATUS_USAGE;
    }
    enum codec codec = own_settings(false)->value[SET_COMPRESS].number;
    struct merger *merger = needed(merger_create());
    bool is_done = request->output ? merge_into_new_log(merger, request, codec)
                                   : merge_in_place(merger, request->operands[0], codec);
    merger_destroy(merger);
    return is_done ? STATUS_DONE : STATUS_FAILED;
}

const struct command merge_command = {
    .name = "merge",
    .purpose = "join logs, or a log and its pieces, into one",
    .operands = "LOG...",
    .least_operands = 1,
    .most_operands = INT_MAX,
    .options = BIT(OPTION_OUTPUT),
    .details = "With -o, joins the logs and their pieces into a new log, and leaves them as they\n"
               "are. Without it, folds the pieces in LOG.pieces into LOG, and removes them.",
    .examples = "  iosonde merge job.iosonde\n"
                "  iosonde merge -o all.iosonde rank-*.iosonde\n",
    .run = merge,
};
