/* The parts of an anonymised log. Each is built from what is known to be harmless, so whatever this
 * version does not know is left out. doc/converting.md lists what stays. */
#ifndef IOSONDE_ANONYMIZE_H
#define IOSONDE_ANONYMIZE_H

#include "common/log/writer.h"
#include "common/trace/decoder.h"
#include "reader/input.h"
#include "util/convert/aliases.h"

/* Fills a zeroed job. */
void anonymize_job(struct job *into, const struct job *from, struct aliases *aliases);

/* This version's own table of counters, for its logs or for Darshan's. Free it with schema_destroy.
 */
struct schema *anonymous_schema(const struct input *input);

/* Writes the records that pass the filter, with the counters that `schema` has too. */
void anonymize_records(struct input *input, const struct filter *filter, struct aliases *aliases,
                       const struct schema *schema, struct log_writer *writer);

/* Which of a function's numbers tell of the user or a name. */
struct telling_numbers {
    uint32_t hidden, communicators; /* a bit for each value */
    bool lists_directory, seeks, varies;
};

struct telling_numbers telling_numbers_of(const struct event *event);

/* Changes the event's `values` that are numbers. `telling` may be of an earlier call of the same
 * function. */
void anonymize_numbers(struct aliases *aliases, struct telling_numbers telling,
                       const struct event *event, uint64_t *values);

/* Appends what stands for a text argument. */
void anonymize_text(struct aliases *aliases, const struct event *event, unsigned place,
                    struct buffer *out);

#endif
