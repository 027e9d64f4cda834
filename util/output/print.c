#include "util/output/print.h"

#include <errno.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

struct buffer printed;
bool print_is_held;

void print_flush(void)
{
    if (printed.failed)
        needed(NULL);
    if (printed.size && (!fwrite(printed.data, printed.size, 1, stdout) || fflush(stdout))) {
        complain("cannot write the output: %s", strerror(errno));
        exit(EXIT_FAILURE);
    }
    printed.size = 0;
}

/* How much goes on a line: up to a space if there is one, and never part of a character. */
static size_t line_size(const char *text, size_t room)
{
    if (strnlen(text, room + 1) <= room)
        return strlen(text);
    const char *space = memrchr(text, ' ', room + 1);
    if (space && space != text)
        return (size_t)(space - text);
    while (text_is_inside_character(text + room))
        room--;
    return room;
}

void print_paragraph(const char *label, const char *text)
{
    struct buffer safe = {0};
    size_t indent = strlen(label);
    text_append_escaped(&safe, text);
    for (const char *rest = buffer_text(&safe); *rest; label = "") {
        size_t size = line_size(rest, SCREEN_WIDTH - indent);
        print("%-*s%.*s\n", (int)indent, label, (int)size, rest);
        rest += size + (rest[size] == ' ');
    }
    buffer_free(&safe);
}

bool print_to(const char *path)
{
    print_flush();
    if (freopen(path, "w", stdout))
        return true;
    complain("cannot write %s: %s", path, strerror(errno));
    return false;
}

void complain(const char *format, ...)
{
    char text[2 * PATH_MAX];
    struct buffer safe = {0};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    text_append_escaped(&safe, text);
    fprintf(stderr, "iosonde: %s\n", buffer_text(&safe));
    buffer_free(&safe);
}
