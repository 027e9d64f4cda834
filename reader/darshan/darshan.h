/* Darshan 3.x logs behind the interface of our own: a job, a counter table, records, and chunks of
 * events that are made from DXT when the first is asked for. doc/darshan.md has the details. */
#ifndef IOSONDE_DARSHAN_H
#define IOSONDE_DARSHAN_H

#include "common/log/reader.h"
#include "reader/darshan/layouts.h"

#define DARSHAN_SUFFIX ".darshan"
#define DARSHAN_PARTIAL_SUFFIX ".darshan_partial"

/* As log_reader_open, for a log of either kind. */
struct log_reader *log_reader_open_any(const char *path, struct error *error);

/* Facts of the job, which stay in a log that is made from it. All but the first list modules. */
#define FACT_DARSHAN_FORMAT "darshan_format"
#define FACT_DARSHAN_PARTIAL "darshan_partial"
#define FACT_DARSHAN_SKIPPED "darshan_skipped"
#define FACT_DARSHAN_NEWER "darshan_newer"
#define FACT_DARSHAN_UNLAYERED "darshan_unlayered"
#define FACT_DARSHAN_POSIX "darshan_posix_version"

/* Whether Darshan measured it. Such a job has no own times, and no ranks' totals but their bytes.
 */
static inline bool job_is_darshans(const struct job *job)
{
    return *job_fact(job, FACT_DARSHAN_FORMAT);
}

/* Whether one of the facts above lists that module. darshan_schema must have succeeded. */
bool darshan_fact_lists(const struct job *job, const char *fact, unsigned id);

/* Changes the byte order of all but the magic number. */
void darshan_header_swap(struct darshan_header *header);

/* For the texts of our export: see DARSHAN_EXPORT_MARK. */
void darshan_append_escaped(struct buffer *out, const char *text);

/* What a Darshan log says besides its records. The header is in our byte order, and numbers the
 * modules as format 3.41 does. */
struct darshan_preamble {
    struct darshan_header header;
    bool is_swapped, is_our_export;
    char metadata[DARSHAN_METADATA_SIZE + 1];
};

/* One record as Darshan wrote it. Its counters and its spread are in the record of ours. */
struct darshan_record {
    const struct darshan_preamble *preamble;
    enum darshan_module_id module;
    const char *stored; /* the whole of it, in the log's own version and byte order */
    size_t stored_size;
    uint64_t words[MOST_DARSHAN_WORDS]; /* those of the layout, -1 where its version had none */
    const char *tail;                   /* what follows them */
    uint64_t shown_bins;                /* of a heat map */
    const char *mount;                  /* of DAOS, which is no part of the name; or NULL */
};

/* Both are NULL unless the reader has a Darshan log. The record is the one that it last gave. */
const struct darshan_preamble *darshan_preamble_of(const struct log_reader *reader);
const struct darshan_record *darshan_record_of(const struct log_reader *reader);

/* The id that the reader's records of that name have. */
uint64_t log_reader_id_of(struct log_reader *reader, const char *name, size_t size);

/* Appends notices, as gaps_describe does, for a job that is Darshan's. */
void darshan_describe_gaps(const struct log_reader *reader, struct buffer *notices);

#endif
