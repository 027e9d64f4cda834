/* Turns a job and its records into chunks, and hands each to a sink: a file, or another rank. */
#ifndef IOSONDE_WRITER_H
#define IOSONDE_WRITER_H

#include "common/log/codec.h"
#include "common/log/format.h"
#include "common/log/job.h"
#include "common/log/record_set.h"

/* Takes one whole chunk. Returns 0 or -errno. */
typedef int log_sink_fn(void *context, const struct buffer *chunk);

/* In a zeroed struct, set `codec`, and then either call log_writer_begin or set `sink`. */
struct log_writer {
    enum codec codec;
    log_sink_fn *sink;
    void *context;
    int failure; /* the first -errno. Later output is dropped. */
    int fd;
    uint64_t offset;
    struct chunk_header pending_header;
    struct buffer pending; /* coded records that do not fill a chunk yet */
    struct buffer chunk, workspace;
    struct record_coder coder;
};

/* Starts a log in a file. A negative `fd` is taken as the failure. Without a schema the log
 * can hold no records. */
void log_writer_begin(struct log_writer *writer, int fd, const struct job *job,
                      const struct schema *schema);

void log_writer_add(struct log_writer *writer, const struct record *record);
void log_writer_add_set(struct log_writer *writer, const struct record_set *set);

/* Compresses the payload of a chunk. The header gives its kind, ranks and times. */
void log_writer_add_chunk(struct log_writer *writer, struct chunk_header header,
                          const struct buffer *raw);

/* Passes on whole chunks that another writer made. */
void log_writer_forward(struct log_writer *writer, const struct buffer *chunk);

/* Ends the log that log_writer_begin started. The file stays open. Returns 0 or -errno. */
int log_writer_end(struct log_writer *writer);

void log_writer_free(struct log_writer *writer);

/* `chunk` holds room for a header, and then the payload. Completes `header` and puts it there. */
void chunk_seal(struct chunk_header header, struct buffer *chunk);

#endif
