#include "util/export/events.h"

#include "common/text.h"
#include "reader/arguments.h"
#include "reader/stream.h"
#include "util/base/memory.h"

/* The records tell that far sooner than the trace. */
static bool has_mpi_layer(struct input *input)
{
    struct item item = {0};
    log_reader_rewind(input->reader);
    while (input_next(input, &item))
        if (item.layer == LAYER_MPI)
            return true;
    return false;
}

void visit_mpi_events(const struct export *export, const struct buffer *ranks,
                      void visit(void *context, const struct event *event), void *context)
{
    struct filter only_mpi = {.layers = BIT(LAYER_MPI), .ranks = *ranks};
    if (!filter_takes_layer(export->filter, LAYER_MPI) ||
        !filter_takes_file(export->filter, "", 0) || !has_mpi_layer(export->input))
        return;
    struct stream *stream = needed(stream_open(export->input, &only_mpi));
    for (int32_t rank = EVERY_RANK; (rank = stream_rank_after(stream, rank)) != EVERY_RANK;) {
        stream_restart(stream, rank);
        for (const struct event *event; (event = stream_next(stream));)
            visit(context, event);
    }
    stream_close(stream);
}

enum annotation event_annotation(const struct event *event)
{
    static const char *const functions[OTHER_ANNOTATION] = {
        "", "region", "bracketed_note", "span", "instant", "note", "data", "memory", "phase"};
    if (event->function->layer != LAYER_USER)
        return NO_ANNOTATION;
    enum annotation found = ANNOTATION_REGION;
    while (found < OTHER_ANNOTATION && strcmp(functions[found], event->function->name) != 0)
        found++;
    return found;
}

const char *event_text_named(const struct event *event, const char *name)
{
    unsigned place = event_place(event, name);
    bool is_there = place && kind_is_text(event->function->parameters[place].kind) &&
                    event_value(event, place) != ABSENT;
    return is_there ? event_text(event, place) : NULL;
}

const char *event_title(const struct event *event)
{
    const char *name =
        event->function->layer == LAYER_USER ? event_text_named(event, "name") : NULL;
    return name && *name ? name : event->function->name;
}

uint64_t event_received(const struct event *event)
{
    uint64_t received = 0;
    event_find(event, "received", &received);
    return min_u64(received, event->bytes);
}

bool event_has_constant(const struct event *event, const char *name)
{
    for (unsigned place = 1; place < event->function->count; place++) {
        const struct parameter *parameter = &event->function->parameters[place];
        for (size_t i = 0; parameter->kind == VALUE_NAMED && i < parameter->constant_count; i++) {
            const struct constant *constant = &event_constants(event, place)[i];
            if ((event_value(event, place) & constant->mask) == constant->value &&
                text_ends_with(constant->name, name))
                return true;
        }
    }
    return false;
}

size_t titles_add(struct event_names *titles, enum layer layer, const char *title)
{
    char key[MAX_TEXT_SIZE + 2];
    *key = (char)('0' + layer);
    *(char *)mempcpy(key + 1, title, strnlen(title, MAX_TEXT_SIZE)) = '\0';
    return event_names_add(titles, key);
}
