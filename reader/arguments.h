/* A traced call's result and arguments, as each format spells them. */
#ifndef IOSONDE_ARGUMENTS_H
#define IOSONDE_ARGUMENTS_H

#include "common/trace/decoder.h"
#include "reader/event_names.h"

/* For events that have only the id of their name. */
extern struct event_names annotation_names;

enum spelling { AS_TEXT, AS_JSON, AS_RECORDER };

/* Place 0 is the result. */
void append_value(struct buffer *out, const struct event *event, unsigned place,
                  enum spelling spelling);

/* All of them, with their names unless that is Recorder's spelling. */
void append_arguments(struct buffer *out, const struct event *event, const char *separator,
                      enum spelling spelling);

/* As text, what follows the function's name: its arguments in brackets, its result and its error.
 */
void append_call(struct buffer *out, const struct event *event);

/* ENOENT, say. NULL for success and for a layer whose errors are not errno. */
const char *event_error_name(const struct event *event);

#endif
