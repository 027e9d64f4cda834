/* The bytes of a collective or one-sided call: what this rank puts in, and what it gets out. Its
 * own block counts too, also with MPI_IN_PLACE. The algorithm that MPI uses makes no difference. */
#include "modules/mpi/comm.h"

static uint64_t block(const struct blocks *blocks, int index)
{
    int64_t count = !blocks->counts                     ? blocks->count
                    : blocks->count_size == sizeof(int) ? ((const int *)blocks->counts)[index]
                                                        : ((const int64_t *)blocks->counts)[index];
    if (count <= 0)
        return 0;
    return mpi_bytes(count,
                     blocks->types ? mpi_handle_at(blocks->types, (size_t)index) : blocks->type);
}

static uint64_t all_blocks(const struct blocks *blocks, int count)
{
    uint64_t bytes = 0;
    if (!blocks->counts)
        return count > 0 ? block(blocks, 0) * (uint64_t)count : 0;
    for (int index = 0; index < count; index++)
        bytes += block(blocks, index);
    return bytes;
}

static bool is_in_place(const void *buffer)
{
    return (uintptr_t)buffer == mpi.abi->in_place;
}

/* For a gather or a scatter: this rank's one block, which may be in place among the `many`. */
static uint64_t own_block(const struct communicator *communicator, const void *buffer,
                          const struct blocks *one, const struct blocks *many)
{
    return is_in_place(buffer) ? block(many, communicator->rank) : block(one, 0);
}

static void measure_rooted(struct operation *operation, const struct collective *given,
                           const struct communicator *communicator)
{
    bool is_root = given->root == (communicator->is_inter ? mpi.abi->root : communicator->rank);
    bool is_leaf = given->root >= 0;
    int size = communicator->peers->size;
    switch (given->pattern) {
    case BROADCAST:
        operation->sent = is_root ? block(given->out, 0) : 0;
        operation->received = is_leaf && !is_root ? block(given->in, 0) : 0;
        break;
    case GATHER:
        operation->sent =
            is_leaf ? own_block(communicator, given->sendbuf, given->out, given->in) : 0;
        operation->received = is_root ? all_blocks(given->in, size) : 0;
        break;
    case SCATTER:
        operation->sent = is_root ? all_blocks(given->out, size) : 0;
        operation->received =
            is_leaf ? own_block(communicator, given->recvbuf, given->in, given->out) : 0;
        break;
    default:
        operation->sent = is_leaf ? block(given->out, 0) : 0;
        operation->received = is_root ? block(given->in, 0) : 0;
    }
}

static void measure_rootless(struct operation *operation, const struct collective *given,
                             const struct communicator *communicator)
{
    int size = communicator->peers->size;
    switch (given->pattern) {
    case ALL_GATHER:
        operation->sent = own_block(communicator, given->sendbuf, given->out, given->in);
        operation->received = all_blocks(given->in, size);
        break;
    case ALL_TO_ALL:
        operation->received = all_blocks(given->in, size);
        operation->sent =
            is_in_place(given->sendbuf) ? operation->received : all_blocks(given->out, size);
        break;
    case REDUCE_SCATTER:
        operation->sent = all_blocks(given->in, communicator->local->size);
        operation->received = block(given->in, communicator->rank);
        break;
    default:
        operation->sent = block(given->out, 0);
        operation->received =
            given->pattern == EXCLUSIVE_SCAN && !communicator->rank ? 0 : operation->sent;
    }
}

/* At the edge of a grid, a block has no neighbour. Returns whether any has one. */
static bool measure_grid(struct operation *operation, const struct collective *given)
{
    int dimensions = 0, neighbors[2];
    bool has_neighbor = false;
    mpi.Cartdim_get(given->comm, &dimensions);
    for (int index = 0; index < 2 * dimensions; index++) {
        if (index % 2 == 0)
            mpi.Cart_shift(given->comm, index / 2, 1, &neighbors[0], &neighbors[1]);
        if (neighbors[index % 2] == mpi.abi->no_process)
            continue;
        has_neighbor = true;
        operation->sent += block(given->out, index);
        operation->received += block(given->in, index);
    }
    return has_neighbor;
}

/* Returns whether this rank sends to anyone. */
static bool measure_graph(struct operation *operation, const struct collective *given, int rank,
                          int topology)
{
    int sources = 0, destinations = 0, is_weighted;
    if (topology == mpi.abi->graph) {
        mpi.Graph_neighbors_count(given->comm, rank, &sources);
        destinations = sources;
    } else {
        mpi.Dist_graph_neighbors_count(given->comm, &sources, &destinations, &is_weighted);
    }
    operation->sent = all_blocks(given->out, destinations);
    operation->received = all_blocks(given->in, sources);
    return destinations;
}

static void measure_neighborhood(struct operation *operation, const struct collective *given,
                                 int rank)
{
    int topology = -1;
    if (mpi.Topo_test(given->comm, &topology) != MPI_OK || topology < 0)
        return;
    bool sends = topology == mpi.abi->cartesian ? measure_grid(operation, given)
                                                : measure_graph(operation, given, rank, topology);
    if (sends && given->pattern == NEIGHBOR_GATHER)
        operation->sent = block(given->out, 0);
}

void comm_collective(struct call *call, struct operation *operation, struct collective collective,
                     const void *request, unsigned flags)
{
    if (call->error)
        return;
    const struct communicator *communicator = communicator_of(collective.comm);
    operation->comm_id = communicator->id;
    if (collective.pattern >= NEIGHBOR_GATHER)
        measure_neighborhood(operation, &collective, communicator->rank);
    else if (collective.pattern >= ALL_GATHER)
        measure_rootless(operation, &collective, communicator);
    else if (collective.pattern != BARRIER)
        measure_rooted(operation, &collective, communicator);
    comm_post(call, operation, flags | COLLECTIVE, request);
    if (flags & PERSISTENT)
        operation->received = 0; /* until it is started */
}

void comm_access(struct call *call, struct operation *operation, mpi_handle window, int rank,
                 const struct blocks *out, const struct blocks *in, const void *request)
{
    if (call->error)
        return;
    comm_synchronise(call, operation, window, rank);
    if (operation->to != NO_PEER) {
        operation->sent = out ? block(out, 0) : 0;
        operation->received = in ? block(in, 0) : 0;
        comm_count_access(call, operation);
    }
    comm_post(call, operation, 0, request);
}
