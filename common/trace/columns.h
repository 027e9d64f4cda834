/* The payload of a chunk of events, as doc/log-format.md describes it. The encoder and the decoder
 * make the same guess at each value from the earlier ones, and only a wrong guess takes room. */
#ifndef IOSONDE_TRACE_COLUMNS_H
#define IOSONDE_TRACE_COLUMNS_H

#include "common/log/varint.h"
#include "common/trace/kinds.h"

enum column {
    COLUMN_SHAPES,
    COLUMN_GAPS,
    COLUMN_DURATIONS,
    COLUMN_FILES,
    COLUMN_BYTES,
    COLUMN_OFFSETS,
    COLUMN_NUMBERS,
    COLUMN_WORDS, /* definitions and texts */
    COLUMN_COUNT
};

enum guess {
    GUESS_SAME,   /* as in this function's previous event; for an offset, just after that */
    GUESS_STEP,   /* as far from the previous as that was from the one before */
    GUESS_BYTES,  /* the event's bytes */
    GUESS_OFFSET, /* the event's offset */
    GIVEN_CHANGE,
    GIVEN_WHOLE,
    GUESS_NONE, /* the event has no offset */
    GUESS_BITS = 3,
};

/* The order of the guesses in a shape, lowest bits first. */
enum { SLOT_BYTES, SLOT_OFFSET, SLOT_VALUES };

_Static_assert((SLOT_VALUES + MAX_VALUES) * GUESS_BITS <= 64, "the guesses are one word");

/* What many events have in common. */
struct event_shape {
    uint64_t guesses;
    uint32_t function, thread;
    int32_t error;
    uint16_t depth;
    uint8_t movement;
    uint8_t changes_file;
};

struct history {
    uint64_t value, step;
};

ALWAYS_INLINE void history_add(struct history *history, uint64_t value)
{
    history->step = value - history->value;
    history->value = value;
}

struct file_history {
    struct history offset;
    uint64_t end;
};

/* In quanta of the clock since the chunk's first event began. */
struct time_history {
    uint64_t start, end;
    unsigned depth;
};

/* A call inside the previous one starts soon after that started; any other, soon after it ended. */
ALWAYS_INLINE uint64_t expected_start(const struct time_history *previous, unsigned depth)
{
    return depth > previous->depth ? previous->start : previous->end;
}

#endif
