#include <limits.h>
#include <stdarg.h>
#include <stdio.h>

#include "util/doctor/doctor.h"
#include "util/output/print.h"

static unsigned problems;

/* Not folded, so that a path or a command can be copied. */
static void print_verdict(const char *label, const char *format, va_list arguments)
{
    char text[2 * PATH_MAX];
    vsnprintf(text, sizeof text, format, arguments);
    print("%-9s", label);
    text_append_escaped(&printed, text);
    print("\n");
}

#define VERDICT(name, label, weight)             \
    void name(const char *format, ...)           \
    {                                            \
        va_list arguments;                       \
        va_start(arguments, format);             \
        print_verdict(label, format, arguments); \
        va_end(arguments);                       \
        problems += (weight);                    \
    }

VERDICT(verdict_fine, "ok", 0)
VERDICT(verdict_note, "note", 0)
VERDICT(verdict_problem, "problem", 1)
VERDICT(verdict_fix, "    fix", 0)

unsigned verdict_problems(void)
{
    return problems;
}
