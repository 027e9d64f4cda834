#include "reader/filter.h"

#include <fnmatch.h>
#include <string.h>

#include "common/log/record.h"
#include "common/ranges.h"
#include "common/settings/settings.h"
#include "common/text.h"
#include "reader/spelling.h"

static bool add_layer(struct filter *filter, const char *value, struct error *error)
{
    unsigned mask;
    if (!layers_parse(value, &mask, error))
        return false;
    filter->layers |= mask;
    return mask || error_set(error, "name a layer");
}

static bool add_rank(struct filter *filter, const char *value, struct error *error)
{
    struct buffer *ranks = &filter->ranks;
    buffer_printf(ranks, "%s%s", ranks->size ? "," : "", value);
    return ranges_check(buffer_text(ranks), SHARED_RANK, error);
}

static bool add_file(struct filter *filter, const char *value, struct error *error)
{
    buffer_append(&filter->files, value, strlen(value) + 1);
    return *value || error_set(error, "give a pattern");
}

bool patterns_add(struct buffer *patterns, const char *list, struct error *error)
{
    char pattern[256];
    size_t size = patterns->size;
    while (setting_next_item(&list, pattern, sizeof pattern))
        if (*text_trim(pattern))
            buffer_append(patterns, text_trim(pattern), strlen(text_trim(pattern)) + 1);
    return patterns->size > size || error_set(error, "give a name or a pattern");
}

static bool add_function(struct filter *filter, const char *value, struct error *error)
{
    return patterns_add(&filter->functions, value, error);
}

static bool parse_seconds(const char *value, uint64_t *ns, struct error *error)
{
    char *unit;
    double seconds = read_real(value, &unit);
    if (unit == value || (*unit && strcmp(unit, "s") != 0) || !(seconds >= 0))
        return error_set(error, "give seconds from the job's start, such as 1.5");
    *ns = seconds < 9e9 ? (uint64_t)(seconds * 1e9 + 0.5) : INT64_MAX;
    return true;
}

static bool add_from(struct filter *filter, const char *value, struct error *error)
{
    return parse_seconds(value, &filter->from_ns, error);
}

static bool add_to(struct filter *filter, const char *value, struct error *error)
{
    if (!parse_seconds(value, &filter->to_ns, error))
        return false;
    filter->has_end = true;
    return true;
}

static bool add_by_name(struct filter *filter, const char *name, const char *value,
                        struct error *error)
{
    static const struct {
        const char *name;
        bool (*add)(struct filter *filter, const char *value, struct error *error);
    } kinds[] = {{"layer", add_layer},       {"rank", add_rank}, {"file", add_file},
                 {"function", add_function}, {"from", add_from}, {"to", add_to}};
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (!strcmp(kinds[i].name, name))
            return kinds[i].add(filter, value, error);
    return error_set(error, "'%.100s' is no filter: use layer, rank, file, function, from or to",
                     name);
}

static void cut_back(struct buffer *list, size_t size)
{
    list->size = size;
    list->failed = false;
    buffer_text(list);
}

bool filter_add(struct filter *filter, const char *name, const char *value, struct error *error)
{
    const struct filter before = *filter;
    bool is_added = add_by_name(filter, name, value, error);
    if (filter->ranks.failed || filter->files.failed || filter->functions.failed)
        is_added = error_set(error, "out of memory");
    if (!is_added) {
        cut_back(&filter->ranks, before.ranks.size);
        cut_back(&filter->files, before.files.size);
        cut_back(&filter->functions, before.functions.size);
    }
    return is_added;
}

void filter_free(struct filter *filter)
{
    buffer_free(&filter->ranks);
    buffer_free(&filter->files);
    buffer_free(&filter->functions);
}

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

bool patterns_take(const struct buffer *patterns, const char *name)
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
        if (name[size] == ':' && patterns_take(&filter->files, file))
            return true;
        file[size] = name[size];
    }
    return false;
}

bool filter_takes_file(const struct filter *filter, const char *name, unsigned flags)
{
    return patterns_take(&filter->files, name) ||
           (flags & RECORD_VARIABLE && takes_owner(filter, name));
}

bool filter_takes_function(const struct filter *filter, const char *name)
{
    return patterns_take(&filter->functions, name);
}

static void add_option(struct buffer *out, const char *name, const char *value)
{
    buffer_printf(out, " --%s ", name);
    text_append_shell_word(out, value);
}

static void add_options(struct buffer *out, const char *name, const struct buffer *values)
{
    for (size_t at = 0; at < values->size; at += strlen(values->data + at) + 1)
        add_option(out, name, values->data + at);
}

void filter_describe_records(const struct filter *filter, struct buffer *out)
{
    char list[LAYER_LIST_SIZE];
    if (filter->layers)
        add_option(out, "layer", layers_list(filter->layers, list));
    if (filter->ranks.size)
        add_option(out, "rank", filter->ranks.data);
    add_options(out, "file", &filter->files);
}

void filter_describe_functions(const struct filter *filter, struct buffer *out)
{
    add_options(out, "function", &filter->functions);
}
