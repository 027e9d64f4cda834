/* Passes over the chunks of a log and its pieces that hold no records. */
#ifndef IOSONDE_CONVERT_CHUNKS_H
#define IOSONDE_CONVERT_CHUNKS_H

#include "util/convert/recoder.h"

/* The events that pass the filter. Damage is noted in `input`. */
uint64_t chunks_count_events(struct input *input, const struct filter *filter);

/* Writes those events through `recoder`. Without one, all chunks keep their contents, even those of
 * unknown kinds. */
void chunks_write(struct input *input, const struct filter *filter, struct recoder *recoder,
                  struct log_writer *writer);

#endif
