/* This version's own table of counters, generated from the .counters files. */
#ifndef IOSONDE_BUILTIN_H
#define IOSONDE_BUILTIN_H

#include "common/base.h"

extern const char builtin_schema[];
extern const size_t builtin_schema_size;

#endif
