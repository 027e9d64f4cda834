/* Gives each communicator and window an id that its ranks agree on without any message. MPI makes
 * them call its constructors in the same order, so each can count those calls for itself. */
#include "common/hash.h"
#include "modules/mpi/comm.h"

/* Ids are exact in a double, which is how many readers of JSON keep numbers. */
enum { WORLD_ID = 1, ID_BITS = 53 };

static struct handle_map communicators, occurrences;

static uint64_t make_id(uint64_t origin, uint64_t number)
{
    return hash_mix(hash_mix(origin) + number) >> (64 - ID_BITS);
}

uint64_t communicator_next_id(uint64_t key, bool side)
{
    uint64_t first = 1, *count = handle_find(&occurrences, key ^ side);
    if (!count)
        handle_add(&occurrences, key ^ side, &first, sizeof first);
    return make_id(key, count ? __atomic_add_fetch(count, 1, __ATOMIC_RELAXED) : first);
}

static struct communicator describe(mpi_handle comm)
{
    struct communicator communicator = {.local = members_of(comm, false)};
    int is_inter = false;
    mpi.Comm_rank(comm, &communicator.rank);
    mpi.Comm_test_inter(comm, &is_inter);
    communicator.is_inter = is_inter;
    communicator.peers = is_inter ? members_of(comm, true) : communicator.local;
    return communicator;
}

/* The same from both sides of an intercommunicator. */
static uint64_t hash_of_groups(const struct communicator *communicator)
{
    return communicator->local->hash + communicator->peers->hash;
}

static struct communicator *stranger(void)
{
    static const struct members nobody;
    static struct communicator unknown = {.peers = &nobody, .local = &nobody};
    return &unknown;
}

/* One that was freed unseen may have had the same handle. */
static struct communicator *keep(mpi_handle handle, const struct communicator *communicator)
{
    struct communicator *kept = handle_find(&communicators, handle);
    if (kept)
        return memcpy(kept, communicator, sizeof *kept);
    handle_add(&communicators, handle, communicator, sizeof *communicator);
    kept = handle_find(&communicators, handle);
    return kept ? kept : stranger();
}

/* A predefined one, or one that was made where no wrapper saw it. */
NEVER_INLINE struct communicator *meet(mpi_handle comm)
{
    struct communicator met = describe(comm);
    met.id = comm == mpi.constants[MPI_WORLD] ? WORLD_ID : make_id(hash_of_groups(&met), 0);
    return keep(comm, &met);
}

struct communicator *communicator_of(mpi_handle comm)
{
    struct communicator *known = handle_find(&communicators, mpi_clean(comm));
    return LIKELY(known) ? known : meet(mpi_clean(comm));
}

static const struct communicator *communicator_of_window(mpi_handle window)
{
    const struct communicator *known = handle_find(&communicators, mpi_clean(window));
    return known ? known : stranger();
}

uint64_t comm_label(const struct call *call, const char *text)
{
    return call->error || !text ? 0 : hash_bytes(text, strlen(text));
}

/* A copy asks MPI nothing, so it serves for a window and for an MPI_Comm_idup in progress. */
void comm_create(struct call *call, struct communicator *made, mpi_handle parent, enum birth birth,
                 uint64_t label, const void *created, const void *request)
{
    *made = *stranger();
    if (call->error)
        return;
    mpi_handle handle = mpi_handle_at(created, 0);
    struct communicator *source = birth == OF_MEMBERS ? NULL : communicator_of(parent);
    uint64_t origin = source ? make_id(source->id, ++source->children) : 0;
    if (handle == mpi.constants[MPI_NO_COMM])
        return;
    *made = birth == COPY_OF_PARENT ? *source : describe(handle);
    made->children = 0;
    made->id = source ? make_id(origin, hash_of_groups(made))
                      : communicator_next_id(make_id(label, hash_of_groups(made)), false);
    keep(handle, made);
    struct operation operation;
    comm_begin(call, &operation);
    operation.comm_id = made->id;
    made->order = operation.order;
    comm_post(call, &operation, 0, request);
}

/* Before the call, since another thread may get the same handle at once. */
void comm_before_free(struct freeing *freeing, const void *handle)
{
    freeing->handle = handle ? mpi_handle_at(handle, 0) : 0;
    if (!handle_take(&communicators, freeing->handle, &freeing->communicator,
                     sizeof freeing->communicator))
        freeing->communicator.id = 0;
}

void comm_free(struct call *call, const struct freeing *freeing)
{
    if (call->error && freeing->communicator.id)
        keep(freeing->handle, &freeing->communicator);
}

void comm_synchronise(struct call *call, struct operation *operation, mpi_handle window, int rank)
{
    if (call->error)
        return;
    const struct communicator *communicator = communicator_of_window(window);
    operation->comm_id = communicator->id;
    operation->to = members_peer(communicator->peers, rank);
}
