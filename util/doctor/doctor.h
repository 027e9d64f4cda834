/* The checks of `iosonde doctor`. Each prints its verdicts. */
#ifndef IOSONDE_DOCTOR_H
#define IOSONDE_DOCTOR_H

#include "common/settings/settings.h"

/* A line of the report. A problem is counted, and is always followed by its fix. */
void verdict_fine(const char *format, ...) PRINTF_LIKE(1);
void verdict_note(const char *format, ...) PRINTF_LIKE(1);
void verdict_problem(const char *format, ...) PRINTF_LIKE(1);
void verdict_fix(const char *format, ...) PRINTF_LIKE(1);
unsigned verdict_problems(void);

void check_variables(void);

/* `where` is a program, or "this shell". */
void report_darshan(const char *where);

/* Whether this shell preloads some copy of the library. */
bool check_preload(const char *library);

/* Returns the directory that the next log would go to. */
const char *check_directories(const struct settings *settings);

void report_alignments(const struct settings *settings);
void report_last_logs(const struct settings *settings, const char *directory);

/* Looks at the command's programs, and then runs it. */
void check_command(char **words, const struct settings *settings, bool is_preloaded);

#endif
