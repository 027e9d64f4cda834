/* Writes the log of a job too large to run here: made_up_log MODEL RANKS OUTPUT
 * Each rank gets a copy of the records and events of the model, which is a one-process log. */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>

#include "common/hash.h"
#include "common/log/reader.h"
#include "common/log/writer.h"

static void copy_records(struct log_reader *reader, struct log_writer *writer, int32_t rank)
{
    char name[MAX_NAME_SIZE + 16];
    log_reader_rewind(reader);
    for (const struct record *model; (model = log_reader_next(reader));) {
        struct record record = *model;
        record.rank = rank;
        if (record.mount_size && !record.flags) {
            record.name_size = (uint16_t)snprintf(name, sizeof name, "%s.%d", model->name, rank);
            record.name = name;
            record.id = hash_bytes(name, record.name_size);
        }
        log_writer_add(writer, &record);
    }
}

static void copy_events(struct log_reader *reader, struct log_writer *writer, int32_t rank)
{
    log_reader_rewind(reader);
    while (log_reader_next_chunk(reader)) {
        struct chunk_header header = reader->chunk;
        header.lowest_rank = header.highest_rank = rank;
        if (header.kind == CHUNK_EVENTS && log_reader_fetch(reader)) {
            chunk_seal(header, &reader->stored);
            log_writer_forward(writer, &reader->stored);
        }
    }
}

int main(int count, char **words)
{
    static struct log_writer writer = {.codec = CODEC_ZLIB};
    struct error error;
    struct log_reader *reader = count == 4 ? log_reader_open(words[1], &error) : NULL;
    if (!reader)
        return 2;
    int32_t ranks = (int32_t)strtol(words[2], NULL, 10);
    uint64_t *figure = reader->job.figures.value;
    figure[JOB_RANKS] = figure[JOB_PROCESSES] = (uint64_t)ranks;
    figure[JOB_EVENTS] *= (uint64_t)ranks;
    log_writer_begin(&writer, creat(words[3], 0600), &reader->job, reader->schema);
    for (int32_t rank = 0; rank < ranks; rank++) {
        copy_records(reader, &writer, rank);
        copy_events(reader, &writer, rank);
    }
    return log_writer_end(&writer) != 0;
}
