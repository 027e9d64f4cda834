/* The log reader. An input that starts as a log does is read as it is. Any other is one chunk, its
 * kind and then its payload, which gets sound checksums and a sound log around it. */
#include "common/log/builtin.h"
#include "fuzz.h"

static void add_chunk(struct buffer *log, enum chunk_kind kind, const void *payload, size_t size)
{
    struct buffer chunk = {0};
    struct chunk_header header = {.kind = kind, .raw_size = (uint32_t)size, .latest_ns = 1 << 30};
    buffer_append(&chunk, &header, sizeof header);
    buffer_append(&chunk, payload, size);
    chunk_seal(header, &chunk);
    buffer_append(log, chunk.data, chunk.size);
    buffer_free(&chunk);
}

static void wrap_chunk(struct buffer *log, enum chunk_kind kind, const uint8_t *data, size_t size)
{
    static const char job[] = "events=1";
    struct log_header header = {LOG_MAGIC, LOG_VERSION, 0};
    header.checksum = codec_checksum(&header, offsetof(struct log_header, checksum));
    buffer_append(log, &header, sizeof header);
    if (kind != CHUNK_JOB)
        add_chunk(log, CHUNK_JOB, job, sizeof job);
    if (kind > CHUNK_SCHEMA)
        add_chunk(log, CHUNK_SCHEMA, builtin_schema, builtin_schema_size);
    add_chunk(log, kind, data, size);
    if (kind == CHUNK_JOB)
        add_chunk(log, CHUNK_SCHEMA, "", 0);
    add_chunk(log, CHUNK_END, &(uint64_t){log->size}, sizeof(uint64_t));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static int fd;
    char path[32];
    struct buffer log = {0};
    struct error error;
    if (size && *data >= CHUNK_JOB && *data <= CHUNK_EVENTS)
        wrap_chunk(&log, *data, data + 1, size - 1);
    else
        buffer_append(&log, data, size);
    renew_file(&fd, path);
    sys_write_at(fd, log.data, log.size, 0);
    buffer_free(&log);
    struct merger *merger = merger_create();
    merger_add_log(merger, path, &error);
    merger_add_log(merger, path, &error); /* so that each record meets its match */
    write_and_read_back(merger);
    merger_destroy(merger);
    return 0;
}
