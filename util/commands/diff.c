/* iosonde diff: what changed between two runs. */
#include "util/command.h"
#include "util/diff/comparison.h"

static void read_run(struct run *run, const struct filter *filter)
{
    profile_read(&run->profile, &run->input, filter);
    run->outline = outline_of(&run->profile);
    run->is_incomplete = outline_is_incomplete(&run->profile);
}

static void print_comparison(struct comparison *comparison, const struct request *request)
{
    SIDES_EACH (side)
        read_run(&comparison->runs[side], &request->filter);
    comparison_make(comparison);
    (request_has(request, OPTION_JSON) ? comparison_print_json : comparison_print_text)(comparison);
    buffer_free(&comparison->files);
    buffer_free(&comparison->groups);
    SIDES_EACH (side)
        profile_free(&comparison->runs[side].profile);
}

static int compare_runs(const struct request *request)
{
    struct comparison comparison = {.is_filtered = filter_is_set(&request->filter)};
    bool is_open[SIDES];
    int status = STATUS_DONE;
    SIDES_EACH (side)
        is_open[side] = input_open(&comparison.runs[side].input, request->operands[side]);
    if (is_open[SIDE_A] && is_open[SIDE_B])
        print_comparison(&comparison, request);
    SIDES_EACH (side)
        if (!is_open[side] || input_close(&comparison.runs[side].input))
            status = STATUS_FAILED;
    return status;
}

const struct command diff_command = {
    .name = "diff",
    .purpose = "show what changed between two runs",
    .operands = "A B",
    .least_operands = 2,
    .most_operands = 2,
    .options = BIT(OPTION_JSON) | FILTER_OPTIONS,
    .details =
        "Shows which findings are gone, new or remain in the log B, and how time, bytes and\n"
        "calls differ from the log A, by layer and by file. Files are matched by the ends of\n"
        "their paths, and those whose names differ only in numbers are summed. A figure that\n"
        "a log does not have is shown as '?'.",
    .examples = "  iosonde diff before.iosonde after.iosonde\n"
                "  iosonde diff --file '*.h5' last-year.darshan today.iosonde\n"
                "  iosonde diff --json before.iosonde after.iosonde | jq .findings\n",
    .run = compare_runs,
};
