/* Reading and writing users' text. */
#ifndef IOSONDE_TEXT_H
#define IOSONDE_TEXT_H

#include <string.h>

#include "common/buffer.h"

#define EACH_BYTE UINT64_C(0x0101010101010101)

static inline bool text_starts_with(const char *text, const char *prefix)
{
    return !strncmp(text, prefix, strlen(prefix));
}

bool text_ends_with(const char *text, const char *suffix);

/* Whether the word is one of those in `list`, which has a `|` before and after each. */
bool text_is_among(const char *word, size_t size, const char *list);

/* Cuts white space from both ends, in place. */
char *text_trim(char *text);

/* A whole decimal number, with nothing before or after it. */
bool text_to_u64(const char *text, uint64_t *number);

/* The length of the printable UTF-8 character at `text`. 0 for a control or an invalid byte. */
size_t text_character_size(const char *text);

static inline bool text_is_inside_character(const char *text)
{
    return (*text & 0xc0) == 0x80;
}

/* Appends text that is safe on a terminal and in a tab-separated line. Controls and invalid bytes
 * become \xNN, and a backslash is doubled. */
void text_append_escaped(struct buffer *out, const char *text);

/* The same, with one more character that must not stand as it is. */
void text_append_escaped_with(struct buffer *out, const char *text, char special,
                              const char *stand_in);

/* Appends what is printable, up to a backslash or one of the two characters. Returns where it
 * stopped. `end` is the text's NUL. */
const char *text_append_plain(struct buffer *out, const char *text, const char *end, char special,
                              char other);

/* Appends one word of a command line, quoted if a shell would need that. */
void text_append_shell_word(struct buffer *out, const char *word);

#endif
