/* Annotations over ranks, around MPI-IO, and across both ends of MPI. */
#include <mpi.h>
#include <unistd.h>

#include "include/iosonde/iosonde.h"

/* These calls give MPI the chance to finish a file's request. */
static void talk(int rank)
{
    for (int i = 0; i < 10; i++) {
        usleep(500);
        MPI_Sendrecv_replace(&i, 1, MPI_INT, !rank, 0, !rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    }
}

static void overlap(MPI_File file, MPI_Offset offset, int rank)
{
    static char data[100];
    MPI_Request request;
    iosonde_begin("overlapped");
    for (int way = 0; way < 3; way++) {
        (way == 0   ? MPI_File_iwrite_at(file, offset, data, 100, MPI_BYTE, &request)
         : way == 1 ? MPI_File_iwrite_at_all(file, offset, data, 100, MPI_BYTE, &request)
                    : MPI_File_iread_at(file, offset, data, 70, MPI_BYTE, &request));
        talk(rank);
        MPI_Wait(&request, MPI_STATUS_IGNORE); // NOLINT(clang-analyzer-optin.mpi.MPI-Checker)
    }
    iosonde_end("overlapped");
}

static void write_shared(int rank)
{
    static char data[1000];
    MPI_File file;
    MPI_Request request;
    MPI_Offset offset = rank * (MPI_Offset)sizeof data;
    iosonde_begin("blocking");
    MPI_File_open(MPI_COMM_WORLD, "shared", MPI_MODE_CREATE | MPI_MODE_RDWR, MPI_INFO_NULL, &file);
    MPI_File_write_at_all(file, offset, data, sizeof data, MPI_BYTE, MPI_STATUS_IGNORE);
    iosonde_end("blocking");
    iosonde_begin("pending");
    MPI_File_iwrite_at(file, offset, data, 300, MPI_BYTE, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE); // NOLINT(clang-analyzer-optin.mpi.MPI-Checker)
    iosonde_end("pending");
    overlap(file, offset, rank);
    iosonde_begin("talking");
    talk(rank);
    MPI_Barrier(MPI_COMM_WORLD);
    iosonde_end("talking");
    MPI_File_close(&file);
}

int main(int count, char **words)
{
    int rank;
    iosonde_begin("whole");
    MPI_Init(&count, &words);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    iosonde_register(rank ? "odd" : "even");
    iosonde_instant_id(iosonde_register("collective"));
    iosonde_id rooted = rank ? 0 : iosonde_register("rooted");
    MPI_Bcast(&rooted, 1, MPI_UINT64_T, 0, MPI_COMM_WORLD);
    iosonde_begin_id(rooted);
    write_shared(rank);
    iosonde_end_id(rooted);
    MPI_Finalize();
    iosonde_end("whole");
    if (words[1]) {
        iosonde_begin("late");
        iosonde_end("late");
    }
    return 0;
}
