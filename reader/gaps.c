#include "reader/gaps.h"

#include <inttypes.h>
#include <stdlib.h>

#include "reader/darshan/darshan.h"

#include "common/text.h"

enum { MOST_EXAMPLES = 3, MOST_RANGES = 8 };

_Static_assert(GAP_KINDS <= 32, "each has a bit");

/* A gap is shown by a counter, or the first two by a flag of the record. */
static const struct {
    const char *id, *counter;
    uint8_t flags;
    const char *text;
} gap_table[GAP_KINDS] = {
    [GAP_OVERFLOW] = {"folded", NULL, RECORD_OVERFLOW,
                      "The memory budget ran out, so later files are folded together. Totals are "
                      "exact; raise IOSONDE_MEMORY for the detail"},
    [GAP_EXCLUDED] = {"excluded", NULL, RECORD_EXCLUDED,
                      "Files that INCLUDE or EXCLUDE left out are folded together. Totals include "
                      "them"},
    [GAP_MAPPED] = {"mapped", "MMAPS", 0, "What moved through mapped files is not counted"},
    [GAP_RING] = {"io-uring", "IO_URINGS", 0,
                  "The job used io_uring, and what moved through it is not counted"},
    [GAP_RING_FILES] = {"io-uring-files", "IO_URING_OPENS", 0,
                        "Files that were open for io_uring, and may show too few bytes"},
    [GAP_UNFINISHED_AIO] = {"unfinished-aio", "AIO_UNFINISHED", 0,
                            "Asynchronous requests whose result was never taken are not counted"},
    [GAP_UNCONFIRMED] = {"unconfirmed", "UNCONFIRMED", 0,
                         "Non-blocking calls that gave no status count at the size asked"},
    [GAP_STRANGERS] = {"unknown-peers", "UNKNOWN_PEERS", 0,
                       "Messages to processes outside MPI_COMM_WORLD are not in the matrix"},
    [GAP_VARIABLE_LENGTH] = {"variable-length", "VLEN_TRANSFERS", 0,
                             "Elements of variable length count at the size of their descriptors"},
    [GAP_UNSIZED] = {"unsized", "UNSIZED_TRANSFERS", 0,
                     "Transfers whose size the library does not tell count as 0 bytes"},
    [GAP_UNTIMED] = {"untimed", "UNTIMED_CALLS", 0,
                     "Small stream calls that only touched a buffer are counted, but not timed"},
    [GAP_FILTERED_SHARED] = {"shared-left-out", NULL, 0,
                             "Files that several ranks used are left out, since their records are "
                             "reduced. Add --rank -1, or run with IOSONDE_KEEP_RANKS=1"},
    [GAP_CUT_SHARED] = {"shared-cut-out", NULL, 0,
                        "Files that several ranks used were cut out, since their records are "
                        "reduced"},
    [GAP_UNMATCHED_END] = {"unmatched-end", "UNMATCHED_ENDS", 0,
                           "Ends that had no begin in their thread and process are ignored"},
    [GAP_CUT_SHORT] = {"region-cut-short", "CUT_SHORT", 0,
                       "Regions that were open when an outer one ended are closed with it"},
    [GAP_LEFT_OPEN] = {"region-left-open", "LEFT_OPEN", 0,
                       "Regions that were left open are closed at MPI_Finalize, or at the end of "
                       "their thread or process"},
    [GAP_KILLED_IN_REGION] = {"killed-in-region", "KILLED_ENTRIES", 0,
                              "Regions in which a process was killed lack that entry's time and "
                              "bytes"},
    [GAP_TOO_DEEP] = {"region-too-deep", "TOO_DEEP", 0,
                      "Regions that were nested too deeply count only in those around them"},
    [GAP_BAD_TEXT] = {"bad-annotation-text", "BAD_TEXTS", 0,
                      "Names or notes were missing, too long and cut, or not printable UTF-8"},
    [GAP_BAD_TIME] = {"bad-span", "BAD_TIMES", 0,
                      "Spans whose times are reversed, or not from iosonde_now, are ignored"},
    [GAP_UNKNOWN_ID] = {"unknown-id", NULL, 0, "Annotations used ids that no process registered"},
    [GAP_FOLDED_NAMES] = {"folded-names", "FOLDED_USES", 0,
                          "Annotations had too many names, so the later ones are folded together"},
    [GAP_LATE_ANNOTATION] =
        {"late-annotation", "LATE_CALLS", 0,
         "Annotations came after MPI_Finalize, and were added to the log later"},
    [GAP_DARSHAN_WAITS] = {"darshan-waits", DARSHAN_WAITS_ROW, 0,
                           "Darshan does not tell pipes from files. These moved little and waited "
                           "for seconds a call, so findings take them for pipes"},
    [GAP_DARSHAN_NEGATIVE] = {"darshan-negative", DARSHAN_NEGATIVE_ROW, 0,
                              "Darshan recorded negative times or bytes, which totals leave out"},
    [GAP_DARSHAN_UNSPLIT] = {"darshan-unsplit", DARSHAN_UNSPLIT_ROW, 0,
                             "Darshan does not split PnetCDF's waits into reads and writes, so "
                             "their time is only in the layer's total"},
};

static const struct {
    enum job_figure figure;
    const char *id, *text;
} figure_gaps[] = {
    {JOB_UNFINISHED, "unfinished",
     "The job ended early. Processes that were killed or left out MPI_Finalize, and count up to "
     "their last call"},
    {JOB_SNAPSHOTS, "snapshot",
     "This is a snapshot. Processes that were still running, and count up to that moment"},
    {JOB_STILL_RUNNING, "still-running", "Processes that outlived the command, and may be missing"},
    {JOB_LOST, "lost", "Totals are too low. Calls, records or pieces that were lost"},
    {JOB_DROPPED_EVENTS, "dropped-events",
     "The spool directory had no room for all of the trace. Counters are exact. Events that were "
     "dropped"},
    {JOB_OVERWRITTEN_EVENTS, "overwritten-events",
     "TRACE=last kept only the newest calls. Older events that were dropped"},
};

void gaps_start(struct gaps *gaps, const struct input *input, const struct filter *filter)
{
    const struct schema *schema = input->reader->schema;
    gaps->input = input;
    gaps->filter = filter;
    for (unsigned module = 0; module < schema->module_count; module++) {
        for (enum gap gap = 0; gap < GAP_KINDS; gap++) {
            const char *counter = gap_table[gap].counter;
            gaps->rows[module][gap] =
                counter ? module_row(&schema->modules[module], counter) : NO_ROW;
            gaps->counted[module] |= gaps->rows[module][gap] != NO_ROW ? BIT(gap) : 0;
        }
    }
    uint64_t cut = input->reader->job.figures.value[JOB_CUT];
    gaps->counts[GAP_CUT_SHARED] = (cut & CUT_LEFT_SHARED) != 0;
    gaps->counts[GAP_OVERFLOW] = (cut & CUT_LEFT_FOLDED) != 0;
}

static void note(struct gaps *gaps, enum gap gap, const char *name)
{
    struct buffer *examples = &gaps->examples[gap];
    gaps->counts[gap]++;
    if (gap == GAP_UNTIMED || gap == GAP_RING || gaps->records[gap] > MOST_EXAMPLES)
        return;
    const char *known = strstr(buffer_text(examples), name);
    if (known && (!known[strlen(name)] || known[strlen(name)] == ','))
        return;
    buffer_printf(examples, "%s%s", examples->size ? ", " : ": ",
                  gaps->records[gap]++ < MOST_EXAMPLES ? name : "and more");
}

static void note_counters(struct gaps *gaps, const struct item *item)
{
    const struct record *record = item->record;
    uint32_t left = gaps->counted[record->module] | BIT(GAP_OVERFLOW) | BIT(GAP_EXCLUDED);
    for (; left; left &= left - 1) {
        enum gap gap = (enum gap)__builtin_ctz(left);
        bool is_shown = record->flags & gap_table[gap].flags ||
                        counters_get(&item->counters, gaps->rows[record->module][gap]);
        if (is_shown && (gap == GAP_RING || !(record->flags & RECORD_SYSTEM)))
            note(gaps, gap, record->name);
    }
}

bool gaps_admit(struct gaps *gaps, struct input *input, struct item *item)
{
    const struct record *record = item->record;
    const struct filter *filter = gaps->filter;
    if (item->is_rank_totals && item->layer == LAYER_COUNT)
        buffer_append(&gaps->ranks, &record->rank, sizeof record->rank);
    if (item_passes(item, filter)) {
        if (!input_decode(input, item))
            return false;
        note_counters(gaps, item);
        return true;
    }
    if (!filter_takes_layer(filter, item->layer) || record->flags & RECORD_SYSTEM)
        return false;
    if (record->rank == SHARED_RANK && filter_takes_file(filter, record->name, record->flags))
        note(gaps, GAP_FILTERED_SHARED, record->name);
    if (record->flags & RECORD_OVERFLOW) /* the files that were asked for may be in there */
        note(gaps, GAP_OVERFLOW, record->name);
    return false;
}

static int ascending(const void *a, const void *b)
{
    return ORDER_OF(*(const int32_t *)a, *(const int32_t *)b);
}

/* Returns how many there are. */
static uint64_t list_missing_ranks(struct buffer *reported, int32_t ranks, struct buffer *list)
{
    uint64_t missing = 0;
    int64_t next = 0;
    unsigned listed = 0;
    if (!buffer_append(reported, &ranks, sizeof ranks))
        return 0;
    const int32_t *rank = (int32_t *)reported->data, *end = rank + reported->size / sizeof *rank;
    qsort(reported->data, (size_t)(end - rank), sizeof *rank, ascending);
    for (; rank != end && *rank <= ranks;
         next = max_u64((uint64_t)next, (uint64_t)((int64_t)*rank++ + 1))) {
        if (*rank <= next)
            continue;
        missing += (uint64_t)(*rank - next);
        if (listed++ >= MOST_RANGES)
            buffer_append_text(list, listed == MOST_RANGES + 1 ? ",..." : "");
        else
            buffer_printf(list, *rank - 1 > next ? "%s%" PRId64 "-%d" : "%s%" PRId64,
                          list->size ? "," : "", next, *rank - 1);
    }
    return missing;
}

static void describe_missing_ranks(struct gaps *gaps, uint64_t ranks, struct buffer *notices)
{
    struct buffer list = {0};
    uint64_t missing = list_missing_ranks(&gaps->ranks, (int32_t)ranks, &list);
    if (missing)
        add_notice(notices, "missing-ranks",
                   "Nothing is known of %" PRIu64 " of the %" PRIu64 " ranks: %s", missing, ranks,
                   buffer_text(&list));
    buffer_free(&list);
}

static void describe_open_calls(const struct job *job, struct buffer *notices)
{
    struct buffer list = {0};
    struct open_call call;
    uint64_t count = 0;
    for (size_t at = 0; job_next_call(job, &at, &call);)
        if (count++ < MOST_EXAMPLES)
            buffer_printf(&list, "%s%.200s (rank %" PRIu64 ")", list.size ? ", " : "",
                          call.functions, call.rank);
    if (count > MOST_EXAMPLES)
        buffer_printf(&list, ", and %" PRIu64 " more that 'iosonde parse' lists",
                      count - MOST_EXAMPLES);
    if (count)
        add_notice(notices, "open-calls", "Calls that had not returned: %s", buffer_text(&list));
    buffer_free(&list);
}

static void describe_cut(const struct job *job, struct buffer *notices)
{
    uint64_t cut = job->figures.value[JOB_CUT];
    const char *filters = *job_fact(job, "cut_by") ? job_fact(job, "cut_by") : "filters";
    if (cut & CUT_RECORDS)
        add_notice(notices, "cut",
                   "This log was cut by %s. Its counters are of that part alone, but the run time "
                   "and the numbers of ranks and processes are the whole job's",
                   filters);
    if (cut & CUT_ONLY_EVENTS)
        add_notice(notices, "trace-cut",
                   "The trace was cut by %s. Counters are still of every call of the whole run",
                   filters);
    if (cut & CUT_LACKED_RANKS)
        add_notice(notices, "missing-ranks", "%s",
                   "Nothing was known of some ranks before the log was cut");
    if (cut & CUT_HAD_NOT_ENDED)
        add_notice(notices, "not-ended", "%s",
                   "This log was made from the pieces of a job that had not written its own");
}

uint64_t gaps_hidden_by_cut(struct gaps *gaps)
{
    const struct job *job = &gaps->input->reader->job;
    struct buffer list = {0};
    bool lacks_ranks =
        !job_is_partial(job) && !job_is_darshans(job) &&
        list_missing_ranks(&gaps->ranks, (int32_t)job->figures.value[JOB_RANKS], &list);
    buffer_free(&list);
    uint64_t hidden = (lacks_ranks ? CUT_LACKED_RANKS : 0) |
                      (gaps->counts[GAP_FILTERED_SHARED] ? CUT_LEFT_SHARED : 0) |
                      (gaps->counts[GAP_OVERFLOW] ? CUT_LEFT_FOLDED : 0);
    return (filter_is_set(gaps->filter) ? hidden : 0) |
           (gaps->input->has_not_ended ? CUT_HAD_NOT_ENDED : 0);
}

static void describe_job(struct gaps *gaps, struct buffer *notices)
{
    const struct log_reader *reader = gaps->input->reader;
    const uint64_t *figure = reader->job.figures.value;
    if (reader->damaged)
        add_notice(notices, "damaged", "Totals may be too low, since the log is %s",
                   reader->damage.text);
    describe_cut(&reader->job, notices);
    if (job_is_darshans(&reader->job))
        darshan_describe_gaps(reader, notices);
    else if (!job_is_partial(&reader->job))
        describe_missing_ranks(gaps, figure[JOB_RANKS], notices);
    for (size_t i = 0; i < COUNT_OF(figure_gaps); i++)
        if (figure[figure_gaps[i].figure])
            add_notice(notices, figure_gaps[i].id, "%s: %" PRIu64, figure_gaps[i].text,
                       figure[figure_gaps[i].figure]);
    describe_open_calls(&reader->job, notices);
    if (figure[JOB_BROKEN_CALLS])
        add_notice(notices, "broken-calls", "%s",
                   "Some calls were broken off by a jump, a cancellation or a signal handler. They "
                   "may be missing, or counted in part or twice");
    if (gaps->input->has_not_ended)
        add_notice(notices, "not-ended", "%s",
                   "The job is still running, or it was killed and its pieces are not merged yet");
    if (!figure[JOB_PROCESSES])
        add_notice(notices, "no-process", "%s",
                   "No process reported: none did I/O, or they are static, setuid or excluded");
    if (*job_fact(&reader->job, "layers_off"))
        add_notice(notices, "layers-off", "Layers that were turned off: %s",
                   job_fact(&reader->job, "layers_off"));
}

static void note_unknown_ids(struct gaps *gaps)
{
    const struct event_names *names = &gaps->input->names;
    for (size_t number = 0; number < event_names_count(names); number++) {
        const char *name = event_names_at(names, number);
        if (event_name_is_foreign(event_names_resolve(names, name)))
            note(gaps, GAP_UNKNOWN_ID, name);
    }
}

void gaps_describe(struct gaps *gaps, struct buffer *notices)
{
    note_unknown_ids(gaps);
    describe_job(gaps, notices);
    notices->failed |= gaps->ranks.failed;
    for (enum gap gap = 0; gap < GAP_KINDS; gap++)
        if (gaps->counts[gap])
            add_notice(notices, gap_table[gap].id, "%s%s", gap_table[gap].text,
                       buffer_text(&gaps->examples[gap]));
}

void gaps_free(struct gaps *gaps)
{
    for (enum gap gap = 0; gap < GAP_KINDS; gap++)
        buffer_free(&gaps->examples[gap]);
    buffer_free(&gaps->ranks);
}
