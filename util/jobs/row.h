/* One job, as a worker reads it from its log. */
#ifndef IOSONDE_ROW_H
#define IOSONDE_ROW_H

#include "util/analysis/outline.h"
#include "util/jobs/selection.h"

/* What the user asked for. */
struct job_query {
    const struct selection *selection;
    const struct filter *filter;
    const char *job_id; /* or NULL */
    bool is_reversed;
};

enum job_state { STATE_COMPLETE, STATE_INCOMPLETE, STATE_DAMAGED, STATE_NOT_ENDED };

/* Whether a job without findings is known to have none. */
static inline bool job_state_is_readable(enum job_state state)
{
    return state < STATE_DAMAGED;
}

enum row_text {
    TEXT_PROBLEMS, /* several, of which the last is empty */
    TEXT_LOG,
    TEXT_USER,
    TEXT_PROGRAM,
    TEXT_JOB_ID,
    TEXT_HOST,
    TEXT_TOOL,
    TEXT_COMMAND,
    TEXT_NOTICES, /* their ids, with spaces between */
    ROW_TEXTS
};

struct row_finding {
    uint64_t time;
    unsigned kind;
};

/* The findings follow it, with the most time first, and then the texts. */
struct job_row {
    bool is_listed;
    enum job_state state;
    uint64_t start_ns; /* or NOT_KNOWN */
    struct outline outline;
    double io_share; /* of the run time; negative if that is not known */
    uint32_t text_at[ROW_TEXTS];
    size_t finding_count;
    struct row_finding findings[];
};

/* Writes a job_row to an empty buffer, whatever the log is like. */
void job_row_read(struct buffer *out, const char *log, const struct job_query *query);

static inline const char *job_row_text(const struct job_row *row, enum row_text text)
{
    return (const char *)row + row->text_at[text];
}

void job_rows_sort(const struct job_row **rows, size_t count, const struct job_query *query);

void job_rows_print_text(const struct job_row **rows, size_t count);
void job_rows_print_csv(const struct job_row **rows, size_t count);
void job_rows_print_json(const struct job_row **rows, size_t count);

#endif
