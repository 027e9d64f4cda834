/* iosonde jobs: a table over many logs. */
#include <limits.h>
#include <stdlib.h>

#include "util/command.h"
#include "util/jobs/row.h"
#include "util/jobs/search.h"
#include "util/jobs/workers.h"
#include "util/output/print.h"

enum { AS_TEXT, AS_CSV, AS_JSON };

static const char *const formats[] = {"text", "csv", "json", NULL};
static void (*const printers[])(const struct job_row **rows, size_t count) = {
    job_rows_print_text, job_rows_print_csv, job_rows_print_json};

struct listing {
    const struct request *request;
    struct job_query query;
    struct found_logs logs;
    struct workers workers;
};

static void read_row(size_t number, struct buffer *result, const void *context)
{
    const struct listing *listing = context;
    job_row_read(result, listing->logs.paths[number], &listing->query);
}

/* Problems are told here, and not by the workers, so that their order never varies. */
static bool has_no_problem(const struct job_row *row, const char *log)
{
    if (!row) {
        complain("%s: the process that was reading it died, perhaps for lack of memory", log);
        return false;
    }
    const char *first = job_row_text(row, TEXT_PROBLEMS);
    for (const char *problem = first; *problem; problem += strlen(problem) + 1)
        complain("%s", problem);
    return !*first;
}

/* Returns whether all logs were sound. */
static bool print_rows(const struct listing *listing)
{
    const struct request *request = listing->request;
    const struct job_row **rows =
        (const struct job_row **)needed(calloc(listing->logs.count + 1, sizeof *rows));
    size_t count = 0;
    bool is_sound = true;
    for (size_t number = 0; number < listing->logs.count; number++) {
        const struct job_row *row = workers_result(&listing->workers, number);
        is_sound &= has_no_problem(row, listing->logs.paths[number]);
        if (row && row->is_listed)
            rows[count++] = row;
    }
    job_rows_sort(rows, count, &listing->query);
    printers[request_has(request, OPTION_JSON) ? AS_JSON : request->format](rows, count);
    free((void *)rows);
    return is_sound;
}

static int list_jobs(const struct request *request)
{
    struct listing listing = {request,
                              .query = {&request->selection, &request->filter, request->job_id,
                                        request_has(request, OPTION_REVERSE)}};
    bool is_whole = logs_find(&listing.logs, request->operands);
    if (is_whole && !listing.logs.count)
        complain("no file there is named *.iosonde or *.darshan");
    is_whole &= workers_run(&listing.workers, listing.logs.count, read_row, &listing) &&
                print_rows(&listing);
    workers_free(&listing.workers);
    logs_free(&listing.logs);
    return is_whole ? STATUS_DONE : STATUS_FAILED;
}

const struct command jobs_command = {
    .name = "jobs",
    .purpose = "list, sort and filter the jobs in a tree of logs",
    .operands = "DIR...",
    .least_operands = 1,
    .most_operands = INT_MAX,
    .options = BIT(OPTION_FORMAT) | BIT(OPTION_JSON) | FILTER_OPTIONS | BIT(OPTION_JOB) |
               BIT(OPTION_USER) | BIT(OPTION_PROGRAM) | BIT(OPTION_DATE) | BIT(OPTION_SINCE) |
               BIT(OPTION_UNTIL) | BIT(OPTION_MIN_IO) | BIT(OPTION_FINDING) | BIT(OPTION_SORT) |
               BIT(OPTION_REVERSE),
    .formats = formats,
    .details =
        "Prints a row for each *.iosonde and *.darshan beneath the directories, and for each\n"
        "log that is named, with the figures and findings of its summary. I/O is the wall\n"
        "time of the busiest rank. A bad log is named, and the others are still listed.\n\n"
        "The keys of --sort are date (the default), user and program, or, largest first,\n"
        "ranks, run-time, io-time, io-share, read, written and finding (its time at stake).",
    .examples = "  iosonde jobs --since 2026-03-01 --sort io-time /scratch/io-logs | head\n"
                "  iosonde jobs --user alice --finding small-requests /scratch/io-logs/2026\n"
                "  iosonde jobs --min-io 20% --format csv /scratch/io-logs >slow.csv\n",
    .run = list_jobs,
};
