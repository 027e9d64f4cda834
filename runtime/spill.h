/* Makes room for more events: a thread's block grows to its full size, and from then on is spilled
 * to a file beside the spool, or under TRACE=last takes turns with a second block. */
#ifndef IOSONDE_SPILL_H
#define IOSONDE_SPILL_H

#include "common/trace/block.h"
#include "runtime/thread.h"

/* The thread's block, with room for `size` more bytes. If that is NULL, the event is noted as
 * dropped. */
struct trace_block *spill_make_room(struct thread *thread, size_t size);

void spill_note_dropped(const struct thread *thread, uint64_t events);

/* Spills the calling thread's block now. Outside any update. */
void spill_flush(void);

#endif
