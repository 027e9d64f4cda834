/* Finds the logs in trees of directories. A log, its pieces and its .partial are one entry. */
#ifndef IOSONDE_SEARCH_H
#define IOSONDE_SEARCH_H

#include "common/buffer.h"

struct found_logs {
    const char **paths; /* in order */
    size_t count;
    struct buffer texts;
};

/* `places` are directories and logs, and end with NULL. False if any could not be searched, after
 * saying why. */
bool logs_find(struct found_logs *logs, char **places);

void logs_free(struct found_logs *logs);

#endif
