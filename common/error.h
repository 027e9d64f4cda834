/* The one error convention: a function that fails returns false or NULL and fills in an error. */
#ifndef IOSONDE_ERROR_H
#define IOSONDE_ERROR_H

#include "common/base.h"

struct error {
    char text[512];
};

/* Always returns false, for `return error_set(...)`. */
bool error_set(struct error *error, const char *format, ...) PRINTF_LIKE(2);

/* The same for a failed sys_ call: "PATH: the text of -result". */
bool error_from_system(struct error *error, const char *path, long result);

#endif
