/* A traced call's result and arguments, as each format spells them. */
#ifndef IOSONDE_ARGUMENTS_H
#define IOSONDE_ARGUMENTS_H

#include <string.h>

#include "common/trace/decoder.h"
#include "reader/event_names.h"

/* False for an optional argument that was left out. */
static inline bool event_has_value(const struct event *event, unsigned place)
{
    return event->function->parameters[place].kind != VALUE_OCTAL ||
           event_value(event, place) != ABSENT;
}

/* An annotation that has only the id of its name gets the name. */
static inline const char *event_text(const struct event *event, unsigned place)
{
    const char *text = event_payload(event, place);
    return event->function->layer == LAYER_USER ? event_names_resolve(event->names, text) : text;
}

static inline double event_real(const struct event *event, unsigned place)
{
    double real;
    memcpy(&real, &(uint64_t){event_value(event, place)}, sizeof real);
    return real;
}

/* The place of the last argument of that name, or 0. */
static inline unsigned event_place(const struct event *event, const char *name)
{
    const struct parameter *parameters = event->function->parameters;
    unsigned place = event->function->count - 1;
    while (place && (*parameters[place].name != *name || strcmp(parameters[place].name, name) != 0))
        place--;
    return place;
}

/* False, and `value` stays as it is, if there is no such argument. */
static inline bool event_find(const struct event *event, const char *name, uint64_t *value)
{
    unsigned place = event_place(event, name);
    if (place)
        *value = event_value(event, place);
    return place;
}

/* The function's name. For `syscall`, that of the system call. */
const char *event_call_name(const struct event *event);

enum spelling { AS_TEXT, AS_JSON, AS_RECORDER };

/* Place 0 is the result. A lack of memory shows in the buffer's `failed`. */
void append_value(struct buffer *out, const struct event *event, unsigned place,
                  enum spelling spelling);

/* Most arguments are as in the function's last call, so their text can be kept. A zeroed memory
 * serves one spelling, other than Recorder's, and uses the functions' notes. */
struct spelt_arguments {
    uint32_t notes_given;
    struct spelt_argument {
        uint64_t value;
        uint32_t note, size;
        char text[48];
    } kept[32][MAX_VALUES];
};

/* All of them, with their names unless that is Recorder's spelling. The separator is one or two
 * characters. `memory` may be NULL. */
void append_arguments(struct buffer *out, const struct event *event, const char *separator,
                      enum spelling spelling, struct spelt_arguments *memory);

/* As text, what follows the function's name: its arguments in brackets, its result and its error.
 */
void append_call(struct buffer *out, const struct event *event, struct spelt_arguments *memory);

#endif
