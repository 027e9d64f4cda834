/* This version's own table of counters, generated from the .counters files. */
#ifndef IOSONDE_BUILTIN_H
#define IOSONDE_BUILTIN_H

#include "common/base.h"

extern const char builtin_schema[];
extern const size_t builtin_schema_size;

/* The same without the descriptions, which are most of it. */
extern const char builtin_terse_schema[];

/* The start of it, which is what a log stores, compressed with zlib. Doing that at the end of each
 * job would be the longest step for a small one. */
extern const unsigned char builtin_packed_schema[];
extern const size_t builtin_packed_size, builtin_logged_size;

#endif
