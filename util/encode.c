#include "util/encode.h"

#include <inttypes.h>
#include <stdio.h>
#include <time.h>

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

void append_csv_escaped(struct buffer *out, const char *text)
{
    const char *rest = text, *quote = strpbrk(rest, ",\"") ? "\"" : "";
    char first = rest[strspn(rest, " ")];
    buffer_append_text(out, quote);
    if (first && strchr("=+-@", first))
        buffer_append_text(out, "'");
    for (const char *inner; (inner = strchr(rest, '"')); rest = inner + 1)
        buffer_printf(out, "%.*s\"\"", (int)(inner - rest), rest);
    buffer_append_text(out, rest);
    buffer_append_text(out, quote);
}

void append_csv_field(struct buffer *out, const char *text)
{
    static struct buffer safe;
    safe.size = 0;
    text_append_escaped(&safe, text);
    append_csv_escaped(out, buffer_text(&safe));
    out->failed |= safe.failed;
}

static struct words scaled(double value, double step, const char *const units[])
{
    struct words words;
    const char *const *unit = units;
    for (; value >= 999.5 && unit[1]; unit++)
        value /= step;
    int decimals = unit == units || value >= 99.95 ? 0 : value >= 9.995 ? 1 : 2;
    snprintf(words.text, sizeof words.text, "%.*f%s", decimals, value, *unit);
    return words;
}

struct words human_bytes(uint64_t bytes)
{
    static const char *const units[] = {" B", " KiB", " MiB", " GiB", " TiB", " PiB", " EiB", NULL};
    return scaled((double)bytes, 1024, units);
}

struct words human_time(uint64_t ns)
{
    static const char *const short_units[] = {" ns", " us", " ms", " s", NULL};
    static const char *const long_units[] = {" s", " min", " h", NULL};
    if (!ns)
        return (struct words){"0 s"};
    if (ns < 1000 * NS_PER_SECOND)
        return scaled((double)ns, 1000, short_units);
    return scaled((double)ns / 1e9, 60, long_units);
}

struct words human_count(uint64_t count)
{
    static const char *const units[] = {"", "k", "M", "G", "T", NULL};
    struct words words;
    if (count >= 100000)
        return scaled((double)count, 1000, units);
    snprintf(words.text, sizeof words.text, "%" PRIu64, count);
    return words;
}

struct words human_share(uint64_t part, uint64_t whole)
{
    struct words words = {"<1%"};
    double percent = whole ? 100.0 * (double)part / (double)whole : 0;
    if (percent >= 1 || !part)
        snprintf(words.text, sizeof words.text, "%.0f%%", percent);
    return words;
}

struct words human_date(uint64_t ns)
{
    struct words words = {""};
    struct tm local = {0};
    localtime_r(&(time_t){(time_t)(ns / NS_PER_SECOND)}, &local);
    strftime(words.text, sizeof words.text, "%Y-%m-%d %H:%M:%S %Z", &local);
    return words;
}
