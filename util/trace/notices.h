/* What a reader of a trace says before it starts. */
#ifndef IOSONDE_TRACE_NOTICES_H
#define IOSONDE_TRACE_NOTICES_H

#include "reader/input.h"

/* If the log has no trace, this has said so. */
bool trace_is_there(const struct input *input);

/* Also appends the notices to `kept`, unless that is NULL: see NOTICES_EACH. Its pass over the
 * records fills `annotation_names`, which the caller frees. */
void trace_say_what_is_missing(struct input *input, struct buffer *kept);

#endif
