/* The page's tables of files, variables and regions, and every counter of the costliest rows. */
#ifndef IOSONDE_REPORT_TABLES_H
#define IOSONDE_REPORT_TABLES_H

#include "common/log/record_set.h"
#include "util/analysis/profile.h"

enum table_id { TABLE_FILES, TABLE_VARIABLES, TABLE_REGIONS, TABLES };

struct tables {
    const struct profile *profile;
    struct event_names detailed[TABLES]; /* numbered as the rows are */
    struct record_set records;
};

/* Fills a zeroed struct. */
void tables_start(struct tables *tables, const struct profile *profile,
                  const struct schema *schema);

/* For a decoded record that is not a rank's totals. */
void tables_add(struct tables *tables, const struct item *item);

void tables_print(const struct tables *tables);
void tables_free(struct tables *tables);

#endif
