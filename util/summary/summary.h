/* The two forms of `iosonde summary`. */
#ifndef IOSONDE_SUMMARY_H
#define IOSONDE_SUMMARY_H

#include "util/analysis/profile.h"

void summary_print_text(const struct profile *profile, const struct filter *filter);
void summary_print_json(const struct profile *profile, size_t most_regions);

/* The verdict and the findings, which are part of the text. */
void summary_print_findings(const struct profile *profile);

/* Its start, if it is long. It is not escaped. */
void summary_append_command(struct buffer *out, const struct job *job);

/* One finding's object in JSON. */
void summary_print_finding(const char *key, const struct finding *finding);

/* The members of a file's object in JSON. */
void summary_print_costs(const struct file_cost *file);
void summary_print_named_costs(const struct profile *profile, const struct file_cost *file);

#endif
