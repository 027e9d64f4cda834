/* The verdict and the findings, for people. */
#include <inttypes.h>

#include "util/output/encode.h"
#include "util/output/print.h"
#include "util/summary/summary.h"

enum { MOST_IN_FULL = 3, MOST_RANKS = 4, LONGEST_PATH = 52 };

static void append_path(struct buffer *line, const char *path)
{
    const char *end = path + strlen(path), *start = end - min_u64(strlen(path), LONGEST_PATH);
    while (start != path && text_is_inside_character(start))
        start++;
    buffer_printf(line, "%s%s", start == path ? "" : "...", start);
}

static void append_ranks(struct buffer *line, const struct finding *finding, uint64_t job_ranks)
{
    uint64_t count = finding->rank_count;
    if (count >= job_ranks && job_ranks == 2) {
        buffer_append_text(line, "both ranks");
    } else if (count >= job_ranks) {
        buffer_printf(line, "all %" PRIu64 " ranks", job_ranks);
    } else if (count > MOST_RANKS || !finding->named_ranks) {
        buffer_printf(line, "%" PRIu64 " of %" PRIu64 " ranks", count, job_ranks);
    } else {
        buffer_append_text(line, plural(count, "rank", "ranks"));
        for (size_t i = 0; i < finding->named_ranks; i++)
            buffer_printf(line, "%s %d", i ? "," : "", finding->ranks[i]);
    }
}

static void print_place(const struct finding *finding, uint64_t job_ranks)
{
    struct buffer line = {0};
    if (finding->named_files)
        append_path(&line, finding->files[0]);
    if (finding->file_count > 1)
        buffer_printf(&line, " and %s more", human_count(finding->file_count - 1).text);
    if (job_ranks > 1) {
        buffer_append_text(&line, line.size ? ", on " : "");
        append_ranks(&line, finding, job_ranks);
    }
    print_paragraph("   In:  ", buffer_text(&line));
    buffer_free(&line);
}

static void print_finding(const struct finding *finding, size_t place, uint64_t job_ranks)
{
    struct buffer line = {0};
    buffer_printf(&line, "%s, about %s (%s). %s", finding->title, human_time(finding->time).text,
                  finding->id, finding->evidence);
    print_paragraph((char[]){(char)('1' + place), '.', ' ', '\0'}, buffer_text(&line));
    print_place(finding, job_ranks);
    print_paragraph("   Fix: ", finding->advice);
    buffer_free(&line);
}

static void print_the_rest(const struct findings *findings)
{
    struct buffer line = {0};
    for (size_t place = MOST_IN_FULL; place < findings->count; place++)
        buffer_printf(&line, "%s%s %s", line.size ? ", " : "", findings->ranked[place].id,
                      human_time(findings->ranked[place].time).text);
    print_paragraph("More in --json: ", buffer_text(&line));
    buffer_free(&line);
}

void summary_print_findings(const struct profile *profile)
{
    const struct findings *findings = &profile->findings;
    if (*findings->verdict)
        print("\n");
    print_paragraph("", findings->verdict);
    if (findings->count)
        print("\nFindings, by the wall time at stake%s\n",
              findings->count > 1 ? " (they may overlap)" : "");
    for (size_t place = 0; place < min_u64(findings->count, MOST_IN_FULL); place++)
        print_finding(&findings->ranked[place], place, profile->job->figures.value[JOB_RANKS]);
    print_the_rest(findings);
}
