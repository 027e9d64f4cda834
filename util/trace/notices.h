/* What a reader of a trace says before it starts. */
#ifndef IOSONDE_TRACE_NOTICES_H
#define IOSONDE_TRACE_NOTICES_H

#include "reader/input.h"
#include "reader/public.h"

/* If the log has no trace, this has said so. */
bool trace_is_there(const struct input *input);

/* Its pass over the records also finds the names of annotations. */
void trace_say_what_is_missing(struct iosonde_log *log);

#endif
