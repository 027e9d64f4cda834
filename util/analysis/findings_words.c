/* The sentences of the evidence and of the verdict. */
#include <stdio.h>

#include "util/analysis/findings_rules.h"
#include "util/base/memory.h"
#include "util/output/encode.h"

static char *taken_from(struct buffer *buffer)
{
    char *text = needed(strdup(buffer_text(buffer)));
    buffer_free(buffer);
    return text;
}

static void append_rank(struct buffer *out, const struct testimony *from)
{
    buffer_printf(out, "%d", from->rank);
}

static void append_error(struct buffer *out, const struct testimony *from)
{
    const double *errors = from->survey->errors;
    int commonest = 0;
    for (int error = 1; error < CAUSES; error++)
        commonest = errors[error] > errors[commonest] ? error : commonest;
    if (commonest && from->layer <= LAYER_STDIO)
        buffer_printf(out, ". The commonest error was \"%s\"", strerror(commonest));
}

/* By the bits of H5D_mpio_no_collective_cause_t. */
static void append_causes(struct buffer *out, const struct testimony *from)
{
    static const char *const causes[] = {
        "another rank asked for independent I/O",
        "type conversion",
        "a data transform",
        "HDF5_MPI_OPT_TYPES is off",
        "a null dataspace",
        "a compact or virtual layout",
        "filters",
    };
    const char *joint = ". HDF5's reason: ";
    for (unsigned bit = 0; from->layer == LAYER_HDF5 && bit < COUNT_OF(causes); bit++) {
        if (from->survey->broken_causes & BIT(bit)) {
            buffer_printf(out, "%s%s", joint, causes[bit]);
            joint = ", ";
        }
    }
}

static void append_unseen(struct buffer *out, const struct testimony *from)
{
    const struct clue *clue = &from->clue;
    if (clue->bytes > 0)
        buffer_printf(out, "%s was mapped into memory",
                      human_bytes(whole_number(clue->bytes)).text);
    if (clue->calls > 0)
        buffer_printf(out, "%siles were open for io_uring", clue->bytes > 0 ? ", and f" : "F");
}

static struct words human_factor(double factor)
{
    struct words words;
    snprintf(words.text, sizeof words.text, factor < 10 ? "%.1f" : "%.0f", least(factor, 1e18));
    return words;
}

static struct words text_of(const char *text)
{
    struct words words;
    snprintf(words.text, sizeof words.text, "%s", text);
    return words;
}

/* `at` is the field's opening brace. */
static void append_field(struct buffer *out, const char *at, const struct testimony *from)
{
    static const char *const transfers[] = {"", "reads", "writes", "reads and writes"};
    static const char *const moved[] = {"", "read", "wrote", "moved"};
    const struct clue *clue = &from->clue;
    const struct {
        const char *name;
        struct words words;
        void (*append)(struct buffer *out, const struct testimony *from);
    } fields[] = {
        {"{time}", .words = human_time(whole_number(clue->time))},
        {"{of_time}", .words = human_time(whole_number(clue->of_time))},
        {"{calls}", .words = human_count(whole_number(clue->calls))},
        {"{bytes}", .words = human_bytes(whole_number(clue->bytes))},
        {"{of_bytes}", .words = human_bytes(whole_number(clue->of_bytes))},
        {"{size}", .words = human_bytes(whole_number(ratio(clue->bytes, clue->calls)))},
        {"{block}", .words = human_bytes(from->block_size)},
        {"{factor}", .words = human_factor(ratio(clue->bytes, clue->of_bytes))},
        {"{layer}", .words = text_of(layers[from->layer].title)},
        {"{transfers}", .words = text_of(transfers[from->ways])},
        {"{moved}", .words = text_of(moved[from->ways])},
        {"{rank}", .append = append_rank},
        {"{error}", .append = append_error},
        {"{causes}", .append = append_causes},
        {"{unseen}", .append = append_unseen},
    };
    for (size_t i = 0; i < COUNT_OF(fields); i++) {
        if (strncmp(at, fields[i].name, strlen(fields[i].name)) != 0)
            continue;
        buffer_append_text(out, fields[i].words.text);
        if (fields[i].append)
            fields[i].append(out, from);
    }
}

char *evidence_of(const struct rule *rule, const struct testimony *testimony)
{
    struct buffer out = {0};
    const char *rest = rule->evidence;
    for (const char *field; (field = strchr(rest, '{')); rest = strchr(field, '}') + 1) {
        buffer_append(&out, rest, (size_t)(field - rest));
        append_field(&out, field, testimony);
    }
    buffer_append_text(&out, rest);
    return taken_from(&out);
}

static void append_share(struct buffer *out, const struct job *job, struct distribution busy)
{
    const uint64_t *figure = job->figures.value;
    uint64_t run_time = figure[JOB_END] - figure[JOB_START];
    buffer_printf(out, "I/O took %s%s", human_time(busy.most).text,
                  busy.ranks > 1 ? " on the busiest rank" : "");
    if (job_has_overlapping_processes(job))
        buffer_printf(out, ", summed over processes; the run took %s.", human_time(run_time).text);
    else
        buffer_printf(out, ", %s of the run.", human_share(busy.most, run_time).text);
    if (busy.ranks > 1)
        buffer_printf(out, " On the median rank it took %s.", human_time(busy.median).text);
}

static bool may_lack_time(const struct survey *survey)
{
    static const char *const ids[] = {"damaged",         "missing-ranks", "lost",
                                      "still-running",   "layers-off",    "excluded",
                                      "darshan-partial", "darshan-newer", "darshan-unlayered"};
    NOTICES_EACH (id, text, &survey->profile->notices)
        for (size_t i = 0; i < COUNT_OF(ids); i++)
            if (!strcmp(id, ids[i]))
                return true;
    return survey->is_filtered;
}

static void append_judgement(struct buffer *out, const struct survey *survey,
                             const struct finding *gain, uint64_t busiest)
{
    const char *hedge = may_lack_time(survey) ? "As far as this shows, " : "";
    if (gain)
        buffer_printf(out, "The best fix may save about %s (%s).", human_time(gain->time).text,
                      gain->id);
    else if (survey->profile->findings.count)
        buffer_printf(out, "More may be hidden in I/O that could not be measured.");
    else if (!survey_io_matters(survey, (double)busiest))
        buffer_printf(out, "%sI/O is not this job's problem.", hedge);
    else if (survey->busiest < (double)busiest / 2)
        buffer_printf(out, "Most of that was on system files, excluded files, pipes or terminals.");
    else
        buffer_printf(out, "No known fix would save enough to matter.");
}

char *verdict_of(const struct survey *survey, const struct finding *gain)
{
    const struct profile *profile = survey->profile;
    struct distribution busy = layer_distribution(&profile->layers[LAYER_COUNT], rank_busy_time);
    struct buffer out = {0};
    if (busy.ranks) {
        append_share(&out, profile->job, busy);
        buffer_append_text(&out, " ");
    }
    if (survey->estimated_time) {
        busy.most = survey->estimated_time;
        buffer_printf(&out, "I/O took about %s%s, %s of the run. ", human_time(busy.most).text,
                      survey->job_ranks > 1 ? " on the busiest rank" : "",
                      human_share(busy.most, whole_number(survey->run_time)).text);
    }
    if (busy.ranks || survey->estimated_time || profile->findings.count)
        append_judgement(&out, survey, gain, busy.most);
    return taken_from(&out);
}
