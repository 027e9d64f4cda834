#include "reader/spelling.c" // NOLINT(bugprone-suspicious-include)

#include <inttypes.h>

#include "test/unit/tap.h"

static char found[MAX_NUMBER_SIZE], expected[MAX_NUMBER_SIZE];

#define SPELLS(end, ...) \
    (*(end) = '\0', snprintf(expected, sizeof expected, __VA_ARGS__), !strcmp(found, expected))

static bool is_as_printf(uint64_t number)
{
    return SPELLS(put_unsigned(found, number), "%" PRIu64, number) &&
           SPELLS(put_signed(found, (int64_t)-number), "%" PRId64, (int64_t)-number) &&
           SPELLS(put_hexadecimal(found, number), "0x%" PRIx64, number);
}

static bool any_number_is_as_printf(void)
{
    return is_as_printf(random_magnitude());
}

static bool edges_are_as_printf(void)
{
    bool holds = is_as_printf(UINT64_MAX) && is_as_printf(UINT64_C(1) << 63);
    for (uint64_t power = 1, step = 0; step < 20; power *= 10, step++)
        holds &= is_as_printf(power - 1) && is_as_printf(power);
    for (uint64_t four = 0; four < 10000; four++)
        holds &= is_as_printf(four * 10001);
    return holds;
}

static bool seconds_are_rounded(void)
{
    uint64_t ns = random_magnitude() / 2, unit = 1;
    int decimals = 1 + (int)random_below(9);
    for (int dropped = decimals; dropped < 9; dropped++)
        unit *= 10;
    uint64_t rounded = ns + unit / 2;
    return SPELLS(put_seconds(found, ns, (unsigned)decimals), "%" PRIu64 ".%0*" PRIu64,
                  rounded / NS_PER_SECOND, decimals, rounded % NS_PER_SECOND / unit);
}

static bool bytes_are_copied_exactly(void)
{
    static const char text[] = "The quick brown fox jumps over the lazy dog, 0123456789 times.";
    size_t size = random_below(sizeof text);
    memset(found, 0, sizeof found);
    return put_bytes(found, text, size) == found + size && strlen(found) == size &&
           !strncmp(found, text, size);
}

/* One odd byte anywhere among plain ones, since they are searched a word at a time. */
static bool an_odd_byte_is_escaped(void)
{
    char text[] = "abcdefghijklmnopqrstuvwx", escape[8];
    struct buffer out = {0};
    int at = (int)random_below(sizeof text - 1), byte = 1 + (int)random_below(255);
    text[at] = (char)byte;
    bool is_plain = byte >= ' ' && byte < 0x7f;
    snprintf(escape, sizeof escape, is_plain ? "%c" : "\\x%02x", byte);
    text_append_escaped_with(&out, text, '"', "QUOTE");
    bool holds = SPELLS(stpcpy(found, buffer_text(&out)), "%.*s%s%s", at, text,
                        byte == '"'    ? "QUOTE"
                        : byte == '\\' ? "\\\\"
                                       : escape,
                        text + at + 1);
    buffer_free(&out);
    return holds;
}

int main(void)
{
    ok(edges_are_as_printf() && always(50000, any_number_is_as_printf), "numbers are as printf's");
    ok(always(50000, seconds_are_rounded), "seconds are rounded to their decimals");
    ok(always(1000, bytes_are_copied_exactly), "a copy writes nothing past its end");
    ok(always(50000, an_odd_byte_is_escaped), "any odd byte is escaped, wherever it is");
    return done_testing();
}
