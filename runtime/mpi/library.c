#include "runtime/mpi/library.h"

#include "common/sys.h"
#include "runtime/mpi/names.h"
#include "runtime/next.h"
#include "runtime/probes.h"

enum { MAX_VERSION_TEXT = 8192 };

struct mpi_library mpi;

#define FUNCTION(name)                                    \
    {                                                     \
        "PMPI_" #name, offsetof(struct mpi_library, name) \
    }

/* Not pointers to the names, which every process would have to relocate. */
static const struct {
    char name[32];
    size_t offset;
} functions[] = {
    FUNCTION(Bcast),
    FUNCTION(Cart_shift),
    FUNCTION(Cartdim_get),
    FUNCTION(Comm_create_keyval),
    FUNCTION(Comm_dup),
    FUNCTION(Comm_free),
    FUNCTION(Comm_group),
    FUNCTION(Comm_rank),
    FUNCTION(Comm_remote_group),
    FUNCTION(Comm_set_attr),
    FUNCTION(Comm_set_errhandler),
    FUNCTION(Comm_size),
    FUNCTION(Comm_split),
    FUNCTION(Comm_test_inter),
    FUNCTION(Dist_graph_neighbors_count),
    FUNCTION(Error_class),
    FUNCTION(Get_elements_x),
    FUNCTION(Graph_neighbors_count),
    FUNCTION(Group_free),
    FUNCTION(Group_size),
    FUNCTION(Group_translate_ranks),
    FUNCTION(Initialized),
    FUNCTION(Iprobe),
    FUNCTION(Query_thread),
    FUNCTION(Recv),
    FUNCTION(Send),
    FUNCTION(Sendrecv),
    FUNCTION(Test_cancelled),
    FUNCTION(Topo_test),
    FUNCTION(Type_size_x),
    FUNCTION(File_get_byte_offset),
    FUNCTION(File_get_position),
    FUNCTION(Group_from_session_pset),
};

/* Negative where the library has an ABI of its own. */
static int standard_abi_version(const void *neighbour)
{
    int (*get_version)(int *, int *) = next_look_up_beside("PMPI_Abi_get_version", neighbour);
    int major = -1, minor;
    return get_version && get_version(&major, &minor) == MPI_OK ? major : -1;
}

static const struct mpi_abi *identify(void)
{
    static char version[MAX_VERSION_TEXT];
    int (*get_version)(char *, int *) = next_look_up("PMPI_Get_library_version");
    int size;
    int standard = get_version ? standard_abi_version(get_version) : -1;
    if (standard >= 0) /* whether MPICH or Open MPI provides it */
        return standard == 1 ? &standard_abi : NULL;
    if (!get_version || get_version(version, &size) != MPI_OK)
        return NULL;
    if (strstr(version, "Open MPI") || strstr(version, "Spectrum"))
        return &open_mpi_abi;
    if (strstr(version, "MPICH") || strstr(version, "Intel(R) MPI") || strstr(version, "MVAPICH"))
        return &mpich_abi;
    return NULL;
}

static bool find_everything(const struct mpi_abi *abi)
{
    for (size_t i = 0; i < COUNT_OF(functions); i++) {
        void *address = next_look_up(functions[i].name);
        if (!address && functions[i].offset < offsetof(struct mpi_library, File_get_byte_offset))
            return false;
        memcpy((char *)&mpi + functions[i].offset, &address, sizeof address);
    }
    for (size_t i = 0; i < MPI_CONSTANTS; i++) {
        const char *symbol = abi->symbols[i];
        mpi.constants[i] = symbol ? (mpi_handle)next_look_up_variable(symbol) : abi->values[i];
        if (!mpi.constants[i])
            return false;
    }
    return true;
}

bool mpi_library_load(void)
{
    probes_correct();
    const struct mpi_abi *abi = mpi.abi ? NULL : identify();
    if (abi && find_everything(abi)) {
        mpi.handle_mask = abi->handle_size == sizeof(uint32_t) ? UINT32_MAX : UINTPTR_MAX;
        if (setting_number(SET_TRACE))
            mpi_names_fill(abi);
        mpi.abi = abi;
    }
    return mpi.abi;
}

void mpi_receive_politely(void *data, size_t size, int peer, int tag, mpi_handle comm)
{
    struct mpi_status status;
    for (int has_come = 0; mpi.Iprobe(peer, tag, comm, &has_come, &status) == MPI_OK && !has_come;)
        SYS(SYS_sched_yield);
    mpi.Recv(data, (int)size, mpi.constants[MPI_BYTE_TYPE], peer, tag, comm, &status);
}

int mpi_error_class(int result)
{
    int class = 0;
    if (result != MPI_OK && (mpi.Error_class(result, &class) != MPI_OK || class <= 0))
        class = MPI_GENERAL_ERROR;
    return class;
}

uint64_t mpi_ask_bytes(int64_t count, mpi_handle type)
{
    int64_t size = 0;
    if (count <= 0 || mpi.Type_size_x(type, &size) != MPI_OK || size < 0)
        return 0;
    return (uint64_t)count * (uint64_t)size;
}
