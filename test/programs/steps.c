/* A job with something for each part of the report: regions, messages, a shared checkpoint and
 * small writes. Every message has a size of its own, so a wrong pairing shows.
 *
 *     steps STEPS SAMPLES
 */
#include <fcntl.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "include/iosonde/iosonde.h"

enum { CELLS = 1 << 18 };

static double field[CELLS], halos[2][CELLS];
static int rank, ranks;

static void require(int is_done)
{
    if (!is_done)
        MPI_Abort(MPI_COMM_WORLD, 1);
}

/* The receives end in the opposite order to that in which they match. */
static void exchange(int step)
{
    MPI_Request requests[2];
    for (int i = 0; i < 2; i++)
        MPI_Irecv(halos[i], CELLS, MPI_DOUBLE, (rank + ranks - 1) % ranks, 7, MPI_COMM_WORLD,
                  &requests[i]);
    for (int i = 0; i < 2; i++)
        MPI_Send(field, 1 + 2 * (step * ranks + rank) + i, MPI_DOUBLE, (rank + 1) % ranks, 7,
                 MPI_COMM_WORLD);
    MPI_Wait(&requests[1], MPI_STATUS_IGNORE);
    MPI_Wait(&requests[0], MPI_STATUS_IGNORE);
}

static void checkpoint(MPI_File file, int step)
{
    MPI_Offset offset = (MPI_Offset)sizeof field * (step * ranks + rank);
    iosonde_begin("checkpoint");
    require(!MPI_File_write_at_all(file, offset, field, CELLS, MPI_DOUBLE, MPI_STATUS_IGNORE));
    require(!MPI_File_read_at(file, offset, field, CELLS / 2, MPI_DOUBLE, MPI_STATUS_IGNORE));
    iosonde_end("checkpoint");
}

static void write_history(int fd, long samples)
{
    iosonde_begin("history");
    for (long i = 0; i < samples; i++)
        require(write(fd, field, sizeof *field) == sizeof *field);
    iosonde_end("history");
}

int main(int count, char **words)
{
    char name[32];
    MPI_File file;
    MPI_Init(&count, &words);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    require(count == 3);
    snprintf(name, sizeof name, "history.%d", rank);
    int fd = open(name, O_WRONLY | O_CREAT | O_TRUNC, 0644);
    require(!MPI_File_open(MPI_COMM_WORLD, "checkpoint.dat", MPI_MODE_CREATE | MPI_MODE_RDWR,
                           MPI_INFO_NULL, &file));
    for (int step = 0; step < strtol(words[1], NULL, 10); step++) {
        iosonde_begin("solve");
        usleep(20000);
        exchange(step);
        iosonde_end("solve");
        iosonde_instant("converged");
        write_history(fd, strtol(words[2], NULL, 10));
        checkpoint(file, step);
    }
    MPI_File_close(&file);
    close(fd);
    return MPI_Finalize();
}
