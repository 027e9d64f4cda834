#include "reader/spelling.h"

#include <locale.h>
#include <stdio.h>
#include <stdlib.h>

static const uint64_t powers_of_ten[] = {
    1, 10, 100, 1000, 10000, 100000, 1000000, 10000000, 100000000, 1000000000,
};

/* The last `digits` digits of the number, two at a time. */
static char *put_digits(char *out, uint64_t number, unsigned digits)
{
    static const char pairs[] = "00010203040506070809101112131415161718192021222324"
                                "25262728293031323334353637383940414243444546474849"
                                "50515253545556575859606162636465666768697071727374"
                                "75767778798081828384858687888990919293949596979899";
    char *at = out + digits;
    for (; at - out >= 2; number /= 100) {
        at -= 2;
        memcpy(at, pairs + number % 100 * 2, 2);
    }
    if (at != out)
        *out = (char)('0' + number % 10);
    return out + digits;
}

char *put_unsigned(char *out, uint64_t number)
{
    unsigned digits = 1;
    for (uint64_t limit = 10; digits < 20 && number >= limit; limit *= 10)
        digits++;
    return put_digits(out, number, digits);
}

char *put_signed(char *out, int64_t number)
{
    *out = '-';
    return put_unsigned(out + (number < 0), number < 0 ? -(uint64_t)number : (uint64_t)number);
}

char *put_seconds(char *out, uint64_t ns, unsigned decimals)
{
    uint64_t unit = powers_of_ten[9 - decimals];
    ns += min_u64(unit / 2, UINT64_MAX - ns);
    out = put_unsigned(out, ns / NS_PER_SECOND);
    *out++ = '.';
    put_digits(out, ns % NS_PER_SECOND, 9);
    return out + decimals;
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

/* Readers of a page would take these for its markup. */
static bool needs_json_escape(char character)
{
    return character == '"' || character == '\\' || character == '<';
}

void append_json_string(struct buffer *out, const char *text)
{
    buffer_append_text(out, "\"");
    while (*text) {
        size_t plain = 0;
        for (size_t size;
             !needs_json_escape(text[plain]) && (size = text_character_size(text + plain));)
            plain += size;
        buffer_append(out, text, plain);
        text += plain;
        unsigned char byte = (unsigned char)*text;
        if (byte == '"' || byte == '\\')
            buffer_printf(out, "\\%c", byte);
        else if (byte)
            buffer_printf(out, byte < 0x80 ? "\\u%04x" : "\\\\x%02x", byte);
        text += byte != '\0';
    }
    buffer_append_text(out, "\"");
}
