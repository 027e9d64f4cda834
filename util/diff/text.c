/* The comparison for people. A dash is nothing, and a question mark what a log does not tell. */
#include <inttypes.h>
#include <stdio.h>

#include "util/diff/moves.h"
#include "util/output/print.h"
#include "util/output/table.h"
#include "util/summary/summary.h"

enum { SCREEN_HEIGHT = 50, LEAST_FILES = 4, MOST_FILES = 10, LINES_AROUND_FILES = 7 };

static const char side_letters[SIDES] = {'A', 'B'};

static void print_run(const struct run *run, enum side side)
{
    struct buffer line = {0};
    buffer_printf(&line, "%s, from %s: ", run->input.path,
                  human_date(run->profile.job->figures.value[JOB_START]).text);
    summary_append_command(&line, run->profile.job);
    print_paragraph((char[]){side_letters[side], ':', ' ', '\0'}, buffer_text(&line));
    buffer_free(&line);
}

static bool has_notice(const struct run *run, const char *wanted)
{
    NOTICES_EACH (id, text, &run->profile.notices)
        if (!strcmp(text, wanted))
            return true;
    return false;
}

static void print_notices(const struct comparison *comparison)
{
    static const char *const labels[SIDES] = {"Note on A: ", "Note on B: "};
    const struct run *runs = comparison->runs;
    if (comparison->is_filtered)
        print("Note: Only what passes the filters is shown.\n");
    if (runs[SIDE_A].profile.is_darshans != runs[SIDE_B].profile.is_darshans)
        print("Note: Darshan sees fewer calls and files, so a change may come from the tool.\n");
    SIDES_EACH (side) {
        if (runs[side].is_incomplete)
            print("Note: %c is incomplete, so a change may be no more than what it lacks.\n",
                  side_letters[side]);
        NOTICES_EACH (id, text, &runs[side].profile.notices) {
            if (!has_notice(&runs[!side], text))
                print_paragraph(labels[side], text);
            else if (side == SIDE_A)
                print_paragraph("Note on both: ", text);
        }
    }
}

/* In per cent, until that would hide how large the change is. */
static struct words human_change(uint64_t a, uint64_t b)
{
    struct words words = {""};
    if (a == NOT_KNOWN || b == NOT_KNOWN)
        return (struct words){"?"};
    if (a == b || !a)
        return a == b ? words : (struct words){"new"};
    double factor = (double)max_u64(a, b) / (double)max_u64(min_u64(a, b), 1);
    double percent = 100 * ((double)b - (double)a) / (double)a;
    if (b && factor >= 9.5)
        snprintf(words.text, sizeof words.text, factor < 1e6 ? "%.0fx %s" : "%.1ex %s", factor,
                 b > a ? "more" : "less");
    else
        snprintf(words.text, sizeof words.text, "%+.0f%%", percent);
    return words;
}

static void add_both(struct table *table, struct words (*human)(uint64_t), uint64_t a, uint64_t b)
{
    table_add(table, "\t%s\t%s", a ? human_if_known(human, a).text : "-",
              b ? human_if_known(human, b).text : "-");
}

static void print_outlines(const struct comparison *comparison)
{
    struct table table = {.left_aligned = BIT(0)};
    table_add(&table, "Job\tA\tB\tChange\n");
    for (enum outline_figure figure = 0; figure < OUTLINE_CALLS; figure++) {
        uint64_t a = comparison->runs[SIDE_A].outline.value[figure];
        uint64_t b = comparison->runs[SIDE_B].outline.value[figure];
        if (!a && !b)
            continue;
        table_add(&table, "%s", outline_table[figure].title);
        SIDES_EACH (side)
            table_add(&table, "\t%s",
                      outline_in_words(&comparison->runs[side].outline, figure).text);
        table_add(&table, "\t%s\n", human_change(a, b).text);
    }
    print("\n");
    table_print(&table);
}

static void print_findings(const struct comparison *comparison)
{
    struct table table = {.left_aligned = BIT(0) | BIT(3)};
    struct finding_change changes[MOST_FINDINGS];
    size_t count = compare_findings(comparison, changes);
    if (!count) {
        print("\nNeither run has a finding.\n");
        return;
    }
    print("\nFindings, with the wall time at stake\n");
    table_add(&table, "Change\tA\tB\tFinding\n");
    for (const struct finding_change *change = changes; change != changes + count; change++) {
        uint64_t times[SIDES], absent = change->fate == FATE_UNKNOWN ? NOT_KNOWN : 0;
        SIDES_EACH (side)
            times[side] = change->of[side] ? change->of[side]->time : absent;
        table_add(&table, "%s", fate_names[change->fate]);
        add_both(&table, human_time, times[SIDE_A], times[SIDE_B]);
        table_add(&table, "\t%s (%s)\n", change->latest->title, change->latest->id);
    }
    table_print(&table);
}

struct layer_column {
    const char *title; /* NULL after the last */
    enum measure measure;
    struct words (*human)(uint64_t);
    bool has_change;
};

static void add_layer(struct table *table, const struct comparison *comparison, enum layer layer,
                      const struct layer_column *columns)
{
    table_add(table, "%s", layers[layer].title);
    for (const struct layer_column *column = columns; column->title; column++) {
        uint64_t a = outline_measure(&comparison->runs[SIDE_A].profile, layer, column->measure);
        uint64_t b = outline_measure(&comparison->runs[SIDE_B].profile, layer, column->measure);
        add_both(table, column->human, a, b);
        if (column->has_change)
            table_add(table, "\t%s", human_change(a, b).text);
    }
    table_add(table, "\n");
}

static void print_layers(const struct comparison *comparison, const char *title,
                         const struct layer_column *columns)
{
    struct table table = {.left_aligned = BIT(0)};
    print("\n%s\n", title);
    table_add(&table, "Layer");
    for (const struct layer_column *column = columns; column->title; column++)
        table_add(&table, "\t%s A\tB%s", column->title, column->has_change ? "\tChange" : "");
    table_add(&table, "\n");
    for (enum layer layer = LAYER_COUNT; layer--;)
        if (comparison_has_layer(comparison, layer))
            add_layer(&table, comparison, layer, columns);
    table_print(&table);
}

static const struct layer_column time_columns[] = {
    {"Total", WHOLE_TIME, human_time, true},
    {"Own", OWN_TIME, human_time, true},
    {"Opens", OPENS_MADE, human_count, false},
    {0},
};

static const struct layer_column byte_columns[] = {
    {"Read", BYTES_READ, human_bytes, false},
    {"Reads", READS_MADE, human_count, false},
    {"Written", BYTES_WRITTEN, human_bytes, false},
    {"Writes", WRITES_MADE, human_count, false},
    {0},
};

static void add_costs(struct table *table, const struct change *change)
{
    uint64_t time[SIDES] = {0}, bytes[SIDES] = {0}, calls[SIDES] = {0};
    SIDES_EACH (side) {
        const struct file_cost *file = change->of[side];
        if (!file)
            continue;
        time[side] = file->time;
        bytes[side] = file->bytes[READING] + file->bytes[WRITING];
        calls[side] = file->calls[READING] + file->calls[WRITING];
    }
    if (time[SIDE_A] == NOT_KNOWN || time[SIDE_B] == NOT_KNOWN)
        table_add(table, "?");
    else if (change->distance.time)
        table_add(table, "%c%s", time[SIDE_B] > time[SIDE_A] ? '+' : '-',
                  human_time(change->distance.time).text);
    add_both(table, human_time, time[SIDE_A], time[SIDE_B]);
    add_both(table, human_bytes, bytes[SIDE_A], bytes[SIDE_B]);
    add_both(table, human_count, calls[SIDE_A], calls[SIDE_B]);
    table_add(table, "\t");
}

static void add_name(struct table *table, const struct move *move, const char *a, const char *b)
{
    struct buffer name = {0};
    move_append_name(&name, move, a, b);
    text_append_escaped(&table->text, buffer_text(&name));
    buffer_free(&name);
}

static void add_remark(struct table *table, const uint64_t files[SIDES])
{
    bool is_in_both = files[SIDE_A] && files[SIDE_B];
    uint64_t most = max_u64(files[SIDE_A], files[SIDE_B]);
    char only = side_letters[files[SIDE_A] ? SIDE_A : SIDE_B];
    if (!is_in_both && most > 1)
        table_add(table, " (%s, only %c)", human_count(most).text, only);
    else if (!is_in_both)
        table_add(table, " (only %c)", only);
    else if (files[SIDE_A] != files[SIDE_B])
        table_add(table, " (%s => %s)", human_count(files[SIDE_A]).text,
                  human_count(files[SIDE_B]).text);
    else if (most > 1)
        table_add(table, " (%s)", human_count(most).text);
}

static void add_file(struct table *table, const struct move *move,
                     const struct comparison *comparison, const struct change *file,
                     const char *remark)
{
    add_costs(table, file);
    add_name(table, move, comparison_name(comparison, file, SIDE_A),
             comparison_name(comparison, file, SIDE_B));
    add_remark(table, (uint64_t[]){file->of[SIDE_A] != NULL, file->of[SIDE_B] != NULL});
    table_add(table, "%s\n", remark);
}

static void add_group(struct table *table, const struct move *move, const struct file_group *group)
{
    struct buffer names[SIDES] = {0};
    const char *texts[SIDES] = {0};
    SIDES_EACH (side) {
        if (group->files[side]) {
            group_append_name(&names[side], group, side);
            texts[side] = buffer_text(&names[side]);
        }
    }
    add_costs(table, &group->change);
    add_name(table, move, texts[SIDE_A], texts[SIDE_B]);
    add_remark(table, group->files);
    table_add(table, "\n");
    SIDES_EACH (side)
        buffer_free(&names[side]);
}

/* Steps through the groups and the files that are in none, the largest change first. */
struct change_walk {
    size_t next_file, next_group;
    const struct change *change;
    const struct file_group *group; /* NULL for a file */
};

static bool step(const struct comparison *comparison, struct change_walk *walk)
{
    size_t files = comparison_file_count(comparison);
    while (walk->next_file < files && comparison_file(comparison, walk->next_file)->group)
        walk->next_file++;
    const struct change *file =
        walk->next_file < files ? comparison_file(comparison, walk->next_file) : NULL;
    walk->group = walk->next_group < comparison_group_count(comparison)
                      ? comparison_group(comparison, walk->next_group)
                      : NULL;
    if (file && walk->group && distance_order(&file->distance, &walk->group->change.distance) < 0)
        walk->group = NULL;
    walk->change = walk->group ? &walk->group->change : file;
    ++*(walk->group ? &walk->next_group : &walk->next_file);
    return walk->change;
}

static void add_sums(struct table *table, const struct file_cost *a, const struct file_cost *b,
                     const char *label)
{
    struct change change = {.of = {a, b}};
    change.distance = distance_between(change.of);
    add_costs(table, &change);
    table_add(table, "%s\n", label);
}

static void add_the_rest(struct table *table, const struct comparison *comparison,
                         struct change_walk *walk)
{
    struct file_cost sums[SIDES] = {0};
    size_t count = 0;
    char label[48];
    for (; step(comparison, walk); count++)
        SIDES_EACH (side)
            if (walk->change->of[side])
                file_cost_add(&sums[side], walk->change->of[side]);
    snprintf(label, sizeof label, "(%zu more in --json)", count);
    if (count)
        add_sums(table, &sums[SIDE_A], &sums[SIDE_B], label);
}

/* Darshan does not count them. */
static void add_system_files(struct table *table, const struct comparison *comparison)
{
    static const struct file_cost unknown = {
        .time = NOT_KNOWN, .bytes = {NOT_KNOWN}, .calls = {NOT_KNOWN}};
    const struct profile *a = &comparison->runs[SIDE_A].profile;
    const struct profile *b = &comparison->runs[SIDE_B].profile;
    if (a->system.flags || b->system.flags)
        add_sums(table, a->is_darshans ? &unknown : &a->system,
                 b->is_darshans ? &unknown : &b->system, "(system files)");
}

static size_t room_for_files(void)
{
    size_t used = LINES_AROUND_FILES;
    for (size_t at = 0; at < printed.size; at++)
        used += printed.data[at] == '\n';
    return min_u64(SCREEN_HEIGHT - min_u64(used, SCREEN_HEIGHT - LEAST_FILES), MOST_FILES);
}

static void print_move(const struct move *move)
{
    struct buffer line = {0};
    if (move->path[SIDE_A])
        buffer_printf(&line, "./ is %.*s/ in A, and %.*s/ in B.", (int)move->size[SIDE_A],
                      move->path[SIDE_A], (int)move->size[SIDE_B], move->path[SIDE_B]);
    print_paragraph("  ", buffer_text(&line));
    buffer_free(&line);
}

static void print_files(const struct comparison *comparison)
{
    struct table table = {.ends_in_path = true};
    struct change_walk walk = {0};
    struct move move = move_of(comparison);
    table_add(&table, "Change\tTime A\tB\tBytes A\tB\tCalls A\tB\tFile\n");
    for (size_t rows = 0, room = room_for_files(); rows < room && step(comparison, &walk); rows++) {
        if (!walk.group) {
            add_file(&table, &move, comparison, walk.change, "");
            continue;
        }
        add_group(&table, &move, walk.group);
        if (walk.group->leader.distance.time > walk.group->time_changed / 2 && ++rows < room)
            add_file(&table, &move, comparison, &walk.group->leader, " (of those)");
    }
    add_the_rest(&table, comparison, &walk);
    add_system_files(&table, comparison);
    uint64_t only_a = comparison_files_only_in(comparison, SIDE_A);
    uint64_t only_b = comparison_files_only_in(comparison, SIDE_B);
    print("\nFiles that changed most (%" PRIu64 " in both runs, %" PRIu64 " only in A, %" PRIu64
          " only in B)\n",
          comparison_file_count(comparison) - only_a - only_b, only_a, only_b);
    table_print(&table);
    print_move(&move);
}

static bool has_io(const struct comparison *comparison)
{
    for (enum layer layer = 0; layer < LAYER_COUNT; layer++)
        if (comparison_has_layer(comparison, layer))
            return true;
    return false;
}

void comparison_print_text(const struct comparison *comparison)
{
    SIDES_EACH (side)
        print_run(&comparison->runs[side], side);
    print_notices(comparison);
    print_outlines(comparison);
    if (!has_io(comparison)) {
        print("\nNo I/O %s.\n", comparison->is_filtered ? "passes the filters" : "was recorded");
        return;
    }
    print_findings(comparison);
    print_layers(comparison, "Time by layer, summed over ranks and threads", time_columns);
    print_layers(comparison, "Bytes and calls by layer", byte_columns);
    print_files(comparison);
}
