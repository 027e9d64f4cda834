/* A thread's memory in the current store, and the budget that all threads share. */
#ifndef IOSONDE_LANE_H
#define IOSONDE_LANE_H

#include "runtime/thread.h"

/* As the budget runs out, first files, then directories, then any growth must do without. The
 * values are the percentages of the budget at which that happens. */
enum claim { FOR_FILE = 85, FOR_DIRECTORY = 92, FOR_GROWTH = 100, FOR_TOTALS };

bool lane_may_spend(const struct thread *thread, enum claim claim);

/* Zeroed memory, or NULL if the claim is refused or there is none. FOR_TOTALS is outside the
 * budget. On success the thread has a lane. */
void *lane_allocate(struct thread *thread, size_t size, enum claim claim);

/* Counts memory outside the store against the budget. */
void lane_charge(int64_t bytes);

/* Notes in the log that something could not be counted at all. */
void lane_note_loss(void);

#endif
