/* Numbers and users' text, as the output formats spell them. */
#ifndef IOSONDE_ENCODE_H
#define IOSONDE_ENCODE_H

#include "common/text.h"

enum { MAX_NUMBER_SIZE = 80 };

/* These return the end of what they wrote, and add no NUL. */
char *put_unsigned(char *out, uint64_t number);
char *put_signed(char *out, int64_t number);

/* Nanoseconds as seconds, rounded to that many decimals, from 1 to 9. */
char *put_seconds(char *out, uint64_t ns, unsigned decimals);

/* Moves what lies from `start` to `end` to the right edge of a column. */
static inline char *right_aligned(char *start, const char *end, size_t width)
{
    size_t size = (size_t)(end - start), padding = width - min_u64(width, size);
    memmove(start + padding, start, size);
    return (char *)memset(start, ' ', padding) + padding + size;
}

/* In quotes. A byte that is not UTF-8 becomes the four characters \xNN. */
void append_json_string(struct buffer *out, const char *text);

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
