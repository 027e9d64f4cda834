/* The log's one table of the names that annotations gave, whichever process gave them. */
#ifndef IOSONDE_EVENT_NAMES_H
#define IOSONDE_EVENT_NAMES_H

#include "common/index.h"
#include "common/log/record.h"

/* A zeroed one is empty. */
struct event_names {
    struct buffer texts;  /* each ends in NUL */
    struct buffer starts; /* a size_t for each */
    struct index index;
};

#define NO_NAME SIZE_MAX

/* Returns the name's number, or NO_NAME for lack of memory. They count from 0, in the order that
 * names were first added. */
size_t event_names_try_add(struct event_names *names, const char *name);

/* Its number, or NO_NAME. */
size_t event_names_find(const struct event_names *names, const char *name);

static inline size_t event_names_count(const struct event_names *names)
{
    return names->starts.size / sizeof(size_t);
}

static inline const char *event_names_at(const struct event_names *names, size_t number)
{
    return names->texts.data + ((const size_t *)names->starts.data)[number];
}

/* Whether it stands for an id whose name the recording process did not know. */
bool event_name_is_foreign(const char *name);

/* For such an id, the name that another process gave it, if any did. Or else `name` itself. */
const char *event_names_resolve(const struct event_names *names, const char *name);

void event_names_free(struct event_names *names);

#endif
