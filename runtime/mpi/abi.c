#include "runtime/mpi/abi.h"

#include <string.h>

#include "runtime/mpi/library.h"

/* count_lo, then count_hi_and_cancelled, whose lowest bit is the flag */
static uint64_t mpich_status_bytes(const void *status)
{
    uint32_t count[2];
    memcpy(count, status, sizeof count);
    return (uint64_t)(count[1] >> 1) << 32 | count[0];
}

static bool mpich_status_is_cancelled(const void *status)
{
    return ((const int *)status)[1] & 1;
}

/* MPICH, Intel MPI, MVAPICH and Cray MPICH */
const struct mpi_abi mpich_abi = {
    .name = "MPICH",
    .handle_size = sizeof(int),
    .status_size = 20,
    .status_error_offset = 16,
    .status_source_offset = 8,
    .ignored_status = 1,
    .in_place = UINTPTR_MAX,
    .any_source = -2,
    .no_process = -1,
    .root = -3,
    .truncated = 14,
    .error_in_status = 17,
    .pending = 18,
    .cartesian = 2,
    .graph = 1,
    .many_threads = 3,
    .status_is_cancelled = mpich_status_is_cancelled,
    .status_bytes = mpich_status_bytes,
    .values = {[MPI_WORLD] = 0x44000000,
               [MPI_SELF] = 0x44000001,
               [MPI_NO_COMM] = 0x04000000,
               [MPI_NO_OPERATION] = 0x5800000e,
               [MPI_NO_INFO] = 0x1c000000,
               [MPI_NO_REQUEST] = 0x2c000000,
               [MPI_NO_TYPE] = 0x0c000000,
               [MPI_BYTE_TYPE] = 0x4c00010d,
               [MPI_RETURN_ERRORS] = 0x54000001},
};

/* _ucount, after the source, tag, error and cancelled flag */
static uint64_t open_mpi_status_bytes(const void *status)
{
    uint64_t count;
    memcpy(&count, (const char *)status + 4 * sizeof(int), sizeof count);
    return count;
}

static bool open_mpi_status_is_cancelled(const void *status)
{
    return ((const int *)status)[3];
}

const struct mpi_abi open_mpi_abi = {
    .name = "Open MPI",
    .handle_size = sizeof(void *),
    .status_size = 24,
    .status_error_offset = 8,
    .status_source_offset = 0,
    .ignored_status = 0,
    .in_place = 1,
    .any_source = -1,
    .no_process = -2,
    .root = -4,
    .truncated = 15,
    .error_in_status = 18,
    .pending = 19,
    .cartesian = 1,
    .graph = 2,
    .many_threads = 3,
    .status_is_cancelled = open_mpi_status_is_cancelled,
    .status_bytes = open_mpi_status_bytes,
    .symbols = {[MPI_WORLD] = "ompi_mpi_comm_world",
                [MPI_SELF] = "ompi_mpi_comm_self",
                [MPI_NO_COMM] = "ompi_mpi_comm_null",
                [MPI_NO_OPERATION] = "ompi_mpi_op_no_op",
                [MPI_NO_INFO] = "ompi_mpi_info_null",
                [MPI_NO_REQUEST] = "ompi_request_null",
                [MPI_NO_TYPE] = "ompi_mpi_datatype_null",
                [MPI_BYTE_TYPE] = "ompi_mpi_byte",
                [MPI_RETURN_ERRORS] = "ompi_mpi_errors_return"},
};

/* The rest of its status is each implementation's own. */
static uint64_t standard_status_bytes(const void *status)
{
    int64_t count = 0;
    mpi.Get_elements_x(status, standard_abi.values[MPI_BYTE_TYPE], &count);
    return count < 0 ? 0 : (uint64_t)count;
}

static bool standard_status_is_cancelled(const void *status)
{
    int is_cancelled = false;
    mpi.Test_cancelled(status, &is_cancelled);
    return is_cancelled;
}

static int standard_usual_mode(int mode)
{
    /* Its bits are in alphabetical order, from MPI_MODE_APPEND to MPI_MODE_WRONLY. */
    static const int usual_bits[] = {128, 1, 16, 64, 2, 8, MPI_SEQUENTIAL_MODE, 32, 4};
    int usual = 0;
    for (size_t i = 0; i < COUNT_OF(usual_bits); i++)
        usual |= mode & 1 << i ? usual_bits[i] : 0;
    return usual;
}

/* MPI 5.0's, of major version 1 */
const struct mpi_abi standard_abi = {
    .name = "standard ABI",
    .handle_size = sizeof(void *),
    .status_size = 32,
    .status_error_offset = 8,
    .status_source_offset = 0,
    .ignored_status = 0,
    .in_place = 1,
    .any_source = -1,
    .no_process = -3,
    .root = -4,
    .truncated = 15,
    .error_in_status = 19,
    .pending = 18,
    .cartesian = 211,
    .graph = 212,
    .many_threads = 4096,
    .usual_mode = standard_usual_mode,
    .status_is_cancelled = standard_status_is_cancelled,
    .status_bytes = standard_status_bytes,
    .values = {[MPI_WORLD] = 0x101,
               [MPI_SELF] = 0x102,
               [MPI_NO_COMM] = 0x100,
               [MPI_NO_OPERATION] = 0x3d,
               [MPI_NO_INFO] = 0x130,
               [MPI_NO_REQUEST] = 0x180,
               [MPI_NO_TYPE] = 0x200,
               [MPI_BYTE_TYPE] = 0x247,
               [MPI_RETURN_ERRORS] = 0x143},
};
