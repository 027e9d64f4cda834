/* Streams one log file, trusting nothing in it. Damage after the job and the counter table does not
 * stop the reader: it notes the first, and goes on with the next sound chunk. */
#ifndef IOSONDE_READER_H
#define IOSONDE_READER_H

#include "common/log/format.h"
#include "common/log/job.h"
#include "common/log/record.h"

struct log_reader;

/* Another tool's log in the guise of ours. It owns the reader's memory and its schema. */
struct foreign_format {
    const struct record *(*next)(struct log_reader *reader);
    bool (*has_chunk)(struct log_reader *reader); /* at `offset` in `fd`, which it fills first */
    void (*rewind)(struct log_reader *reader);
    void (*close)(struct log_reader *reader);
};

struct log_reader {
    const struct foreign_format *foreign; /* NULL for a log of ours */
    struct job job;
    struct schema *schema;
    bool damaged;
    struct error damage;

    int fd;
    uint64_t size, first_offset, offset;
    struct chunk_header chunk; /* the current one */
    uint64_t chunk_offset;
    bool ended;
    struct buffer stored, raw, workspace;
    struct cursor records;
    struct record_coder coder;
};

#define DARSHAN_MAGIC UINT64_C(6567223)

/* By the first 16 bytes of a file. */
bool log_is_darshans(const void *start);

/* On failure the error says why, but does not name the file. */
struct log_reader *log_reader_open(const char *path, struct error *error);

/* The same for an open file, which the reader then owns. */
struct log_reader *log_reader_adopt(int fd, struct error *error);

void log_reader_close(struct log_reader *reader);

/* The next record, valid until the next call, or NULL at the end. */
const struct record *log_reader_next(struct log_reader *reader);

/* Moves to the next chunk, of any kind, and reads only its header. */
bool log_reader_next_chunk(struct log_reader *reader);

/* Makes the chunk at that offset the current one. */
bool log_reader_seek(struct log_reader *reader, uint64_t offset);

/* Reads and checks the current chunk. Its header and payload are then in `stored`. */
bool log_reader_fetch(struct log_reader *reader);

/* Also unpacks its payload into `raw`. */
bool log_reader_expand(struct log_reader *reader);

/* Notes that the current chunk's contents make no sense. Returns false. */
bool log_reader_reject(struct log_reader *reader, const char *why);

void log_reader_rewind(struct log_reader *reader);

#endif
