/* glibc's messages on stderr. Libraries use these short names for their own functions and variables
 * too, so each wrapper has glibc's symbol version, and gets only the calls that were for glibc. */
#include <err.h>
#include <error.h>
#include <stdlib.h>

#include "modules/stdio/streams.h"
#include "runtime/wrapper.h"

#define VERSIONED(name, ...)                                                   \
    __asm__(".symver versioned_" #name "," #name "@" OLDEST_GLIBC);            \
    __attribute__((visibility("default"))) void versioned_##name(__VA_ARGS__); \
    void versioned_##name(__VA_ARGS__)

/* Runs the statement with the `arguments` that follow `format`. */
#define WITH_ARGUMENTS(statement)    \
    do {                             \
        va_list arguments;           \
        va_start(arguments, format); \
        statement;                   \
        va_end(arguments);           \
    } while (0)

/* As in glibc, these six come down to vwarn and vwarnx, which stdio.spec wraps. */

VERSIONED(warn, const char *format, ...)
{
    WITH_ARGUMENTS(vwarn(format, arguments));
}

VERSIONED(warnx, const char *format, ...)
{
    WITH_ARGUMENTS(vwarnx(format, arguments));
}

VERSIONED(verr, int status, const char *format, va_list arguments)
{
    vwarn(format, arguments);
    exit(status);
}

VERSIONED(verrx, int status, const char *format, va_list arguments)
{
    vwarnx(format, arguments);
    exit(status);
}

VERSIONED(err, int status, const char *format, ...)
{
    WITH_ARGUMENTS(versioned_verr(status, format, arguments));
}

VERSIONED(errx, int status, const char *format, ...)
{
    WITH_ARGUMENTS(versioned_verrx(status, format, arguments));
}

struct message {
    int status, number;
    bool has_place;
    const char *file;
    unsigned line;
};

typedef void error_function(int, int, const char *, ...);
typedef void error_at_line_function(int, int, const char *, unsigned, const char *, ...);

static void *next_addresses[2];
FUNCTION_TABLE(error_functions, "error\0error_at_line\0", next_addresses, true);

static void print_in_glibc(const struct message *message, const char *text)
{
    void *next = next_function(&error_functions, next_addresses, message->has_place);
    if (message->has_place)
        ((error_at_line_function *)next)(0, message->number, message->file, message->line, "%s",
                                         text);
    else
        ((error_function *)next)(0, message->number, "%s", text);
}

/* glibc flushes stdout first, where we would not see what inlined code has put in its buffer. */
static void print_and_count(const struct message *message, const char *text)
{
    struct call call;
    struct stream_use use;
    if (stream_is_watched(stdout) && stdout->_IO_write_ptr > stdout->_IO_write_base)
        fflush(stdout);
    if (error_print_progname /* its own writes would count twice */ || !stream_is_watched(stderr) ||
        !call_prepare(&call, LAYER_STDIO, false)) {
        print_in_glibc(message, text);
        return;
    }
    stream_begin(&use, stderr, true, BY_WRITE_POSITION);
    call_enter(&call, &call);
    print_in_glibc(message, text);
    call_leave(&call);
    call.error = 0;
    stdio_write(&call, &use, 0);
    if (call_is_traced(&call))
        trace_call(&call,
                   message->has_place ? SIGNATURE("error_at_line -:result s:status s:number")
                                      : SIGNATURE("error -:result s:status s:number"),
                   VALUES(0, (uint64_t)message->status, (uint64_t)message->number));
    call_end(&call);
}

/* error has no form that takes a list, so the text is made here. "Out of memory" is a usual one. */
static void report(struct message message, const char *format, va_list arguments)
{
    char start[256], *whole = NULL;
    unsigned count_before = error_message_count;
    va_list again;
    va_copy(again, arguments);
    if (vsnprintf(start, sizeof start, format, arguments) >= (int)sizeof start &&
        vasprintf(&whole, format, again) < 0)
        whole = NULL;
    va_end(again);
    print_and_count(&message, whole ? whole : start);
    free(whole);
    bool is_repeat = message.has_place && error_one_per_line && error_message_count == count_before;
    if (message.status && !is_repeat)
        exit(message.status);
}

VERSIONED(error, int status, int number, const char *format, ...)
{
    WITH_ARGUMENTS(report((struct message){.status = status, .number = number}, format, arguments));
}

VERSIONED(error_at_line, int status, int number, const char *file, unsigned line,
          const char *format, ...)
{
    WITH_ARGUMENTS(report((struct message){status, number, true, file, line}, format, arguments));
}
