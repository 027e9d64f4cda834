/* Turns a block of events into a chunk. It calls no malloc, and trusts nothing in the block. */
#ifndef IOSONDE_TRACE_ENCODER_H
#define IOSONDE_TRACE_ENCODER_H

#include "common/buffer.h"
#include "common/spool/view.h"
#include "common/trace/block.h"

struct trace_encoder;

/* NULL if there is no memory. */
struct trace_encoder *trace_encoder_create(void);
void trace_encoder_destroy(struct trace_encoder *encoder);

/* The chunk, valid until the next call, or NULL if the block is empty or damaged or there is no
 * memory. Its header has no rank yet, and its times are still in the clock's ticks. */
const struct buffer *trace_encode(struct trace_encoder *encoder, struct spool_view view,
                                  const struct trace_block *block);

/* From now on, blocks hold events of a chunk that had this span, in its order. Their times and that
 * order stay exactly as they are. */
void trace_encoder_recode(struct trace_encoder *encoder, uint64_t span);

#endif
