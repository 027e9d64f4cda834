/* Parallel NetCDF on two ranks. The argument is the format: 3 is PnetCDF's, and 4 HDF5's. */
#include <netcdf.h>
#include <netcdf_par.h>

#include "ranks.h"

enum { COLUMNS = 100 };

static int mode, file, alone, together, packed;
static int buffer[4 * COLUMNS];

static void put_row(int variable)
{
    MUST(nc_put_vara_int(file, variable, (size_t[]){(size_t)rank, 0}, (size_t[]){1, COLUMNS},
                         buffer));
}

static void create(void)
{
    int record[2], fixed[2];
    MUST(nc_create_par("p.nc", mode, MPI_COMM_WORLD, MPI_INFO_NULL, &file));
    MUST(nc_def_dim(file, "time", NC_UNLIMITED, &record[0]));
    MUST(nc_def_dim(file, "y", (size_t)ranks, &fixed[0]));
    MUST(nc_def_dim(file, "x", COLUMNS, &fixed[1]));
    record[1] = fixed[1];
    MUST(nc_def_var(file, "alone", NC_INT, 2, fixed, &alone));
    MUST(nc_def_var(file, "together", NC_INT, 2, record, &together));
    MUST(nc_def_var(file, "packed", NC_INT, 2, fixed, &packed));
    for (int i = 0; i < 20; i++) { /* so many that HDF5 keeps them apart from the variable */
        char name[] = {(char)('a' + i), 0};
        MUST(nc_put_att_int(file, alone, name, NC_INT, COLUMNS, buffer));
    }
    if (mode == NC_NETCDF4)
        MUST(nc_def_var_deflate(file, packed, 0, 1, 1));
    MUST(nc_enddef(file));
}

static void write_all(void)
{
    put_row(alone);
    MUST(nc_var_par_access(file, together, NC_COLLECTIVE));
    put_row(together);
    put_row(packed);
    MUST(nc_get_var_int(file, together, buffer));
    MUST(nc_close(file));
}

/* Any collective of ours would hang here, where one rank is ahead of the other. */
static void read_on_one_rank(void)
{
    MUST(nc_open_par("p.nc", NC_NOWRITE, MPI_COMM_WORLD, MPI_INFO_NULL, &file));
    MUST(nc_var_par_access(file, together, NC_COLLECTIVE));
    MUST(nc_var_par_access(file, alone, NC_INDEPENDENT));
    if (rank == 1) {
        MUST(nc_inq_varid(file, "together", &together));
        MUST(nc_inq_varid(file, "alone", &alone));
    }
    MUST(MPI_Barrier(MPI_COMM_WORLD));
    MUST(nc_close(file));
}

int main(int count, char **words)
{
    start_mpi(MPI_THREAD_SINGLE);
    REQUIRE(count == 2 && ranks == 2);
    mode = *words[1] == '4' ? NC_NETCDF4 : NC_64BIT_DATA;
    create();
    write_all();
    read_on_one_rank();
    EXPECT("p.nc", "NETCDF_FILE_CREATES=2 NETCDF_FILE_OPENS=2 NETCDF_FILE_ATTR_WRITES=%d", 40);
    EXPECT("p.nc:alone",
           "NETCDF_VAR_INDEP_WRITES=2 NETCDF_VAR_COLL_WRITES=0 NETCDF_VAR_OPENS=3 "
           "NETCDF_VAR_BYTES_WRITTEN=%d",
           8 * COLUMNS);
    EXPECT("p.nc:together",
           "NETCDF_VAR_COLL_WRITES=2 NETCDF_VAR_COLL_READS=2 "
           "NETCDF_VAR_INDEP_WRITES=0 NETCDF_VAR_BYTES_READ=%d",
           16 * COLUMNS);
    EXPECT("p.nc:packed", "NETCDF_VAR_COLL_WRITES=2 NETCDF_VAR_BYTES_WRITTEN=%d", 8 * COLUMNS);
    return MPI_Finalize();
}
