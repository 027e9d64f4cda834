/* Numbers and users' text as the reader gives them, whatever the locale is. */
#ifndef IOSONDE_SPELLING_H
#define IOSONDE_SPELLING_H

#include "common/text.h"

enum { MAX_NUMBER_SIZE = 80 };

/* These return the end of what they wrote, and add no NUL. */
char *put_unsigned(char *out, uint64_t number);
char *put_signed(char *out, int64_t number);

/* Nanoseconds as seconds, rounded to that many decimals, from 1 to 9. */
char *put_seconds(char *out, uint64_t ns, unsigned decimals);

/* `format` is printf's, for one double. This adds a NUL, and writes at most MAX_NUMBER_SIZE. */
char *put_real(char *out, const char *format, double real);

/* As strtod. */
double read_real(const char *text, char **end);

/* In quotes. A byte that is not UTF-8 becomes the four characters \xNN. */
void append_json_string(struct buffer *out, const char *text);

#endif
