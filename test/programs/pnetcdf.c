/* PnetCDF calls with known answers, on any number of ranks up to ROWS. */
#include <pnetcdf.h>
#include <string.h>

#include "ranks.h"

#define AT(...) ((MPI_Offset[]){__VA_ARGS__})
#define BLOCKS(...) ((MPI_Offset *[]){__VA_ARGS__})
#define SHOW(call) fprintf(stderr, "%d\n", call)

enum { ROWS = 4, COLUMNS = 10, MANY = 40 };

static int file, grid, series, scalar, deep;
static double buffer[1000], other[1000];

/* Each of the space-separated COUNTER=VALUE is what one rank adds. */
static void expect_each(const char *name, const char *module, const char *counters)
{
    char counter[64];
    long value;
    for (int used; sscanf(counters, " %63[^=]=%ld%n", counter, &value, &used) == 2;
         counters += used) // NOLINT(cert-err34-c)
        EXPECT(name, "PNETCDF_%s_%s=%ld", module, counter, value * ranks);
}

static void create(void)
{
    int dimensions[MANY];
    MUST(ncmpi_create(MPI_COMM_WORLD, "p.nc", NC_64BIT_DATA, MPI_INFO_NULL, &file));
    MUST(ncmpi_def_dim(file, "time", NC_UNLIMITED, &dimensions[0]));
    MUST(ncmpi_def_dim(file, "y", ROWS, &dimensions[1]));
    MUST(ncmpi_def_dim(file, "x", COLUMNS, &dimensions[2]));
    MUST(ncmpi_def_var(file, "grid", NC_INT, 2, dimensions + 1, &grid));
    MUST(ncmpi_def_var(file, "series", NC_SHORT, 3, dimensions, &series));
    MUST(ncmpi_def_var(file, "scalar", NC_DOUBLE, 0, NULL, &scalar));
    MUST(ncmpi_def_dim(file, "one", 1, &dimensions[0]));
    for (int i = 1; i < MANY; i++)
        dimensions[i] = dimensions[i == 2 || i == MANY - 1 ? 2 : 0];
    MUST(ncmpi_def_var(file, "deep", NC_BYTE, MANY, dimensions, &deep));
    MUST(ncmpi_put_att_text(file, NC_GLOBAL, "title", 2, "hi"));
    MUST(ncmpi_enddef(file));
}

/* The file's bytes are those that the library reports. */
static int close_file(void)
{
    MPI_Offset own[2], all[2];
    MUST(ncmpi_inq_get_size(file, &own[0]));
    MUST(ncmpi_inq_put_size(file, &own[1]));
    MUST(MPI_Allreduce(own, all, 2, MPI_OFFSET, MPI_SUM, MPI_COMM_WORLD));
    EXPECT("p.nc", "PNETCDF_FILE_BYTES_READ=%lld PNETCDF_FILE_BYTES_WRITTEN=%lld",
           (long long)all[0], (long long)all[1]);
    return ncmpi_close(file);
}

static void transfer_by_type(void)
{
    MPI_Datatype three;
    MUST(MPI_Type_contiguous(3, MPI_INT, &three));
    MUST(MPI_Type_commit(&three));
    MUST(ncmpi_get_vard_all(file, grid, three, buffer, 3, MPI_INT));
    MUST(ncmpi_get_vard_all(file, grid, MPI_DATATYPE_NULL, buffer, 0, MPI_INT));
    MUST(MPI_Type_free(&three));
}

static void blocking(void)
{
    MUST(ncmpi_put_var_double_all(file, grid, buffer));
    for (int i = 0; i < 3; i++)
        MUST(ncmpi_put_vara_float_all(file, grid, AT(rank, 0), AT(1, 5), (float *)buffer));
    MUST(ncmpi_put_varn_int_all(file, grid, 2, BLOCKS(AT(rank, 0), AT(rank, 7)),
                                BLOCKS(AT(1, 2), NULL), (int *)buffer));
    MUST(ncmpi_put_vara_all(file, series, AT(0, rank, 0), AT(3, 1, COLUMNS), buffer, 0,
                            MPI_DATATYPE_NULL));
    MUST(ncmpi_get_var_short_all(file, series, (short *)other));
    transfer_by_type();
    MUST(ncmpi_begin_indep_data(file));
    for (int i = 0; i < 2; i++)
        MUST(ncmpi_get_vars_int(file, grid, AT(0, 0), AT(2, 3), AT(2, 3), (int *)buffer));
    MUST(ncmpi_get_varm_int(file, grid, AT(0, 0), AT(2, 2), NULL, AT(1, 2), (int *)buffer));
    MUST(ncmpi_put_var1_int(file, grid, AT(rank, 9), (int *)buffer));
    MUST(ncmpi_put_vara(file, grid, AT(0, 0), AT(1, 1), buffer, 0, MPI_INT));
    MUST(ncmpi_put_vara_double(file, scalar, NULL, NULL, buffer));
    MUST(ncmpi_put_var_schar(file, deep, (signed char *)buffer));
    MUST(ncmpi_end_indep_data(file));
    MUST(ncmpi_sync(file));
    MUST(ncmpi_redef(file));
    MUST(ncmpi_enddef(file));
    MUST(close_file());
    expect_each("p.nc", "FILE",
                "CREATES=1 OPENS=0 CLOSES=1 SYNCS=1 REDEFS=1 ENDDEFS=2 "
                "DEFINE_CALLS=8 ATTR_WRITES=1 INQUIRIES=2 OTHER_META_CALLS=2");
    expect_each("p.nc:grid", "VAR",
                "OPENS=1 COLL_WRITES=5 INDEP_WRITES=2 COLL_READS=2 "
                "INDEP_READS=3 BYTES_WRITTEN=236 BYTES_READ=76 PUT_VAR=1 PUT_VAR1=1 PUT_VARA=4 "
                "PUT_VARN=1 GET_VARD=2 GET_VARS=2 GET_VARM=1 RW_SWITCHES=2 ACCESS1_COUNT=3");
    expect_each("p.nc:series", "VAR", "BYTES_WRITTEN=60 BYTES_READ=240");
    expect_each("p.nc:scalar", "VAR", "BYTES_WRITTEN=8");
    expect_each("p.nc:deep", "VAR", "BYTES_WRITTEN=100");
    EXPECT("p.nc:grid",
           "PNETCDF_VAR_ACCESS1_ACCESS=20 PNETCDF_VAR_ACCESS1_LENGTH_D2=5 "
           "PNETCDF_VAR_ACCESS2_STRIDE_D2=3 PNETCDF_VAR_NPOINTS=%d",
           ROWS * COLUMNS);
    EXPECT("p.nc:series", "PNETCDF_VAR_IS_RECORD_VAR=1 PNETCDF_VAR_DATATYPE_SIZE=%d", 2);
    EXPECT("p.nc:deep", "PNETCDF_VAR_NDIMS=%d", MANY);
}

static void non_blocking(void)
{
    int requests[3], statuses[3];
    MUST(ncmpi_buffer_attach(file, 1000));
    MUST(ncmpi_iput_vara_int(file, grid, AT(rank, 0), AT(1, 6), (int *)buffer, &requests[1]));
    MUST(ncmpi_bput_vars_int(file, series, AT(0, rank, 0), AT(2, 1, 5), AT(1, 1, 2), (int *)buffer,
                             &requests[0]));
    MUST(ncmpi_iput_var1_int(file, grid, AT(rank, 9), (int *)other, &requests[2]));
    MUST(ncmpi_wait_all(file, 2, requests, statuses));
    MUST(ncmpi_cancel(file, 1, &requests[2], statuses));
    MUST(ncmpi_iget_var_int(file, grid, (int *)other, NULL));
    MUST(ncmpi_iput_varn_int(file, grid, 1, BLOCKS(AT(rank, 6)), BLOCKS(AT(1, 2)), (int *)buffer,
                             NULL));
    MUST(ncmpi_iput_vara_int(file, grid, AT(0, 0), AT(0, 0), (int *)buffer, requests));
    REQUIRE(ncmpi_wait(file, NC_REQ_ALL, NULL, NULL) == NC_ENOTINDEP);
    MUST(ncmpi_wait_all(file, NC_PUT_REQ_ALL, NULL, NULL));
    MUST(ncmpi_begin_indep_data(file));
    MUST(ncmpi_wait(file, NC_GET_REQ_ALL, NULL, NULL));
    MUST(ncmpi_end_indep_data(file));
    MUST(ncmpi_wait_all(file, 0, NULL, NULL));
    MUST(ncmpi_buffer_detach(file));
    MUST(ncmpi_iput_var_double(file, scalar, buffer, NULL));
    REQUIRE(close_file() == NC_EPENDING);
    expect_each("p.nc", "FILE", "COLL_WAITS=3 INDEP_WAITS=1 WAIT_FAILURES=1");
    expect_each("p.nc:grid", "VAR",
                "NB_WRITES=4 NB_READS=1 WRITES=3 ABANDONED_WRITES=1 "
                "BYTES_WRITTEN=32 BYTES_READ=160 IPUT_VARA=2 IPUT_VAR1=1 IPUT_VARN=1 IGET_VAR=1 "
                "COLL_WRITES=0 INDEP_WRITES=0 LOWER_READ_BYTES=160");
    expect_each("p.nc:series", "VAR", "NB_WRITES=1 BPUT_VARS=1 BYTES_WRITTEN=20");
    expect_each("p.nc:scalar", "VAR", "NB_WRITES=1 ABANDONED_WRITES=1 BYTES_WRITTEN=0");
}

static void multiple(void)
{
    int variables[] = {grid, series, scalar};
    MUST(ncmpi_mput_vara_double_all(file, 2, variables, BLOCKS(AT(rank, 0), AT(0, rank, 0)),
                                    BLOCKS(AT(1, 3), AT(2, 1, 4)), (double *[]){buffer, other}));
    MUST(ncmpi_mget_var_all(file, 2, variables, (void *[]){buffer, other}, AT(-1, -1),
                            (MPI_Datatype[]){MPI_INT, MPI_SHORT}));
    MUST(close_file());
    expect_each("p.nc", "FILE", "MULTI_CALLS=2");
    expect_each("p.nc:grid", "VAR", "COLL_WRITES=1 PUT_VARA=1 BYTES_WRITTEN=12 BYTES_READ=160");
    expect_each("p.nc:series", "VAR", "COLL_READS=1 GET_VAR=1 BYTES_WRITTEN=16 BYTES_READ=160");
}

static void errors(void)
{
    int id = 77;
    SHOW(ncmpi_put_vara_int_all(file, 99, AT(0), AT(1), (int *)buffer));
    SHOW(ncmpi_get_var_int_all(file, NC_GLOBAL, (int *)buffer));
    SHOW(ncmpi_mput_var_int_all(file, 1, &id, (int *[]){(int *)buffer}));
    SHOW(ncmpi_wait_all(file, 1, &id, NULL));
    SHOW(ncmpi_put_vara_int_all(file, grid, NULL, NULL, (int *)buffer));
    SHOW(ncmpi_put_vara_int_all(file, grid, AT(0, 0), NULL, (int *)buffer));
    SHOW(ncmpi_put_varn_int_all(file, grid, 5, NULL, NULL, (int *)buffer));
    SHOW(ncmpi_iput_vara_int(file, grid, AT(0, 0), AT(-1, 1), (int *)buffer, &id));
    SHOW(ncmpi_put_var1_int(file, grid, AT(0, 0), (int *)buffer));
    REQUIRE(ncmpi_put_var1_double_all(file, grid, AT(0, 0), &(double){1e30}) == NC_ERANGE);
    SHOW(ncmpi_get_var_int_all(-3, 0, (int *)buffer));
    SHOW(ncmpi_open(MPI_COMM_WORLD, "absent.nc", NC_NOWRITE, MPI_INFO_NULL, &id));
    MUST(close_file());
    SHOW(ncmpi_close(file));
    expect_each("p.nc", "FILE", "FAILED_CALLS=4 WAIT_FAILURES=1");
    expect_each("p.nc:grid", "VAR", "FAILED_CALLS=6 WRITES=1 BYTES_WRITTEN=4 NB_WRITES=0");
    expect_each("absent.nc", "FILE", "FAILED_CALLS=1");
}

int main(int count, char **words)
{
    static const char *const names[] = {"blocking", "non_blocking", "multiple", "errors"};
    static void (*const parts[])(void) = {blocking, non_blocking, multiple, errors};
    start_mpi(MPI_THREAD_SINGLE);
    create();
    for (size_t i = 0; count == 2 && i < sizeof names / sizeof *names; i++)
        if (!strcmp(words[1], names[i]))
            parts[i]();
    return MPI_Finalize();
}
