/* The filters that all readers share. A zeroed filter lets everything through. */
#ifndef IOSONDE_FILTER_H
#define IOSONDE_FILTER_H

#include "common/log/record.h"

struct filter {
    unsigned layers;
    struct buffer ranks;     /* a checked list of ranges, followed by a NUL */
    struct buffer files;     /* patterns, each ending in NUL */
    struct buffer functions; /* likewise */
    uint64_t from_ns, to_ns; /* since the job's start */
    bool has_end;
};

/* `name` is that of the command's option, such as "rank". A failure changes nothing. */
bool filter_add(struct filter *filter, const char *name, const char *value, struct error *error);
void filter_free(struct filter *filter);

/* These append options that would set the filter again, with a space before each. */
void filter_describe_records(const struct filter *filter, struct buffer *out);
void filter_describe_functions(const struct filter *filter, struct buffer *out);

static inline bool filter_is_set(const struct filter *filter)
{
    return filter->layers || filter->ranks.size || filter->files.size;
}

bool filter_takes_layer(const struct filter *filter, enum layer layer);
bool filter_takes_ranks(const struct filter *filter, int64_t lowest, int64_t highest);
/* With its file, a pattern takes the file's variables. `flags` are the record's. */
bool filter_takes_file(const struct filter *filter, const char *name, unsigned flags);
bool filter_takes_function(const struct filter *filter, const char *name);

/* Patterns, each ending in NUL, from a list with commas. Without any, every name is taken. */
bool patterns_add(struct buffer *patterns, const char *list, struct error *error);
bool patterns_take(const struct buffer *patterns, const char *name);

/* Whether any of that time is inside. */
static inline bool filter_takes_span(const struct filter *filter, uint64_t start_ns,
                                     uint64_t end_ns)
{
    return end_ns >= filter->from_ns && (!filter->has_end || start_ns <= filter->to_ns);
}

#endif
