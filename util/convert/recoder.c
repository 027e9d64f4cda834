/* The encoder takes events as a running process keeps them, so this lays out a small spool. */
#include "util/convert/recoder.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#include "common/trace/encoder.h"
#include "util/base/memory.h"

/* A chunk can be far smaller than its events, and aliases can be longer than names. */
enum { MOST_SPOOL_BYTES = 2 << 20 };

struct known_function {
    uint32_t place;
    struct telling_numbers telling;
};

struct recoder {
    struct log_writer *writer;
    struct aliases *aliases;
    const struct event_names *annotations;
    struct trace_encoder *encoder;
    struct buffer spool, events, text, raw, workspace;
    struct pair_map functions, files, tables; /* by their places in the decoder */
};

struct recoder *recoder_create(struct log_writer *writer, struct aliases *aliases,
                               const struct event_names *annotations)
{
    struct recoder *recoder = needed(malloc(sizeof *recoder));
    *recoder = (struct recoder){writer,
                                aliases,
                                annotations,
                                needed(trace_encoder_create()),
                                .functions.size = sizeof(struct known_function),
                                .files.size = sizeof(uint32_t),
                                .tables.size = sizeof(uint32_t)};
    return recoder;
}

void recoder_destroy(struct recoder *recoder)
{
    struct buffer *buffers[] = {&recoder->spool, &recoder->events, &recoder->text, &recoder->raw,
                                &recoder->workspace};
    for (size_t i = 0; i < COUNT_OF(buffers); i++)
        buffer_free(buffers[i]);
    trace_encoder_destroy(recoder->encoder);
    free(recoder);
}

/* Zeroed room in the spool, valid until the next. */
static void *take_room(struct recoder *recoder, size_t size, uint32_t *place)
{
    *place = (uint32_t)(recoder->spool.size / sizeof(uint64_t));
    return array_add(&recoder->spool, round_up(size, sizeof(uint64_t)));
}

static uint32_t table_of(struct recoder *recoder, const struct event *event, unsigned value)
{
    const struct parameter *parameter = &event->function->parameters[value];
    const struct constant *constants = event_constants(event, value);
    size_t count = parameter->constant_count, size = sizeof(struct spool_table);
    uint32_t *place = pair_map_get(&recoder->tables, parameter->first_constant, count);
    if (*place)
        return *place;
    for (size_t i = 0; i < count; i++)
        size += (size_t)2 * VARINT_MAX_SIZE + strlen(constants[i].name) + 1;
    struct spool_table *table = take_room(recoder, size, place);
    for (size_t i = 0; i < count; i++)
        spool_table_add(table, constants[i].mask, constants[i].value, constants[i].name);
    return *place;
}

static struct known_function function_of(struct recoder *recoder, const struct event *event)
{
    const struct traced_function *function = event->function;
    struct known_function *known =
        pair_map_get(&recoder->functions,
                     (uint64_t)((const char *)function - event->decoder->functions.data), 0);
    if (known->place)
        return *known;
    struct spool_signature head = {.layer = (uint8_t)function->layer,
                                   .count = (uint8_t)function->count};
    recoder->text.size = 0;
    buffer_append_text(&recoder->text, function->name);
    for (unsigned i = 0; i < function->count; i++) {
        const struct parameter *parameter = &function->parameters[i];
        buffer_printf(&recoder->text, " %c%c%s", parameter->kind, parameter->is_added ? '+' : ':',
                      parameter->name);
        head.kinds[i] = parameter->kind;
        head.has_payloads |= kind_has_payload(parameter->kind);
        head.tables[i] = kind_has_table(parameter->kind) ? table_of(recoder, event, i) : 0;
    }
    head.size = (uint32_t)recoder->text.size + 1;
    struct spool_signature *signature = take_room(recoder, sizeof head + head.size, &known->place);
    *signature = head;
    memcpy(signature->text, recoder->text.data, recoder->text.size);
    if (recoder->aliases)
        known->telling = telling_numbers_of(event);
    return *known;
}

static uint32_t file_of(struct recoder *recoder, const struct event *event)
{
    if (!event->decoder->file_number)
        return 0;
    uint32_t *place = pair_map_get(&recoder->files, event->decoder->file_number, 0);
    if (*place)
        return *place;
    struct record name = {.name = event_file_name(event),
                          .name_size = (uint16_t)strlen(event_file_name(event)),
                          .fs_type = event->file->fs_type,
                          .fs_type_size = (uint8_t)strnlen(event->file->fs_type, MAX_FS_TYPE_SIZE),
                          .flags = event->file->flags};
    name.mount_size = (uint16_t)min_u64(event->file->mount_size, name.name_size);
    if (recoder->aliases)
        alias_file(recoder->aliases, &name, &recoder->text);
    struct spool_file *file =
        take_room(recoder, sizeof *file + name.name_size + name.fs_type_size + 2, place);
    file->name_size = name.name_size;
    file->mount_size = name.mount_size;
    file->flags = name.flags;
    memcpy((char *)mempcpy(file->name, name.name, name.name_size) + 1, name.fs_type,
           name.fs_type_size);
    return *place;
}

/* Appends the payload, and returns the value that goes with it. */
static uint64_t add_payload(struct recoder *recoder, const struct event *event, unsigned place)
{
    char kind = event->function->parameters[place].kind;
    uint64_t size = event_value(event, place);
    const char *payload = event_payload(event, place);
    if (size == ABSENT)
        return size;
    if (kind_is_text(kind) && recoder->aliases) {
        recoder->text.size = 0;
        anonymize_text(recoder->aliases, event, place, &recoder->text);
        payload = buffer_text(&recoder->text);
        size = recoder->text.size;
    } else if (kind_is_text(kind) && event->function->layer == LAYER_USER &&
               event_name_is_foreign(payload)) {
        payload = event_names_resolve(recoder->annotations, payload);
        size = strlen(payload);
    }
    size_t bytes = payload_size(kind, size);
    memcpy(array_add(&recoder->events, round_up(bytes, sizeof(uint64_t))), payload, bytes);
    return size;
}

static void start_spool(struct recoder *recoder, const struct trace_decoder *decoder)
{
    const char *host = decoder->host;
    if (recoder->aliases) {
        recoder->text.size = 0;
        alias_word(recoder->aliases, ALIAS_OF_HOST, host, strlen(host), &recoder->text);
        host = buffer_text(&recoder->text);
    }
    uint32_t place;
    struct spool_header *header = take_room(recoder, sizeof *header, &place);
    header->pid = (int32_t)decoder->process;
    header->quantum = 1;
    snprintf(header->host, sizeof header->host, "%s", host);
}

void recoder_add(struct recoder *recoder, const struct event *event)
{
    if (!recoder->spool.size)
        start_spool(recoder, event->decoder);
    struct known_function function = function_of(recoder, event);
    struct raw_event raw = {.signature = function.place,
                            .file = file_of(recoder, event),
                            .thread = event->thread,
                            .error = event->error,
                            .depth = (uint16_t)event->depth,
                            .movement = (uint16_t)event->movement,
                            .start = event->decoder->time.start,
                            .end = event->decoder->time.end,
                            .bytes = event->bytes,
                            .offset = event->offset};
    uint64_t values[MAX_VALUES];
    size_t start = recoder->events.size, size = event->function->count * sizeof *values;
    array_add(&recoder->events, sizeof raw + size);
    for (unsigned i = 0; i < event->function->count; i++)
        values[i] = kind_has_payload(event->function->parameters[i].kind)
                        ? add_payload(recoder, event, i)
                        : event_value(event, i);
    if (recoder->aliases)
        anonymize_numbers(recoder->aliases, function.telling, event, values);
    raw.size = (uint32_t)(recoder->events.size - start);
    memcpy(mempcpy(recoder->events.data + start, &raw, sizeof raw), values, size);
    if (recoder->spool.size + recoder->events.size > MOST_SPOOL_BYTES)
        recoder_flush(recoder, event->decoder);
}

/* The encoder always uses zlib, and leaves rank and times to its caller. */
static bool write_chunk(struct recoder *recoder, const struct buffer *chunk,
                        const struct trace_decoder *decoder)
{
    struct chunk_header header;
    struct error ignored;
    memcpy(&header, chunk->data, sizeof header);
    header.lowest_rank = header.highest_rank = decoder->event.rank;
    header.earliest_ns = decoder->earliest_ns;
    header.latest_ns = decoder->latest_ns;
    recoder->raw.size = 0;
    if (recoder->writer->codec == CODEC_ZLIB) {
        memcpy(array_add(&recoder->raw, chunk->size), chunk->data, chunk->size);
        chunk_seal(header, &recoder->raw);
        log_writer_forward(recoder->writer, &recoder->raw);
        return true;
    }
    if (!codec_expand(header.codec, chunk->data + sizeof header, header.stored_size,
                      array_add(&recoder->raw, header.raw_size), header.raw_size,
                      &recoder->workspace, &ignored))
        return false;
    log_writer_add_chunk(recoder->writer, header, &recoder->raw);
    return true;
}

void recoder_flush(struct recoder *recoder, const struct trace_decoder *decoder)
{
    if (!recoder->events.size)
        return;
    uint32_t place;
    struct trace_block *block = take_room(recoder, sizeof *block + recoder->events.size, &place);
    block->capacity = block->used = (uint32_t)recoder->events.size;
    memcpy(block->events, recoder->events.data, recoder->events.size);
    trace_encoder_recode(recoder->encoder, decoder->span);
    const struct buffer *chunk = trace_encode(
        recoder->encoder, spool_view_of((void *)recoder->spool.data, recoder->spool.size), block);
    if ((!chunk || !write_chunk(recoder, chunk, decoder)) && !recoder->writer->failure)
        recoder->writer->failure = -ENOMEM;
    recoder->spool.size = recoder->events.size = 0;
    pair_map_free(&recoder->functions);
    pair_map_free(&recoder->files);
    pair_map_free(&recoder->tables);
}
