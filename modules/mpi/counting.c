/* The counters by function, and the matrix of who talks to whom. */
#include <stdio.h>

#include "modules/mpi/comm.h"

/* A tally is exact up to this many values, so a record has no more peers than that. */
enum { PEERS_A_RECORD = TALLY_EXACT, CACHED_PEER_RECORDS = 4096 };

NAME_TABLE(comm_peer_names, {UINT64_MAX, (uint64_t)NO_PEER, "NONE"},
           {UINT64_MAX, (uint64_t)UNKNOWN_PEER, "UNKNOWN"},
           {UINT64_MAX, (uint64_t)ANY_PEER, "UNKNOWN"});

/* Whether MPI's rules keep threads from calling it at once. */
static bool is_serialised, has_session;

void comm_note_threading(int result, bool is_session)
{
    int many = mpi.abi ? mpi.abi->many_threads : 0, level = many;
    has_session |= is_session;
    if (result == MPI_OK && mpi.abi && !has_session)
        mpi.Query_thread(&level);
    __atomic_store_n(&is_serialised, level != many, __ATOMIC_RELAXED);
}

uint64_t comm_next_order(void)
{
    static uint64_t last;
    if (__atomic_load_n(&is_serialised, __ATOMIC_RELAXED))
        return ++last;
    return __atomic_add_fetch(&last, 1, __ATOMIC_RELAXED);
}

NEVER_INLINE const struct spool_file *learn(struct thread *thread, const struct spool_file **known,
                                            const char *name, uint8_t flags)
{
    const struct spool_file *file = file_pseudo(thread, name, flags | RECORD_NOT_A_FILE);
    if (file != void_file)
        __atomic_store_n(known, file, __ATOMIC_RELEASE);
    return file;
}

struct call *comm_count_call(struct call *call, const char *name, const struct spool_file **known)
{
    struct thread *thread = call->target.thread;
    const struct spool_file *function = __atomic_load_n(known, __ATOMIC_ACQUIRE);
    uint64_t time = call_duration(call);
    time -= min_u64(time, thread->frames[call->depth].lower_time);
    call_on(call, MODULE_MPI, LIKELY(function) ? function : learn(thread, known, name, 0));
    struct comm_calls *calls = comm_calls_of(call->target);
    calls->calls++;
    calls->time += time;
    calls->slowest = max_u64(calls->slowest, time);
    return call;
}

NEVER_INLINE const struct spool_file *learn_peers(struct thread *thread,
                                                  const struct spool_file **known, unsigned number)
{
    char name[40];
    snprintf(name, sizeof name, "<peers %u-%u>", number * PEERS_A_RECORD,
             (number + 1) * PEERS_A_RECORD - 1);
    return learn(thread, known, name, RECORD_PER_RANK);
}

/* Its record is NULL for a peer that has no place in the matrix. */
ALWAYS_INLINE struct target matrix_row(const struct call *call, int peer)
{
    static const struct spool_file *cached[CACHED_PEER_RECORDS];
    struct thread *thread = call->target.thread;
    if (UNLIKELY(peer < 0)) {
        comm_traffic_of(call->target)->strangers++;
        return (struct target){thread, NULL};
    }
    unsigned number = (unsigned)peer / PEERS_A_RECORD;
    const struct spool_file *uncached = NULL;
    const struct spool_file **known = number < COUNT_OF(cached) ? &cached[number] : &uncached;
    const struct spool_file *file = __atomic_load_n(known, __ATOMIC_ACQUIRE);
    return target_for(thread, MODULE_MPI, LIKELY(file) ? file : learn_peers(thread, known, number));
}

ALWAYS_INLINE void add_for_peer(struct target row, struct tally *tally, int peer, uint64_t amount)
{
    tally_add(row, tally, (uint64_t)peer);
    tally->count += amount - 1;
}

ALWAYS_INLINE void add_sent(struct call *call, uint64_t bytes)
{
    struct comm_traffic *traffic = comm_traffic_of(call->target);
    traffic->sends++;
    traffic->sent += bytes;
    tally_add(call->target, &traffic->sent_sizes, bytes);
    call_set_moved(call, MOVED_OTHERWISE, bytes, NO_OFFSET);
}

/* After the call's send, if it has one. */
ALWAYS_INLINE void add_received(struct call *call, uint64_t bytes)
{
    struct comm_traffic *traffic = comm_traffic_of(call->target);
    traffic->receives++;
    traffic->received += bytes;
    tally_add(call->target, &traffic->received_sizes, bytes);
    call_set_moved(call, MOVED_OTHERWISE, bytes + (call->moved.how ? call->moved.bytes : 0),
                   NO_OFFSET);
}

void comm_count_send(struct call *call, const struct operation *operation)
{
    if (operation->to == NO_PEER)
        return;
    add_sent(call, operation->sent);
    struct target row = matrix_row(call, operation->to);
    if (!row.record)
        return;
    struct comm_peers *peers = comm_peers_of(row);
    add_for_peer(row, &peers->messages, operation->to, 1);
    add_for_peer(row, &peers->bytes, operation->to, operation->sent);
}

void comm_count_receive(struct call *call, const struct operation *operation)
{
    if (operation->from != NO_PEER)
        add_received(call, operation->received);
}

void comm_count_collective(struct call *call, const struct operation *operation)
{
    if (operation->sent)
        add_sent(call, operation->sent);
    if (operation->received)
        add_received(call, operation->received);
}

void comm_count_access(struct call *call, const struct operation *operation)
{
    comm_count_collective(call, operation);
    struct target row = matrix_row(call, operation->to);
    if (!row.record)
        return;
    struct comm_peers *peers = comm_peers_of(row);
    add_for_peer(row, &peers->accesses, operation->to, 1);
    add_for_peer(row, &peers->put, operation->to, operation->sent);
    add_for_peer(row, &peers->got, operation->to, operation->received);
}

/* Communication is no I/O. So the caller gets only the I/O beneath this call, as it would with the
 * layer off, and no layer's busy time grows but this one's. */
void comm_call_end(struct call *call)
{
    struct thread *thread = call->target.thread;
    struct frame *frame = &thread->frames[call->depth], *caller = frame - 1;
    if (UNLIKELY(call->error))
        call_count_failure(call);
    if (UNLIKELY(caller->layers)) {
        caller->lower_time += frame->lower_time;
        for (enum direction direction = 0; direction < DIRECTIONS; direction++)
            caller->lower_bytes[direction] += frame->lower_bytes[direction];
    }
    busy_add(thread, LAYER_MPI, IO_LAYERS, call->start, call->end);
    call->target.record = NULL; /* nothing is left to count */
    call_end(call);
}

/* The log is written inside MPI_Finalize, so its event can only mark the start. */
void comm_note_finalize(void)
{
    uint64_t start = trace_unmeasured_begin(LAYER_MPI);
    if (start)
        trace_unmeasured_end(LAYER_MPI, start, SIGNATURE("MPI_Finalize -:result"), VALUES(0));
}
