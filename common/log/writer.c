#include "common/log/writer.h"

#include <string.h>

#include "common/log/builtin.h"
#include "common/sys.h"

enum { RECORDS_CHUNK_SIZE = 256 << 10 };

void chunk_seal(struct chunk_header header, struct buffer *chunk)
{
    memcpy(header.marker, CHUNK_MARKER, sizeof header.marker);
    header.stored_size = (uint32_t)(chunk->size - sizeof header);
    header.payload_checksum = codec_checksum(chunk->data + sizeof header, header.stored_size);
    header.checksum = chunk_header_checksum(&header);
    memcpy(chunk->data, &header, sizeof header);
}

static void write_to_file(struct log_writer *writer, const void *data, size_t size)
{
    if (!writer->failure)
        writer->failure = sys_write_at(writer->fd, data, size, writer->offset);
    writer->offset += size;
}

void log_writer_forward(struct log_writer *writer, const struct buffer *chunk)
{
    if (chunk->failed && !writer->failure)
        writer->failure = -ENOMEM;
    if (!writer->sink)
        write_to_file(writer, chunk->data, chunk->size);
    else if (!writer->failure)
        writer->failure = writer->sink(writer->context, chunk);
}

static void emit(struct log_writer *writer, struct chunk_header header, const struct buffer *raw)
{
    if (raw->size > MAX_CHUNK_SIZE && !writer->failure)
        writer->failure = -EFBIG;
    writer->chunk.size = 0;
    if (buffer_append(&writer->chunk, &header, sizeof header)) {
        header.raw_size = (uint32_t)raw->size;
        header.codec = (uint16_t)codec_compress(header.codec, raw->data, raw->size, &writer->chunk,
                                                &writer->workspace);
        chunk_seal(header, &writer->chunk);
    }
    writer->chunk.failed |= raw->failed;
    log_writer_forward(writer, &writer->chunk);
}

void log_writer_add_chunk(struct log_writer *writer, struct chunk_header header,
                          const struct buffer *raw)
{
    header.codec = (uint16_t)writer->codec;
    emit(writer, header, raw);
}

static void emit_schema(struct log_writer *writer, const struct buffer *text)
{
    struct chunk_header header = {.kind = CHUNK_SCHEMA, .codec = writer->codec};
    if (writer->codec != CODEC_ZLIB || text->size != builtin_logged_size ||
        (text->data != builtin_schema && memcmp(text->data, builtin_schema, text->size) != 0)) {
        emit(writer, header, text);
        return;
    }
    header.raw_size = (uint32_t)text->size;
    writer->chunk.size = 0;
    if (buffer_append(&writer->chunk, &header, sizeof header) &&
        buffer_append(&writer->chunk, builtin_packed_schema, builtin_packed_size))
        chunk_seal(header, &writer->chunk);
    log_writer_forward(writer, &writer->chunk);
}

void log_writer_begin(struct log_writer *writer, int fd, const struct job *job,
                      const struct schema *schema)
{
    struct log_header header = {.version = LOG_VERSION};
    memcpy(header.magic, LOG_MAGIC, sizeof header.magic);
    header.checksum = codec_checksum(&header, offsetof(struct log_header, checksum));
    writer->fd = fd;
    writer->failure = fd < 0 ? fd : 0;
    write_to_file(writer, &header, sizeof header);
    job_encode(job, &writer->pending);
    emit(writer, (struct chunk_header){.kind = CHUNK_JOB, .codec = writer->codec},
         &writer->pending);
    writer->pending.size = 0;
    emit_schema(writer, schema ? &schema->source : &writer->pending);
}

static void flush_records(struct log_writer *writer)
{
    if (writer->pending.size || writer->pending.failed)
        emit(writer, writer->pending_header, &writer->pending);
    writer->pending.size = 0;
}

void log_writer_add(struct log_writer *writer, const struct record *record)
{
    struct chunk_header *header = &writer->pending_header;
    if (!writer->pending.size) {
        record_coder_restart(&writer->coder);
        *header = (struct chunk_header){.kind = CHUNK_RECORDS,
                                        .codec = writer->codec,
                                        .lowest_rank = record->rank,
                                        .highest_rank = record->rank};
    }
    if (record->rank < header->lowest_rank)
        header->lowest_rank = record->rank;
    if (record->rank > header->highest_rank)
        header->highest_rank = record->rank;
    record_encode(&writer->coder, record, &writer->pending);
    if (writer->pending.size >= RECORDS_CHUNK_SIZE)
        flush_records(writer);
}

void log_writer_add_set(struct log_writer *writer, const struct record_set *set)
{
    RECORD_SET_EACH (walk, set)
        log_writer_add(writer, &walk.record);
}

int log_writer_end(struct log_writer *writer)
{
    flush_records(writer);
    uint64_t offset = writer->offset; /* shows a reader that no chunk was cut out */
    buffer_append(&writer->pending, &offset, sizeof offset);
    emit(writer, (struct chunk_header){.kind = CHUNK_END}, &writer->pending);
    return writer->failure;
}

void log_writer_free(struct log_writer *writer)
{
    buffer_free(&writer->pending);
    buffer_free(&writer->chunk);
    buffer_free(&writer->workspace);
}
