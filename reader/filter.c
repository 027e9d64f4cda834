#include "reader/filter.h"

#include <fnmatch.h>
#include <string.h>

#include "common/log/record.h"
#include "common/ranges.h"

bool filter_takes_layer(const struct filter *filter, enum layer layer)
{
    return !filter->layers || filter->layers & BIT(layer);
}

bool filter_takes_ranks(const struct filter *filter, int64_t lowest, int64_t highest)
{
    return !filter->ranks.size || ranges_overlap(filter->ranks.data, lowest, highest);
}

/* The whole name, or what follows any of its slashes. */
static bool matches(const char *pattern, const char *name)
{
    while (strcmp(pattern, name) != 0 && fnmatch(pattern, name, 0)) {
        if (!(name = strchr(name, '/')))
            return false;
        name++;
    }
    return true;
}

static bool is_empty_or_matches(const struct buffer *patterns, const char *name)
{
    for (size_t at = 0; at < patterns->size; at += strlen(patterns->data + at) + 1)
        if (*name && matches(patterns->data + at, name))
            return true;
    return !patterns->size;
}

static bool takes_owner(const struct filter *filter, const char *name)
{
    char file[MAX_NAME_SIZE + 1];
    for (size_t size = 0; name[size] && size < sizeof file; size++) {
        file[size] = '\0';
        if (name[size] == ':' && is_empty_or_matches(&filter->files, file))
            return true;
        file[size] = name[size];
    }
    return false;
}

bool filter_takes_file(const struct filter *filter, const char *name, unsigned flags)
{
    return is_empty_or_matches(&filter->files, name) ||
           (flags & RECORD_VARIABLE && takes_owner(filter, name));
}

bool filter_takes_function(const struct filter *filter, const char *name)
{
    return is_empty_or_matches(&filter->functions, name);
}
