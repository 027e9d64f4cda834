#include "common/log/reader.h"

#include <inttypes.h>
#include <string.h>

#include "common/log/codec.h"
#include "common/sys.h"

enum { SCAN_STEP = 64 << 10 };

static bool note_damage(struct log_reader *reader, uint64_t offset, const char *why)
{
    if (!reader->damaged)
        error_set(&reader->damage, "damaged at byte %" PRIu64 ": %.400s", offset, why);
    reader->damaged = true;
    return false;
}

static bool note_truncation(struct log_reader *reader)
{
    if (!reader->damaged)
        error_set(&reader->damage, "truncated: it stops after %" PRIu64 " bytes, before its end",
                  reader->size);
    reader->damaged = reader->ended = true;
    return false;
}

bool log_reader_reject(struct log_reader *reader, const char *why)
{
    return note_damage(reader, reader->chunk_offset, why);
}

static bool is_sound(const struct chunk_header *header)
{
    return !memcmp(header->marker, CHUNK_MARKER, sizeof header->marker) &&
           header->checksum == chunk_header_checksum(header);
}

/* The offset of the first sound chunk header from `offset` on, or the size of the file. */
static uint64_t find_chunk(struct log_reader *reader, uint64_t offset)
{
    struct chunk_header header;
    reader->stored.size = 0;
    char *window = buffer_reserve(&reader->stored, SCAN_STEP + sizeof header);
    for (; window && offset < reader->size; offset += SCAN_STEP) {
        long got = sys_read_at(reader->fd, window, SCAN_STEP + sizeof header, offset);
        for (long at = 0; at + (long)sizeof header <= got; at++) {
            memcpy(&header, window + at, sizeof header);
            if (is_sound(&header))
                return offset + (uint64_t)at;
        }
    }
    return reader->size;
}

static void check_end(struct log_reader *reader)
{
    uint64_t offset = reader->chunk_offset;
    reader->ended = true;
    if (!log_reader_expand(reader))
        return;
    if (reader->raw.size != sizeof offset || memcmp(reader->raw.data, &offset, sizeof offset) != 0)
        log_reader_reject(reader, "chunks are missing before its end");
    else if (reader->offset != reader->size)
        note_damage(reader, reader->offset, "other bytes follow its end");
}

bool log_reader_next_chunk(struct log_reader *reader)
{
    struct chunk_header *header = &reader->chunk;
    if (reader->foreign && !reader->foreign->has_chunk(reader))
        return false;
    while (!reader->ended) {
        reader->chunk_offset = reader->offset;
        if (sys_read_at(reader->fd, header, sizeof *header, reader->offset) != sizeof *header)
            return note_truncation(reader);
        if (!is_sound(header)) {
            log_reader_reject(reader, "a chunk's header fails its checksum");
            reader->offset = find_chunk(reader, reader->offset + 1);
            continue;
        }
        reader->offset += sizeof *header + header->stored_size;
        if (reader->offset > reader->size)
            return note_truncation(reader);
        if (header->kind != CHUNK_END)
            return true;
        check_end(reader);
    }
    return false;
}

bool log_reader_seek(struct log_reader *reader, uint64_t offset)
{
    reader->offset = offset;
    reader->ended = false;
    return log_reader_next_chunk(reader);
}

bool log_reader_fetch(struct log_reader *reader)
{
    const struct chunk_header *header = &reader->chunk;
    if (header->stored_size > MAX_CHUNK_SIZE || header->raw_size > MAX_CHUNK_SIZE)
        return log_reader_reject(reader, "a chunk is over the limit of 16 MiB");
    size_t size = sizeof *header + header->stored_size;
    reader->stored.size = 0;
    char *bytes = buffer_reserve(&reader->stored, size);
    long got = bytes ? sys_read_at(reader->fd, bytes, size, reader->chunk_offset) : -ENOMEM;
    if (got < 0)
        return log_reader_reject(reader, strerrordesc_np((int)-got));
    reader->stored.size = (size_t)got;
    if ((size_t)got != size ||
        header->payload_checksum != codec_checksum(bytes + sizeof *header, header->stored_size))
        return log_reader_reject(reader, "a chunk fails its checksum");
    return true;
}

bool log_reader_expand(struct log_reader *reader)
{
    const struct chunk_header *header = &reader->chunk;
    struct error error;
    reader->raw.size = 0;
    if (!log_reader_fetch(reader))
        return false;
    if (!buffer_reserve(&reader->raw, header->raw_size))
        return log_reader_reject(reader, "out of memory");
    if (!codec_expand(header->codec, reader->stored.data + sizeof *header, header->stored_size,
                      reader->raw.data, header->raw_size, &reader->workspace, &error))
        return log_reader_reject(reader, error.text);
    reader->raw.size = header->raw_size;
    return true;
}

const struct record *log_reader_next(struct log_reader *reader)
{
    if (reader->foreign)
        return reader->foreign->next(reader);
    for (;;) {
        const struct record *record =
            record_decode(&reader->coder, &reader->records, reader->schema);
        if (record)
            return record;
        if (reader->records.failed)
            log_reader_reject(reader, "a record is malformed");
        reader->records = cursor_over(NULL, 0);
        if (!log_reader_next_chunk(reader))
            return NULL;
        if (reader->chunk.kind == CHUNK_RECORDS && log_reader_expand(reader)) {
            reader->records = cursor_over(reader->raw.data, reader->raw.size);
            record_coder_restart(&reader->coder);
        }
    }
}

void log_reader_rewind(struct log_reader *reader)
{
    if (reader->foreign)
        reader->foreign->rewind(reader);
    reader->offset = reader->first_offset;
    reader->records = cursor_over(NULL, 0);
    reader->ended = false;
}

bool log_is_darshans(const void *start)
{
    uint64_t magic;
    memcpy(&magic, (const char *)start + sizeof magic, sizeof magic);
    return magic == DARSHAN_MAGIC || magic == __builtin_bswap64(DARSHAN_MAGIC);
}

static bool read_header(struct log_reader *reader, struct error *error)
{
    struct log_header header = {0};
    long got = sys_read_at(reader->fd, &header, sizeof header, 0);
    if (got < 0)
        return error_set(error, "%s", strerrordesc_np((int)-got));
    if (got == 0)
        return error_set(error, "the file is empty");
    if (log_is_darshans(&header))
        return error_set(error, "not an iosonde log, but a Darshan log, which cannot be merged");
    if (memcmp(header.magic, LOG_MAGIC, min_u64((size_t)got, sizeof header.magic)) != 0)
        return error_set(error, "not an iosonde log");
    if (got < (long)sizeof header)
        return error_set(error, "truncated: it stops inside its header");
    if (header.version > LOG_VERSION)
        return error_set(error,
                         "log format version %u is newer than this iosonde, which reads version "
                         "%d: use a newer iosonde",
                         header.version, LOG_VERSION);
    if (header.checksum != codec_checksum(&header, offsetof(struct log_header, checksum)))
        return error_set(error, "damaged: its header fails its checksum");
    reader->offset = sizeof header;
    return true;
}

static bool lacks_preamble(struct log_reader *reader, struct error *error)
{
    log_reader_reject(reader, "its job description or counter table is missing");
    *error = reader->damage;
    return false;
}

static bool next_chunk_is(struct log_reader *reader, enum chunk_kind kind)
{
    return log_reader_next_chunk(reader) && reader->chunk.kind == kind;
}

static bool read_job(struct log_reader *reader, struct error *error)
{
    if (!next_chunk_is(reader, CHUNK_JOB) || !log_reader_expand(reader))
        return lacks_preamble(reader, error);
    return job_decode(&reader->job, reader->raw.data, reader->raw.size) ||
           error_set(error, "damaged: its job description is malformed");
}

static bool read_schema(struct log_reader *reader, struct error *error)
{
    if (!next_chunk_is(reader, CHUNK_SCHEMA) || !log_reader_fetch(reader))
        return lacks_preamble(reader, error);
    reader->first_offset = reader->offset;
    if ((reader->schema = schema_recall(reader->stored.data, reader->stored.size)))
        return true;
    if (!log_reader_expand(reader))
        return lacks_preamble(reader, error);
    if ((reader->schema = schema_parse(reader->raw.data, reader->raw.size, error)))
        schema_remember(reader->schema, reader->stored.data, reader->stored.size);
    return reader->schema;
}

static bool read_preamble(struct log_reader *reader, struct error *error)
{
    struct stat status = {0};
    SYS(SYS_fstat, reader->fd, &status);
    if (!S_ISREG(status.st_mode))
        return error_set(error, "%s, not a log",
                         S_ISDIR(status.st_mode) ? "a directory" : "a pipe or device");
    reader->size = (uint64_t)status.st_size;
    return read_header(reader, error) && read_job(reader, error) && read_schema(reader, error);
}

struct log_reader *log_reader_adopt(int fd, struct error *error)
{
    struct log_reader *reader = block_allocate(sizeof *reader);
    if (!reader) {
        sys_close(fd);
        error_set(error, "out of memory");
        return NULL;
    }
    reader->fd = fd;
    if (read_preamble(reader, error))
        return reader;
    log_reader_close(reader);
    return NULL;
}

struct log_reader *log_reader_open(const char *path, struct error *error)
{
    int fd = sys_open(path, O_RDONLY | O_NONBLOCK, 0);
    if (fd >= 0)
        return log_reader_adopt(fd, error);
    error_set(error, "%s", strerrordesc_np(-fd));
    return NULL;
}

void log_reader_close(struct log_reader *reader)
{
    if (!reader)
        return;
    sys_close(reader->fd);
    job_free(&reader->job);
    buffer_free(&reader->stored);
    buffer_free(&reader->raw);
    buffer_free(&reader->workspace);
    if (reader->foreign) {
        reader->foreign->close(reader);
        return;
    }
    schema_destroy(reader->schema);
    block_release(reader, sizeof *reader);
}
