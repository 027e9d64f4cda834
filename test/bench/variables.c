/* What a profiler adds to a small ncmpi_put_vara or nc_put_vara, with every layer beneath it.
 *
 *   variables pnetcdf|classic|netcdf4 CALLS FILE
 *
 * A library cannot be reached around the profiler's lower layers, so this runs with and without
 * one. It prints the time of a call in the batch at the first percentile, which other load hardly
 * moves.
 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef PNETCDF
#include <pnetcdf.h>
#define API(name) ncmpi_##name
typedef MPI_Offset position;
#else
#include <netcdf.h>
#define API(name) nc_##name
typedef size_t position;
#endif

enum { BATCH = 50, ROWS = 64, COLUMNS = 8 };

static int file, variable;

static void must(int result)
{
    if (result) {
        fprintf(stderr, "%s\n", API(strerror)(result));
        exit(1);
    }
}

static void create(const char *kind, const char *path)
{
    int dimensions[2];
#ifdef PNETCDF
    must(ncmpi_create(MPI_COMM_WORLD, path, NC_CLOBBER, MPI_INFO_NULL, &file));
#else
    must(nc_create(path, strcmp(kind, "netcdf4") ? NC_CLOBBER : NC_NETCDF4, &file));
#endif
    must(API(def_dim)(file, "y", ROWS, &dimensions[0]));
    must(API(def_dim)(file, "x", COLUMNS, &dimensions[1]));
    must(API(def_var)(file, "seen", NC_DOUBLE, 2, dimensions, &variable));
    must(API(enddef)(file));
#ifdef PNETCDF
    (void)kind;
    must(ncmpi_begin_indep_data(file));
#endif
}

static double time_batch(void)
{
    static const double row[COLUMNS];
    double start = MPI_Wtime();
    for (position y = 0; y < BATCH; y++)
        must(API(put_vara_double)(file, variable, (position[]){y, 0}, (position[]){1, COLUMNS},
                                  row));
    return MPI_Wtime() - start;
}

static int least_first(const void *first, const void *second)
{
    double a = *(const double *)first, b = *(const double *)second;
    return (a > b) - (a < b);
}

int main(int count, char **words)
{
    size_t batches = count == 4 ? strtoul(words[2], NULL, 10) / BATCH : 0;
    double *times = batches ? calloc(batches, sizeof *times) : NULL;
    if (!times)
        return 2;
    MPI_Init(&count, &words);
    create(words[1], words[3]);
    for (size_t i = 0; i < batches; i++)
        times[i] = time_batch();
    must(API(close)(file));
    qsort(times, batches, sizeof *times, least_first);
    printf("call_ns=%.1f\n", times[batches / 100] * 1e9 / BATCH);
    free(times);
    return MPI_Finalize();
}
