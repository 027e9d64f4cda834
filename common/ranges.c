#include "common/ranges.h"

#include <stdlib.h>
#include <string.h>

struct range {
    int64_t first, last;
};

static bool read_number(const char **at, int64_t *number)
{
    char *end;
    *number = strtoll(*at, &end, 10);
    bool is_number = end != *at;
    *at = end + strspn(end, " ");
    return is_number && *number <= INT32_MAX;
}

/* Moves `at` past one range and its comma. */
static bool read_range(const char **at, struct range *range)
{
    if (!read_number(at, &range->first))
        return false;
    range->last = range->first;
    if (**at == '-') {
        ++*at;
        if (!read_number(at, &range->last))
            return false;
    }
    if (**at && **at != ',')
        return false;
    *at += **at == ',';
    return range->first <= range->last;
}

bool ranges_check(const char *list, int64_t lowest, struct error *error)
{
    struct range range;
    do {
        if (!read_range(&list, &range) || range.first < lowest)
            return error_set(error, "use numbers and ranges, such as 0-3,7");
    } while (*list);
    return true;
}

bool ranges_overlap(const char *list, int64_t first, int64_t last)
{
    for (struct range range; *list && read_range(&list, &range);)
        if (range.first <= last && first <= range.last)
            return true;
    return false;
}
