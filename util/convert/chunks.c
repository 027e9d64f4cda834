#include "util/convert/chunks.h"

#include "reader/darshan/darshan.h"
#include "reader/event_filter.h"

struct pass {
    struct input *input;
    const struct filter *filter;
    struct recoder *recoder;
    struct log_writer *writer;
    struct trace_decoder decoder;
    uint64_t events;
};

static void decode_chunk(struct pass *pass, struct log_reader *reader)
{
    uint64_t job_start_ns = pass->input->reader->job.figures.value[JOB_START];
    if (!chunk_passes(&reader->chunk, pass->filter, job_start_ns) || !log_reader_expand(reader))
        return;
    pass->decoder.payload.size = 0;
    buffer_append(&pass->decoder.payload, reader->raw.data, reader->raw.size);
    trace_decoder_start(&pass->decoder, &reader->chunk);
    while (trace_decoder_next(&pass->decoder)) {
        if (!event_passes(&pass->decoder.event, pass->filter, job_start_ns))
            continue;
        pass->events++;
        if (pass->recoder)
            recoder_add(pass->recoder, &pass->decoder.event);
    }
    if (pass->recoder)
        recoder_flush(pass->recoder, &pass->decoder);
    if (pass->decoder.failed)
        log_reader_reject(reader, "a chunk of events is malformed");
}

static void copy_chunk(struct pass *pass, struct log_reader *reader)
{
    if (reader->chunk.kind == CHUNK_RECORDS || !log_reader_expand(reader))
        return;
    if (reader->chunk.codec == pass->writer->codec)
        log_writer_forward(pass->writer, &reader->stored);
    else
        log_writer_add_chunk(pass->writer, reader->chunk, &reader->raw);
}

static void visit_chunks(struct pass *pass, void (*visit)(struct pass *, struct log_reader *))
{
    const struct buffer *parts = &pass->input->parts;
    for (size_t at = 0; at < parts->size; at += strlen(parts->data + at) + 1) {
        struct error error;
        struct log_reader *reader = log_reader_open_any(parts->data + at, &error);
        while (reader && log_reader_next_chunk(reader))
            visit(pass, reader);
        if (!reader || reader->damaged)
            input_note_damage(pass->input, parts->data + at, reader ? &reader->damage : &error);
        log_reader_close(reader);
    }
    trace_decoder_free(&pass->decoder);
}

uint64_t chunks_count_events(struct input *input, const struct filter *filter)
{
    struct pass pass = {.input = input, .filter = filter};
    visit_chunks(&pass, decode_chunk);
    return pass.events;
}

void chunks_write(struct input *input, const struct filter *filter, struct recoder *recoder,
                  struct log_writer *writer)
{
    struct pass pass = {.input = input, .filter = filter, .recoder = recoder, .writer = writer};
    visit_chunks(&pass, recoder ? decode_chunk : copy_chunk);
}
