/* Makes new chunks from some of a decoded chunk's events, with their times exactly as they were. */
#ifndef IOSONDE_RECODER_H
#define IOSONDE_RECODER_H

#include "util/convert/anonymize.h"

struct recoder;

/* With `aliases`, it anonymises. `annotations` gives names to ids that other ranks registered. */
struct recoder *recoder_create(struct log_writer *writer, struct aliases *aliases,
                               const struct event_names *annotations);
void recoder_destroy(struct recoder *recoder);

void recoder_add(struct recoder *recoder, const struct event *event);

/* Call it after the last event of each chunk, before the decoder starts another. */
void recoder_flush(struct recoder *recoder, const struct trace_decoder *decoder);

#endif
