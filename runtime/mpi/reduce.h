/* The reduction of all ranks' records into one log.
 *
 * First each record travels, in log2(ranks) exchanges, to the rank that its id selects, and merges
 * on the way with other ranks' records of the same file. Then the records stream up a tree to rank
 * 0. Who talks to whom depends on the number of ranks alone, and no rank holds the whole job. */
#ifndef IOSONDE_REDUCE_H
#define IOSONDE_REDUCE_H

#include "common/trace/sources.h"

struct transport {
    int rank, ranks;
    /* Sends to `peer` and receives from it at once. Both sides know both sizes. */
    bool (*exchange)(void *context, int peer, const void *out, size_t out_size, void *in,
                     size_t in_size);
    void *context;
};

enum { REDUCE_MESSAGE_SIZE = 256 << 10 };

/* One for each rank. Zero it and set the first five members. It needs no other memory in order to
 * take part, so a rank that has none left still does. */
struct reduction {
    struct transport transport;
    struct record_set *records; /* with scope ACROSS_RANKS; its schema may be NULL if it is empty */
    struct job_figures figures;
    struct log_writer *writer;          /* rank 0 begins it between the two steps */
    const struct trace_sources *traces; /* may be NULL */

    bool is_incomplete;
    struct buffer out, in;
    struct record_coder coder;
    char message[REDUCE_MESSAGE_SIZE];
};

/* Afterwards rank 0 has the figures of the whole job. */
void reduce_records(struct reduction *reduction);

/* Afterwards rank 0's writer has every record, or has failed. */
void reduce_gather(struct reduction *reduction);

void reduction_free(struct reduction *reduction);

#endif
