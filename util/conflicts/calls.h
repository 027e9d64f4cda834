/* What a traced call means for the order of accesses. */
#ifndef IOSONDE_CONFLICTS_CALLS_H
#define IOSONDE_CONFLICTS_CALLS_H

#include "common/trace/decoder.h"

enum effect {
    OPENS = 1 << 0,
    FLUSHES = 1 << 1, /* a stream's buffer reaches the file */
    SYNCS = 1 << 2,
    CLOSES = 1 << 3,
    ON_EVERY_FILE = 1 << 4,
    REPLACES_HANDLES = 1 << 5, /* it closes whatever they stood for */
    SETS_BUFFERING = 1 << 6,
    TRUNCATES = 1 << 7,
    UNLINKS = 1 << 8,
    RENAMES = 1 << 9,
    IS_INLINED = 1 << 10, /* its bytes moved before the call that it is shown in */
    HAS_WRITE_FLAGS = 1 << 11,
    MAKES_PIPE = 1 << 12,
    COPIES_HANDLE = 1 << 13, /* its result stands for the same file */
};

unsigned effects_of(const char *function);

enum manner {
    MANNER_APPENDS = 1 << 0,
    MANNER_SYNCS = 1 << 1,
    MANNER_TRUNCATES = 1 << 2,
    MANNER_UNBUFFERED = 1 << 3,
};

unsigned manner_of_open(const struct event *event);
unsigned manner_of_write(const struct event *event);
bool turns_buffering_off(const struct event *event);

#define NO_HANDLE UINT64_MAX

/* The descriptor or stream that the call is on. */
uint64_t call_handle(const struct event *event);

uint64_t call_number(const struct event *event, const char *parameter, uint64_t otherwise);

/* The trace names a rename's source, but has only the argument for its target. Appends the name of
 * that, or returns false if it cannot be told. */
bool rename_target(const struct event *event, struct buffer *name);

#endif
