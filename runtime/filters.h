/* Which paths get no record of their own. */
#ifndef IOSONDE_FILTERS_H
#define IOSONDE_FILTERS_H

#include "common/base.h"

struct verdict {
    uint8_t flag;          /* 0 to keep the file, or else RECORD_SYSTEM or RECORD_EXCLUDED */
    size_t directory_size; /* how much of the path names the record that it folds into */
};

/* The size of the system directory that an absolute path is in, or 0. */
size_t filter_system_directory(const char *path);

/* A pattern may match either spelling: the resolved path, or the one that the program gave.
 * `scratch` has room for PATH_MAX bytes. */
struct verdict filter_judge(const char *resolved, const char *given, char *scratch);

#endif
