/* From the ranks of a group to those of MPI_COMM_WORLD. */
#include "common/hash.h"
#include "common/sys.h"
#include "modules/mpi/comm.h"

static struct handle_map known_members;
static mpi_handle live_session;

void members_note_session(int result, const void *session)
{
    if (result == MPI_OK && mpi.abi)
        __atomic_store_n(&live_session, mpi_handle_at(session, 0), __ATOMIC_RELAXED);
}

void members_forget_session(const void *session)
{
    if (mpi.abi && session &&
        __atomic_load_n(&live_session, __ATOMIC_RELAXED) == mpi_handle_at(session, 0))
        __atomic_store_n(&live_session, 0, __ATOMIC_RELAXED);
}

static bool get_world_group(mpi_handle *group)
{
    mpi_handle session = __atomic_load_n(&live_session, __ATOMIC_RELAXED);
    int has_world = false;
    if (mpi.Initialized(&has_world) == MPI_OK && has_world)
        return mpi.Comm_group(mpi.constants[MPI_WORLD], group) == MPI_OK;
    return session && mpi.Group_from_session_pset &&
           mpi.Group_from_session_pset(session, "mpi://WORLD", group) == MPI_OK;
}

/* `ranks` has room for twice the size. */
static void translate(mpi_handle group, int size, int *ranks)
{
    mpi_handle world = 0;
    for (int rank = 0; rank < size; rank++) {
        ranks[rank] = UNKNOWN_PEER;
        ranks[size + rank] = rank;
    }
    if (!get_world_group(&world))
        return;
    mpi.Group_translate_ranks(group, size, ranks + size, world, ranks);
    mpi.Group_free(&world);
    for (int rank = 0; rank < size; rank++)
        ranks[rank] = ranks[rank] < 0 ? UNKNOWN_PEER : ranks[rank];
}

static const struct members *add(struct members members)
{
    handle_add(&known_members, members.hash, &members, sizeof members);
    return handle_find(&known_members, members.hash);
}

static bool is_evenly_spaced(const struct members *members, const int *ranks)
{
    for (int rank = 2; rank < members->size; rank++)
        if (ranks[rank] - ranks[rank - 1] != members->stride)
            return false;
    return true;
}

static const struct members *find_or_add(const int *ranks, int size)
{
    size_t bytes = (size_t)size * sizeof *ranks;
    struct members members = {hash_bytes((const char *)ranks, bytes), size, ranks[0],
                              size > 1 ? ranks[1] - ranks[0] : 0, NULL};
    const struct members *known = handle_find(&known_members, members.hash);
    if (known || is_evenly_spaced(&members, ranks))
        return known ? known : add(members);
    int *copy = sys_allocate(bytes);
    if (!copy)
        return NULL;
    members.ranks = memcpy(copy, ranks, bytes);
    return add(members);
}

static const struct members *members_of_group(mpi_handle group)
{
    int size = 0;
    mpi.Group_size(group, &size);
    size_t bytes = 2 * (size_t)size * sizeof(int);
    int *ranks = size > 0 ? sys_allocate(bytes) : NULL;
    if (!ranks)
        return NULL;
    translate(group, size, ranks);
    const struct members *members = find_or_add(ranks, size);
    sys_release(ranks, bytes);
    return members;
}

const struct members *members_of(mpi_handle comm, bool is_remote)
{
    static const struct members nobody;
    const struct members *members = NULL;
    mpi_handle group = 0;
    if ((is_remote ? mpi.Comm_remote_group : mpi.Comm_group)(comm, &group) == MPI_OK) {
        members = members_of_group(group);
        mpi.Group_free(&group);
    }
    if (!members)
        lane_note_loss();
    return members ? members : &nobody;
}
