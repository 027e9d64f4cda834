#include "reader/arguments.h"
#include "reader/public/objects.h"

int32_t iosonde_event_rank(const struct iosonde_event *event)
{
    return event->call->rank;
}

uint32_t iosonde_event_thread(const struct iosonde_event *event)
{
    return event->call->thread;
}

const char *iosonde_event_host(const struct iosonde_event *event)
{
    return event->call->decoder->host;
}

uint64_t iosonde_event_start(const struct iosonde_event *event)
{
    return event->call->start_ns;
}

uint64_t iosonde_event_end(const struct iosonde_event *event)
{
    return event->call->end_ns;
}

unsigned iosonde_event_depth(const struct iosonde_event *event)
{
    return event->call->depth;
}

const char *iosonde_event_layer(const struct iosonde_event *event)
{
    return layers[event->call->function->layer].name;
}

const char *iosonde_event_function(const struct iosonde_event *event)
{
    return event->call->function->name;
}

const char *iosonde_event_file(const struct iosonde_event *event)
{
    return event_file_name(event->call);
}

enum iosonde_access iosonde_event_access(const struct iosonde_event *event)
{
    if (event->call->movement == MOVED_READ)
        return IOSONDE_READ;
    return event->call->movement == MOVED_WRITTEN ? IOSONDE_WRITE : IOSONDE_NO_ACCESS;
}

uint64_t iosonde_event_offset(const struct iosonde_event *event)
{
    return event->call->offset;
}

uint64_t iosonde_event_bytes(const struct iosonde_event *event)
{
    return event->call->bytes;
}

int iosonde_event_errno(const struct iosonde_event *event)
{
    return event->call->error;
}

static struct iosonde_value typed_value(const struct event *call, unsigned place)
{
    char kind = call->function->parameters[place].kind;
    uint64_t bits = event_value(call, place);
    if (kind == VALUE_NONE || (kind_has_payload(kind) && bits == ABSENT))
        return (struct iosonde_value){.kind = IOSONDE_VALUE_NONE};
    if (kind_is_text(kind))
        return (struct iosonde_value){.kind = IOSONDE_VALUE_STRING,
                                      .is_cut = bits > MAX_TEXT_SIZE,
                                      .string = event_text(call, place)};
    if (kind == VALUE_LIST)
        return (struct iosonde_value){.kind = IOSONDE_VALUE_LIST,
                                      .is_cut = bits > MAX_LIST_ITEMS,
                                      .items = event_payload(call, place),
                                      .item_count = min_u64(bits, MAX_LIST_ITEMS)};
    if (kind == VALUE_REAL)
        return (struct iosonde_value){.kind = IOSONDE_VALUE_REAL, .real = event_real(call, place)};
    bool is_signed = kind == VALUE_SIGNED || kind == VALUE_NAMED || kind == VALUE_FILE_NUMBER;
    return (struct iosonde_value){.kind = is_signed ? IOSONDE_VALUE_SIGNED : IOSONDE_VALUE_UNSIGNED,
                                  .integer = (int64_t)bits};
}

static const struct iosonde_value *value_at(const struct iosonde_event *event, unsigned place)
{
    struct iosonde_log *log = event->log;
    log->value_text.size = 0;
    append_value(&log->value_text, event->call, place, AS_TEXT);
    if (log->value_text.failed)
        input_note_no_memory(&log->input);
    log->value = typed_value(event->call, place);
    log->value.name = event->call->function->parameters[place].name;
    log->value.text = buffer_text(&log->value_text);
    return &log->value;
}

const struct iosonde_value *iosonde_event_result(const struct iosonde_event *event)
{
    return value_at(event, 0);
}

const struct iosonde_value *iosonde_event_argument(const struct iosonde_event *event, size_t index)
{
    for (unsigned place = 1; place < event->call->function->count; place++)
        if (event_has_value(event->call, place) && !index--)
            return value_at(event, place);
    return NULL;
}
