/* iosonde trace: every traced call, in time order. */
#include "reader/public/objects.h"
#include "util/command.h"
#include "util/output/destination.h"
#include "util/output/print.h"
#include "util/trace/formats.h"

enum format { TEXT, CSV, JSONL, DXT, RECORDER };

static bool (*const printers[])(const struct trace_output *) = {
    trace_print_text, trace_print_csv, trace_print_jsonl, trace_print_dxt, trace_print_recorder,
};

/* The formats take events straight from the stream: some go by rank, and all need the speed. */
static bool print_trace(struct iosonde_log *log, const struct request *request)
{
    struct input *input = &log->input;
    bool names_directory =
        request->format == RECORDER && request->output && strcmp(request->output, "-") != 0;
    struct trace_output output = {NULL, &input->reader->job,
                                  names_directory ? request->output : NULL, input->reader};
    if (!trace_is_there(input))
        return false;
    if (request->output && !input_is_not(input, request->output))
        return false;
    if (request->output && !output.directory && !destination_open_file(request->output))
        return false;
    trace_say_what_is_missing(log);
    output.stream = needed(stream_open(input, &request->filter));
    bool is_printed = printers[request->format](&output) && destination_finish();
    stream_close(output.stream);
    return is_printed;
}

static int trace(const struct request *request)
{
    struct iosonde_log *log = log_open(request->operands[0]);
    if (!log)
        return STATUS_FAILED;
    bool is_printed = print_trace(log, request);
    return log_close(log) || !is_printed ? STATUS_FAILED : STATUS_DONE;
}

const struct command trace_command = {
    .name = "trace",
    .purpose = "print every call of a traced job",
    .operands = "LOG",
    .least_operands = 1,
    .most_operands = 1,
    .options = BIT(OPTION_OUTPUT) | BIT(OPTION_FORMAT) | FILTER_OPTIONS | TRACE_FILTER_OPTIONS,
    .formats = (const char *const[]){"text", "csv", "jsonl", "dxt", "recorder", NULL},
    .details = "Prints the calls of a job that ran with --trace, in the order that they began.\n"
               "Times are seconds from the job's start. dxt and recorder are those tools' text;\n"
               "for recorder, -o names a directory that gets _text/RANK.txt.",
    .examples = "  iosonde trace --rank 0 --file '*.h5' job.iosonde | less\n"
                "  iosonde trace --from 12.5 --to 13 --function 'MPI_File_*' job.iosonde\n"
                "  iosonde trace --format csv -o calls.csv job.iosonde\n",
    .run = trace,
};
