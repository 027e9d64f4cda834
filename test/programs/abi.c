/* Checks our table for this MPI against its header and library. */
#include "runtime/mpi/abi.c" // NOLINT(bugprone-suspicious-include)
#include "ranks.h"

struct mpi_library mpi;

#if MPI_ABI_VERSION > 0
static const struct mpi_abi *const abi = &standard_abi;
#elif defined(OPEN_MPI)
static const struct mpi_abi *const abi = &open_mpi_abi;
#else
static const struct mpi_abi *const abi = &mpich_abi;
#endif

static void check_constants(void)
{
    const mpi_handle real[MPI_CONSTANTS] = {
        [MPI_WORLD] = (mpi_handle)MPI_COMM_WORLD,
        [MPI_SELF] = (mpi_handle)MPI_COMM_SELF,
        [MPI_NO_COMM] = (mpi_handle)MPI_COMM_NULL,
        [MPI_NO_OPERATION] = (mpi_handle)MPI_NO_OP,
        [MPI_NO_INFO] = (mpi_handle)MPI_INFO_NULL,
        [MPI_NO_REQUEST] = (mpi_handle)MPI_REQUEST_NULL,
        [MPI_NO_TYPE] = (mpi_handle)MPI_DATATYPE_NULL,
        [MPI_BYTE_TYPE] = (mpi_handle)MPI_BYTE,
        [MPI_RETURN_ERRORS] = (mpi_handle)MPI_ERRORS_RETURN,
    };
    for (int i = 0; i < MPI_CONSTANTS; i++)
        REQUIRE(real[i] == (abi->symbols[i] ? (mpi_handle)dlsym(RTLD_DEFAULT, abi->symbols[i])
                                            : abi->values[i]));
    REQUIRE(MPI_OK == MPI_SUCCESS);
    REQUIRE(MPI_GENERAL_ERROR == MPI_ERR_OTHER || MPI_GENERAL_ERROR == MPI_ERR_INTERN);
}

static int usual_mode(int mode)
{
    return abi->usual_mode ? abi->usual_mode(mode) : mode;
}

static void check_numbers(void)
{
    REQUIRE(abi->in_place == (uintptr_t)MPI_IN_PLACE);
    REQUIRE(abi->any_source == MPI_ANY_SOURCE);
    REQUIRE(abi->no_process == MPI_PROC_NULL);
    REQUIRE(abi->root == MPI_ROOT);
    REQUIRE(abi->truncated == MPI_ERR_TRUNCATE);
    REQUIRE(abi->error_in_status == MPI_ERR_IN_STATUS);
    REQUIRE(abi->pending == MPI_ERR_PENDING);
    REQUIRE(abi->cartesian == MPI_CART);
    REQUIRE(abi->graph == MPI_GRAPH);
    REQUIRE(abi->status_source_offset == offsetof(MPI_Status, MPI_SOURCE));
    REQUIRE(abi->status_source_offset + sizeof(int) == offsetof(MPI_Status, MPI_TAG));
    REQUIRE(abi->many_threads == MPI_THREAD_MULTIPLE);
    REQUIRE(MPI_SEQUENTIAL_MODE == usual_mode(MPI_MODE_SEQUENTIAL));
}

#if MPI_ABI_VERSION > 0
#define HANDLE(name, mpich, symbol, standard) \
    require((intptr_t)(name) == (standard), #name, __LINE__);
#define CONSTANT(table, name, mpich, open_mpi, standard) HANDLE(name, , , standard)
#elif defined(OPEN_MPI)
#define HANDLE(name, mpich, symbol, standard) \
    require((void *)(name) == dlsym(RTLD_DEFAULT, symbol), #name, __LINE__);
#define CONSTANT(table, name, mpich, open_mpi, standard) \
    require((name) == (open_mpi), #name, __LINE__);
#else
static void check_basic_size(MPI_Datatype type)
{
    int size = 0;
    if (mpich_basic_size((unsigned)type))
        MUST(MPI_Type_size(type, &size));
    REQUIRE(size == (int)mpich_basic_size((unsigned)type));
}

#define HANDLE(name, mpich, symbol, standard) \
    check_basic_size(mpich);                  \
    require((unsigned)(name) == (mpich), #name, __LINE__);
#define CONSTANT(table, name, mpich, open_mpi, standard) \
    require((name) == (mpich), #name, __LINE__);
#endif
#define FLAG CONSTANT

static void check_names(void)
{
#include "runtime/mpi/names.def"
#undef FLAG
#define FLAG(table, name, mpich, ...) \
    REQUIRE(strcmp(#table, "ACCESS_MODES") != 0 || usual_mode(name) == (mpich));
#include "runtime/mpi/names.def"
}

static void check_sizes(void)
{
    REQUIRE(abi->handle_size == sizeof(MPI_Comm));
    REQUIRE(abi->handle_size == sizeof(MPI_Info));
    REQUIRE(abi->handle_size == sizeof(MPI_Request));
    REQUIRE(sizeof(void *) == sizeof(MPI_File));
    REQUIRE(abi->status_size == sizeof(MPI_Status));
    REQUIRE(abi->status_error_offset == offsetof(MPI_Status, MPI_ERROR));
    REQUIRE(abi->status_size <= sizeof(struct mpi_status));
    REQUIRE(abi->ignored_status == (uintptr_t)MPI_STATUS_IGNORE);
    REQUIRE(abi->ignored_status == (uintptr_t)MPI_STATUSES_IGNORE);
}

static void check_status(void)
{
    for (MPI_Count count = 0; count < 1LL << 50; count = 3 * count + 1) {
        MPI_Status status;
        memset(&status, 0x55, sizeof status);
        MUST(MPI_Status_set_elements_x(&status, MPI_INT, count));
        MUST(MPI_Status_set_cancelled(&status, count & 1));
        REQUIRE(abi->status_is_cancelled(&status) == (count & 1));
        REQUIRE(abi->status_bytes(&status) == (uint64_t)count * sizeof(int));
    }
}

int main(void)
{
    start_mpi(MPI_THREAD_SINGLE);
    mpi.Get_elements_x = dlsym(RTLD_DEFAULT, "PMPI_Get_elements_x");
    mpi.Test_cancelled = dlsym(RTLD_DEFAULT, "PMPI_Test_cancelled");
    check_constants();
    check_numbers();
    check_names();
    check_sizes();
    check_status();
    return MPI_Finalize();
}
