/* The trace in the page: every call if they fit, or else an overview and a sample. */
#ifndef IOSONDE_REPORT_TIMELINE_H
#define IOSONDE_REPORT_TIMELINE_H

#include "util/analysis/profile.h"

/* Returns false if it had to summarise. */
bool timeline_print(struct input *input, const struct filter *filter,
                    const struct profile *profile);

#endif
