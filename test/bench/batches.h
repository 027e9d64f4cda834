/* The cases of workload.c. Each makes BATCH calls through one route. */
#ifndef IOSONDE_BENCH_BATCHES_H
#define IOSONDE_BENCH_BATCHES_H

#include <fcntl.h>
#include <mpi.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define CHECK(ok)        \
    do {                 \
        if (!(ok)) {     \
            perror(#ok); \
            exit(1);     \
        }                \
    } while (0)

enum { BATCH = 600, BLOCK = 64, WINDOW = 1 << 20, PATH_LEN = 4096, NAMES = 256, LINE = 32 };

#define DEEP_DIRECTORY "runs/2027/case/mesh/level/block/step/rank/"
#define LINK_TO_DIRECTORY "latest"

/* clang-format off */
#define LIBC_CALLS(X) \
    X(open) X(close) X(write) X(pread) X(pwrite) X(lseek) X(stat) X(fstat) X(unlink) X(rename) \
    X(fopen) X(fclose) X(fwrite) X(fputc) X(fgetc) X(fgets) X(fprintf) X(fscanf) X(rewind)
#define MPI_CALLS(X) X(MPI_Sendrecv) X(MPI_File_open) X(MPI_File_write_at) X(MPI_File_close)
/* clang-format on */

/* One way to reach the libraries: through the profiler, or around it. */
struct route {
    const char *stem;
#define MEMBER(name) __typeof__(name) *name; // NOLINT(bugprone-macro-parentheses)
    LIBC_CALLS(MEMBER)
    MPI_CALLS(MEMBER)
};

struct lane {
    const struct route *via;
    int thread, fd;
    FILE *stream;
    MPI_File handle;
    uint64_t random;
};

static const char *dir;
static int rank, ranks;
static _Alignas(64) _Thread_local char buffer[4096];

static char *name_in(const char *directory, char *path, const struct lane *lane, long n)
{
    snprintf(path, PATH_LEN, "%s/%s.%d.%d.%ld", directory, lane->via->stem, rank, lane->thread, n);
    return path;
}

static char *name(char *path, const struct lane *lane, long n)
{
    return name_in(dir, path, lane, n);
}

static int create_in(const char *directory, const struct lane *lane, long n, int flags)
{
    char path[PATH_LEN];
    int fd = lane->via->open(name_in(directory, path, lane, n), O_CREAT | O_RDWR | flags, 0600);
    CHECK(fd >= 0);
    return fd;
}

static int create(const struct lane *lane, long n)
{
    return create_in(dir, lane, n, 0);
}

static void sequential_writes(struct lane *lane, long first)
{
    for (long i = first; i < first + BATCH; i++)
        CHECK(lane->via->pwrite(lane->fd, buffer, BLOCK, i * BLOCK % WINDOW) == BLOCK);
}

static void random_reads(struct lane *lane, long first)
{
    uint64_t x = lane->random;
    for (long i = first; i < first + BATCH; i++) {
        x ^= x << 13, x ^= x >> 7, x ^= x << 17;
        ssize_t size = 1 + (x >> 40) % 256;
        CHECK(lane->via->pread(lane->fd, buffer, size, x % (WINDOW - 256)) == size);
    }
    lane->random = x;
}

static void seeks_and_writes(struct lane *lane, long first)
{
    for (long i = first / 2; i < (first + BATCH) / 2; i++) {
        lane->via->lseek(lane->fd, i * 3 * BLOCK % WINDOW, SEEK_SET);
        CHECK(lane->via->write(lane->fd, buffer, BLOCK) == BLOCK);
    }
}

static void appends(struct lane *lane, long first)
{
    if (!first) {
        lane->via->close(lane->fd);
        lane->fd = create_in(dir, lane, 0, O_APPEND | O_TRUNC);
    }
    for (int i = 0; i < BATCH; i++)
        CHECK(lane->via->write(lane->fd, buffer, 16) == 16);
}

static void descriptor_stats(struct lane *lane, long first)
{
    struct stat status;
    for (long i = first; i < first + BATCH; i++)
        CHECK(!lane->via->fstat(lane->fd, &status));
}

static void stats_in(const char *directory, struct lane *lane, long first)
{
    char path[PATH_LEN];
    struct stat status;
    for (long i = 0; !first && i < NAMES; i++)
        lane->via->close(create_in(directory, lane, 2 + i, 0));
    for (long i = first; i < first + BATCH; i++)
        CHECK(!lane->via->stat(name_in(directory, path, lane, 2 + i % NAMES), &status));
}

static void stats(struct lane *lane, long first)
{
    stats_in(dir, lane, first);
}

static void deep_stats(struct lane *lane, long first)
{
    stats_in(DEEP_DIRECTORY "../rank", lane, first);
}

static void linked_stats(struct lane *lane, long first)
{
    stats_in(LINK_TO_DIRECTORY, lane, first);
}

static void missing_stats(struct lane *lane, long first)
{
    char path[PATH_LEN];
    struct stat status;
    for (long i = first; i < first + BATCH; i++)
        CHECK(lane->via->stat(name(path, lane, -1 - i % NAMES), &status));
}

static void reopen(struct lane *lane, long first)
{
    for (long i = first / 2; i < (first + BATCH) / 2; i++)
        lane->via->close(create(lane, 2 + i % NAMES));
}

static void deep_reopen(struct lane *lane, long first)
{
    for (long i = first / 2; i < (first + BATCH) / 2; i++)
        lane->via->close(create_in(DEEP_DIRECTORY ".", lane, 2 + i % NAMES, 0));
}

static void many_files(struct lane *lane, long first)
{
    for (long i = first / 3; i < (first + BATCH) / 3; i++) {
        int fd = create(lane, 2 + i);
        CHECK(lane->via->pwrite(fd, buffer, BLOCK, 0) == BLOCK);
        lane->via->close(fd);
    }
}

/* As a checkpoint is replaced. */
static void replacements(struct lane *lane, long first)
{
    char from[PATH_LEN], to[PATH_LEN];
    for (long i = first / 4; i < (first + BATCH) / 4; i++) {
        lane->via->close(create(lane, 2));
        CHECK(!lane->via->rename(name(from, lane, 2), name(to, lane, 3 + i % NAMES)));
        CHECK(!lane->via->unlink(to));
    }
}

static void stream_writes(struct lane *lane, long first)
{
    for (long i = first; i < first + BATCH; i++)
        CHECK(lane->via->fwrite(buffer, 1, 16, lane->stream) == 16);
}

static void character_writes(struct lane *lane, long first)
{
    for (long i = first; i < first + BATCH; i++)
        lane->via->fputc('x', lane->stream);
}

static void formatted_writes(struct lane *lane, long first)
{
    for (long i = first; i < first + BATCH; i++)
        CHECK(lane->via->fprintf(lane->stream, "step %ld: %s\n", i, "done") > 0);
}

/* Before every 40th batch, goes back to the start of enough numbers for 40. */
static void supply_lines(struct lane *lane, long first)
{
    enum { LINES = 40 * BATCH };
    for (int i = 0; !first && i < LINES; i++)
        lane->via->fprintf(lane->stream, "%*d\n", LINE - 1, i);
    if (first % LINES == 0)
        lane->via->rewind(lane->stream);
}

static void character_reads(struct lane *lane, long first)
{
    supply_lines(lane, first);
    for (int i = 0; i < BATCH; i++)
        CHECK(lane->via->fgetc(lane->stream) != EOF);
}

static void line_reads(struct lane *lane, long first)
{
    supply_lines(lane, first);
    for (int i = 0; i < BATCH; i++)
        CHECK(lane->via->fgets(buffer, sizeof buffer, lane->stream));
}

static void formatted_reads(struct lane *lane, long first)
{
    supply_lines(lane, first);
    for (int i = 0, number; i < BATCH; i++)
        CHECK(lane->via->fscanf(lane->stream, "%d", &number) == 1);
}

static void stream_reopen(struct lane *lane, long first)
{
    char path[PATH_LEN];
    for (long i = first / 2; i < (first + BATCH) / 2; i++) {
        FILE *stream = lane->via->fopen(name(path, lane, 2 + i % NAMES), first ? "r" : "w");
        CHECK(stream);
        lane->via->fclose(stream);
    }
}

static void messages(struct lane *lane, long first)
{
    for (long i = first; i < first + BATCH; i++)
        lane->via->MPI_Sendrecv(buffer, 8, MPI_BYTE, (rank + 1) % ranks, 0, buffer + BLOCK, 8,
                                MPI_BYTE, (rank + ranks - 1) % ranks, 0, MPI_COMM_WORLD,
                                MPI_STATUS_IGNORE);
}

/* MPI's own pwrite is seen on both routes, so this gives what the MPI-IO layer adds. */
static void mpi_writes(struct lane *lane, long first)
{
    char path[PATH_LEN];
    if (!first)
        CHECK(!lane->via->MPI_File_open(MPI_COMM_SELF, name(path, lane, 0), MPI_MODE_RDWR,
                                        MPI_INFO_NULL, &lane->handle));
    for (long i = first; i < first + BATCH; i++)
        CHECK(!lane->via->MPI_File_write_at(lane->handle, i * BLOCK % WINDOW, buffer, BLOCK,
                                            MPI_BYTE, MPI_STATUS_IGNORE));
}

enum { MOST_THREADS = 16 };

static const struct workload {
    const char *name;
    void (*batch)(struct lane *lane, long first);
    int threads;
} workloads[] = {
    {"pwrite", sequential_writes, 1},
    {"pwrite-threads", sequential_writes, 2},
    {"pwrite-16-threads", sequential_writes, MOST_THREADS},
    {"pread-random", random_reads, 1},
    {"lseek-write", seeks_and_writes, 1},
    {"append", appends, 1},
    {"fstat", descriptor_stats, 1},
    {"stat", stats, 1},
    {"stat-deep", deep_stats, 1},
    {"stat-symlink", linked_stats, 1},
    {"stat-missing", missing_stats, 1},
    {"reopen", reopen, 1},
    {"reopen-deep", deep_reopen, 1},
    {"many-files", many_files, 1},
    {"replace", replacements, 1},
    {"fwrite", stream_writes, 1},
    {"fwrite-threads", stream_writes, 2},
    {"fputc", character_writes, 1},
    {"fgetc", character_reads, 1},
    {"fgets", line_reads, 1},
    {"fprintf", formatted_writes, 1},
    {"fscanf", formatted_reads, 1},
    {"fopen", stream_reopen, 1},
    {"sendrecv", messages, 1},
    {"mpi-write", mpi_writes, 1},
};

#endif
