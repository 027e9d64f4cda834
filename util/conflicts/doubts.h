/* Why a list of conflicts may lack some, or hold some that are none. */
#ifndef IOSONDE_DOUBTS_H
#define IOSONDE_DOUBTS_H

#include "util/conflicts/accesses.h"

/* Appends notices, as gaps_describe does. `found` is what overlaps_find returned. To find out what
 * depends on the clocks, this moves the times at which accesses settle. */
void doubts_describe(struct accesses *accesses, struct input *input, uint64_t found,
                     struct buffer *notices);

#endif
