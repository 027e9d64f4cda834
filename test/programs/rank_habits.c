/* The habits of an MPI job. See habits.h. */
#include <sys/file.h>

#include "habits.h"
#include "ranks.h"

enum { PIECE = 256 };

static int create_own(int flags)
{
    char name[32];
    snprintf(name, sizeof name, "out.%d", rank);
    return create(name, flags);
}

static void imbalance(void)
{
    long shares = !is_bad ? 4 : rank == 1 ? 4 + 3 * (ranks - 1) : 1;
    write_range(create_own(0), 0, scale * shares * 4 * MIB, MIB);
}

static void single_writer(void)
{
    long share = scale * 16 * MIB;
    if (!is_bad || !rank)
        write_range(create_own(0), 0, is_bad ? ranks * share : share, MIB);
}

/* The last rank's writes go all the way to the disk. */
static void straggler(void)
{
    write_range(create_own(is_bad && rank == ranks - 1 ? O_DSYNC : 0), 0, scale * 4 * MIB,
                128L * KIB);
}

/* The bad form computes while it holds a lock on the whole file. */
static void lock_wait(void)
{
    int fd = create("out", 0);
    for (long step = 0; step < 20 * scale; step++) {
        checked(is_bad ? flock(fd, LOCK_EX) : 0);
        usleep(1000);
        checked(pwrite(fd, data, MIB, (long)rank * MIB));
        checked(is_bad ? flock(fd, LOCK_UN) : 0);
    }
}

/* Each rank is a little slower than the one before. */
static void noise(void)
{
    int fd = create_own(O_DSYNC);
    write_range(fd, 0, 16L * MIB, 128L * KIB);
    for (int step = 0; step < 30 * rank; step++)
        checked(fsync(fd));
}

/* The ranks' pieces take turns in the file, `spacing` pieces apart. `hints` ends in NULL. */
static MPI_File open_interleaved(int spacing, const char *const *hints)
{
    MPI_File file;
    MPI_Info info;
    MPI_Datatype piece, spaced;
    MUST(MPI_Info_create(&info));
    for (; *hints; hints += 2)
        MUST(MPI_Info_set(info, hints[0], hints[1]));
    MUST(MPI_File_open(MPI_COMM_WORLD, "out", MPI_MODE_CREATE | MPI_MODE_RDWR, info, &file));
    MUST(MPI_Type_contiguous(PIECE, MPI_BYTE, &piece));
    MUST(MPI_Type_create_resized(piece, 0, (MPI_Aint)PIECE * spacing, &spaced));
    MUST(MPI_Type_commit(&spaced));
    MUST(MPI_File_set_view(file, (MPI_Offset)rank * PIECE, MPI_BYTE, spaced, "native", info));
    return file;
}

/* The bad form makes independent calls of `size` bytes, if that is not 0. */
static void write_interleaved(long total, int size, const char *const *hints)
{
    MPI_File file = open_interleaved(ranks, hints);
    for (long done = 0; done < total; done += is_bad && size ? size : MIB)
        MUST(is_bad && size ? MPI_File_write(file, data, size, MPI_BYTE, MPI_STATUS_IGNORE)
                            : MPI_File_write_all(file, data, MIB, MPI_BYTE, MPI_STATUS_IGNORE));
    MUST(MPI_File_close(&file));
}

static void independent_mpiio(void)
{
    write_interleaved(scale * MIB, PIECE, (const char *[]){NULL});
}

static void collective_fallback(void)
{
    write_interleaved(scale * MIB, 0,
                      (const char *[]){"romio_cb_write", is_bad ? "disable" : "enable",
                                       "romio_ds_write", "disable", NULL});
}

/* The ranks meet, find that their ranges do not overlap, and write their pieces one by one. */
static void late_rank(void)
{
    MPI_File file =
        open_interleaved(2 * ranks, (const char *[]){"romio_ds_write", "disable", NULL});
    if (!rank)
        usleep(500000);
    MUST(MPI_File_write_at_all(file, (MPI_Offset)rank * MIB, data, MIB / 4, MPI_BYTE,
                               MPI_STATUS_IGNORE));
    MUST(MPI_File_close(&file));
}

static void amplification(void)
{
    write_interleaved(scale * 4 * MIB, MIB, (const char *[]){"romio_ds_write", "enable", NULL});
}

int main(int argc, char **argv)
{
    static const struct habit habits[] = {
        {"imbalance", imbalance},
        {"single-writer", single_writer},
        {"straggler", straggler},
        {"lock-wait", lock_wait},
        {"noise", noise},
        {"independent-mpiio", independent_mpiio},
        {"collective-fallback", collective_fallback},
        {"late-rank", late_rank},
        {"amplification", amplification},
        {NULL, NULL},
    };
    start_mpi(MPI_THREAD_SINGLE);
    double ms = run_habit(habits, argc, argv), longest = 0;
    MUST(MPI_Reduce(&ms, &longest, 1, MPI_DOUBLE, MPI_MAX, 0, MPI_COMM_WORLD));
    if (!rank)
        printf("ms=%f\n", longest);
    return MPI_Finalize();
}
