/* An MPI job whose trace is known. The first argument names the scenario. */
#include <fcntl.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static int rank, ranks, fd;

static void write_at(long first, long count)
{
    for (long i = first; i < first + count; i++)
        if (pwrite(fd, "x", 1, i) != 1)
            abort();
}

static void control(void)
{
    write_at(0, 10);
    MPI_Pcontrol(0);
    write_at(10, 10);
    MPI_Pcontrol(1);
    write_at(20, 10);
    MPI_Pcontrol(2);
    write_at(30, 10);
}

/* The ranks take turns, so the offsets must rise with the aligned time. */
static void relay(void)
{
    for (int turn = 0; turn < 10 * ranks; turn++) {
        if (turn % ranks != rank)
            continue;
        if (turn)
            MPI_Recv(NULL, 0, MPI_BYTE, (rank + ranks - 1) % ranks, 0, MPI_COMM_WORLD,
                     MPI_STATUS_IGNORE);
        usleep(100);
        write_at(turn, 1);
        if (turn + 1 < 10 * ranks)
            MPI_Send(NULL, 0, MPI_BYTE, (rank + 1) % ranks, 0, MPI_COMM_WORLD);
    }
    usleep(300000);
}

static void nested(void)
{
    MPI_File file;
    MPI_File_open(MPI_COMM_WORLD, "nested", MPI_MODE_CREATE | MPI_MODE_WRONLY, MPI_INFO_NULL,
                  &file);
    for (int i = 0; i < 6000; i++)
        MPI_File_write_at(file, (MPI_Offset)i * ranks + rank, "x", 1, MPI_CHAR, MPI_STATUS_IGNORE);
    MPI_File_close(&file);
}

static void awaited(void)
{
    static char data[16 << 20];
    MPI_File file;
    MPI_Request request;
    MPI_File_open(MPI_COMM_SELF, "awaited", MPI_MODE_CREATE | MPI_MODE_WRONLY, MPI_INFO_NULL,
                  &file);
    MPI_File_iwrite(file, data, sizeof data, MPI_CHAR, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE); // NOLINT(clang-analyzer-optin.mpi.MPI-Checker)
    MPI_File_close(&file);
}

int main(int count, char **words)
{
    fd = open("data", O_CREAT | O_WRONLY, 0600);
    if (!strcmp(words[1], "around"))
        write_at(0, 20000);
    if (!strcmp(words[1], "failed-exec")) {
        write_at(0, 20000);
        execl("absent", "absent", NULL);
    }
    MPI_Init(&count, &words);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    if (!strcmp(words[1], "control"))
        control();
    else if (!strcmp(words[1], "relay"))
        relay();
    else if (!strcmp(words[1], "nested"))
        nested();
    else if (!strcmp(words[1], "awaited"))
        awaited();
    else
        write_at(20000, 20000);
    MPI_Finalize();
    if (!strcmp(words[1], "around"))
        write_at(40000, 20000);
    return 0;
}
