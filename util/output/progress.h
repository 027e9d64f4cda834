/* How far long work has come, on the standard error if that is a terminal. */
#ifndef IOSONDE_PROGRESS_H
#define IOSONDE_PROGRESS_H

#include "common/base.h"

/* It reads the clock, so call it every few thousand steps. The first half second shows nothing. */
void progress_show(const char *what, uint64_t done, uint64_t whole);

void progress_clear(void);

#endif
