#include "util/output/encode.h"

#include <inttypes.h>
#include <stdio.h>
#include <time.h>

char *put_microseconds(char *out, uint64_t ns)
{
    unsigned rest = ns % 1000;
    out = put_unsigned(out, ns / 1000);
    return mempcpy(out,
                   (char[]){'.', (char)('0' + rest / 100), (char)('0' + rest / 10 % 10),
                            (char)('0' + rest % 10)},
                   4);
}

void append_csv_escaped(struct buffer *out, const char *text)
{
    const char *rest = text, *quote = strchr(rest, ',') || strchr(rest, '"') ? "\"" : "";
    char first = rest[*rest == ' ' ? strspn(rest, " ") : 0];
    buffer_append_text(out, quote);
    if (first && strchr("=+-@", first))
        buffer_append_text(out, "'");
    for (const char *inner; *quote && (inner = strchr(rest, '"')); rest = inner + 1) {
        buffer_append(out, rest, (size_t)(inner - rest));
        buffer_append(out, "\"\"", 2);
    }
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
