/* The ranks as the page's charts have them: one row each, or several to a row in a large job. */
#ifndef IOSONDE_REPORT_RANKS_H
#define IOSONDE_REPORT_RANKS_H

#include "util/analysis/profile.h"

enum { MOST_RANK_ROWS = 128 };

struct rank_rows {
    struct buffer ranks; /* each int32_t that has totals, ascending */
    size_t count, ranks_per_row;
};

static inline size_t ranks_per_row_of(uint64_t ranks)
{
    return (max_u64(ranks, 1) + MOST_RANK_ROWS - 1) / MOST_RANK_ROWS;
}

/* Fills a zeroed struct. */
void rank_rows_find(struct rank_rows *rows, const struct profile *profile);

/* `count` if the rank has none. */
size_t rank_row_of(const struct rank_rows *rows, int32_t rank);

/* Each row's wall time by layer, and its bytes. */
void rank_rows_print(const struct rank_rows *rows, const struct profile *profile);

#endif
