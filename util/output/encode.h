/* Numbers and users' text, as the output formats spell them. The library's share of this is in
 * reader/spelling.h. */
#ifndef IOSONDE_ENCODE_H
#define IOSONDE_ENCODE_H

#include "reader/spelling.h"

/* Nanoseconds as microseconds, exactly. */
char *put_microseconds(char *out, uint64_t ns);

/* Moves what lies from `start` to `end` to the right edge of a column, which is at most 16 wide. It
 * may spoil the 32 bytes from `start`. */
static inline char *right_aligned(char *start, const char *end, size_t width)
{
    char text[16];
    size_t size = (size_t)(end - start);
    if (size >= width)
        return start + size;
    memcpy(text, start, sizeof text);
    memset(start, ' ', sizeof text);
    memcpy(start + width - size, text, sizeof text);
    return start + width;
}

/* Escaped as for a terminal, quoted if need be, and never a formula to a spreadsheet. */
void append_csv_field(struct buffer *out, const char *text);

/* The same for text that is escaped already. */
void append_csv_escaped(struct buffer *out, const char *text);

/* In human units, with three significant digits. */
struct words {
    char text[32];
};

struct words human_bytes(uint64_t bytes);
struct words human_time(uint64_t ns);
struct words human_count(uint64_t count);
struct words human_share(uint64_t part, uint64_t whole);

/* The local date and time of a moment since 1970. */
struct words human_date(uint64_t ns);

static inline const char *plural(uint64_t count, const char *one, const char *many)
{
    return count == 1 ? one : many;
}

#endif
