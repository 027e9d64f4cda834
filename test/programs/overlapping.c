/* Through MPI-IO, rank 1 reads what rank 0 wrote: once before a sync, and once after it. */
#include <mpi.h>

int main(int count, char **words)
{
    static char data[100];
    int rank;
    MPI_File file;
    MPI_Init(&count, &words);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_File_open(MPI_COMM_WORLD, "f", MPI_MODE_CREATE | MPI_MODE_RDWR, MPI_INFO_NULL, &file);
    if (rank == 0)
        MPI_File_write_at(file, 0, data, 100, MPI_BYTE, MPI_STATUS_IGNORE);
    for (MPI_Offset offset = 50; offset >= 0; offset -= 50) {
        MPI_Barrier(MPI_COMM_WORLD);
        if (rank == 1)
            MPI_File_read_at(file, offset, data, 50, MPI_BYTE, MPI_STATUS_IGNORE);
        MPI_Barrier(MPI_COMM_WORLD);
        MPI_File_sync(file);
    }
    MPI_File_close(&file);
    return MPI_Finalize();
}
