/* The work that same_work.F90 and same_work.py also do. It is C and C++. As a LIBRARY it has no
 * main, and as a CALLER it knows nothing of MPI. */
#ifdef CALLER
int work(void);
#else
#include <mpi.h>
#include <stdio.h>
#ifdef __cplusplus
#include <fstream>
#endif

enum { ITEMS = 256, BLOCK = ITEMS * sizeof(int), OWN_BYTES = 1000 };

static int data[ITEMS];

static void write_own_file(int rank)
{
    char name[32];
    snprintf(name, sizeof name, "own.%d", rank);
#ifdef __cplusplus
    std::ofstream(name).write((const char *)data, OWN_BYTES);
#else
    FILE *own = fopen(name, "w");
    fwrite(data, 1, OWN_BYTES, own);
    fclose(own);
#endif
}

int work(void)
{
    int rank, total;
    MPI_File file;
    MPI_Request request;
    MPI_Init(NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Offset start = (MPI_Offset)rank * 3 * BLOCK;
    MPI_File_open(MPI_COMM_WORLD, "shared", MPI_MODE_CREATE | MPI_MODE_RDWR, MPI_INFO_NULL, &file);
    MPI_File_write_at(file, start, data, ITEMS, MPI_INT, MPI_STATUS_IGNORE);
    MPI_File_write_at_all(file, start + BLOCK, data, ITEMS, MPI_INT, MPI_STATUS_IGNORE);
    MPI_File_iwrite_at(file, start + BLOCK + BLOCK, data, ITEMS, MPI_INT, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE); // NOLINT(clang-analyzer-optin.mpi.MPI-Checker)
    MPI_File_read_at(file, start, data, ITEMS, MPI_INT, MPI_STATUS_IGNORE);
    MPI_File_close(&file);
    MPI_Allreduce(&rank, &total, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    write_own_file(rank);
    return MPI_Finalize();
}
#endif

#ifndef LIBRARY
int main(void)
{
    return work();
}
#endif
