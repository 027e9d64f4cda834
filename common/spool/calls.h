/* The calls that a spool's threads were in. */
#ifndef IOSONDE_SPOOL_CALLS_H
#define IOSONDE_SPOOL_CALLS_H

#include "common/log/job.h"
#include "common/spool/view.h"

void spool_add_open_calls(struct spool_view view, struct job *job);

#endif
