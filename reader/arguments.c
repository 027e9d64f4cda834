#include "reader/arguments.h"

#include <math.h>

#include "common/text.h"
#include "reader/spelling.h"

static void append_signed(struct buffer *out, uint64_t number)
{
    char text[MAX_NUMBER_SIZE];
    buffer_append(out, text, (size_t)(put_signed(text, (int64_t)number) - text));
}

ALWAYS_INLINE char *put_quote(char *out, bool is_wanted)
{
    *out = '"';
    return out + is_wanted;
}

static char *put_octal(char *out, uint64_t number)
{
    *out++ = '0';
    for (int shift = number ? (63 - __builtin_clzll(number)) / 3 * 3 : -1; shift >= 0; shift -= 3)
        *out++ = (char)('0' + (number >> shift & 7));
    return out;
}

/* A value that is one number, at most. */
ALWAYS_INLINE char *put_number(char *out, char kind, uint64_t value, bool is_json)
{
    if (kind == VALUE_UNSIGNED)
        return put_unsigned(out, value);
    if (kind == VALUE_POINTER || kind == VALUE_FILE_POINTER || kind == VALUE_HANDLE)
        return put_quote(put_hexadecimal(put_quote(out, is_json), value), is_json);
    if (kind == VALUE_OCTAL)
        return put_quote(put_octal(put_quote(out, is_json), value), is_json);
    if (kind == VALUE_NONE)
        return is_json ? PUT(out, "null") : out;
    return put_signed(out, (int64_t)value);
}

/* Returns false, and appends nothing, if no name applies. */
static bool append_names(struct buffer *out, const struct event *event, unsigned place,
                         bool is_json)
{
    const struct constant *constant = event_constants(event, place);
    uint64_t value = event_value(event, place), named = 0;
    for (size_t left = event->function->parameters[place].constant_count; left;
         left--, constant++) {
        if ((value & constant->mask) != constant->value || constant->mask & named ||
            !constant->mask)
            continue;
        char *at = buffer_reserve(out, MAX_IDENTIFIER_SIZE + MAX_NUMBER_SIZE);
        if (!at)
            return true;
        buffer_commit(out, stpcpy(named ? PUT(at, "|") : put_quote(at, is_json), constant->name));
        if ((named |= constant->mask) == UINT64_MAX)
            break;
    }
    if (!named)
        return false;
    char *at = out->data + out->size; /* the last name left room */
    if (value & ~named)
        at = put_hexadecimal(PUT(at, "|"), value & ~named);
    buffer_commit(out, put_quote(at, is_json));
    return true;
}

static void append_text(struct buffer *out, const char *text, bool is_cut, enum spelling spelling)
{
    if (spelling == AS_RECORDER) {
        text_append_escaped_with(out, *text ? text : "\"\"", ' ', "\\x20");
        buffer_append_text(out, is_cut ? "..." : "");
        return;
    }
    if (spelling == AS_JSON) {
        append_json_string(out, text);
        out->size -= out->size != 0;
    } else {
        buffer_append_text(out, "\"");
        text_append_escaped_with(out, text, '"', "\\\"");
    }
    buffer_append_text(out, is_cut ? "...\"" : "\"");
}

static void append_list(struct buffer *out, const int64_t *items, uint64_t count,
                        enum spelling spelling)
{
    buffer_append_text(out, "[");
    for (size_t i = 0; i < min_u64(count, MAX_LIST_ITEMS); i++) {
        buffer_append(out, ",", i != 0);
        append_signed(out, (uint64_t)items[i]);
    }
    if (count > MAX_LIST_ITEMS)
        buffer_append_text(out, spelling == AS_JSON ? ",\"...\"" : ",...");
    buffer_append_text(out, "]");
}

static void append_real(struct buffer *out, double real, enum spelling spelling)
{
    char text[MAX_NUMBER_SIZE];
    put_real(text, spelling == AS_JSON && !isfinite(real) ? "\"%g\"" : "%.17g", real);
    buffer_append_text(out, text);
}

static void append_payload(struct buffer *out, const struct event *event, unsigned place,
                           enum spelling spelling)
{
    uint64_t size = event_value(event, place);
    if (size == ABSENT)
        buffer_append_text(out, spelling == AS_JSON ? "null" : "NULL");
    else if (event->function->parameters[place].kind == VALUE_LIST)
        append_list(out, event_payload(event, place), size, spelling);
    else
        append_text(out, event_text(event, place), size > MAX_TEXT_SIZE, spelling);
}

static bool append_as_recorder(struct buffer *out, const struct event *event, unsigned place)
{
    char kind = event->function->parameters[place].kind;
    bool is_file =
        kind == VALUE_FILE_NUMBER || kind == VALUE_FILE_POINTER || kind == VALUE_FILE_TEXT;
    bool is_folded_path = kind == VALUE_FILE_TEXT && event->file->flags;
    if (is_file && event->file->name_size && !is_folded_path)
        append_text(out, event_file_name(event), false, AS_RECORDER);
    else if (kind == VALUE_POINTER || kind == VALUE_FILE_POINTER)
        buffer_append_text(out, "%p");
    else if (kind == VALUE_NAMED || kind == VALUE_OCTAL)
        append_signed(out, event_value(event, place));
    else
        return false;
    return true;
}

/* Returns false, and appends nothing, for what is just a number after all. */
static bool append_special(struct buffer *out, const struct event *event, unsigned place,
                           enum spelling spelling)
{
    char kind = event->function->parameters[place].kind;
    if (spelling == AS_RECORDER && append_as_recorder(out, event, place))
        return true;
    if (kind_has_table(kind))
        return append_names(out, event, place, spelling == AS_JSON);
    if (kind == VALUE_REAL)
        append_real(out, event_real(event, place), spelling);
    else if (kind_has_payload(kind))
        append_payload(out, event, place, spelling);
    return kind == VALUE_REAL || kind_has_payload(kind);
}

ALWAYS_INLINE bool may_be_special(char kind, enum spelling spelling)
{
    return kind != VALUE_SIGNED && kind != VALUE_UNSIGNED &&
           (spelling == AS_RECORDER || (kind != VALUE_POINTER && kind != VALUE_FILE_NUMBER));
}

/* `at` is in room that was reserved in `out`. So is the result, which is NULL if there is none. */
ALWAYS_INLINE char *put_value(struct buffer *out, char *at, size_t room, const struct event *event,
                              unsigned place, enum spelling spelling)
{
    char kind = event->function->parameters[place].kind;
    if (may_be_special(kind, spelling)) {
        buffer_commit(out, at);
        if (append_special(out, event, place, spelling))
            return buffer_reserve(out, room);
    }
    return put_number(at, kind, event_value(event, place), spelling == AS_JSON);
}

void append_value(struct buffer *out, const struct event *event, unsigned place,
                  enum spelling spelling)
{
    char *at = buffer_reserve(out, MAX_NUMBER_SIZE);
    if (at && (at = put_value(out, at, 0, event, place, spelling)))
        buffer_commit(out, at);
}

ALWAYS_INLINE bool is_shown(const struct event *event, unsigned place, enum spelling spelling)
{
    return event_has_value(event, place) &&
           !(spelling == AS_RECORDER && event->function->parameters[place].is_added);
}

enum { ROOM_FOR_ALL = MAX_VALUES * (MAX_IDENTIFIER_SIZE + MAX_NUMBER_SIZE) };

ALWAYS_INLINE char *put_argument(struct buffer *out, char *at, const struct event *event,
                                 unsigned place, enum spelling spelling)
{
    const struct parameter *parameter = &event->function->parameters[place];
    if (spelling == AS_JSON)
        at = PUT(put_bytes(PUT(at, "\""), parameter->name, parameter->name_size), "\":");
    else if (spelling == AS_TEXT)
        at = PUT(put_bytes(at, parameter->name, parameter->name_size), "=");
    return put_value(out, at, ROOM_FOR_ALL, event, place, spelling);
}

/* A text is kept once its value has come twice running. */
ALWAYS_INLINE char *put_remembered(struct buffer *out, char *at, const struct event *event,
                                   unsigned place, enum spelling spelling,
                                   struct spelt_argument *kept)
{
    const struct traced_function *function = event->function;
    uint64_t value = event_value(event, place);
    if (kept->value == value && kept->note == function->note)
        return (char *)memcpy(at, kept->text, sizeof kept->text) + kept->size;
    size_t start = (size_t)(at - out->data);
    at = put_argument(out, at, event, place, spelling);
    if (function->values[place].step || !at || kind_has_payload(function->parameters[place].kind))
        return at;
    size_t size = (size_t)(at - out->data) - start;
    if (size <= sizeof kept->text) {
        *kept = (struct spelt_argument){value, function->note, (uint32_t)size, ""};
        memcpy(kept->text, out->data + start, size);
    }
    return at;
}

ALWAYS_INLINE void append_all(struct buffer *out, const struct event *restrict event,
                              const char *separator, enum spelling spelling,
                              struct spelt_argument *kept)
{
    const size_t separator_size = separator[1] ? 2 : 1;
    uint16_t between;
    memcpy(&between, separator, sizeof between);
    char *at = buffer_reserve(out, ROOM_FOR_ALL);
    for (size_t place = 1, gap = 0, count = event->function->count; at && place < count; place++) {
        if (!is_shown(event, place, spelling))
            continue;
        memcpy(at, &between, sizeof between);
        at += gap;
        gap = separator_size;
        at = kept ? put_remembered(out, at, event, place, spelling, kept + place)
                  : put_argument(out, at, event, place, spelling);
    }
    if (at)
        buffer_commit(out, at);
}

/* The common cases each get a copy of the loop. */
void append_arguments(struct buffer *out, const struct event *event, const char *separator,
                      enum spelling spelling, struct spelt_arguments *memory)
{
    struct traced_function *function = event->function;
    if (memory && !function->note)
        function->note = ++memory->notes_given;
    struct spelt_argument *kept =
        memory ? memory->kept[function->note % COUNT_OF(memory->kept)] : NULL;
    if (kept && spelling == AS_TEXT)
        append_all(out, event, separator, AS_TEXT, kept);
    else if (kept)
        append_all(out, event, separator, AS_JSON, kept);
    else if (spelling == AS_JSON)
        append_all(out, event, separator, AS_JSON, NULL);
    else
        append_all(out, event, separator, spelling, NULL);
}

/* ENOENT, say. NULL for success and for a layer whose errors are not errno. */
static const char *event_error_name(const struct event *event)
{
    return event->error && event->function->layer <= LAYER_STDIO ? strerrorname_np(event->error)
                                                                 : NULL;
}

void append_call(struct buffer *out, const struct event *event, struct spelt_arguments *memory)
{
    const char *error = event_error_name(event);
    buffer_append(out, "(", 1);
    append_arguments(out, event, ", ", AS_TEXT, memory);
    buffer_append(out, ") = ", event->function->parameters[0].kind == VALUE_NONE ? 1 : 4);
    append_value(out, event, 0, AS_TEXT);
    if (error)
        buffer_printf(out, " %s", error);
    else if (event->error)
        buffer_printf(out, " (error %d)", event->error);
}

const char *event_call_name(const struct event *event)
{
    unsigned place = strcmp(event->function->name, "syscall") ? 0 : event_place(event, "number");
    for (size_t i = 0; place && i < event->function->parameters[place].constant_count; i++) {
        const struct constant *constant = &event_constants(event, place)[i];
        if (constant->value == event_value(event, place) &&
            text_starts_with(constant->name, "SYS_"))
            return constant->name + strlen("SYS_");
    }
    return event->function->name;
}
