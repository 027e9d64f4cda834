#include "common/text.h"

bool text_ends_with(const char *text, const char *suffix)
{
    size_t size = strlen(text), suffix_size = strlen(suffix);
    return size >= suffix_size && !strcmp(text + size - suffix_size, suffix);
}

bool text_is_among(const char *word, size_t size, const char *list)
{
    for (const char *end; (end = strchr(++list, '|')); list = end)
        if ((size_t)(end - list) == size && !memcmp(list, word, size))
            return true;
    return false;
}

char *text_trim(char *text)
{
    static const char blanks[] = " \t\r\n\f\v";
    text += strspn(text, blanks);
    for (size_t size = strlen(text); size && strchr(blanks, text[size - 1]);)
        text[--size] = '\0';
    return text;
}

bool text_to_u64(const char *text, uint64_t *number)
{
    *number = 0;
    do {
        if (*text < '0' || *text > '9' || __builtin_mul_overflow(*number, 10, number) ||
            __builtin_add_overflow(*number, *text - '0', number))
            return false;
    } while (*++text);
    return true;
}

size_t text_character_size(const char *text)
{
    static const uint32_t smallest[] = {0, 0, 0xa0, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)text;
    if (bytes[0] < 0x80)
        return bytes[0] >= ' ' && bytes[0] != 0x7f;
    if (bytes[0] < 0xc0 || bytes[0] > 0xf4)
        return 0;
    size_t size = 2 + (bytes[0] >= 0xe0) + (bytes[0] >= 0xf0);
    uint32_t code = bytes[0] & (0x7fU >> size);
    for (size_t i = 1; i < size; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | (bytes[i] & 0x3f);
    }
    bool is_surrogate = code >= 0xd800 && code < 0xe000;
    return code < smallest[size] || code > 0x10ffff || is_surrogate ? 0 : size;
}

static bool has_zero_byte(uint64_t word)
{
    return (word - EACH_BYTE) & ~word & 0x80 * EACH_BYTE;
}

/* Whether eight bytes are all printable ASCII, and neither a backslash nor one of the two. */
static bool is_plain_word(const char *text, unsigned char special, unsigned char other)
{
    uint64_t word;
    memcpy(&word, text, sizeof word);
    return !((word | (word - ' ' * EACH_BYTE) | (word + EACH_BYTE)) & 0x80 * EACH_BYTE) &&
           !has_zero_byte(word ^ '\\' * EACH_BYTE) && !has_zero_byte(word ^ special * EACH_BYTE) &&
           !has_zero_byte(word ^ other * EACH_BYTE);
}

const char *text_append_plain(struct buffer *out, const char *text, const char *end, char special,
                              char other)
{
    const char *at = text;
    while (end - at >= 8 && is_plain_word(at, (unsigned char)special, (unsigned char)other))
        at += 8;
    for (size_t size;
         *at != '\\' && *at != special && *at != other && (size = text_character_size(at));)
        at += size;
    buffer_append(out, text, (size_t)(at - text));
    return at;
}

void text_append_escaped_with(struct buffer *out, const char *text, char special,
                              const char *stand_in)
{
    const char *end = text + strlen(text);
    for (; (text = text_append_plain(out, text, end, special, '\0')) != end; text++) {
        if (*text == '\\' || *text == special)
            buffer_append_text(out, *text == special ? stand_in : "\\\\");
        else
            buffer_printf(out, "\\x%02x", (unsigned char)*text);
    }
}

void text_append_escaped(struct buffer *out, const char *text)
{
    text_append_escaped_with(out, text, '\0', "");
}

void text_append_shell_word(struct buffer *out, const char *word)
{
    if (*word && !strpbrk(word, " \t\r\n'\"\\$`*?[]{}()<>|&;#~!")) {
        buffer_append_text(out, word);
        return;
    }
    buffer_append_text(out, "'");
    for (; *word; word++)
        buffer_append(out, *word == '\'' ? "'\\''" : word, *word == '\'' ? 4 : 1);
    buffer_append_text(out, "'");
}
