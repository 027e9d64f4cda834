/* What an anonymised log has for the arguments of traced calls. */
#include <fnmatch.h>

#include "common/hash.h"
#include "common/text.h"
#include "reader/arguments.h"
#include "util/convert/anonymize.h"

/* Patterns of functions, and of their numbers that are users' ids or data, or the length or
 * hash of a name. */
static const char *const hidden_numbers[][2] = {
    {"*chown*", "@(user|group)"},
    {"data", "value"},
    {"syscall", "[b-f]"}, /* one that the call does not take is whatever a register held */
    {"*fcntl*", "argument"},
    {"@(*readlink*|*xattr|getdents*|getdirentries*)", "@(result|size|capacity)"},
    {"seekdir", "place"},
    {"mk?(o)stemps*", "suffix_size"},
    {"H5*get*@(name|comment|msg|val|prefix|transform|_str)?(_by_*)", "@(result|*size)"},
    {"H5PLget", "@(result|*size)"},
};

/* A place in a directory is, on most file systems, the hash of the name that comes next. */
static bool is_in_directory(struct aliases *aliases, struct telling_numbers telling,
                            const struct event *event)
{
    if (!telling.lists_directory && !telling.seeks)
        return false;
    uint64_t id = hash_bytes(event_file_name(event), event->file->name_size);
    if (telling.lists_directory)
        pair_map_add(&aliases->directories, id, 0);
    return telling.seeks && pair_map_find(&aliases->directories, id, 0);
}

static bool matches(const char *pattern, const char *name)
{
    return !fnmatch(pattern, name, FNM_EXTMATCH);
}

struct telling_numbers telling_numbers_of(const struct event *event)
{
    const struct traced_function *function = event->function;
    const char *name = event_call_name(event);
    struct telling_numbers telling = {.lists_directory = matches("@(getdents*|readdir*)", name),
                                      .seeks = matches("*lseek*", name),
                                      .varies = !strcmp(function->name, "syscall")};
    for (unsigned place = 0; place < function->count; place++)
        if (text_ends_with(function->parameters[place].name, "comm_id"))
            telling.communicators |= BIT(place);
    for (size_t i = 0; i < COUNT_OF(hidden_numbers); i++) {
        if (!matches(hidden_numbers[i][0], name) && !matches(hidden_numbers[i][0], function->name))
            continue;
        for (unsigned place = 0; place < function->count; place++)
            if (matches(hidden_numbers[i][1], function->parameters[place].name))
                telling.hidden |= BIT(place);
    }
    return telling;
}

void anonymize_numbers(struct aliases *aliases, struct telling_numbers telling,
                       const struct event *event, uint64_t *values)
{
    if (telling.varies)
        telling = telling_numbers_of(event);
    if (is_in_directory(aliases, telling, event))
        telling.hidden |= BIT(0) | BIT(event_place(event, "offset"));
    for (unsigned place = 0; place < event->function->count; place++) {
        bool is_failure = !place && event->error;
        if (kind_has_payload(event->function->parameters[place].kind))
            continue;
        if (telling.hidden & BIT(place) && !is_failure)
            values[place] = 0;
        else if (telling.communicators & BIT(place))
            values[place] = alias_communicator(aliases, values[place]);
    }
    /* MPICH's error codes hold a checksum of their message, which may name the file. */
    if (event->error && BIT(event->function->layer) & (BIT(LAYER_MPI) | BIT(LAYER_MPIIO)))
        values[0] = (uint64_t)event->error;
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
