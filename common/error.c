#include "common/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

bool error_set(struct error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->text, sizeof error->text, format, arguments);
    va_end(arguments);
    return false;
}

bool error_from_system(struct error *error, const char *path, long result)
{
    return error_set(error, "%.400s: %s", path, strerrordesc_np((int)-result));
}
