/* Asks by weak references which functions it has. It is linked with libc alone. */
#include <stdio.h>

#define WEAK __attribute__((weak))
#define SHOW(function) printf("%s: %s\n", #function, (function) ? "present" : "absent")

WEAK int H5open(void), H5Fopen(void), nc_open(void), ncmpi_open(void), MPI_Init(void);
WEAK int fsync(int fd);

static int (*volatile in_table)(void) = nc_open;

int main(void)
{
    SHOW(H5Fopen);
    SHOW(nc_open);
    SHOW(in_table);
    SHOW(ncmpi_open);
    SHOW(MPI_Init);
    SHOW(fsync);
    return H5Fopen ? H5open() : 0; /* as the macro H5F_ACC_RDONLY does */
}
