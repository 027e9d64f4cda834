#include "runtime/mpi/reduce.h"

#include <errno.h>
#include <string.h>

#include "runtime/mpi/tree.h"

enum parcel_kind { PARCEL_RECORDS, PARCEL_CHUNK, PARCEL_BROKEN };

/* Goes ahead of the bytes, which follow in messages of bounded size. */
struct parcel {
    uint64_t kind, size;
    struct job_figures figures;
};

static size_t message_size(uint64_t total, uint64_t done)
{
    return min_u64(total - min_u64(total, done), REDUCE_MESSAGE_SIZE);
}

/* Swaps `out` for the peer's bytes, which go to reduction->in. */
static struct parcel swap(struct reduction *reduction, int peer, struct parcel ours,
                          const char *out)
{
    const struct transport *transport = &reduction->transport;
    struct parcel theirs = {0};
    bool is_whole =
        transport->exchange(transport->context, peer, &ours, sizeof ours, &theirs, sizeof theirs);
    reduction->in.size = 0;
    for (uint64_t done = 0; done < max_u64(ours.size, theirs.size); done += REDUCE_MESSAGE_SIZE) {
        size_t in_size = message_size(theirs.size, done);
        is_whole &=
            transport->exchange(transport->context, peer, done < ours.size ? out + done : "",
                                message_size(ours.size, done), reduction->message, in_size);
        is_whole &= buffer_append(&reduction->in, reduction->message, in_size);
    }
    if (!is_whole) {
        reduction->is_incomplete = true;
        reduction->in.size = 0;
    }
    return theirs;
}

static void take_records(struct reduction *reduction,
                         void (*take)(struct reduction *, const struct record *))
{
    struct cursor in = cursor_over(reduction->in.data, reduction->in.size);
    const struct schema *schema = reduction->records->schema;
    record_coder_restart(&reduction->coder);
    for (const struct record *record;
         schema && (record = record_decode(&reduction->coder, &in, schema));)
        take(reduction, record);
    reduction->is_incomplete |= in.failed || cursor_has_more(&in);
}

static void merge_record(struct reduction *reduction, const struct record *record)
{
    record_set_add(reduction->records, record);
}

/* Moves the records that belong with the peer to reduction->out: those whose id differs from this
 * rank in `bit`, or all of them if `bit` is 0. */
static void pack_leavers(struct reduction *reduction, uint64_t bit)
{
    uint64_t rank = (uint64_t)reduction->transport.rank;
    record_coder_restart(&reduction->coder);
    RECORD_SET_EACH (walk, reduction->records) {
        if (walk.record.flags & RECORD_PER_RANK || (bit && !((walk.record.id ^ rank) & bit)))
            continue;
        record_encode(&reduction->coder, &walk.record, &reduction->out);
        if (reduction->out.failed)
            return; /* what stays here is still logged, only not merged */
        record_set_remove(reduction->records, &walk);
    }
}

static void count_losses(struct reduction *reduction)
{
    reduction->figures.value[JOB_LOST] += reduction->records->lost + reduction->is_incomplete;
    reduction->records->lost = 0;
    reduction->is_incomplete = false;
}

static void trade(struct reduction *reduction, int peer)
{
    count_losses(reduction);
    struct parcel ours = {PARCEL_RECORDS, reduction->out.size, reduction->figures};
    struct parcel theirs = swap(reduction, peer, ours, reduction->out.data);
    reduction->out.size = 0;
    job_figures_merge(&reduction->figures, &theirs.figures);
    take_records(reduction, merge_record);
}

void reduce_records(struct reduction *reduction)
{
    int rank = reduction->transport.rank, ranks = reduction->transport.ranks, cube = 1;
    while (cube <= ranks / 2)
        cube *= 2;
    /* The ranks beyond the largest power of two first hand everything to one within it. */
    if (rank >= cube)
        pack_leavers(reduction, 0);
    if (rank >= cube || rank + cube < ranks)
        trade(reduction, rank ^ cube);
    for (int bit = 1; rank < cube && bit < cube; bit *= 2) {
        pack_leavers(reduction, (uint64_t)bit);
        trade(reduction, rank ^ bit);
    }
    if (rank == 0)
        count_losses(reduction);
    buffer_free(&reduction->out);
}

static int send_chunk_up(void *context, const struct buffer *chunk)
{
    struct reduction *reduction = context;
    struct buffer received = reduction->in; /* it may be the chunk, or be in use for it */
    struct parcel parcel = {.kind = PARCEL_CHUNK, .size = chunk->size};
    const char *bytes = chunk->data;
    reduction->in = (struct buffer){0};
    swap(reduction, tree_parent(reduction->transport.rank), parcel, bytes);
    reduction->in = received;
    return 0;
}

static void write_record(struct reduction *reduction, const struct record *record)
{
    log_writer_add(reduction->writer, record);
}

/* A child sends its full chunks as they are, and at last the records that did not fill one. */
static void drain_child(struct reduction *reduction, int child)
{
    struct parcel parcel;
    while ((parcel = swap(reduction, child, (struct parcel){0}, NULL)).kind == PARCEL_CHUNK)
        if (reduction->in.size)
            log_writer_forward(reduction->writer, &reduction->in);
    take_records(reduction, write_record);
    reduction->is_incomplete |= parcel.kind == PARCEL_BROKEN;
}

void reduce_gather(struct reduction *reduction)
{
    int rank = reduction->transport.rank, ranks = reduction->transport.ranks;
    struct log_writer *writer = reduction->writer;
    reduction->is_incomplete |= reduction->records->lost != 0;
    if (rank) {
        writer->sink = send_chunk_up;
        writer->context = reduction;
    }
    log_writer_add_set(writer, reduction->records);
    if (reduction->traces)
        trace_sources_write(reduction->traces, writer);
    TREE_CHILDREN_EACH (child, rank, ranks)
        drain_child(reduction, child);
    bool is_broken = reduction->is_incomplete || writer->failure || writer->pending.failed;
    if (rank)
        swap(reduction, tree_parent(rank),
             (struct parcel){.kind = is_broken ? PARCEL_BROKEN : PARCEL_RECORDS,
                             .size = writer->pending.size},
             writer->pending.data);
    else if (is_broken && !writer->failure)
        writer->failure = -ENOMEM; /* the job's figures are written, and would not admit the loss */
}

void reduction_free(struct reduction *reduction)
{
    buffer_free(&reduction->out);
    buffer_free(&reduction->in);
}
