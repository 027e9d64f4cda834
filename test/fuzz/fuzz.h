/* What the fuzz targets share. Without libFuzzer, a target runs the files that its arguments name.
 */
#ifndef IOSONDE_TEST_FUZZ_H
#define IOSONDE_TEST_FUZZ_H

#include <stdio.h>
#include <stdlib.h>

#include "common/log/reader.h"
#include "common/output/merger.h"
#include "common/sys.h"
#include "common/trace/decoder.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* An empty file in memory, which `path` names. The same `*fd` is used again. */
static inline void renew_file(int *fd, char path[32])
{
    if (!*fd)
        *fd = memfd_create("fuzz", 0);
    SYS(SYS_ftruncate, *fd, 0);
    snprintf(path, 32, "/proc/self/fd/%d", *fd);
}

static inline void read_events(struct log_reader *reader)
{
    enum { ENOUGH = 100000 }; /* a few bytes may honestly stand for very many events */
    struct trace_decoder decoder = {0};
    buffer_append(&decoder.payload, reader->raw.data, reader->raw.size);
    if (trace_decoder_start(&decoder, &reader->chunk))
        for (int count = 0; count < ENOUGH && trace_decoder_next(&decoder); count++)
            if (strlen(event_file_name(&decoder.event)) > MAX_NAME_SIZE)
                abort();
    trace_decoder_free(&decoder);
}

/* Reads every record and event. Returns whether the log is sound. */
static inline bool read_everything(const char *path)
{
    struct error error;
    struct counters counters = {0};
    struct spread spread;
    struct open_call call;
    struct log_reader *reader = log_reader_open(path, &error);
    if (!reader)
        return false;
    for (size_t at = 0; job_next_call(&reader->job, &at, &call);)
        continue;
    for (const struct record *record; (record = log_reader_next(reader));) {
        counters_start(&counters, &reader->schema->modules[record->module]);
        if (record_unpack(record, &counters, &spread))
            for (enum role role = 0; role < ROLE_COUNT; role++)
                counters_role(&counters, role);
    }
    for (log_reader_rewind(reader); log_reader_next_chunk(reader);)
        if (reader->chunk.kind == CHUNK_EVENTS && log_reader_expand(reader))
            read_events(reader);
    bool is_sound = !reader->damaged;
    counters_free(&counters);
    log_reader_close(reader);
    return is_sound;
}

/* Whatever went into the merger, the log that it writes must be sound. */
static inline void write_and_read_back(struct merger *merger)
{
    static int fd;
    char path[32];
    renew_file(&fd, path);
    if (merger->schema && !merger_write(merger, fd, CODEC_NONE) && !read_everything(path))
        abort();
}

#ifndef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
int main(int count, char **paths)
{
    for (int i = 1; i < count; i++) {
        struct buffer input = {0};
        if (buffer_append_file(&input, paths[i], MAX_CHUNK_SIZE))
            return 1;
        LLVMFuzzerTestOneInput((const uint8_t *)buffer_text(&input), input.size);
        buffer_free(&input);
    }
    printf("%d\n", count - 1);
    return 0;
}
#endif

#endif
