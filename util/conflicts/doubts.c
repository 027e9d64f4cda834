#include "util/conflicts/doubts.h"

#include <inttypes.h>

#include "reader/gaps.h"
#include "util/conflicts/overlaps.h"
#include "util/output/encode.h"

/* Returns the bytes that a whole trace would show. */
static uint64_t describe_log(struct input *input, struct buffer *notices)
{
    static const struct filter on_files = {.layers = LAYERS_WITH_OFFSETS};
    struct gaps gaps = {0};
    struct item item = {0};
    struct buffer all = {0};
    uint64_t bytes = 0;
    gaps_start(&gaps, input, &on_files);
    while (input_next(input, &item))
        if (gaps_admit(&gaps, input, &item) && item.module->layer <= LAYER_STDIO &&
            !(item.record->flags & NO_SINGLE_FILE))
            bytes += counters_bytes(&item.counters);
    gaps_describe(&gaps, &all);
    NOTICES_EACH (id, text, &all)
        if (!text_is_among(id, strlen(id), "|untimed|unknown-id|damaged|"))
            buffer_printf(notices, "%s%c%s%c", id, '\0', text, '\0');
    if (input_met_damage(input))
        add_notice(notices, "damaged", "%s", "The log is damaged, so calls may be missing");
    buffer_free(&all);
    counters_free(&item.counters);
    gaps_free(&gaps);
    return bytes;
}

static void describe_calls(const struct doubts *doubts, struct buffer *notices)
{
    const struct {
        uint64_t count;
        const char *id, *text;
    } kinds[] = {
        {doubts->unplaced, "no-offset", "Reads and writes that have no offset, and are left out"},
        {doubts->lost_renames, "unknown-rename",
         "Renames whose target the trace does not tell, so that it counts as another file"},
        {doubts->of_mpiio, "only-mpiio",
         "Calls of MPI-IO that are taken as contiguous whatever their view, since the POSIX calls "
         "beneath are missing"},
    };
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (kinds[i].count)
            add_notice(notices, kinds[i].id, "%s: %" PRIu64, kinds[i].text, kinds[i].count);
}

static uint64_t count_with_shift(struct accesses *accesses, int64_t shift_ns)
{
    for (uint32_t number = 1; number <= accesses_count(accesses); number++) {
        struct access *access = accesses_at(accesses, number);
        if (shift_ns < 0)
            access->since_ns += (uint64_t)-shift_ns;
        else if (access->settled_ns != NEVER)
            access->settled_ns += (uint64_t)shift_ns;
    }
    return overlaps_count(accesses, shift_ns < 0 ? (uint64_t)-shift_ns : 0);
}

/* Returns the most accesses that may conflict. */
static uint64_t describe_nodes(struct accesses *accesses, const struct job *job, uint64_t found,
                               struct buffer *notices)
{
    /* The log states the error against rank 0's clock, and two nodes may err in opposite ways. */
    int64_t error = 2 * (int64_t)min_u64(job->figures.value[JOB_CLOCK_ERROR], INT64_MAX / 16);
    if (accesses->doubts.hosts > 1 && accesses->doubts.has_local_files)
        add_notice(notices, "local-files", "%s",
                   "Files on a node's own file system are compared only within that node");
    if (!error) {
        add_notice(notices, "clocks", "%s",
                   "The nodes' clocks were not aligned, so the order of their calls may be wrong");
        return found;
    }
    uint64_t least = count_with_shift(accesses, -error),
             most = count_with_shift(accesses, 2 * error);
    if (least != most)
        add_notice(
            notices, "clocks",
            "The nodes' clocks may differ by %s, and some accesses are that close to a sync. "
            "Between %" PRIu64 " and %" PRIu64 " conflict with an earlier one",
            human_time((uint64_t)error).text, least, most);
    return most;
}

static void describe_exits(struct accesses *accesses, uint64_t found, struct buffer *notices)
{
    for (uint32_t number = 1; number <= accesses_count(accesses); number++)
        if (accesses_at(accesses, number)->flags & ACCESS_UNTIL_EXIT)
            accesses_at(accesses, number)->settled_ns = NEVER;
    uint64_t most = overlaps_count(accesses, 0);
    if (most > found)
        add_notice(notices, "left-open",
                   "A process that left a file open is taken to have exited after its last call. "
                   "Accesses that conflict if it had not: %" PRIu64,
                   most - found);
}

void doubts_describe(struct accesses *accesses, struct input *input, uint64_t found,
                     struct buffer *notices)
{
    const struct doubts *doubts = &accesses->doubts;
    uint64_t counted = describe_log(input, notices);
    if (counted > doubts->traced_bytes)
        add_notice(notices, "untraced", "The trace lacks %s of the %s that were read and written",
                   human_bytes(counted - doubts->traced_bytes).text, human_bytes(counted).text);
    if (accesses_count(accesses) && !doubts->has_syncs)
        add_notice(notices, "no-syncs", "%s",
                   "The trace holds no opens, syncs or closes, as Darshan's never does. Every "
                   "overlap is listed, though the program may have ordered it");
    describe_calls(doubts, notices);
    if (doubts->stream_appends && found)
        add_notice(notices, "stream-appends", "%s",
                   "Streams that append are placed where their file ended at the call, but their "
                   "bytes may land later");
    if (doubts->hosts > 1 || input->reader->job.figures.value[JOB_CLOCK_ERROR])
        found = describe_nodes(accesses, &input->reader->job, found, notices);
    if (doubts->until_exit)
        describe_exits(accesses, found, notices);
}
