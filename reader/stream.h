/* A log's events in the order that they began. Only the chunks that span the present moment are in
 * memory, and a chunk outside the filter is never read. */
#ifndef IOSONDE_STREAM_H
#define IOSONDE_STREAM_H

#include "common/trace/decoder.h"
#include "reader/input.h"

/* Each chunk rounds its own times, so one moment may differ by this much between two. */
enum { SLACK_NS = 2 };

struct stream;

/* Damage is noted in `input`, and so is a lack of memory, for which this returns NULL. Annotations
 * have the names of the records that `input` has passed. */
struct stream *stream_open(struct input *input, const struct filter *filter);

/* Takes NULL. */
void stream_close(struct stream *stream);

enum { EVERY_RANK = -1 };

/* Starts again, with one rank's events or with those of EVERY_RANK. */
void stream_restart(struct stream *stream, int32_t rank);

/* The lowest rank above `rank` that has chunks, or EVERY_RANK. */
int32_t stream_rank_after(struct stream *stream, int32_t rank);

/* Valid until the next call. Its times are from the job's start. NULL at the end. */
const struct event *stream_next(struct stream *stream);

#endif
