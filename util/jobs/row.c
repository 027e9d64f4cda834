#include "util/jobs/row.h"

#include <stdio.h>
#include <unistd.h>

#include "common/output/place.h"
#include "common/text.h"
#include "util/base/memory.h"
#include "util/jobs/search.h"
#include "util/launch/launch.h"

/* A row while it is being gathered. */
struct draft_row {
    const struct job_query *query;
    struct job_row *row;
    struct buffer texts[ROW_TEXTS];
};

static void set_text(struct draft_row *draft, enum row_text text, const char *value)
{
    buffer_append_text(&draft->texts[text], value);
}

/* Darshan's log has only a number, which may be another's on this machine. But its file is named
 * USER_PROGRAM_idJOB..., unless somebody chose another name. */
static void set_user(struct draft_row *draft, const struct job *job)
{
    char mark[NAME_MAX + 1];
    const char *user = job_fact(job, "user"), *end = NULL;
    const char *file = launch_program_name(buffer_text(&draft->texts[TEXT_LOG]));
    snprintf(mark, sizeof mark, "_%s_id%s", buffer_text(&draft->texts[TEXT_PROGRAM]),
             job_fact(job, "job_id"));
    if (job_is_darshans(job) && !strcmp(user, job_fact(job, "uid")))
        end = strstr(file, mark);
    if (end && end != file)
        buffer_append(&draft->texts[TEXT_USER], file, (size_t)(end - file));
    else
        set_text(draft, TEXT_USER, user);
}

static bool takes_user(const struct selection *selection, const char *user, const char *uid)
{
    return patterns_take(&selection->users, user) || patterns_take(&selection->users, uid) ||
           (selection->uids.size && !strcmp(user, uid) && patterns_take(&selection->uids, uid));
}

static bool takes_start(const struct selection *selection, uint64_t start_ns)
{
    if (start_ns == NOT_KNOWN)
        return !selection->has_since && !selection->has_until;
    return start_ns >= selection->since_ns &&
           (!selection->has_until || start_ns < selection->before_ns);
}

/* Returns whether the selection takes it, as far as that shows without its records. */
static bool describe(struct draft_row *draft, const struct job *job)
{
    const struct job_query *query = draft->query;
    draft->row->start_ns = job->facts.size ? job->figures.value[JOB_START] : NOT_KNOWN;
    set_text(draft, TEXT_JOB_ID, job_fact(job, "job_id"));
    set_text(draft, TEXT_TOOL,
             !job->facts.size       ? ""
             : job_is_darshans(job) ? "darshan"
                                    : "iosonde");
    set_text(draft, TEXT_HOST, job_fact(job, "host"));
    set_text(draft, TEXT_COMMAND, job_fact(job, "command"));
    set_text(draft, TEXT_PROGRAM, launch_program_of(job));
    set_user(draft, job);
    return takes_start(query->selection, draft->row->start_ns) &&
           takes_user(query->selection, buffer_text(&draft->texts[TEXT_USER]),
                      job_fact(job, "uid")) &&
           patterns_take(&query->selection->programs, buffer_text(&draft->texts[TEXT_PROGRAM])) &&
           (!query->job_id || !strcmp(query->job_id, job_fact(job, "job_id")));
}

static bool takes_figures(const struct selection *selection, const struct job_row *row)
{
    uint64_t time = row->outline.value[OUTLINE_IO_TIME];
    uint32_t kinds = 0;
    for (size_t place = 0; place < row->finding_count; place++)
        kinds |= BIT(row->findings[place].kind);
    return (!selection->findings || selection->findings & kinds) &&
           (!selection->least_io_time || (time != NOT_KNOWN && time >= selection->least_io_time)) &&
           (selection->least_io_share <= 0 || row->io_share >= selection->least_io_share);
}

static void add_profile(struct draft_row *draft, const struct profile *profile)
{
    struct job_row *row = draft->row;
    const uint64_t *value = row->outline.value;
    struct buffer *notices = &draft->texts[TEXT_NOTICES];
    row->outline = outline_of(profile);
    if (value[OUTLINE_IO_TIME] != NOT_KNOWN && value[OUTLINE_RUN_TIME] &&
        !job_has_overlapping_processes(profile->job))
        row->io_share = (double)value[OUTLINE_IO_TIME] / (double)value[OUTLINE_RUN_TIME];
    for (; row->finding_count < profile->findings.count; row->finding_count++) {
        const struct finding *finding = &profile->findings.ranked[row->finding_count];
        row->findings[row->finding_count] = (struct row_finding){finding->time, finding->kind};
    }
    NOTICES_EACH (id, text, &profile->notices)
        buffer_printf(notices, "%s%s", notices->size ? " " : "", id);
}

static void read_records(struct draft_row *draft, struct input *input)
{
    const struct filter *filter = draft->query->filter;
    struct profile profile = {0};
    profile_read(&profile, input, filter);
    add_profile(draft, &profile);
    draft->row->state = outline_is_incomplete(&profile) ? STATE_INCOMPLETE : STATE_COMPLETE;
    draft->row->is_listed = !filter_is_set(filter) || profile.files.size || profile.system.flags;
    profile_free(&profile);
}

static void read_log(struct draft_row *draft, const char *log)
{
    struct input input;
    if (input_start(&input, log) && describe(draft, &input.reader->job))
        read_records(draft, &input);
    const char *problem;
    for (size_t index = 0; (problem = input_problem(&input, index)); index++) {
        buffer_append(&draft->texts[TEXT_PROBLEMS], problem, strlen(problem) + 1);
        draft->row->state = STATE_DAMAGED;
    }
    input_free(&input);
}

/* The mark may be half written. Darshan's says nothing until it is renamed. */
static void read_mark(struct draft_row *draft, const char *log)
{
    static const struct job unknown;
    char mark[PATH_MAX];
    struct error error;
    struct log_reader *reader = log_reader_open(place_beside(mark, log, PARTIAL_SUFFIX), &error);
    const struct job *job = reader ? &reader->job : &unknown;
    draft->row->state = STATE_NOT_ENDED;
    draft->row->outline = outline_of_start(job);
    draft->row->is_listed = describe(draft, job) && !filter_is_set(draft->query->filter);
    log_reader_close(reader);
}

static bool exists(const char *log, const char *suffix)
{
    char path[PATH_MAX];
    return !access(place_beside(path, log, suffix), F_OK);
}

static bool has_only_started(const char *log)
{
    if (text_ends_with(log, DARSHAN_PARTIAL_SUFFIX))
        return exists(log, "");
    return !exists(log, "") && !exists(log, PIECES_SUFFIX) && exists(log, PARTIAL_SUFFIX);
}

static void pack(struct buffer *out, struct draft_row *draft)
{
    out->size = sizeof *draft->row + draft->row->finding_count * sizeof *draft->row->findings;
    for (enum row_text text = 0; text < ROW_TEXTS; text++) {
        struct buffer *value = &draft->texts[text];
        ((struct job_row *)out->data)->text_at[text] = (uint32_t)out->size;
        buffer_append(out, buffer_text(value), value->size + 1);
        out->failed |= value->failed;
        buffer_free(value);
    }
}

void job_row_read(struct buffer *out, const char *log, const struct job_query *query)
{
    size_t room = sizeof(struct job_row) + MOST_FINDINGS * sizeof(struct row_finding);
    struct draft_row draft = {.query = query, .row = array_add(out, room)};
    draft.row->io_share = -1;
    set_text(&draft, TEXT_LOG, log);
    if (has_only_started(log))
        read_mark(&draft, log);
    else
        read_log(&draft, log);
    draft.row->is_listed &= takes_figures(query->selection, draft.row);
    pack(out, &draft);
}
