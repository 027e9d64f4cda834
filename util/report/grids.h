/* The page's grids: bytes by rank and time for each layer, and messages by sender and receiver. */
#ifndef IOSONDE_REPORT_GRIDS_H
#define IOSONDE_REPORT_GRIDS_H

#include "reader/heat.h"
#include "util/report/ranks.h"

enum { MATRICES = 5 };

/* Zero it, and set `job`, `rows` and `time`. */
struct grids {
    const struct job *job;
    const struct rank_rows *rows;
    struct time_grid time;
    uint64_t (*heat[LAYER_COUNT][DIRECTIONS])[MOST_SPANS];
    uint64_t (*matrices[MATRICES])[MOST_RANK_ROWS];
};

/* Any decoded record may be given. */
void grids_add(struct grids *grids, struct item *item);

void grids_print(const struct grids *grids);
void grids_free(struct grids *grids);

#endif
