#include "reader/arguments.h"

#include <inttypes.h>
#include <math.h>

#include "reader/spelling.h"

static char *put_hexadecimal(char *out, uint64_t number)
{
    *out++ = '0';
    *out++ = 'x';
    for (int shift = (63 - __builtin_clzll(number | 1)) / 4 * 4; shift >= 0; shift -= 4)
        *out++ = "0123456789abcdef"[number >> shift & 15];
    return out;
}

static void append_number(struct buffer *out, char *put(char *, uint64_t), uint64_t number,
                          bool is_quoted)
{
    char *at = buffer_reserve(out, MAX_NUMBER_SIZE);
    if (!at)
        return;
    *at = '"';
    at = put(at + is_quoted, number);
    *at = '"';
    buffer_commit(out, at + is_quoted);
}

static char *put_as_signed(char *out, uint64_t number)
{
    return put_signed(out, (int64_t)number);
}

/* Returns false, and appends nothing, if no name applies. */
static bool append_names(struct buffer *out, const struct event *event, unsigned place,
                         const char *quote)
{
    const struct constant *constant = event_constants(event, place);
    uint64_t value = event_value(event, place), named = 0;
    for (size_t left = event->function->parameters[place].constant_count; left && ~named;
         left--, constant++) {
        if ((value & constant->mask) != constant->value || constant->mask & named ||
            !constant->mask)
            continue;
        buffer_append_text(out, named ? "|" : quote);
        buffer_append_text(out, constant->name);
        named |= constant->mask;
    }
    if (named && value & ~named)
        buffer_printf(out, "|%#" PRIx64, value & ~named);
    if (named)
        buffer_append_text(out, quote);
    return named;
}

/* Escaped, with one more character that must not stand as it is. */
static void append_without(struct buffer *out, const char *text, char special, const char *stand_in)
{
    struct buffer safe = {0};
    text_append_escaped(&safe, text);
    for (const char *rest = buffer_text(&safe); *rest;) {
        size_t size = (size_t)(strchrnul(rest, special) - rest);
        buffer_append(out, rest, size);
        buffer_append_text(out, rest[size] ? stand_in : "");
        rest += size + (rest[size] != '\0');
    }
    out->failed |= safe.failed;
    buffer_free(&safe);
}

static void append_text(struct buffer *out, const char *text, bool is_cut, enum spelling spelling)
{
    if (spelling == AS_RECORDER) {
        append_without(out, *text ? text : "\"\"", ' ', "\\x20");
        buffer_append_text(out, is_cut ? "..." : "");
        return;
    }
    if (spelling == AS_JSON) {
        append_json_string(out, text);
        out->size -= out->size != 0;
    } else {
        buffer_append_text(out, "\"");
        append_without(out, text, '"', "\\\"");
    }
    buffer_append_text(out, is_cut ? "...\"" : "\"");
}

static void append_list(struct buffer *out, const int64_t *items, uint64_t count,
                        enum spelling spelling)
{
    buffer_append_text(out, "[");
    for (size_t i = 0; i < min_u64(count, MAX_LIST_ITEMS); i++) {
        buffer_append(out, ",", i != 0);
        append_number(out, put_as_signed, (uint64_t)items[i], false);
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
        append_number(out, put_as_signed, event_value(event, place), false);
    else
        return false;
    return true;
}

void append_value(struct buffer *out, const struct event *event, unsigned place,
                  enum spelling spelling)
{
    char kind = event->function->parameters[place].kind;
    uint64_t value = event_value(event, place);
    bool is_json = spelling == AS_JSON;
    if ((spelling == AS_RECORDER && append_as_recorder(out, event, place)) ||
        (kind_has_table(kind) && append_names(out, event, place, is_json ? "\"" : "")))
        return;
    if (kind == VALUE_UNSIGNED)
        append_number(out, put_unsigned, value, false);
    else if (kind == VALUE_POINTER || kind == VALUE_FILE_POINTER || kind == VALUE_HANDLE)
        append_number(out, put_hexadecimal, value, is_json);
    else if (kind == VALUE_OCTAL)
        buffer_printf(out, is_json ? "\"%#" PRIo64 "\"" : "%#" PRIo64, value);
    else if (kind == VALUE_REAL)
        append_real(out, event_real(event, place), spelling);
    else if (kind_has_payload(kind))
        append_payload(out, event, place, spelling);
    else if (kind == VALUE_NONE)
        buffer_append_text(out, is_json ? "null" : "");
    else
        append_number(out, put_as_signed, value, false);
}

static bool is_shown(const struct event *event, unsigned place, enum spelling spelling)
{
    return event_has_value(event, place) &&
           !(spelling == AS_RECORDER && event->function->parameters[place].is_added);
}

void append_arguments(struct buffer *out, const struct event *event, const char *separator,
                      enum spelling spelling)
{
    const char *before = "";
    for (unsigned place = 1; place < event->function->count; place++) {
        if (!is_shown(event, place, spelling))
            continue;
        const char *name = event->function->parameters[place].name;
        char *at = buffer_reserve(out, MAX_IDENTIFIER_SIZE + 8);
        if (!at)
            return;
        at = stpcpy(at, before);
        if (spelling == AS_JSON)
            at = stpcpy(stpcpy(stpcpy(at, "\""), name), "\":");
        else if (spelling == AS_TEXT)
            at = stpcpy(stpcpy(at, name), "=");
        buffer_commit(out, at);
        append_value(out, event, place, spelling);
        before = separator;
    }
}

void append_call(struct buffer *out, const struct event *event)
{
    const char *error = event_error_name(event);
    buffer_append(out, "(", 1);
    append_arguments(out, event, ", ", AS_TEXT);
    buffer_append_text(out, event->function->parameters[0].kind == VALUE_NONE ? ")" : ") = ");
    append_value(out, event, 0, AS_TEXT);
    if (error)
        buffer_printf(out, " %s", error);
    else if (event->error)
        buffer_printf(out, " (error %d)", event->error);
}

const char *event_error_name(const struct event *event)
{
    return event->error && event->function->layer <= LAYER_STDIO ? strerrorname_np(event->error)
                                                                 : NULL;
}
