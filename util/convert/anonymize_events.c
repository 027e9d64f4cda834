/* What an anonymised log has for the arguments of traced calls. */
#include <fnmatch.h>

#include "common/text.h"
#include "util/convert/anonymize.h"

/* Patterns of functions, and of their numbers that are users' ids or data, or the length of a name.
 */
static const char *const hidden_numbers[][2] = {
    {"*chown*", "@(user|group)"},
    {"data", "value"},
    {"syscall", "[b-f]"}, /* one that the call does not take is whatever a register held */
    {"*fcntl*", "argument"},
    {"@(*readlink*|*xattr|getdents*|getdirentries*)", "@(result|size|capacity)"},
    {"mk?(o)stemps*", "suffix_size"},
    {"H5*get*@(name|comment|msg|val|prefix|transform|_str)?(_by_*)", "@(result|*size)"},
    {"H5PLget", "@(result|*size)"},
};

struct telling_numbers telling_numbers_of(const struct traced_function *function)
{
    struct telling_numbers telling = {0};
    for (unsigned place = 0; place < function->count; place++)
        if (text_ends_with(function->parameters[place].name, "comm_id"))
            telling.communicators |= BIT(place);
    for (size_t i = 0; i < COUNT_OF(hidden_numbers); i++) {
        if (fnmatch(hidden_numbers[i][0], function->name, FNM_EXTMATCH))
            continue;
        for (unsigned place = 0; place < function->count; place++)
            if (!fnmatch(hidden_numbers[i][1], function->parameters[place].name, FNM_EXTMATCH))
                telling.hidden |= BIT(place);
    }
    return telling;
}

uint64_t anonymize_number(struct aliases *aliases, struct telling_numbers telling,
                          const struct event *event, unsigned place)
{
    uint64_t value = event_value(event, place);
    bool is_failure = !place && event->error;
    if (telling.hidden & BIT(place) && !is_failure)
        return 0;
    return telling.communicators & BIT(place) ? alias_communicator(aliases, value) : value;
}

/* The standard's part of fopen's mode, which tells whether the stream appends or truncates. */
static size_t standard_mode_size(const char *mode)
{
    size_t size = *mode && strchr("rwa", *mode) ? 1 : 0;
    return size ? size + min_u64(strspn(mode + 1, "b+"), 2) : 0;
}

void anonymize_text(struct aliases *aliases, const struct event *event, unsigned place,
                    struct buffer *out)
{
    const char *text = event_payload(event, place), *name = event->function->parameters[place].name;
    size_t size = strlen(text);
    if (event->function->layer == LAYER_USER)
        alias_annotation(aliases, text, out);
    else if (event->function->layer == LAYER_STDIO && !strcmp(name, "mode"))
        buffer_append(out, text, standard_mode_size(text));
    else if (!strcmp(name, "representation") &&
             text_is_among(text, size, "|native|internal|external32|"))
        buffer_append(out, text, size);
    else
        alias_path(aliases, text, size, out);
}
