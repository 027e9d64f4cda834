/* Numbers and users' text, as the output formats spell them. The library's share of this is in
 * reader/spelling.h. */
#ifndef IOSONDE_ENCODE_H
#define IOSONDE_ENCODE_H

#include "reader/spelling.h"

/* Moves what lies from `start` to `end` to the right edge of a column. */
static inline char *right_aligned(char *start, const char *end, size_t width)
{
    size_t size = (size_t)(end - start), padding = width - min_u64(width, size);
    memmove(start + padding, start, size);
    return (char *)memset(start, ' ', padding) + padding + size;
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
