#include "util/print.h"

#include <errno.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

struct buffer printed;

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

void *needed(void *memory)
{
    if (!memory) {
        fputs("iosonde: out of memory\n", stderr);
        exit(EXIT_FAILURE);
    }
    return memory;
}
