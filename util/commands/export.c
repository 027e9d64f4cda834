/* iosonde export: a log in the format of another tool. */
#include "util/export/export.h"

#include "reader/public/objects.h"
#include "util/command.h"
#include "util/output/destination.h"
#include "util/output/print.h"

static const char *const names[] = {
#define FORMAT(name) #name,
#include "util/export/formats.def"
#undef FORMAT
    NULL};

static const struct export_format *const formats[] = {
#define FORMAT(name) &name##_format,
#include "util/export/formats.def"
#undef FORMAT
};

static bool write_export(struct iosonde_log *log, const struct request *request)
{
    struct input *input = &log->input;
    const struct export_format *format = formats[request->format];
    const char *path = request->output;
    struct export export = {.input = input, .filter = &request->filter, .job = &input->reader->job};
    if ((format->needs_trace && !trace_is_there(input)) || !input_is_not(input, path))
        return false;
    if (format->main_file)
        export.directory = destination_open_directory(path, format->main_file(export.job));
    if (format->main_file ? !export.directory : !destination_open_file(path))
        return false;
    trace_say_what_is_missing(log);
    export.notices = log->notices;
    return format->write(&export) && destination_finish();
}

static int export(const struct request *request)
{
    if (formats[request->format]->why_absent) {
        complain("%s", formats[request->format]->why_absent);
        return STATUS_FAILED;
    }
    struct iosonde_log *log = log_open(request->operands[0]);
    if (!log)
        return STATUS_FAILED;
    bool is_written = write_export(log, request);
    return log_close(log) || !is_written ? STATUS_FAILED : STATUS_DONE;
}

const struct command export_command = {
    .name = "export",
    .purpose = "write a log in the format of another tool",
    .operands = "LOG",
    .least_operands = 1,
    .most_operands = 1,
    .converts = true,
    .options = BIT(OPTION_OUTPUT) | FILTER_OPTIONS | TRACE_FILTER_OPTIONS,
    .formats = names,
    .details =
        "Writes a log for another tool. perfetto is a JSON file for ui.perfetto.dev. otf2,\n"
        "for Vampir, and projections are directories, and need a job that ran with --trace.\n"
        "darshan is a log for Darshan's tools and PyDarshan.\n"
        "--to may be given twice: with the format, and with a time.",
    .examples = "  iosonde export --to perfetto -o job.json job.iosonde\n"
                "  iosonde export --to otf2 --from 12.5 --to 13 -o slow-step job.iosonde\n",
    .run = export,
};
