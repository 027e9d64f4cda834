/* iosonde summary: the job on one screen. */
#include "util/summary/summary.h"

#include "util/command.h"

static int summarise(const struct request *request)
{
    struct input input;
    struct profile profile = {0};
    if (!input_open(&input, request->operands[0]))
        return STATUS_FAILED;
    profile_read(&profile, &input, &request->filter);
    if (request_has(request, OPTION_JSON))
        summary_print_json(&profile, SIZE_MAX);
    else
        summary_print_text(&profile, &request->filter);
    profile_free(&profile);
    return input_close(&input);
}

const struct command summary_command = {
    .name = "summary",
    .purpose = "show a job's I/O on one screen",
    .operands = "LOG",
    .least_operands = 1,
    .most_operands = 1,
    .options = BIT(OPTION_JSON) | FILTER_OPTIONS,
    .details = "Shows the job, what to fix in it, its time and bytes by layer, the files that\n"
               "cost most, and the spread over ranks. It starts with what the numbers leave out.",
    .examples = "  iosonde summary job.iosonde\n"
                "  iosonde summary --file '*/checkpoint/*' job.iosonde\n"
                "  iosonde summary --json job.iosonde | jq .layers\n",
    .run = summarise,
};
