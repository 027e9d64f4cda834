/* A set of whole numbers, written as a list such as "0-3,7". */
#ifndef IOSONDE_RANGES_H
#define IOSONDE_RANGES_H

#include "common/error.h"

/* Checks a list. Its numbers may be as low as `lowest`. */
bool ranges_check(const char *list, int64_t lowest, struct error *error);

/* For a list that has been checked. */
bool ranges_overlap(const char *list, int64_t first, int64_t last);

static inline bool ranges_contain(const char *list, int64_t number)
{
    return ranges_overlap(list, number, number);
}

#endif
