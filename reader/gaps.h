/* What a log's numbers leave out. Every reader says it. */
#ifndef IOSONDE_GAPS_H
#define IOSONDE_GAPS_H

#include "reader/input.h"

enum gap {
    GAP_OVERFLOW,
    GAP_EXCLUDED,
    GAP_MAPPED,
    GAP_RING,
    GAP_RING_FILES,
    GAP_UNFINISHED_AIO,
    GAP_UNCONFIRMED,
    GAP_STRANGERS,
    GAP_VARIABLE_LENGTH,
    GAP_UNSIZED,
    GAP_UNTIMED,
    GAP_FILTERED_SHARED,
    GAP_CUT_SHARED,
    GAP_UNMATCHED_END,
    GAP_CUT_SHORT,
    GAP_LEFT_OPEN,
    GAP_KILLED_IN_REGION,
    GAP_TOO_DEEP,
    GAP_BAD_TEXT,
    GAP_BAD_TIME,
    GAP_UNKNOWN_ID,
    GAP_FOLDED_NAMES,
    GAP_LATE_ANNOTATION,
    GAP_DARSHAN_WAITS,
    GAP_DARSHAN_NEGATIVE,
    GAP_DARSHAN_UNSPLIT,
    GAP_KINDS
};

/* Zero it, and call gaps_start. */
struct gaps {
    const struct input *input;
    const struct filter *filter;
    uint8_t rows[MAX_MODULES][GAP_KINDS];
    uint32_t counted[MAX_MODULES]; /* a bit for each gap that has a row */
    uint64_t counts[GAP_KINDS];
    struct buffer examples[GAP_KINDS]; /* a few names of files */
    uint64_t records[GAP_KINDS];
    struct buffer ranks; /* each int32_t that has reported */
};

void gaps_start(struct gaps *gaps, const struct input *input, const struct filter *filter);

/* Call it once for each record. If the record passes the filter, decodes it and returns true. */
bool gaps_admit(struct gaps *gaps, struct input *input, struct item *item);

/* Appends one sentence for each gap, as "id", NUL, "text", NUL. The text is not escaped. */
void gaps_describe(struct gaps *gaps, struct buffer *notices);

/* The bits of enum job_cut for what a log of the admitted records could not show by itself. */
uint64_t gaps_hidden_by_cut(struct gaps *gaps);

#define add_notice(notices, id, format, ...) \
    buffer_printf(notices, "%s%c" format ".%c", id, '\0', __VA_ARGS__, '\0')

#define NOTICES_EACH(id, text, notices)                                                 \
    for (const char *id = (notices)->data, *text;                                       \
         (id) != (notices)->data + (notices)->size && ((text) = (id) + strlen(id) + 1); \
         (id) = (text) + strlen(text) + 1)

void gaps_free(struct gaps *gaps);

#endif
