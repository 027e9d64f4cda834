/* The hooks that mpi.spec calls. They ask MPI only local questions, and only about arguments that
 * a call has just accepted and that matter on this rank: any other query could abort. */
#ifndef IOSONDE_COMM_H
#define IOSONDE_COMM_H

#include "runtime/handles.h"
#include "runtime/mpi/library.h"
#include "runtime/mpi/names.h"

/* A peer is a rank in MPI_COMM_WORLD, or one of these. */
enum { NO_PEER = -1, UNKNOWN_PEER = -2, ANY_PEER = -3 };

extern struct name_table comm_peer_names;

/* What a call moves. This is also what the trace adds to its arguments. */
struct operation {
    uint64_t order; /* 0 without a trace */
    uint64_t comm_id;
    uint64_t sent, received;
    int to, from, sent_tag, received_tag;
    const struct members *sources; /* for a receive from ANY_PEER */
    struct mpi_status status;      /* in place of one that the program ignores */
};

/* ---- members.c */

/* A group's world ranks. Equal groups share one, which is never freed. */
struct members {
    uint64_t hash;
    int size, first, stride;
    const int *ranks; /* NULL if they are evenly spaced */
};

/* Of an intracommunicator, or of one side of an intercommunicator. Never NULL. */
const struct members *members_of(mpi_handle comm, bool is_remote);

void members_note_session(int result, const void *session);
void members_forget_session(const void *session);

static inline int members_peer(const struct members *members, int rank)
{
    if (UNLIKELY(rank < 0 || rank >= members->size))
        return rank == mpi.abi->no_process   ? NO_PEER
               : rank == mpi.abi->any_source ? ANY_PEER
                                             : UNKNOWN_PEER;
    return members->ranks ? members->ranks[rank] : members->first + rank * members->stride;
}

/* ---- communicators.c */

/* Also of a window. */
struct communicator {
    uint64_t id;                 /* the same on all of its ranks */
    uint64_t children;           /* the calls so far that made something from it */
    const struct members *peers; /* the remote group, or the only one */
    const struct members *local;
    uint64_t order; /* of the call that made it */
    int rank;
    bool is_inter;
};

/* Which ranks take part in making a communicator. */
enum birth {
    COPY_OF_PARENT, /* all of the parent's, and it has the same groups */
    PART_OF_PARENT, /* all of the parent's */
    OF_MEMBERS,     /* its own */
};

/* Never NULL. */
struct communicator *communicator_of(mpi_handle comm);

/* An id that is the same wherever `key` comes for the nth time, and differs each time. One
 * process may be both sides of a channel, so each `side` counts for itself. */
uint64_t communicator_next_id(uint64_t key, bool side);

/* `label` tells apart those that threads may make of the same members at once. */
void comm_create(struct call *call, struct communicator *made, mpi_handle parent, enum birth birth,
                 uint64_t label, const void *created, const void *request);
uint64_t comm_label(const struct call *call, const char *text);

struct freeing {
    struct communicator communicator; /* its id is 0 if it was not known */
    mpi_handle handle;
};

void comm_before_free(struct freeing *freeing, const void *handle);
void comm_free(struct call *call, const struct freeing *freeing);

void comm_synchronise(struct call *call, struct operation *operation, mpi_handle window, int rank);

/* ---- counting.c */

/* What MPI calls inside one of its own functions is that function's work. The call is not prepared
 * yet, which gcc -O0 would warn of if it were const. */
ALWAYS_INLINE bool comm_is_outermost(struct call *call)
{
    const struct thread *thread = current_thread;
    unsigned above = thread ? thread->frames[call_depth(thread, call)].layers : 0;
    return mpi.abi && !(above & (BIT(LAYER_MPI) | BIT(LAYER_MPIIO)));
}

void comm_note_threading(int result, bool is_session);
uint64_t comm_next_order(void);

ALWAYS_INLINE void comm_begin(const struct call *call, struct operation *operation)
{
    operation->order = call_is_traced(call) ? comm_next_order() : 0;
    operation->comm_id = operation->sent = operation->received = 0;
    operation->to = operation->from = NO_PEER;
    operation->sent_tag = operation->received_tag = 0;
    operation->sources = NULL;
}

/* Counts the call under the function's name, and gives the call. */
#define COUNTED(name)                                             \
    comm_count_call(call, name, __extension__({                   \
                        static const struct spool_file *function; \
                        &function;                                \
                    }))

struct call *comm_count_call(struct call *call, const char *name, const struct spool_file **known);

/* These count under the call's target, and give the event its bytes. */
void comm_count_send(struct call *call, const struct operation *operation);
void comm_count_receive(struct call *call, const struct operation *operation);
void comm_count_access(struct call *call, const struct operation *operation);
void comm_count_collective(struct call *call, const struct operation *operation);

void comm_call_end(struct call *call);
void comm_note_finalize(void);

/* ---- requests.c */

enum request_flags {
    SENDS = 1,
    RECEIVES = 2,
    COLLECTIVE = 4,
    PERSISTENT = 8,
    PARTITIONED = 16,
    BEING_CANCELLED = 32,
    LACKS_STATUS = 64,
};

/* A request, or a message that a probe has matched. */
struct pending {
    uint64_t order; /* 0 while it is not active */
    uint64_t comm_id, sent, received;
    const struct members *sources;
    const struct spool_file *function; /* the one that started it */
    int peer, tag;                     /* of its receive, if it has one */
    unsigned flags;
};

/* Counts what the call has started, unless that is PERSISTENT, and follows the request if there is
 * one. */
void comm_post(struct call *call, struct operation *operation, unsigned flags, const void *request);

/* Stores a value under a handle, in place of any earlier one. */
void comm_keep(struct handle_map *map, mpi_handle key, const struct pending *pending);

void comm_start(struct call *call, const void *requests, int count);
void comm_cancel(struct call *call, struct operation *operation, const void *request);
void comm_on_request(struct call *call, struct operation *operation, mpi_handle request);

enum wait_shape { FOR_ONE, FOR_ANY, FOR_ALL, FOR_SOME };

enum { FEW_AWAITED = 32 };

/* A request as it was before the call, since another thread may get its handle at once. */
struct awaited {
    struct pending *kept; /* NULL if it is not followed, or not active */
    struct pending was;
    mpi_handle handle;
};

struct waiting {
    size_t count;
    struct awaited *awaited, few_awaited[FEW_AWAITED];
    struct mpi_status few_statuses[FEW_AWAITED];
};

/* Returns the statuses to pass to MPI. */
void *comm_before_wait(struct waiting *waiting, const void *requests, int count, void *statuses,
                       enum wait_shape shape);

/* Where the call has put its answers. Those that it does not have are NULL. */
struct wait_answers {
    const void *requests, *statuses;
    const int *flag, *done, *indices;
};

void comm_wait(struct call *call, struct waiting *waiting, enum wait_shape shape,
               struct wait_answers answers);
void comm_before_request_free(struct awaited *awaited, const void *request);
void comm_request_free(struct call *call, const struct awaited *awaited);

/* ---- messages.c */

struct envelope {
    int64_t count;
    mpi_handle type;
    int rank, tag;
};

#define ENVELOPE(...) (&(const struct envelope){__VA_ARGS__})

static inline void *comm_own_status(void *given, struct operation *operation)
{
    return (uintptr_t)given == mpi.abi->ignored_status ? &operation->status : given;
}

/* A message that was too long for its buffer has still been received. */
static inline bool comm_has_moved(int error)
{
    return LIKELY(!error) || error == mpi.abi->truncated;
}

/* Either envelope may be NULL. A receive ends with its status, or else later with the request. */
void comm_exchange(struct call *call, struct operation *operation, mpi_handle comm,
                   const struct envelope *out, const struct envelope *in, const void *status,
                   const void *request, unsigned flags);
void comm_read_status(struct operation *operation, const void *status);

/* `message` is NULL unless the probe takes the message. */
void comm_probe(struct call *call, struct operation *operation, mpi_handle comm, const int *flag,
                const void *message, const void *status);
void comm_before_matched(struct operation *operation, const void *message);
void comm_receive_matched(struct call *call, struct operation *operation, int64_t count,
                          mpi_handle type, const void *status, const void *request);

/* ---- blocks.c */

/* A buffer's blocks: one size for all, or arrays with an element for each rank or neighbour. */
struct blocks {
    int64_t count;
    mpi_handle type;
    const void *counts, *types;
    size_t count_size;
};

#define EQUAL(count, type) (&(const struct blocks){count, type, NULL, NULL, 0})
#define VARIED(counts, type) (&(const struct blocks){0, type, counts, NULL, sizeof *(counts)})
#define TYPED(counts, types) (&(const struct blocks){0, 0, counts, types, sizeof *(counts)})

enum pattern {
    BARRIER,
    BROADCAST,
    GATHER,
    SCATTER,
    REDUCE,
    ALL_GATHER,
    ALL_TO_ALL,
    ALL_REDUCE,
    EXCLUSIVE_SCAN,
    REDUCE_SCATTER,
    NEIGHBOR_GATHER,
    NEIGHBOR_TO_ALL,
};

struct collective {
    enum pattern pattern;
    mpi_handle comm;
    int root;
    const void *sendbuf, *recvbuf;
    const struct blocks *out, *in;
};

void comm_collective(struct call *call, struct operation *operation, struct collective collective,
                     const void *request, unsigned flags);

/* A one-sided call. Either side may be NULL. */
void comm_access(struct call *call, struct operation *operation, mpi_handle window, int rank,
                 const struct blocks *out, const struct blocks *in, const void *request);

static inline bool comm_is_no_op(mpi_handle op)
{
    return mpi_clean(op) == mpi.constants[MPI_NO_OPERATION];
}

#endif
