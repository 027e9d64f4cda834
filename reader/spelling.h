/* Numbers and users' text as the reader gives them, whatever the locale is. */
#ifndef IOSONDE_SPELLING_H
#define IOSONDE_SPELLING_H

#include <endian.h>

#include "common/text.h"

enum { MAX_NUMBER_SIZE = 80 };

/* The put_ functions return the end of what they wrote, and add no NUL. Those for numbers write
 * whole words, so they may spoil the 7 bytes after that end, and put_hexadecimal 15. */

#define PUT(out, literal) ((char *)mempcpy(out, "" literal, sizeof(literal) - 1))

/* As mempcpy, which costs more to call than a name costs to copy. */
ALWAYS_INLINE char *put_bytes(char *out, const char *text, size_t size)
{
    if (size >= 16) {
        for (size_t at = 0; at + 16 < size; at += 16)
            memcpy(out + at, text + at, 16);
        memcpy(out + size - 16, text + size - 16, 16);
    } else if (size >= 8) {
        memcpy(out, text, 8);
        memcpy(out + size - 8, text + size - 8, 8);
    } else if (size >= 4) {
        memcpy(out, text, 4);
        memcpy(out + size - 4, text + size - 4, 4);
    } else if (size) {
        out[0] = text[0];
        out[size / 2] = text[size / 2];
        out[size - 1] = text[size - 1];
    }
    return out + size;
}

enum { EIGHT_DIGITS = 100000000 };

/* A byte for each digit, the first lowest. */
extern OWN const uint32_t four_digits[10000];

ALWAYS_INLINE uint64_t eight_digits(uint32_t number)
{
    return four_digits[number / 10000] | (uint64_t)four_digits[number % 10000] << 32;
}

ALWAYS_INLINE char *put_digits(char *out, uint64_t digits, unsigned skipped)
{
    memcpy(out, &(uint64_t){htole64((digits | '0' * EACH_BYTE) >> 8 * skipped)}, 8);
    return out + 8 - skipped;
}

ALWAYS_INLINE char *put_eight_digits(char *out, uint32_t number)
{
    return put_digits(out, eight_digits(number), 0);
}

/* Below EIGHT_DIGITS, and from there on. All later stores wait for the length, so it comes from
 * branches, which the processor guesses, and not from the digits. */
ALWAYS_INLINE char *put_short_unsigned(char *out, uint32_t number)
{
    if (number < 10000) {
        uint64_t digits = (uint64_t)four_digits[number] << 32;
        if (number < 100)
            return put_digits(out, digits, 6 + (number < 10));
        return number < 1000 ? put_digits(out, digits, 5) : put_digits(out, digits, 4);
    }
    uint64_t digits = eight_digits(number);
    if (number < 1000000)
        return number < 100000 ? put_digits(out, digits, 3) : put_digits(out, digits, 2);
    return number < 10000000 ? put_digits(out, digits, 1) : put_digits(out, digits, 0);
}

char *put_long_unsigned(char *out, uint64_t number);

ALWAYS_INLINE char *put_unsigned(char *out, uint64_t number)
{
    if (number < 10) {
        *out = (char)('0' + number);
        return out + 1;
    }
    return number < EIGHT_DIGITS ? put_short_unsigned(out, (uint32_t)number)
                                 : put_long_unsigned(out, number);
}

char *put_negative(char *out, int64_t number);

ALWAYS_INLINE char *put_signed(char *out, int64_t number)
{
    return LIKELY(number >= 0) ? put_unsigned(out, (uint64_t)number) : put_negative(out, number);
}

/* With 0x. */
char *put_hexadecimal(char *out, uint64_t number);

/* Nanoseconds as seconds, rounded to that many decimals, from 1 to 9. */
char *put_seconds(char *out, uint64_t ns, unsigned decimals);

/* `format` is printf's, for one double. This adds a NUL, and writes at most MAX_NUMBER_SIZE. */
char *put_real(char *out, const char *format, double real);

/* As strtod. */
double read_real(const char *text, char **end);

/* In quotes. A byte that is not UTF-8 becomes the four characters \xNN. */
void append_json_string(struct buffer *out, const char *text);

#endif
