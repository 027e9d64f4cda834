/* The order of the rows. */
#include <stdlib.h>

#include "util/jobs/row.h"

/* Of the findings that were asked for, if any were. */
static double most_at_stake(const struct job_row *row, const struct selection *selection)
{
    for (size_t place = 0; place < row->finding_count; place++)
        if (!selection->findings || selection->findings & BIT(row->findings[place].kind))
            return (double)row->findings[place].time;
    return job_state_is_readable(row->state) ? 0 : -1;
}

/* Negative if it is not known. */
static double amount_of(const struct job_row *row, const struct selection *selection)
{
    static const enum outline_figure figures[SORT_KEYS] = {
        [BY_RANKS] = OUTLINE_RANKS,
        [BY_RUN_TIME] = OUTLINE_RUN_TIME,
        [BY_IO_TIME] = OUTLINE_IO_TIME,
        [BY_READ] = OUTLINE_BYTES + READING,
        [BY_WRITTEN] = OUTLINE_BYTES + WRITING,
    };
    if (selection->order == BY_FINDING)
        return most_at_stake(row, selection);
    if (selection->order == BY_IO_SHARE)
        return row->io_share;
    uint64_t value = row->outline.value[figures[selection->order]];
    return value == NOT_KNOWN ? -1 : (double)value;
}

static int by_date(const struct job_row *a, const struct job_row *b)
{
    return ORDER_OF(a->start_ns, b->start_ns);
}

static bool lacks_key(const struct job_row *row, const struct selection *selection)
{
    return selection->order <= BY_PROGRAM ? row->start_ns == NOT_KNOWN
                                          : amount_of(row, selection) < 0;
}

static int by_key(const struct job_row *a, const struct job_row *b,
                  const struct selection *selection)
{
    if (selection->order == BY_DATE)
        return by_date(a, b);
    if (selection->order <= BY_PROGRAM) {
        enum row_text text = selection->order == BY_USER ? TEXT_USER : TEXT_PROGRAM;
        return strcmp(job_row_text(a, text), job_row_text(b, text));
    }
    double first = amount_of(a, selection), second = amount_of(b, selection);
    return ORDER_OF(second, first);
}

static int compare(const void *first, const void *second, void *context)
{
    const struct job_query *query = context;
    const struct selection *selection = query->selection;
    const struct job_row *a = *(const struct job_row *const *)first;
    const struct job_row *b = *(const struct job_row *const *)second;
    int order = lacks_key(a, selection) - lacks_key(b, selection);
    if (!order)
        order = query->is_reversed ? by_key(b, a, selection) : by_key(a, b, selection);
    if (!order)
        order = by_date(a, b);
    return order ? order : strcmp(job_row_text(a, TEXT_LOG), job_row_text(b, TEXT_LOG));
}

void job_rows_sort(const struct job_row **rows, size_t count, const struct job_query *query)
{
    qsort_r((void *)rows, count, sizeof *rows, compare, (void *)query);
}
