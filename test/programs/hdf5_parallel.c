/* Known answers for HDF5 over MPI-IO. The file is left for MPI_Finalize to close. */
#include "test/programs/hdf5_calls.h"

enum { EACH = 1000 };

static int data[2 * EACH], rank, ranks;

static void write_share(hid_t file, const char *name, hid_t type, hid_t transfer, bool takes_part)
{
    hid_t space = row_of((hsize_t)ranks * EACH);
    hid_t dataset = create_dataset(file, name, type, H5Scopy(space), DEFAULT);
    OK(H5Sselect_hyperslab(space, H5S_SELECT_SET, DIMS((hsize_t)rank * EACH), NULL, DIMS(EACH),
                           NULL));
    if (!takes_part)
        OK(H5Sselect_none(space));
    write_selected(dataset, space, transfer, data);
    OK(H5Sclose(space));
    OK(H5Dclose(dataset));
}

static void print_answers(hid_t last_transfer)
{
    uint32_t own_causes, causes;
    OK(H5Pget_mpio_no_collective_cause(last_transfer, &own_causes, &causes));
    int bytes = ranks * EACH * 4;
    printf("shared.h5 H5F_OPENS=%d H5F_USE_MPIIO=1 H5F_CLOSES=0 MPIIO_CLOSES=%d\n", ranks, ranks);
    printf("*:/alone H5D_WRITES=%d H5D_BYTES_WRITTEN=%d H5D_LOWER_WRITE_BYTES=%d H5D_RANKS=%d "
           "H5D_USE_MPIIO_COLLECTIVE=0 H5D_ACCESS1_COUNT=%d H5D_ACCESS1_LENGTH_D5=%d "
           "H5D_DATASPACE_NPOINTS=%d\n",
           ranks, bytes, bytes, ranks, ranks, EACH, ranks * EACH);
    printf("*:/together H5D_BYTES_WRITTEN=%d H5D_F_WRITE_AMPLIFICATION=1.000000 "
           "H5D_USE_MPIIO_COLLECTIVE=1 H5D_COLL_WRITES=%d H5D_BROKEN_COLL_WRITES=0\n",
           bytes, ranks);
    printf("*:/first H5D_BYTES_WRITTEN=%d H5D_COLL_WRITES=%d\n", EACH * 4, ranks);
    printf("*:/converted H5D_ASKED_COLL_WRITES=%d H5D_BROKEN_COLL_WRITES=%d "
           "H5D_BROKEN_COLL_CAUSE_%u=%d H5D_BYTES_WRITTEN=%d\n",
           ranks, ranks, causes, ranks, 2 * bytes);
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    hid_t access = OK(H5Pcreate(H5P_FILE_ACCESS)), transfer = OK(H5Pcreate(H5P_DATASET_XFER));
    OK(H5Pset_fapl_mpio(access, MPI_COMM_WORLD, MPI_INFO_NULL));
    OK(H5Pset_all_coll_metadata_ops(access, true));
#if H5_VERSION_GE(1, 14, 1)
    OK(H5Pset_selection_io(transfer, H5D_SELECTION_IO_MODE_OFF)); /* or else it converts together */
#endif
    hid_t file = OK(H5Fcreate("shared.h5", H5F_ACC_TRUNC, DEFAULT, access));
    write_share(file, "alone", H5T_NATIVE_INT, transfer, true);
    OK(H5Pset_dxpl_mpio(transfer, H5FD_MPIO_COLLECTIVE));
    write_share(file, "together", H5T_NATIVE_INT, transfer, true);
    write_share(file, "first", H5T_NATIVE_INT, transfer, rank == 0);
    write_share(file, "converted", H5T_NATIVE_DOUBLE, transfer, true);
    if (rank == 0)
        print_answers(transfer);
    return MPI_Finalize();
}
