/* What the library's opaque types hold. The command looks inside where it needs more than the
 * public functions give. */
#ifndef IOSONDE_PUBLIC_OBJECTS_H
#define IOSONDE_PUBLIC_OBJECTS_H

#include "reader/gaps.h"
#include "reader/stream.h"
#include "reader/values.h"

/* Both hold a way back to the log, since their functions use its scratch space. */
struct iosonde_record {
    struct iosonde_log *log;
};

struct iosonde_event {
    struct iosonde_log *log;
    const struct event *call;
};

/* Records come by module, with a pass over the log for each. */
struct walk {
    unsigned module, modules_seen; /* the second has a bit for each */
    uint64_t passed;               /* records of any module, in this pass */
};

struct iosonde_log {
    struct input input;
    const struct filter *filter; /* its own, or the command's */
    struct filter own_filter;

    struct walk walk;
    struct item item;
    struct iosonde_record record;
    struct value_sink sink;
    char mount[MAX_NAME_SIZE + 1];
    struct iosonde_counter found;
    char found_name[MAX_COUNTER_NAME_SIZE], found_number[MAX_COUNTER_VALUE_SIZE];

    struct gaps gaps;
    bool is_surveyed, knows_names; /* the gaps have seen each record; they have done so once */
    bool is_described;
    struct buffer notices;

    struct stream *stream;
    struct iosonde_event event;
    struct iosonde_value value;
    struct buffer value_text;

    char path[];
};

/* Rewinds the log, which from now on gives what passes this filter. It is not copied. */
void log_use_filter(struct iosonde_log *log, const struct filter *filter);

/* One pass over the selected records in any order, which also finds what is missing. */
void log_survey(struct iosonde_log *log, void visit(void *context, struct item *), void *context);

#endif
