/* Joins logs, pieces and spools into one log. */
#ifndef IOSONDE_MERGER_H
#define IOSONDE_MERGER_H

#include "common/log/reader.h"
#include "common/log/writer.h"
#include "common/spool/spool.h"
#include "common/trace/sources.h"

struct merger {
    struct job job;
    struct schema *schema; /* the first input's */
    struct record_set records;
    struct trace_sources traces;
    struct buffer folded; /* the parts of the logs that were added, but not of the pieces */
};

/* NULL if there is no memory. */
struct merger *merger_create(void);
void merger_destroy(struct merger *merger);

/* Fails if the merger already has another table of counters. */
bool merger_use_schema(struct merger *merger, const char *text, size_t size, struct error *error);

/* A damaged input gives what it can, and counts as lost. The error does not name the file. */
bool merger_add_log(struct merger *merger, const char *path, struct error *error);

/* All of a log but its records. */
bool merger_add_head(struct merger *merger, const struct log_reader *reader, const char *path,
                     struct error *error);

/* Skips a piece that a log which was added holds already. */
bool merger_add_piece(struct merger *merger, const char *path, struct error *error);

bool merger_add_spool(struct merger *merger, const struct spool *spool, const char *directory,
                      struct error *error);

/* Reduces the records over ranks and writes the log. The logs that were added must still be there,
 * for their traces. Returns 0 or -errno. */
int merger_write(struct merger *merger, int fd, enum codec codec);

#endif
