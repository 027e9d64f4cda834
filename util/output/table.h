/* Columns that line up on a terminal. A zeroed table is empty. */
#ifndef IOSONDE_TABLE_H
#define IOSONDE_TABLE_H

#include "common/buffer.h"

/* Append rows to `text`: cells are separated by tabs, and each row ends in a newline. */
struct table {
    struct buffer text;
    unsigned left_aligned; /* one bit for each such column */
    unsigned optional;     /* the columns that are left out if they hold only dashes */
    bool ends_in_path;     /* the last column loses its start, where the screen is too narrow */
    bool is_wide;          /* it does not try to fit the screen */
};

#define table_add(table, ...) buffer_printf(&(table)->text, __VA_ARGS__)

/* Also frees it. */
void table_print(struct table *table);

#endif
