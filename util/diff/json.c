/* The comparison for programs. Each thing has a member for each side. */
#include "util/output/json.h"

#include "util/diff/comparison.h"
#include "util/output/print.h"
#include "util/summary/summary.h"

static const char *const side_keys[SIDES] = {"a", "b"};

static void print_run(const struct run *run, enum side side)
{
    json_open(side_keys[side], '{');
    json_text("log", run->input.path);
    json_job(run->profile.job);
    json_key("incomplete");
    print(run->is_incomplete ? "true" : "false");
    json_notices(&run->profile.notices);
    json_outline(&run->outline);
    json_text("verdict", run->profile.findings.verdict);
    json_close('}');
}

static void print_layer(const struct comparison *comparison, enum layer layer)
{
    json_open(NULL, '{');
    json_text("layer", layers[layer].name);
    SIDES_EACH (side) {
        json_open(side_keys[side], '{');
        for (enum measure measure = 0; measure < MEASURES; measure++)
            json_if_known(measure_table[measure].key,
                          measure_table[measure].is_time ? human_time : human_count,
                          outline_measure(&comparison->runs[side].profile, layer, measure));
        json_close('}');
    }
    json_close('}');
}

static void print_findings(const struct comparison *comparison)
{
    struct finding_change changes[MOST_FINDINGS];
    size_t count = compare_findings(comparison, changes);
    json_open("findings", '[');
    for (const struct finding_change *change = changes; change != changes + count; change++) {
        json_open(NULL, '{');
        json_text("id", change->latest->id);
        json_text("change", fate_names[change->fate]);
        SIDES_EACH (side) {
            if (change->of[side])
                summary_print_finding(side_keys[side], change->of[side]);
            else
                json_null(side_keys[side]);
        }
        json_close('}');
    }
    json_close(']');
}

static void print_group(const struct file_group *group)
{
    struct buffer name = {0};
    json_open(NULL, '{');
    json_count("group", group->change.group);
    SIDES_EACH (side) {
        if (!group->files[side]) {
            json_null(side_keys[side]);
            continue;
        }
        name.size = 0;
        group_append_name(&name, group, side);
        json_open(side_keys[side], '{');
        json_text("name", buffer_text(&name));
        json_count("file_count", group->files[side]);
        summary_print_costs(&group->sums[side]);
        json_close('}');
    }
    json_close('}');
    buffer_free(&name);
}

static void print_file(const struct comparison *comparison, const struct change *file)
{
    json_open(NULL, '{');
    SIDES_EACH (side) {
        if (!file->of[side]) {
            json_null(side_keys[side]);
            continue;
        }
        json_open(side_keys[side], '{');
        summary_print_named_costs(&comparison->runs[side].profile, file->of[side]);
        json_close('}');
    }
    json_if_known("group", human_count, file->group ? file->group : NOT_KNOWN);
    json_close('}');
}

void comparison_print_json(const struct comparison *comparison)
{
    json_open(NULL, '{');
    SIDES_EACH (side)
        print_run(&comparison->runs[side], side);
    print_findings(comparison);
    json_open("layers", '[');
    for (enum layer layer = LAYER_COUNT; layer--;)
        if (comparison_has_layer(comparison, layer))
            print_layer(comparison, layer);
    json_close(']');
    json_count("files_only_in_a", comparison_files_only_in(comparison, SIDE_A));
    json_count("files_only_in_b", comparison_files_only_in(comparison, SIDE_B));
    json_open("groups", '[');
    for (size_t place = 0; place < comparison_group_count(comparison); place++)
        print_group(comparison_group(comparison, place));
    json_close(']');
    json_open("files", '[');
    for (size_t place = 0; place < comparison_file_count(comparison); place++)
        print_file(comparison, comparison_file(comparison, place));
    json_close(']');
    json_close('}');
}
