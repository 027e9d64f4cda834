/* Writes ten ints to the variable "v" of the file "format", through HDF5, NETCDF or PNETCDF. With
 * HDF5 it also reads them back inside a callback. */
#include <mpi.h>

enum { ITEMS = 10 };

static int data[ITEMS];

#if defined(HDF5)
#include <hdf5.h>

static herr_t read_back(hid_t group, const char *name, const H5L_info_t *about, void *context)
{
    (void)about, (void)context;
    hid_t set = H5Dopen2(group, name, H5P_DEFAULT);
    H5Dread(set, H5T_NATIVE_INT, H5S_ALL, H5S_ALL, H5P_DEFAULT, data);
    return H5Dclose(set);
}

static int write_variable(void)
{
    hid_t file = H5Fcreate("format", H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT);
    hid_t space = H5Screate_simple(1, (hsize_t[]){ITEMS}, NULL);
    hid_t set = H5Dcreate2(file, "v", H5T_NATIVE_INT, space, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT);
    H5Dwrite(set, H5T_NATIVE_INT, H5S_ALL, H5S_ALL, H5P_DEFAULT, data);
    H5Dclose(set);
    H5Literate(file, H5_INDEX_NAME, H5_ITER_INC, NULL, read_back, NULL);
    return H5Fclose(file);
}
#elif defined(NETCDF)
#include <netcdf.h>

static int write_variable(void)
{
    int file, dimension, variable;
    nc_create("format", NC_CLOBBER, &file);
    nc_def_dim(file, "x", ITEMS, &dimension);
    nc_def_var(file, "v", NC_INT, 1, &dimension, &variable);
    nc_enddef(file);
    nc_put_var_int(file, variable, data);
    return nc_close(file);
}
#else
#include <pnetcdf.h>

static int write_variable(void)
{
    int file, dimension, variable;
    ncmpi_create(MPI_COMM_WORLD, "format", NC_CLOBBER, MPI_INFO_NULL, &file);
    ncmpi_def_dim(file, "x", ITEMS, &dimension);
    ncmpi_def_var(file, "v", NC_INT, 1, &dimension, &variable);
    ncmpi_enddef(file);
    ncmpi_put_var_int_all(file, variable, data);
    return ncmpi_close(file);
}
#endif

int main(void)
{
    MPI_Init(NULL, NULL);
    return write_variable() || MPI_Finalize();
}
