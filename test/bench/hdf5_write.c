/* What a profiler adds to a small H5Dwrite. usage: hdf5_write CASE CALLS FILE
 *
 * Batches take turns: one the usual way, and one through HDF5's own entry points, which no profiler
 * sees. added_ns is the median difference for each write, with the selection that comes before it.
 */
#include <dlfcn.h>
#include <hdf5.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { BATCH = 200, ROWS = 64, COLUMNS = 8 };

struct route {
    __typeof__(H5Dwrite) *write;
    __typeof__(H5Sselect_hyperslab) *select;
};

static hid_t dataset, file_space, memory_space;

static double now_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

static double time_batch(const struct route *via)
{
    static const double data[COLUMNS];
    hid_t type = H5T_NATIVE_DOUBLE;
    double start = now_ns();
    for (hsize_t i = 0; i < BATCH; i++) {
        if (file_space != H5S_ALL)
            via->select(file_space, H5S_SELECT_SET, (hsize_t[]){i % ROWS, 0}, NULL,
                        (hsize_t[]){1, COLUMNS}, NULL);
        if (via->write(dataset, type, memory_space, file_space, H5P_DEFAULT, data) < 0)
            exit(1);
    }
    return (now_ns() - start) / BATCH;
}

static int ascending(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static void measure(size_t batches)
{
    Dl_info library;
    double *added = calloc(batches, sizeof *added);
    if (!added || !dladdr((void *)H5get_libversion, &library))
        exit(1);
    void *own = dlopen(library.dli_fname, RTLD_LAZY);
    struct route seen = {H5Dwrite, H5Sselect_hyperslab};
    struct route bare = {dlsym(own, "H5Dwrite"), dlsym(own, "H5Sselect_hyperslab")};
    for (size_t i = 0; i < batches; i++) {
        added[i] = time_batch(&seen);
        added[i] -= time_batch(&bare);
    }
    qsort(added, batches, sizeof *added, ascending);
    printf("added_ns=%.1f bare_ns=%.1f\n", added[batches / 2], time_batch(&bare));
    free(added);
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    if (argc != 4)
        return 2;
    bool is_whole = !strcmp(argv[1], "whole");
    hid_t file = H5Fcreate(argv[3], H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT);
    hid_t space = H5Screate_simple(2, (hsize_t[]){is_whole ? 1 : ROWS, COLUMNS}, NULL);
    dataset =
        H5Dcreate2(file, "d", H5T_NATIVE_DOUBLE, space, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT);
    file_space = is_whole ? H5S_ALL : space;
    memory_space = is_whole ? H5S_ALL : H5Screate_simple(2, (hsize_t[]){1, COLUMNS}, NULL);
    measure(strtoul(argv[2], NULL, 10) / BATCH);
    H5Dclose(dataset);
    H5Fclose(file);
    return MPI_Finalize();
}
