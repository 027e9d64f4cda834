/* A set of phases: entries "N", "FIRST-LAST", "P LO HI" and "%P LO HI". */
#ifndef IOSONDE_PHASES_H
#define IOSONDE_PHASES_H

#include "common/error.h"

/* False for what can only be the name of a file. */
bool phases_are_inline(const char *text);

bool phases_check(const char *list, struct error *error);

/* For a list that has been checked. */
bool phases_contain(const char *list, int64_t phase);

#endif
