/* Logs as the subcommands open and close them: what goes wrong is said on the standard error. */
#ifndef IOSONDE_OPENING_H
#define IOSONDE_OPENING_H

#include "reader/input.h"
#include "reader/public.h"

/* If it fails, it has said why. */
bool input_open(struct input *input, const char *path);
struct iosonde_log *log_open(const char *path);

/* Says what damage was met, and returns the exit status. */
int input_close(struct input *input);
int log_close(struct iosonde_log *log);

/* For a path that is about to be written. If it is the log or a piece, this has said so. */
bool input_is_not(const struct input *input, const char *path);

/* Adds the log and its pieces. False if any was unreadable, after saying why. */
bool input_merge(struct merger *merger, const char *path);

/* If the log has no trace, this has said so. */
bool trace_is_there(const struct input *input);

/* Its pass over the records also finds the names of annotations. */
void trace_say_what_is_missing(struct iosonde_log *log);

#endif
