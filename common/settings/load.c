/* Reads the settings from their files and variables. */
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

#include "common/layers.h"
#include "common/phases.h"
#include "common/settings/settings.h"
#include "common/sys.h"
#include "common/text.h"

enum { MAX_FILE_SIZE = 64 << 10, MAX_VALUE_SIZE = 32 << 10 };

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

struct source {
    struct settings *settings;
    enum origin origin;
    const char *name;
    unsigned line; /* 0 outside a file */
};

static void warn(const struct source *source, const char *format, ...) PRINTF_LIKE(2);

static void warn(const struct source *source, const char *format, ...)
{
    struct buffer *out = &source->settings->warnings;
    char text[400];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    text_append_escaped(out, source->name);
    if (source->line)
        buffer_printf(out, ":%u", source->line);
    buffer_append_text(out, ": ");
    text_append_escaped(out, text);
    buffer_append_text(out, "\n");
}

/* Copies a list, with nothing but a comma between its items. A colon before a path also splits. */
static char *append_items(char *out, const char *start, const char *list)
{
    while (*(list += strspn(list, ", \t\r\n"))) {
        size_t size = 0;
        while (list[size] && list[size] != ',' && !text_starts_with(list + size, ":/"))
            size++;
        const char *next = list + size + (list[size] != '\0');
        while (size && strchr(" \t\r\n", list[size - 1]))
            size--;
        if (out != start && size)
            *out++ = ',';
        out = mempcpy(out, list, size);
        list = next;
    }
    *out = '\0';
    return out;
}

/* Lists that come from the same place add up; any other value replaces the one before. */
static void assign_text(const struct source *source, enum setting_id id, const char *text)
{
    struct settings *settings = source->settings;
    const struct setting *setting = &setting_table[id];
    struct setting_value *held = &settings->value[id];
    const char *earlier = setting->is_list && held->origin == source->origin ? held->text : "";
    size_t size = strlen(earlier) + strlen(text) + 2;
    if (size > MAX_VALUE_SIZE || size > sizeof settings->storage - settings->storage_used) {
        warn(source, "ignoring %s, which is too long", setting->name);
        return;
    }
    char *copy = settings->storage + settings->storage_used;
    if (setting->is_list)
        append_items(stpcpy(copy, earlier), copy, text);
    else
        memcpy(copy, text, strlen(text) + 1);
    struct setting_value value = {text_trim(copy), 0, source->origin, source->name};
    struct error error;
    if (!setting->parse(value.text, &value.number, &error)) {
        warn(source, "ignoring %s '%.60s': %s", setting->name, text, error.text);
        return;
    }
    settings->storage_used += size;
    *held = value;
}

/* The lines of a file become the items of a list, without their comments. */
static void assign_lines(const struct source *source, enum setting_id id, const char *path)
{
    struct buffer file = {0}, list = {0};
    int result = buffer_append_file(&file, path, MAX_FILE_SIZE);
    const char *at = buffer_text(&file);
    if (text_starts_with(at, BYTE_ORDER_MARK))
        at += strlen(BYTE_ORDER_MARK);
    for (; *(at += strspn(at, "\r\n")); at += strcspn(at, "\r\n")) {
        buffer_append(&list, at, strcspn(at, "#\r\n"));
        buffer_append_text(&list, ",");
    }
    if (result)
        warn(source, "ignoring %s '%.60s', which is no list, nor a file to read: %s",
             setting_table[id].name, path, strerrordesc_np(-result));
    else
        assign_text(source, id, buffer_text(&list));
    buffer_free(&file);
    buffer_free(&list);
}

static void assign(const struct source *source, enum setting_id id, const char *text)
{
    if (id == SET_TRACE_PHASES && !phases_are_inline(text))
        assign_lines(source, id, text);
    else
        assign_text(source, id, text);
}

/* Also of the no-break spaces that come with text copied from a web page. */
static char *trim(char *text)
{
    static const char no_break_space[] = "\xc2\xa0";
    while (text_starts_with(text = text_trim(text), no_break_space))
        text += strlen(no_break_space);
    while (text_ends_with(text_trim(text), no_break_space))
        text[strlen(text) - strlen(no_break_space)] = '\0';
    return text;
}

/* Cuts a value's quotes and comment off, in place. NULL if a quote stays open. */
static char *bare_value(char *text)
{
    char quote = *text;
    if (quote != '"' && quote != '\'') {
        for (char *at = text; (at = strchr(at, '#')); at++)
            if (at == text || at[-1] == ' ' || at[-1] == '\t')
                *at = '\0';
        return trim(text);
    }
    for (char *at = text + 1; *at; at += 1 + (quote == '"' && *at == '\\' && at[1])) {
        if (*at == quote) {
            *at = '\0';
            return text + 1;
        }
    }
    return NULL;
}

/* Each of these appends what the start of `text` stands for, and returns the rest. */
static const char *expand_escape(struct buffer *out, const char *text)
{
    if (text[1] == 'x' && strspn(text + 2, "0123456789abcdefABCDEF") >= 2) {
        buffer_append(out, &(char){(char)strtoul((char[]){text[2], text[3], '\0'}, NULL, 16)}, 1);
        return text + 4;
    }
    bool is_escape = text[1] && strchr("\\\"$~", text[1]);
    buffer_append(out, text + is_escape, 1);
    return text + is_escape + 1;
}

/* ~, $NAME or ${NAME}. NULL if it is not set: $SCRATCH/logs must not become /logs. */
static const char *expand_variable(struct buffer *out, const char *text, struct error *error)
{
    static const char letters[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_";
    char name[128] = "HOME";
    const char *rest = text + 1;
    if (*text == '$') {
        bool has_braces = *rest == '{';
        size_t size = strspn(rest + has_braces, letters);
        if (!size || (has_braces && rest[size + 1] != '}')) {
            buffer_append(out, text, 1);
            return rest;
        }
        snprintf(name, sizeof name, "%.*s", (int)size, rest + has_braces);
        rest += size + (has_braces ? 2 : 0);
    }
    const char *value = secure_getenv(name);
    if (!value) {
        error_set(error, "$%s is not set", name);
        return NULL;
    }
    buffer_append_text(out, value);
    return rest;
}

/* As in a shell, nothing is special in single quotes. Backslashes are only in double ones. */
static bool expand_value(struct buffer *out, char *written, struct error *error)
{
    char quote = *written;
    const char *start = bare_value(written), *at = start;
    if (!start)
        return error_set(error, "its quote is not closed");
    while (at && *at) {
        bool is_home = at == start && *at == '~' && (!at[1] || at[1] == '/');
        if (quote != '\'' && (*at == '$' || is_home))
            at = expand_variable(out, at, error);
        else if (quote == '"' && *at == '\\')
            at = expand_escape(out, at);
        else
            buffer_append(out, at++, 1);
    }
    return at;
}

static void read_assignment(const struct source *source, char *line)
{
    if (!strncasecmp(line, "export ", strlen("export ")))
        line = trim(line + strlen("export "));
    size_t name_size = strcspn(line, "=: \t\xc2");
    enum setting_id id = setting_find(line, name_size);
    if (id == SETTING_COUNT) {
        warn(source, "ignoring '%.*s', which is not a setting", (int)min_u64(name_size, 60), line);
        return;
    }
    struct buffer value = {0};
    struct error error;
    char *rest = trim(line + name_size);
    if (expand_value(&value, trim(rest + (*rest == '=' || *rest == ':')), &error))
        assign(source, id, buffer_text(&value));
    else
        warn(source, "ignoring %s: %s", setting_table[id].name, error.text);
    buffer_free(&value);
}

/* A line of one of Recorder's files, which hold prefixes of paths. */
static void read_prefix(const struct source *source, enum setting_id id, const char *line)
{
    struct buffer pattern = {0};
    for (; *line; line++)
        buffer_append(&pattern, strchr(",[\\", *line) ? "?" : line, 1);
    if (pattern.size && pattern.data[pattern.size - 1] != '/')
        buffer_append_text(&pattern, "*");
    assign(source, id, buffer_text(&pattern));
    buffer_free(&pattern);
}

/* `prefixes_of` is the list that the file is for, or SETTING_COUNT for a settings file. */
static void read_lines(struct source source, char *text, enum setting_id prefixes_of)
{
    if (text_starts_with(text, BYTE_ORDER_MARK))
        text += strlen(BYTE_ORDER_MARK);
    while (*text) {
        char *line = text;
        text += strcspn(text, "\r\n");
        size_t ending = text_starts_with(text, "\r\n") ? 2 : *text != '\0';
        *text = '\0';
        text += ending;
        source.line++;
        line = trim(line);
        if (!*line || *line == '#' || *line == ';')
            continue;
        if (prefixes_of == SETTING_COUNT)
            read_assignment(&source, line);
        else
            read_prefix(&source, prefixes_of, line);
    }
}

static void read_file(struct source source, enum setting_id prefixes_of)
{
    struct buffer text = {0};
    int result = buffer_append_file(&text, source.name, MAX_FILE_SIZE);
    bool is_optional = source.origin == FROM_SITE_FILE && (result == -ENOENT || result == -ENOTDIR);
    if (result == -EFBIG)
        warn(&source, "ignoring this file, which is over the limit of 64 KiB");
    else if (result && !is_optional)
        warn(&source, "cannot read this file: %s", strerrordesc_np(-result));
    else if (strlen(buffer_text(&text)) != text.size)
        warn(&source, "ignoring this file, which is not plain text: save it as UTF-8");
    else if (text.size)
        read_lines(source, text.data, prefixes_of);
    buffer_free(&text);
}

static void read_spelling(struct settings *settings, const struct spelling *other, const char *text)
{
    struct source source = {settings, FROM_ENVIRONMENT, other->variable, 0};
    struct error error;
    uint64_t on;
    bool is_flag = setting_parse_flag(text, &on, &error);
    if (other->how == SPELT_AS_PRESENCE)
        assign(&source, other->id, is_flag ? text : "1");
    else if (other->how == SPELT_AS_PREFIX_FILE)
        read_file((struct source){settings, FROM_ENVIRONMENT, text, 0}, other->id);
    else if (other->how == SPELT_AS_VALUE)
        assign(&source, other->id, text);
    else if (is_flag)
        assign(&source, on ? SET_ENABLE : SET_DISABLE, other->layers);
    else
        warn(&source, "ignoring '%.60s': %s", text, error.text);
}

static void read_variable(struct settings *settings, enum setting_id id)
{
    char *name = settings->storage + settings->storage_used;
    if (sizeof settings->storage - settings->storage_used < 64)
        return;
    const char *end = stpcpy(stpcpy(name, "IOSONDE_"), setting_table[id].name);
    const char *text = secure_getenv(name);
    if (!text || !*text)
        return;
    settings->storage_used += (size_t)(end - name) + 1;
    assign(&(struct source){settings, FROM_ENVIRONMENT, name, 0}, id, text);
}

static void read_environment(struct settings *settings)
{
    for (const struct spelling *other = other_spellings; other->variable; other++) {
        const char *text = secure_getenv(other->variable);
        if (text && (*text || other->how == SPELT_AS_PRESENCE))
            read_spelling(settings, other, text);
    }
    for (enum setting_id id = 0; id < SETTING_COUNT; id++)
        read_variable(settings, id);
}

/* The site may name variables that hold a directory for logs, such as SCRATCH. */
static void read_site_log_directory(struct settings *settings)
{
    char name[64];
    for (const char *list = LOG_PATH_BY_ENV; setting_next_item(&list, name, sizeof name);) {
        const char *directory = secure_getenv(name);
        if (directory && *directory) {
            assign(&(struct source){settings, FROM_DEFAULT, "default", 0}, SET_LOG_DIR, directory);
            return;
        }
    }
}

/* The list from the higher origin wins. At equal origins a name beats `all`, and then off wins. */
static unsigned enabled_layers(const struct settings *settings)
{
    const struct setting_value *on = &settings->value[SET_ENABLE];
    const struct setting_value *off = &settings->value[SET_DISABLE];
    bool on_wins = on->origin != off->origin
                       ? on->origin > off->origin
                       : off->number == ALL_LAYERS && on->number != ALL_LAYERS;
    if (on_wins)
        return (unsigned)((DEFAULT_LAYERS & ~off->number) | on->number);
    return (unsigned)((DEFAULT_LAYERS | on->number) & ~off->number);
}

/* A process that changes its directory must still find its spool, or it would be counted twice. */
static void anchor_spool_directory(struct settings *settings)
{
    const struct setting_value *held = &settings->value[SET_SPOOL_DIR];
    struct buffer path = {0};
    char *directory = *held->text == '/' ? NULL : buffer_reserve(&path, PATH_MAX);
    if (directory && SYS(SYS_getcwd, directory, PATH_MAX) > 0) {
        path.size = strlen(directory);
        buffer_printf(&path, "/%s", held->text);
        assign_text(&(struct source){settings, held->origin, held->source, 0}, SET_SPOOL_DIR,
                    buffer_text(&path));
        settings->had_relative_spool_directory = true;
    }
    buffer_free(&path);
}

void settings_load(struct settings *settings)
{
    struct error error;
    for (enum setting_id id = 0; id < SETTING_COUNT; id++) {
        struct setting_value *value = &settings->value[id];
        *value = (struct setting_value){setting_table[id].fallback, 0, FROM_DEFAULT, "default"};
        setting_table[id].parse(value->text, &value->number, &error);
    }
    read_site_log_directory(settings);
    read_file((struct source){settings, FROM_SITE_FILE, SYSCONFDIR "/iosonde.conf", 0},
              SETTING_COUNT);
    const char *file = secure_getenv("IOSONDE_CONFIG");
    if (file && *file)
        read_file((struct source){settings, FROM_USER_FILE, file, 0}, SETTING_COUNT);
    read_environment(settings);
    anchor_spool_directory(settings);
    settings->layers = enabled_layers(settings) & ~LEFT_OUT_LAYERS;
}
