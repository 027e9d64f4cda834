/* Drives the real reduction over many simulated ranks, checks the log, and prints a line of
 * figures. Usage: simulate RANKS shared|own
 *
 * Each rank is a coroutine with its own clock, which counts the processor time that the rank uses
 * and a modelled network. Its memory is what it would have mapped. */
#include <stddef.h>
#include <stdint.h>

static void note_memory(size_t old_size, size_t new_size);
#define HEAP_NOTE note_memory

#include "test/heap_buffer.h"
// NOLINTBEGIN(bugprone-suspicious-include)
#include "common/index.c"
#include "runtime/mpi/reduce.c"
// NOLINTEND(bugprone-suspicious-include)

#include <inttypes.h>
#include <time.h>
#include <ucontext.h>

#include "common/log/reader.h"
#include "unit/model.h"

enum { SHARED_FILES = 8, BYTES = 4096, STACK_SIZE = 32 << 10, LATENCY_NS = 2000, NS_A_BYTE = 1 };

struct rank {
    ucontext_t context;
    struct rank *next_ready, *awaited;
    const void *out;
    void *in;
    size_t out_size;
    uint64_t clock_ns, merged_ns, memory, peak_memory;
    struct record_set records;
    struct log_writer writer;
    struct reduction reduction;
    char stack[STACK_SIZE];
};

static struct rank *ranks, *running, *ready;
static int rank_count;
static bool shares_files;
static ucontext_t scheduler;
static uint64_t resumed_ns;

static void note_memory(size_t old_size, size_t new_size)
{
    if (!running)
        return;
    running->memory += round_up(new_size, FIRST_CAPACITY) - round_up(old_size, FIRST_CAPACITY);
    running->peak_memory = max_u64(running->peak_memory, running->memory);
}

/* The processor time since the last call. */
static uint64_t lap_ns(void)
{
    struct timespec now;
    uint64_t before = resumed_ns;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    resumed_ns = (uint64_t)now.tv_sec * NS_PER_SECOND + (uint64_t)now.tv_nsec;
    return resumed_ns - before;
}

static bool exchange(void *context, int number, const void *out, size_t out_size, void *in,
                     size_t in_size)
{
    struct rank *self = context, *peer = &ranks[number];
    self->clock_ns += lap_ns();
    if (peer->awaited != self) {
        self->awaited = peer;
        self->out = out;
        self->out_size = out_size;
        self->in = in;
        swapcontext(&self->context, &scheduler);
    } else {
        if (peer->out_size != in_size)
            abort();
        memcpy(in, peer->out, in_size);
        memcpy(peer->in, out, out_size);
        self->clock_ns = peer->clock_ns = max_u64(self->clock_ns, peer->clock_ns) + LATENCY_NS +
                                          max_u64(in_size, out_size) * NS_A_BYTE;
        peer->awaited = NULL;
        peer->next_ready = ready;
        ready = peer;
    }
    lap_ns();
    return true;
}

static void add_record(struct rank *self, const char *name, uint8_t flags)
{
    static struct counters counters;
    static struct buffer body;
    const struct module *module = &the_schema()->modules[0];
    struct record record = record_named(name, (int)(self - ranks), 0);
    record.flags = flags;
    counters_start(&counters, module);
    counters_add(&counters, module_row(module, "BYTES_WRITTEN"), 0, BYTES);
    for (unsigned row = 0; row < module->row_count; row++)
        if (module->rows[row].kind == ROW_SUM && module->rows[row].unit != UNIT_BYTES && row % 2)
            counters_add(&counters, row, 0, 1 + random_below(100000));
    running = NULL;
    record_pack(&record, &counters, NULL, &body);
    running = self;
    record_set_add(&self->records, &record);
}

/* As in a real job, a rank also has totals that are never merged. */
static void add_records(struct rank *self)
{
    char name[64];
    self->records.schema = the_schema();
    self->records.scope = ACROSS_RANKS;
    for (int i = 0; i < (shares_files ? SHARED_FILES : 1); i++) {
        snprintf(name, sizeof name, "/scratch/run/checkpoint.%d",
                 shares_files ? i : (int)(self - ranks));
        add_record(self, name, 0);
    }
    add_record(self, "totals", RECORD_PER_RANK);
}

static void run_rank(void)
{
    struct rank *self = running;
    struct reduction *reduction = &self->reduction;
    add_records(self);
    reduction->transport = (struct transport){(int)(self - ranks), rank_count, exchange, self};
    reduction->records = &self->records;
    reduction->writer = &self->writer;
    reduction->figures.value[JOB_PROCESSES] = 1;
    self->writer.codec = CODEC_ZLIB;
    lap_ns();
    reduce_records(reduction);
    self->merged_ns = self->clock_ns += lap_ns();
    if (self == ranks)
        log_writer_begin(&self->writer, memfd_create("log", 0),
                         &(struct job){.figures = reduction->figures}, the_schema());
    reduce_gather(reduction);
    if (self == ranks && log_writer_end(&self->writer))
        abort();
    self->clock_ns += lap_ns();
    reduction_free(reduction);
    record_set_free(&self->records);
    log_writer_free(&self->writer);
}

/* A rank starts only when no other can run, which keeps few of them alive at a time. */
static void run_all(void)
{
    for (int number = rank_count - 1; number >= 0; number--) {
        ready = &ranks[number];
        getcontext(&ready->context);
        ready->context.uc_stack = (stack_t){.ss_sp = ready->stack, .ss_size = STACK_SIZE};
        ready->context.uc_link = &scheduler;
        makecontext(&ready->context, run_rank, 0);
        while ((running = ready)) {
            ready = running->next_ready;
            swapcontext(&scheduler, &running->context);
        }
    }
}

static bool log_is_right(void)
{
    struct error error;
    struct counters counters = {0};
    struct spread spread;
    uint64_t records = 0, bytes = 0, count = (uint64_t)rank_count;
    struct log_reader *reader = log_reader_adopt(ranks->writer.fd, &error);
    for (const struct record *record; reader && (record = log_reader_next(reader)); records++) {
        counters_start(&counters, &the_schema()->modules[0]);
        if (!record_unpack(record, &counters, &spread) ||
            (record->rank == SHARED_RANK && spread.ranks != count))
            return false;
        bytes += counters_bytes(&counters);
    }
    return reader && !reader->damaged && reader->job.figures.value[JOB_PROCESSES] == count &&
           records == count + (shares_files ? SHARED_FILES : count) &&
           bytes == count * BYTES * (1 + (shares_files ? SHARED_FILES : 1));
}

int main(int count, char **words)
{
    uint64_t peak = 0, merged_ns = 0;
    if (count != 3)
        return 2;
    rank_count = (int)strtol(words[1], NULL, 10);
    shares_files = !strcmp(words[2], "shared");
    ranks = mmap(NULL, rank_count * sizeof *ranks, PROT_READ | PROT_WRITE,
                 MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (ranks == MAP_FAILED || !the_schema())
        return 1;
    run_all();
    for (int number = 0; number < rank_count; number++) {
        peak = max_u64(peak, ranks[number].peak_memory + sizeof *ranks);
        merged_ns = max_u64(merged_ns, ranks[number].merged_ns);
    }
    printf("%d %s: merged after %.2f ms, written after %.2f ms, %" PRIu64
           " KiB in the largest rank, %" PRIu64 " KiB of log\n",
           rank_count, words[2], (double)merged_ns / 1e6, (double)ranks->clock_ns / 1e6, peak >> 10,
           ranks->writer.offset >> 10);
    return !log_is_right() || peak > 256 << 20;
}
