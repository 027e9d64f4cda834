/* A trace of any size in bounded memory: for each row, kind of call and slice of time, the calls
 * that began in it, their bytes, and the time spent in that kind. */
#ifndef IOSONDE_REPORT_OVERVIEW_H
#define IOSONDE_REPORT_OVERVIEW_H

#include "util/report/calls.h"

enum { MOST_OPEN_ROWS = 16 };

struct cell_figures {
    uint64_t calls, bytes, time, own_time;
};

/* Zero it, and call overview_start. */
struct overview {
    uint64_t from_ns, to_ns, slice_ns;
    unsigned slices, halvings;
    uint32_t first_open_row;
    struct buffer open_rows[MOST_OPEN_ROWS]; /* for each kind, its cell_figures or NULL */
    struct buffer cells;                     /* of the rows before those, by row, kind and slice */
};

void overview_start(struct overview *overview, uint64_t from_ns, uint64_t to_ns, unsigned slices);

/* The rows of these two must be among the MOST_OPEN_ROWS from `first_open_row`. */
void overview_add_call(struct overview *overview, const struct placed_call *call);
void overview_add_own_time(struct overview *overview, const struct placed_call *call,
                           uint64_t from_ns, uint64_t to_ns);

/* Nothing more comes for the rows before this one. */
void overview_close_rows(struct overview *overview, uint32_t next_row);

/* Doubles the length of a slice. False if one covers all the time already. */
bool overview_coarsen(struct overview *overview);

/* For each cell: its row, kind, slice, and figures. */
void overview_encode(const struct overview *overview, struct buffer *out);

void overview_free(struct overview *overview);

#endif
