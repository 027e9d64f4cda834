/* The habits of an MPI job that uses HDF5, NetCDF or PnetCDF. See habits.h. Each rank has some
 * columns of every row of one array. */
#include <hdf5.h>
#include <netcdf.h>
#include <netcdf_par.h>
#include <pnetcdf.h>

#include "habits.h"
#include "ranks.h"

enum { ROWS = 512, COLUMNS = 64 };

static void write_dataset(hid_t memory_type, hsize_t rows_a_call)
{
    hid_t access = H5Pcreate(H5P_FILE_ACCESS), transfer = H5Pcreate(H5P_DATASET_XFER);
    checked(H5Pset_fapl_mpio(access, MPI_COMM_WORLD, MPI_INFO_NULL));
    checked(H5Pset_dxpl_mpio(transfer, H5FD_MPIO_COLLECTIVE));
    hid_t file = checked(H5Fcreate("out", H5F_ACC_TRUNC, H5P_DEFAULT, access));
    hsize_t count[] = {rows_a_call, COLUMNS}, start[] = {0, (hsize_t)rank * COLUMNS};
    hid_t space = H5Screate_simple(2, (hsize_t[]){ROWS, (hsize_t)ranks * COLUMNS}, NULL);
    hid_t memory = H5Screate_simple(2, count, NULL);
    hid_t set = H5Dcreate2(file, "a", H5T_NATIVE_INT, space, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT);
    for (; start[0] < ROWS; start[0] += rows_a_call) {
        checked(H5Sselect_hyperslab(space, H5S_SELECT_SET, start, NULL, count, NULL));
        checked(H5Dwrite(set, memory_type, memory, space, transfer, data));
    }
    checked(H5Dclose(set));
    checked(H5Fclose(file));
}

static void hdf5_conversion(void)
{
    write_dataset(is_bad ? H5T_NATIVE_SHORT : H5T_NATIVE_INT, ROWS);
}

static void hdf5_rows(void)
{
    write_dataset(H5T_NATIVE_INT, is_bad ? 2 : ROWS);
}

static void hdf5_reopening(void)
{
    char name[32];
    snprintf(name, sizeof name, "out.%d", rank);
    for (int step = 0; step < 50; step++) {
        hid_t file = checked(step ? H5Fopen(name, H5F_ACC_RDWR, H5P_DEFAULT)
                                  : H5Fcreate(name, H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT));
        hid_t set = checked(step ? H5Dopen2(file, "a", H5P_DEFAULT)
                                 : H5Dcreate2(file, "a", H5T_NATIVE_INT, H5Screate(H5S_SCALAR),
                                              H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT));
        checked(H5Dwrite(set, H5T_NATIVE_INT, H5S_ALL, H5S_ALL, H5P_DEFAULT, &step));
        checked(H5Dclose(set));
        checked(H5Fclose(file));
    }
}

static void netcdf_syncs(void)
{
    int file, row, variable;
    checked(nc_create_par("out", NC_NETCDF4, MPI_COMM_WORLD, MPI_INFO_NULL, &file));
    checked(nc_def_dim(file, "row", (size_t)ranks * ROWS, &row));
    checked(nc_def_var(file, "a", NC_INT, 1, &row, &variable));
    checked(nc_enddef(file));
    for (size_t step = 0; step < 16; step++) {
        checked(nc_put_var1_int(file, variable, (size_t[]){(size_t)rank * ROWS + step}, &rank));
        checked(is_bad ? nc_sync(file) : 0);
    }
    checked(nc_close(file));
}

static void pnetcdf_rows(void)
{
    int file, axes[2], variable;
    MPI_Offset count[] = {is_bad ? 1 : ROWS, COLUMNS}, start[] = {0, (MPI_Offset)rank * COLUMNS};
    checked(ncmpi_create(MPI_COMM_WORLD, "out", NC_CLOBBER, MPI_INFO_NULL, &file));
    checked(ncmpi_def_dim(file, "row", ROWS, &axes[0]));
    checked(ncmpi_def_dim(file, "column", (MPI_Offset)ranks * COLUMNS, &axes[1]));
    checked(ncmpi_def_var(file, "a", NC_INT, 2, axes, &variable));
    checked(ncmpi_enddef(file));
    checked(is_bad ? ncmpi_begin_indep_data(file) : 0);
    for (; start[0] < ROWS; start[0] += count[0])
        checked((is_bad ? ncmpi_put_vara_int : ncmpi_put_vara_int_all)(file, variable, start, count,
                                                                       (const int *)data));
    checked(ncmpi_close(file));
}

int main(int argc, char **argv)
{
    static const struct habit habits[] = {
        {"hdf5-conversion", hdf5_conversion}, {"hdf5-rows", hdf5_rows},
        {"hdf5-reopening", hdf5_reopening},   {"netcdf-syncs", netcdf_syncs},
        {"pnetcdf-rows", pnetcdf_rows},       {NULL, NULL},
    };
    start_mpi(MPI_THREAD_SINGLE);
    run_habit(habits, argc, argv);
    return MPI_Finalize();
}
