/* iosonde report: the job summary and the timeline, as one HTML file. */
#include "common/output/place.h"
#include "util/command.h"
#include "util/output/destination.h"
#include "util/output/json.h"
#include "util/output/print.h"
#include "util/output/progress.h"
#include "util/report/grids.h"
#include "util/report/page.h"
#include "util/report/tables.h"
#include "util/report/timeline.h"
#include "util/report/totals.h"
#include "util/summary/summary.h"

enum { MOST_REGIONS = 2000 };

struct details {
    struct rank_rows rows;
    struct grids grids;
    struct totals totals;
    struct tables tables;
};

/* A second pass, since the profile decides which records get their counters into the page. */
static void read_details(struct details *details, struct input *input, const struct filter *filter)
{
    struct item item = {0};
    log_reader_rewind(input->reader);
    for (uint64_t seen = 1; input_next(input, &item); seen++) {
        if (!item_passes(&item, filter) || !input_decode(input, &item))
            continue;
        grids_add(&details->grids, &item);
        if (!item.is_rank_totals) {
            totals_add(&details->totals, &item);
            tables_add(&details->tables, &item);
        }
        if (seen % 4096 == 0)
            progress_show("reading the records", input->reader->offset, input->reader->size);
    }
    counters_free(&item.counters);
}

static void print_details(struct input *input, const struct filter *filter,
                          const struct profile *profile)
{
    static struct details details;
    rank_rows_find(&details.rows, profile);
    details.grids = (struct grids){
        .job = profile->job, .rows = &details.rows, .time = finest_time_grid_of(profile->job)};
    tables_start(&details.tables, profile, input->reader->schema);
    read_details(&details, input, filter);

    json_open(NULL, '{');
    json_open("layers", '[');
    for (enum layer layer = 0; layer < LAYER_COUNT; layer++) {
        json_open(NULL, '{');
        json_text("name", layers[layer].name);
        json_text("title", layers[layer].title);
        json_close('}');
    }
    json_close(']');
    rank_rows_print(&details.rows, profile);
    grids_print(&details.grids);
    totals_print(&details.totals, profile->job);
    tables_print(&details.tables);
    json_close('}');

    tables_free(&details.tables);
    totals_free(&details.totals);
    grids_free(&details.grids);
    buffer_free(&details.rows.ranks);
}

/* The filters as a user would give them again, without those of time. */
static void print_filters(const struct filter *filter)
{
    struct buffer options = {0};
    filter_describe_records(filter, &options);
    json_text("filters", buffer_text(&options));
    options.size = 0;
    filter_describe_functions(filter, &options);
    json_text("trace_filters", buffer_text(&options));
    buffer_free(&options);
}

static void print_source(const struct input *input, const struct filter *filter)
{
    struct buffer word = {0};
    text_append_shell_word(&word, input->path);
    json_open(NULL, '{');
    json_text("log", buffer_text(&word));
    json_count("is_traced", job_is_traced(&input->reader->job));
    json_count("is_damaged", input_met_damage(input));
    json_count("has_whole_ranks",
               !filter->layers && !filter->files.size &&
                   !(input->reader->job.figures.value[JOB_CUT] & (CUT_BY_LAYER | CUT_BY_FILE)));
    print_filters(filter);
    json_close('}');
    buffer_free(&word);
}

/* Returns false if the trace is only summarised. */
static bool build_page(struct input *input, const struct filter *filter)
{
    struct profile profile = {0};
    profile_read(&profile, input, filter);
    page_begin();
    size_t start = page_open_data("summary-data");
    summary_print_json(&profile, MOST_REGIONS);
    page_close_data(start);
    start = page_open_data("detail-data");
    print_details(input, filter, &profile);
    page_close_data(start);
    bool is_whole = !job_is_traced(profile.job) || timeline_print(input, filter, &profile);
    start = page_open_data("source-data");
    print_source(input, filter);
    page_close_data(start);
    page_end();
    progress_clear();
    profile_free(&profile);
    return is_whole;
}

/* The log's own name, in the working directory: the log's directory may be the site's. */
static const char *default_path(const char *log)
{
    static struct buffer path;
    buffer_append_text(&path, basename(log));
    if (text_ends_with(log, LOG_SUFFIX))
        path.size -= strlen(LOG_SUFFIX);
    if (text_ends_with(log, DARSHAN_SUFFIX))
        path.size -= strlen(DARSHAN_SUFFIX);
    buffer_append_text(&path, ".html");
    return buffer_text(&path);
}

static bool write_report(struct input *input, const struct request *request)
{
    const char *path = request->output ? request->output : default_path(input->path);
    if (!input_is_not(input, path) || !destination_open_file(path))
        return false;
    bool is_whole = build_page(input, &request->filter);
    if (!destination_finish())
        return false;
    if (!is_whole)
        complain("the trace is too large to embed, so the timeline is a summary; --from, --to and "
                 "--rank give a part of it in full");
    if (!request->output)
        complain("wrote %s", path);
    return true;
}

static int report(const struct request *request)
{
    struct input input;
    if (!input_open(&input, request->operands[0]))
        return STATUS_FAILED;
    bool is_written = write_report(&input, request);
    return input_close(&input) || !is_written ? STATUS_FAILED : STATUS_DONE;
}

const struct command report_command = {
    .name = "report",
    .purpose = "write a job's summary and timeline as one HTML file",
    .operands = "LOG",
    .least_operands = 1,
    .most_operands = 1,
    .options = BIT(OPTION_OUTPUT) | FILTER_OPTIONS | TRACE_FILTER_OPTIONS,
    .details = "Writes a page that needs only a browser: the findings, charts of time and bytes,\n"
               "tables of files, and a timeline if the job ran with --trace. Without -o it is the\n"
               "log's name with .html, in this directory; -o - prints it. --function, --from and\n"
               "--to apply to the timeline alone.",
    .examples = "  iosonde report job.iosonde\n"
                "  iosonde report --from 12.5 --to 13 --rank 0-7 -o slow-step.html job.iosonde\n",
    .run = report,
};
