/* The reduction, with a thread for each rank, against a naive merge. */
#include "runtime/mpi/reduce.c" // NOLINT(bugprone-suspicious-include)

#include <pthread.h>
#include <semaphore.h>
#include <sys/mman.h>

#include "common/log/reader.h"
#include "model.h"

enum { MOST_RANKS = 70, FEW_FILES = 40, MANY_FILES = 2500, NOBODY = -1 };

static struct rank {
    struct reduction reduction;
    struct record_set records;
    struct log_writer writer;
    pthread_t thread;
} * ranks;

static struct file {
    struct model model;
    struct rank_share shares[MOST_RANKS];
    size_t ranks;
    bool is_logged;
} * files;

/* By sender and receiver. A send ends only when it has been received, as MPI's may. */
static struct mailbox {
    sem_t is_full, is_taken;
    const void *data;
    size_t size;
} mailboxes[MOST_RANKS][MOST_RANKS];

static bool exchange(void *context, int peer, const void *out, size_t out_size, void *in,
                     size_t in_size)
{
    ptrdiff_t self = (struct rank *)context - ranks;
    struct mailbox *ours = &mailboxes[self][peer], *theirs = &mailboxes[peer][self];
    ours->data = out;
    ours->size = out_size;
    sem_post(&ours->is_full);
    sem_wait(&theirs->is_full);
    if (theirs->size != in_size || in_size > REDUCE_MESSAGE_SIZE)
        abort();
    memcpy(in, theirs->data, in_size);
    sem_post(&theirs->is_taken);
    sem_wait(&ours->is_taken);
    return true;
}

static void *run_rank(void *context)
{
    struct rank *rank = context;
    reduce_records(&rank->reduction);
    if (rank == ranks)
        log_writer_begin(&rank->writer, memfd_create("log", 0),
                         &(struct job){.figures = rank->reduction.figures}, the_schema());
    reduce_gather(&rank->reduction);
    return NULL;
}

static void use_file(int rank, size_t number)
{
    static struct counters counters;
    static struct buffer body;
    struct file *file = &files[number];
    char name[32];
    snprintf(name, sizeof name, "%zu", number);
    struct record record = record_named(name, rank, 0);
    counters_start(&counters, &the_schema()->modules[0]);
    add_random(&counters, &file->model, 150);
    file->shares[file->ranks++] =
        (struct rank_share){rank, counters_role(&counters, ROLE_TIME), counters_bytes(&counters)};
    record_pack(&record, &counters, NULL, &body);
    record_set_add(&ranks[rank].records, &record);
}

/* A file is one rank's, every rank's, or some ranks'. */
static void prepare_rank(int rank, int count, size_t file_count, bool is_idle)
{
    struct rank *own = &ranks[rank];
    own->records = (struct record_set){.schema = the_schema(), .scope = ACROSS_RANKS};
    own->reduction.transport = (struct transport){rank, count, exchange, own};
    own->reduction.records = &own->records;
    own->reduction.writer = &own->writer;
    own->reduction.figures.value[JOB_PROCESSES] = 1;
    own->writer.codec = rank % 2 ? CODEC_ZLIB : CODEC_NONE;
    for (size_t i = 0; !is_idle && i < file_count; i++)
        if (i % 3 == 0 ? (int)(i / 3 % count) == rank : i % 3 == 1 || random_below(2))
            use_file(rank, i);
}

static bool is_as_modelled(const struct record *record)
{
    static struct counters counters;
    struct file *file = &files[strtoul(record->name, NULL, 10)];
    struct spread spread;
    bool is_first = !file->is_logged;
    file->is_logged = true;
    counters_start(&counters, &the_schema()->modules[0]);
    return is_first && record_unpack(record, &counters, &spread) &&
           matches_model(&counters, &file->model) &&
           (file->ranks == 1 ? record->rank == (int)file->shares[0].rank
                             : is_spread_of(&spread, file->shares, file->ranks));
}

static bool log_is_right(int count, size_t file_count)
{
    struct error error;
    struct log_reader *reader = log_reader_adopt(ranks->writer.fd, &error);
    bool is_right = reader && reader->job.figures.value[JOB_PROCESSES] == (uint64_t)count &&
                    !reader->job.figures.value[JOB_LOST];
    for (const struct record *record; is_right && (record = log_reader_next(reader));)
        is_right = is_as_modelled(record);
    for (size_t i = 0; i < file_count; i++)
        is_right &= files[i].is_logged == (files[i].ranks > 0);
    is_right = is_right && !reader->damaged;
    log_reader_close(reader);
    return is_right;
}

static bool reduces(int count, size_t file_count, int idle_rank)
{
    ranks = calloc(count, sizeof *ranks);
    files = calloc(file_count, sizeof *files);
    for (int rank = 0; rank < count; rank++)
        prepare_rank(rank, count, file_count, rank == idle_rank);
    for (int rank = 0; rank < count; rank++)
        if (pthread_create(&ranks[rank].thread, NULL, run_rank, &ranks[rank]))
            abort();
    for (int rank = 0; rank < count; rank++)
        pthread_join(ranks[rank].thread, NULL);
    bool is_right = !log_writer_end(&ranks->writer) && log_is_right(count, file_count);
    for (int rank = 0; rank < count; rank++) {
        reduction_free(&ranks[rank].reduction);
        record_set_free(&ranks[rank].records);
        log_writer_free(&ranks[rank].writer);
    }
    free(ranks);
    free(files);
    return is_right;
}

int main(void)
{
    int count = 1;
    for (size_t i = 0; i < MOST_RANKS * MOST_RANKS; i++) {
        sem_init(&mailboxes[i / MOST_RANKS][i % MOST_RANKS].is_full, 0, 0);
        sem_init(&mailboxes[i / MOST_RANKS][i % MOST_RANKS].is_taken, 0, 0);
    }
    while (count <= MOST_RANKS &&
           reduces(count, FEW_FILES, count % 2 ? NOBODY : (int)random_below(count)))
        count++;
    ok(count > MOST_RANKS, "every number of ranks up to %d", count - 1);
    ok(reduces(2, MANY_FILES, NOBODY), "more than a message holds");
    ok(reduces(7, MANY_FILES, 2), "whole chunks, through ranks that pass them on");
    return done_testing();
}
