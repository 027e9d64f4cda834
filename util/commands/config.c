/* iosonde config: each setting, with its value and origin. */
#include "reader/input.h"
#include "util/command.h"
#include "util/input/own_settings.h"
#include "util/output/print.h"

/* The lines were escaped when they were written, but a log may hold anything. */
static void print_lines(const char *text)
{
    for (size_t size; *text; text += max_u64(size, 1)) {
        size = *text == '\n' ? 1 : text_character_size(text);
        buffer_append(&printed, size ? text : "?", max_u64(size, 1));
    }
}

/* A run with these settings must not replace the log that they came from. */
static void print_past_settings(const char *text)
{
    static const char named_log[] = "LOG_FILE = ", no_name[] = "\"\"";
    _Static_assert(SET_LOG_FILE == 0, "its line is the first");
    if (!*text)
        print("# This log records no settings.\n");
    if (text_starts_with(text, named_log) && !text_starts_with(text + strlen(named_log), no_name))
        print("# ");
    print_lines(text);
}

static int show_settings(const struct request *request)
{
    struct input input;
    if (!request->operand_count) {
        settings_describe(own_settings(true), true, &printed);
        return STATUS_DONE;
    }
    if (!input_open(&input, request->operands[0]))
        return STATUS_FAILED;
    print_past_settings(job_fact(&input.reader->job, "settings"));
    while (log_reader_next_chunk(input.reader))
        log_reader_fetch(input.reader);
    return input_close(&input);
}

const struct command config_command = {
    .name = "config",
    .purpose = "print the settings of this shell, or of a past run",
    .operands = "[LOG]",
    .most_operands = 1,
    .details = "Prints every setting with its value and where that came from: for this shell, or\n"
               "for the run that wrote LOG. The output is itself a settings file.",
    .examples = "  iosonde config\n"
                "  iosonde config job.iosonde > same.conf\n"
                "  IOSONDE_CONFIG=same.conf iosonde run -- ./app\n",
    .run = show_settings,
};
