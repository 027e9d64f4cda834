/* The rows as text, CSV and JSON. */
#include <time.h>

#include "util/jobs/row.h"
#include "util/output/json.h"
#include "util/output/print.h"
#include "util/output/table.h"

enum { LONGEST_NAME = 24 };

static const char *const state_names[] = {"complete", "incomplete", "damaged", "not-ended"};

static const char *const text_keys[ROW_TEXTS] = {
    [TEXT_LOG] = "log",         [TEXT_USER] = "user", [TEXT_PROGRAM] = "program",
    [TEXT_JOB_ID] = "job_id",   [TEXT_HOST] = "host", [TEXT_TOOL] = "tool",
    [TEXT_COMMAND] = "command",
};

/* In local time. Empty if it is not known. */
static struct words start_of(const struct job_row *row, const char *format)
{
    struct words words = {""};
    struct tm local = {0};
    if (row->start_ns != NOT_KNOWN &&
        localtime_r(&(time_t){(time_t)(row->start_ns / NS_PER_SECOND)}, &local))
        strftime(words.text, sizeof words.text, format, &local);
    return words;
}

/* One job's long name must not widen every row. */
static void add_name(struct table *table, const char *name)
{
    struct buffer *text = &table->text;
    size_t limit = text->size + LONGEST_NAME;
    text_append_escaped(text, *name ? name : "-");
    if (text->size > limit) {
        for (text->size = limit - strlen("..."); text_is_inside_character(text->data + text->size);)
            text->size--;
        table_add(table, "...");
    }
    buffer_append_text(text, "\t");
}

static void add_figures(struct table *table, const struct job_row *row)
{
    const uint64_t *value = row->outline.value;
    struct words share = human_share(value[OUTLINE_IO_TIME], value[OUTLINE_RUN_TIME]);
    table_add(
        table, "%s\t%s\t%s\t%s\t%s\t%s\t", outline_in_words(&row->outline, OUTLINE_RANKS).text,
        outline_in_words(&row->outline, OUTLINE_RUN_TIME).text,
        outline_in_words(&row->outline, OUTLINE_IO_TIME).text, row->io_share < 0 ? "?" : share.text,
        outline_in_words(&row->outline, OUTLINE_BYTES + READING).text,
        outline_in_words(&row->outline, OUTLINE_BYTES + WRITING).text);
}

static void add_findings(struct table *table, const struct job_row *row)
{
    if (!row->finding_count)
        buffer_append_text(&table->text, job_state_is_readable(row->state) ? "-" : "?");
    else
        table_add(table, "%s %s", finding_kind_id(row->findings[0].kind),
                  human_time(row->findings[0].time).text);
    if (row->finding_count > 1)
        table_add(table, " +%zu", row->finding_count - 1);
}

void job_rows_print_text(const struct job_row **rows, size_t count)
{
    struct table table = {.left_aligned = BIT(0) | BIT(1) | BIT(2) | BIT(3) | ~0U << 10,
                          .optional = BIT(3) | BIT(11),
                          .is_wide = true};
    table_add(&table, "Start\tUser\tProgram\tJob\tRanks\tRun\tI/O\tShare\tRead\tWritten\tFinding\t"
                      "State\tLog\n");
    for (const struct job_row **row = rows; row != rows + count; row++) {
        struct words start = start_of(*row, "%Y-%m-%d %H:%M");
        table_add(&table, "%s\t", *start.text ? start.text : "?");
        for (enum row_text text = TEXT_USER; text <= TEXT_JOB_ID; text++)
            add_name(&table, job_row_text(*row, text));
        add_figures(&table, *row);
        add_findings(&table, *row);
        table_add(&table, "\t%s\t", (*row)->state ? state_names[(*row)->state] : "-");
        text_append_escaped(&table.text, job_row_text(*row, TEXT_LOG));
        buffer_append_text(&table.text, "\n");
    }
    table_print(&table);
}

static void print_csv_figure(struct words (*human)(uint64_t), uint64_t value)
{
    char *out = needed(buffer_reserve(&printed, MAX_NUMBER_SIZE));
    if (value != NOT_KNOWN)
        out = human == human_time ? put_seconds(out, value, 9) : put_unsigned(out, value);
    *out++ = ',';
    buffer_commit(&printed, out);
}

static void print_csv_row(const struct job_row *row)
{
    print("%s,", start_of(row, "%Y-%m-%dT%H:%M:%S%z").text);
    for (enum row_text text = TEXT_LOG; text <= TEXT_COMMAND; text++) {
        append_csv_field(&printed, job_row_text(row, text));
        buffer_append_text(&printed, ",");
    }
    for (enum outline_figure figure = 0; figure < OUTLINE_FIGURES; figure++)
        print_csv_figure(outline_table[figure].human, row->outline.value[figure]);
    if (row->io_share >= 0)
        print("%.6f", row->io_share);
    buffer_append_text(&printed, ",");
    print_csv_figure(human_time, row->finding_count ? row->findings[0].time : NOT_KNOWN);
    for (size_t place = 0; place < row->finding_count; place++)
        print("%s%s", place ? " " : "", finding_kind_id(row->findings[place].kind));
    print(",%s,%s\n", state_names[row->state], job_row_text(row, TEXT_NOTICES));
    print_pause();
}

void job_rows_print_csv(const struct job_row **rows, size_t count)
{
    print("start,");
    for (enum row_text text = TEXT_LOG; text <= TEXT_COMMAND; text++)
        print("%s,", text_keys[text]);
    for (enum outline_figure figure = 0; figure < OUTLINE_FIGURES; figure++)
        print("%s,", outline_table[figure].key);
    print("io_share,finding_seconds,findings,state,notices\n");
    for (size_t place = 0; place < count; place++)
        print_csv_row(rows[place]);
}

static void print_json_lists(const struct job_row *row)
{
    json_open("findings", '[');
    for (size_t place = 0; place < row->finding_count; place++) {
        json_open(NULL, '{');
        json_text("id", finding_kind_id(row->findings[place].kind));
        json_seconds("seconds", row->findings[place].time);
        json_close('}');
    }
    json_close(']');
    json_open("notices", '[');
    for (const char *id = job_row_text(row, TEXT_NOTICES); *id; id += *id == ' ') {
        size_t size = strcspn(id, " ");
        json_key(NULL);
        print("\"%.*s\"", (int)size, id);
        id += size;
    }
    json_close(']');
}

static void print_json_row(const struct job_row *row)
{
    json_open(NULL, '{');
    json_if_known("start", human_time, row->start_ns);
    for (enum row_text text = TEXT_LOG; text <= TEXT_COMMAND; text++)
        json_text(text_keys[text], job_row_text(row, text));
    json_outline(&row->outline);
    json_key("io_share");
    print(row->io_share < 0 ? "null" : "%.6f", row->io_share);
    json_text("state", state_names[row->state]);
    print_json_lists(row);
    json_close('}');
}

void job_rows_print_json(const struct job_row **rows, size_t count)
{
    json_open(NULL, '{');
    json_open("jobs", '[');
    for (size_t place = 0; place < count; place++)
        print_json_row(rows[place]);
    json_close(']');
    json_close('}');
}
