/* Traced calls as the page takes them: a column of varints for each property. */
#ifndef IOSONDE_REPORT_CALLS_H
#define IOSONDE_REPORT_CALLS_H

#include "common/trace/decoder.h"

/* Rows, kinds and files are numbers in the timeline's lists. */
struct placed_call {
    uint64_t start_ns, end_ns, bytes, offset;
    uint32_t row, level, kind, file;
    enum movement movement;
    bool has_failed;
};

/* The parts of the packed trace, in the order that page/trace.js reads them. */
enum part {
    PART_HEADER, /* JSON */
    PART_TEXTS,  /* a line for each call: its arguments and result */
    PART_ROW,
    PART_LEVEL,
    PART_KIND,
    PART_START, /* against the call before, zigzag */
    PART_DURATION,
    PART_FILE,
    PART_OFFSET, /* plus one, so that 0 is none */
    PART_BYTES,
    PART_FLAGS,    /* the movement, plus 4 for a failure */
    PART_MESSAGES, /* pairs of calls */
    PART_CELLS,    /* see overview_encode */
    PARTS
};

/* A zeroed one is empty. */
struct calls {
    struct buffer parts[PARTS];
    uint32_t count;
    uint64_t last_start_ns;
};

void part_add(struct buffer *part, uint64_t number);

/* Without an `event`, the call has no text. */
void calls_add(struct calls *calls, const struct placed_call *call, const struct event *event);

/* Leaves it empty. */
void calls_free(struct calls *calls);

#endif
