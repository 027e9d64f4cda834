#include "util/conflicts/calls.h"

#include <fcntl.h>
#include <fnmatch.h>
#include <stdio.h>
#include <sys/uio.h>

#include "common/text.h"
#include "reader/arguments.h"

static const struct {
    const char *pattern;
    unsigned effects;
} effect_table[] = {
    {"@(?(__)open?(at)?(64)?(_2|2)|creat?(64)|mk?(o)stemp*|?(_IO_)fopen?(64)|MPI_File_open)",
     OPENS},
    {"freopen?(64)", REPLACES_HANDLES | OPENS},
    {"@(close_range|closefrom)", REPLACES_HANDLES},
    {"?(__)dup[23]", REPLACES_HANDLES | COPIES_HANDLE},
    {"@(dup|fileno*|?(_IO_)fdopen)", COPIES_HANDLE},
    {"@(?(__)close|closed_by_dup|MPI_File_close)", CLOSES},
    {"?(_IO_)fclose", FLUSHES | CLOSES},
    {"@(fsync|fdatasync|MPI_File_sync)", SYNCS},
    {"sync?(fs)", SYNCS | ON_EVERY_FILE},
    {"?(_IO_)@(fflush*|fseek*|fsetpos*|rewind)", FLUSHES},
    {"@(fcloseall|_IO_flush_all)", FLUSHES | ON_EVERY_FILE},
    {"?(_IO_)set@(vbuf|buf|buffer)", FLUSHES | SETS_BUFFERING},
    {"?(f)truncate?(64)", TRUNCATES},
    {"@(unlink?(at)|remove)", UNLINKS},
    {"rename?(at|at2)", RENAMES},
    {"mkfifo?(at)", MAKES_PIPE},
    {"inlined_*", IS_INLINED},
    {"pwritev?(64v)2", HAS_WRITE_FLAGS},
};

unsigned effects_of(const char *function)
{
    for (size_t i = 0; i < COUNT_OF(effect_table); i++)
        if (!fnmatch(effect_table[i].pattern, function, FNM_EXTMATCH))
            return effect_table[i].effects;
    return 0;
}

uint64_t call_number(const struct event *event, const char *parameter, uint64_t otherwise)
{
    unsigned place = event_place(event, parameter);
    return place ? event_value(event, place) : otherwise;
}

static const char *call_text(const struct event *event, const char *parameter)
{
    unsigned place = event_place(event, parameter);
    bool is_there = kind_is_text(event->function->parameters[place].kind) &&
                    event_value(event, place) != ABSENT;
    return is_there ? event_payload(event, place) : "";
}

unsigned manner_of_open(const struct event *event)
{
    if (event->function->layer == LAYER_STDIO) {
        char mode = *call_text(event, "mode");
        return mode == 'a' ? MANNER_APPENDS : mode == 'w' ? MANNER_TRUNCATES : 0;
    }
    uint64_t flags =
        call_number(event, "flags", text_starts_with(event->function->name, "creat") ? O_TRUNC : 0);
    return (flags & O_APPEND ? MANNER_APPENDS : 0) | (flags & O_DSYNC ? MANNER_SYNCS : 0) |
           (flags & O_TRUNC ? MANNER_TRUNCATES : 0);
}

unsigned manner_of_write(const struct event *event)
{
    uint64_t flags = call_number(event, "flags", 0);
    return (flags & RWF_APPEND ? MANNER_APPENDS : 0) |
           (flags & (RWF_DSYNC | RWF_SYNC) ? MANNER_SYNCS : 0);
}

bool turns_buffering_off(const struct event *event)
{
    return call_number(event, "mode", call_number(event, "buffer", 1) ? _IOFBF : _IONBF) == _IONBF;
}

uint64_t call_handle(const struct event *event)
{
    for (unsigned place = 1; place < event->function->count; place++) {
        char kind = event->function->parameters[place].kind;
        if (kind == VALUE_FILE_NUMBER || kind == VALUE_FILE_POINTER)
            return event_value(event, place);
    }
    return strcmp(event->function->name, "syscall") ? NO_HANDLE
                                                    : call_number(event, "a", NO_HANDLE);
}

/* Appends a path's steps to a directory's name that has no slash at its end. */
static void append_steps(struct buffer *name, const char *path)
{
    for (size_t size; *path; path += size + (path[size] != '\0')) {
        size = strcspn(path, "/");
        if (size == 2 && text_starts_with(path, ".."))
            while (name->size && name->data[--name->size] != '/')
                continue;
        else if (size > 1 || (size && *path != '.'))
            buffer_printf(name, "/%.*s", (int)size, path);
    }
}

/* Where the arguments start alike, so do the names, whatever links or directory that part is. */
static bool append_beside_source(const struct event *event, const char *from, const char *to,
                                 struct buffer *name)
{
    size_t shared = 0;
    for (size_t i = 0; from[i] && from[i] == to[i]; i++)
        shared = from[i] == '/' ? i + 1 : shared;
    if (strstr(from + shared, "../"))
        return false;
    append_steps(name, from + shared);
    size_t tail = name->size;
    if (!text_ends_with(event_file_name(event), buffer_text(name)))
        return false;
    name->size = 0;
    buffer_append(name, event_file_name(event), strlen(event_file_name(event)) - tail);
    append_steps(name, to + shared);
    return true;
}

bool rename_target(const struct event *event, struct buffer *name)
{
    const char *from = call_text(event, "from"), *to = call_text(event, "to");
    bool start_alike = *from == '/' ? *to == '/'
                                    : *to != '/' && call_number(event, "from_directory", 0) ==
                                                        call_number(event, "to_directory", 0);
    if (*to && start_alike && append_beside_source(event, from, to, name))
        return true;
    name->size = 0;
    append_steps(name, to);
    return *to == '/';
}
