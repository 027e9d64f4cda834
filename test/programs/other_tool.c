/* Another PMPI tool, which says what it has seen. */
#include <mpi.h>
#include <stdio.h>

int MPI_File_close(MPI_File *file)
{
    puts("the tool saw MPI_File_close");
    return PMPI_File_close(file);
}

int MPI_Finalize(void)
{
    puts("the tool saw MPI_Finalize");
    return PMPI_Finalize();
}
