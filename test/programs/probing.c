/* Asks for a function of MPI 4 as mpi4py does. Fails unless the answer is the library's own. */
#include <dlfcn.h>
#include <mpi.h>
#include <stddef.h>

extern char newer[] __asm__("MPI_File_write_at_c") __attribute__((weak));

int main(void)
{
    Dl_info library;
    MPI_Init(NULL, NULL);
    dladdr(dlsym(RTLD_DEFAULT, "MPI_Get_version"), &library);
    void *volatile answer = newer;
    void *truth = dlsym(dlopen(library.dli_fname, RTLD_LAZY), "MPI_File_write_at_c");
    return MPI_Finalize() || !answer != !truth;
}
