/* Turns a record's rows into counters as users know them: each with one name and one number. */
#ifndef IOSONDE_VALUES_H
#define IOSONDE_VALUES_H

#include "common/log/spread.h"
#include "reader/heat.h"
#include "reader/public.h"
#include "reader/spelling.h"

enum { MAX_COUNTER_NAME_SIZE = 320, MAX_COUNTER_VALUE_SIZE = 320 };

struct value_sink {
    struct time_grid grid;
    uint64_t mem_align;
    void (*take)(void *context, const struct iosonde_counter *counter);
    void *context;
    bool is_precise; /* times have nine decimals in place of six */
};

void values_of_counters(const struct value_sink *sink, struct counters *counters);

/* For a spread without ranks, the count of ranks is 1 and the rest is 0, as in Darshan. */
void values_of_spread(const struct value_sink *sink, const struct module *module,
                      const struct spread *spread);

struct darshan_record;

/* Exactly darshan-parser's rows. */
void values_of_darshan_record(const struct value_sink *sink, const struct darshan_record *record);

#endif
