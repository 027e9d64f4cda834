#include "reader/spelling.h"

#include <locale.h>
#include <stdio.h>
#include <stdlib.h>

/* clang-format off */
#define FOURTH(n) (n), (n) | 1 << 24, (n) | 2 << 24, (n) | 3 << 24, (n) | 4 << 24, \
    (n) | 5 << 24, (n) | 6 << 24, (n) | 7 << 24, (n) | 8 << 24, (n) | 9 << 24
#define THIRD(n) FOURTH(n), FOURTH((n) | 1 << 16), FOURTH((n) | 2 << 16), FOURTH((n) | 3 << 16), \
    FOURTH((n) | 4 << 16), FOURTH((n) | 5 << 16), FOURTH((n) | 6 << 16), FOURTH((n) | 7 << 16), \
    FOURTH((n) | 8 << 16), FOURTH((n) | 9 << 16)
#define SECOND(n) THIRD(n), THIRD((n) | 1 << 8), THIRD((n) | 2 << 8), THIRD((n) | 3 << 8), \
    THIRD((n) | 4 << 8), THIRD((n) | 5 << 8), THIRD((n) | 6 << 8), THIRD((n) | 7 << 8), \
    THIRD((n) | 8 << 8), THIRD((n) | 9 << 8)
/* clang-format on */

const uint32_t four_digits[] = {SECOND(0), SECOND(1), SECOND(2), SECOND(3), SECOND(4),
                                SECOND(5), SECOND(6), SECOND(7), SECOND(8), SECOND(9)};

char *put_long_unsigned(char *out, uint64_t number)
{
    uint64_t high = number / EIGHT_DIGITS;
    if (high >= EIGHT_DIGITS)
        out = put_eight_digits(put_short_unsigned(out, high / EIGHT_DIGITS), high % EIGHT_DIGITS);
    else
        out = put_short_unsigned(out, high);
    return put_eight_digits(out, number % EIGHT_DIGITS);
}

char *put_negative(char *out, int64_t number)
{
    return put_unsigned(PUT(out, "-"), -(uint64_t)number);
}

char *put_seconds(char *out, uint64_t ns, unsigned decimals)
{
    static const uint32_t halves[] = {0, 50000000, 5000000, 500000, 50000, 5000, 500, 50, 5, 0};
    ns += min_u64(halves[decimals], UINT64_MAX - ns);
    uint32_t fraction = ns % NS_PER_SECOND;
    out = put_unsigned(out, ns / NS_PER_SECOND);
    *out++ = '.';
    put_eight_digits(out, fraction / 10);
    if (decimals == 9)
        out[8] = (char)('0' + fraction % 10);
    return out + decimals;
}

/* Each of the eight nibbles in a byte of its own, as a digit, in the order that they are read. */
static uint64_t eight_hexadecimal_digits(uint32_t number)
{
    uint64_t bytes = (number | (uint64_t)number << 16) & 0x0000ffff0000ffff;
    bytes = (bytes | bytes << 8) & 0x00ff00ff00ff00ff;
    bytes = (bytes | bytes << 4) & 0x0f0f0f0f0f0f0f0f;
    uint64_t letters = (bytes + 6 * EACH_BYTE) >> 4 & EACH_BYTE;
    return htobe64(bytes + '0' * EACH_BYTE + letters * ('a' - '0' - 10));
}

char *put_hexadecimal(char *out, uint64_t number)
{
    unsigned zeros = (unsigned)__builtin_clzll(number | 1) / 4;
    number <<= 4 * zeros;
    out = PUT(out, "0x");
    memcpy(out, &(uint64_t){eight_hexadecimal_digits(number >> 32)}, 8);
    memcpy(out + 8, &(uint64_t){eight_hexadecimal_digits((uint32_t)number)}, 8);
    return out + 16 - zeros;
}

/* glibc has this one ready, so it needs no memory and no freeing. */
static locale_t plain_locale(void)
{
    return newlocale(LC_ALL_MASK, "C", NULL);
}

char *put_real(char *out, const char *format, double real)
{
    locale_t callers = uselocale(plain_locale());
    int size = snprintf(out, MAX_NUMBER_SIZE, format, real);
    uselocale(callers);
    return out + min_u64((size_t)size, MAX_NUMBER_SIZE - 1);
}

double read_real(const char *text, char **end)
{
    return strtod_l(text, end, plain_locale());
}

/* Readers of a page would take a < for its markup. */
void append_json_string(struct buffer *out, const char *text)
{
    const char *end = text + strlen(text);
    buffer_append(out, "\"", 1);
    for (; (text = text_append_plain(out, text, end, '"', '<')) != end; text++) {
        unsigned char byte = (unsigned char)*text;
        if (byte == '"' || byte == '\\')
            buffer_append(out, (char[]){'\\', *text}, 2);
        else
            buffer_printf(out, byte < 0x80 ? "\\u%04x" : "\\\\x%02x", byte);
    }
    buffer_append(out, "\"", 1);
}
