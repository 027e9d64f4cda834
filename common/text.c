#include "common/text.h"

bool text_ends_with(const char *text, const char *suffix)
{
    size_t size = strlen(text), suffix_size = strlen(suffix);
    return size >= suffix_size && !strcmp(text + size - suffix_size, suffix);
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

void text_append_escaped(struct buffer *out, const char *text)
{
    while (*text) {
        size_t plain = 0;
        for (size_t size; text[plain] != '\\' && (size = text_character_size(text + plain));)
            plain += size;
        buffer_append(out, text, plain);
        text += plain;
        if (*text == '\\')
            buffer_append_text(out, "\\\\");
        else if (*text)
            buffer_printf(out, "\\x%02x", (unsigned char)*text);
        text += *text != '\0';
    }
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
