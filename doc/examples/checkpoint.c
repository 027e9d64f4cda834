/* A simulation's usual I/O: every rank reads one input file, all write a shared checkpoint with
 * MPI-IO, and each keeps a history file in writes that are far too small. The argument is how many.
 *
 *     mpicc checkpoint.c -o checkpoint
 *     iosonde run -o demo.iosonde -- mpiexec -n 4 ./checkpoint 100000
 *     iosonde summary demo.iosonde
 */
#include <fcntl.h>
#include <mpi.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { CELLS = 1 << 17, STEPS = 4, DEFAULT_SAMPLES = 2000 };

static double field[CELLS];

static void require(bool is_done, const char *what)
{
    if (!is_done) {
        perror(what);
        MPI_Abort(MPI_COMM_WORLD, 1);
    }
}

static void write_input(void)
{
    FILE *input = fopen("input.dat", "w");
    require(input && fwrite(field, sizeof field, 1, input) == 1 && !fclose(input), "input.dat");
}

static void read_input(void)
{
    FILE *input = fopen("input.dat", "r");
    require(input && fread(field, sizeof field, 1, input) == 1 && !fclose(input), "input.dat");
}

static void write_checkpoint(int rank, int ranks)
{
    MPI_File file;
    MPI_File_set_errhandler(MPI_FILE_NULL, MPI_ERRORS_ARE_FATAL);
    MPI_File_open(MPI_COMM_WORLD, "checkpoint.dat", MPI_MODE_CREATE | MPI_MODE_WRONLY,
                  MPI_INFO_NULL, &file);
    for (int step = 0; step < STEPS; step++) {
        MPI_Offset offset = (MPI_Offset)sizeof field * (step * ranks + rank);
        MPI_File_write_at_all(file, offset, field, CELLS, MPI_DOUBLE, MPI_STATUS_IGNORE);
    }
    MPI_File_sync(file);
    MPI_File_close(&file);
}

static void write_history(int rank, long samples)
{
    char name[32];
    snprintf(name, sizeof name, "history.%d", rank);
    int fd = open(name, O_WRONLY | O_CREAT | O_TRUNC, 0644);
    for (long i = 0; i < samples; i++)
        require(write(fd, &field[i % CELLS], sizeof *field) == sizeof *field, name);
    close(fd);
}

int main(int argc, char **argv)
{
    int rank, ranks;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    if (rank == 0)
        write_input();
    MPI_Barrier(MPI_COMM_WORLD);
    read_input();
    write_checkpoint(rank, ranks);
    write_history(rank, argc > 1 ? strtol(argv[1], NULL, 10) : DEFAULT_SAMPLES);
    MPI_Finalize();
    return 0;
}
