/* The two forms of `iosonde summary`. */
#ifndef IOSONDE_SUMMARY_H
#define IOSONDE_SUMMARY_H

#include "util/analysis/profile.h"

void summary_print_text(const struct profile *profile, const struct filter *filter);
void summary_print_json(const struct profile *profile, size_t most_regions);

/* The verdict and the findings, which are part of the text. */
void summary_print_findings(const struct profile *profile);

#endif
