/* Follows requests to their end. What is sent counts when it starts, and a receive when the
 * program learns that it has ended.
 *
 * An entry stays in the map for the next request with that handle, so a poll only reads it. */
#include "common/sys.h"
#include "modules/mpi/comm.h"

_Static_assert(sizeof(struct pending) <= HANDLE_VALUE_SIZE, "it must fit the map");

static struct handle_map requests_by_handle;

/* Requests that MPI finished at once may all have one handle, so threads may share an entry. */
static void copy_words(void *to, const void *from, size_t size)
{
    typedef uint64_t __attribute__((may_alias)) word;
    for (size_t i = 0; i < size / sizeof(word); i++)
        __atomic_store_n((word *)to + i, __atomic_load_n((const word *)from + i, __ATOMIC_RELAXED),
                         __ATOMIC_RELAXED);
}

/* The order changes first, which disarms a wait for the last request that had this handle. */
void comm_keep(struct handle_map *map, mpi_handle key, const struct pending *pending)
{
    struct pending *kept = handle_find(map, key);
    if (kept) {
        __atomic_store_n(&kept->order, pending->order, __ATOMIC_RELEASE);
        copy_words(&kept->comm_id, &pending->comm_id, sizeof *kept - sizeof kept->order);
    } else if (pending->order || pending->flags & PERSISTENT) {
        handle_add(map, key, pending, sizeof *pending);
    }
}

static const struct spool_file *function_of(const struct call *call)
{
    const struct spool_file *function = ref_get(&call->target.record->file);
    return function ? function : void_file;
}

static void count_start(struct call *call, const struct operation *operation, unsigned flags)
{
    if (flags & SENDS)
        comm_count_send(call, operation);
    if (flags & COLLECTIVE)
        comm_count_collective(call, operation);
}

/* Without a trace, only a receive has anything to tell at its end. */
static uint64_t order_to_follow(const struct operation *operation, unsigned flags)
{
    return !operation->order && flags & RECEIVES ? comm_next_order() : operation->order;
}

void comm_post(struct call *call, struct operation *operation, unsigned flags, const void *request)
{
    if (!(flags & PERSISTENT))
        count_start(call, operation, flags);
    if (!request)
        return;
    if (operation->from == NO_PEER && !(flags & PERSISTENT))
        flags &= ~RECEIVES; /* it may share its handle with sends */
    struct pending pending = {flags & PERSISTENT ? 0 : order_to_follow(operation, flags),
                              operation->comm_id,
                              operation->sent,
                              operation->received,
                              operation->sources,
                              function_of(call),
                              flags & RECEIVES ? operation->from : operation->to,
                              flags & RECEIVES ? operation->received_tag : operation->sent_tag,
                              flags};
    comm_keep(&requests_by_handle, mpi_handle_at(request, 0), &pending);
}

static struct operation operation_of(const struct pending *pending)
{
    bool receives = pending->flags & RECEIVES;
    return (struct operation){.order = pending->order,
                              .comm_id = pending->comm_id,
                              .sent = pending->sent,
                              .received = pending->received,
                              .to = receives ? NO_PEER : pending->peer,
                              .from = receives ? pending->peer : NO_PEER,
                              .sent_tag = pending->tag,
                              .received_tag = pending->tag,
                              .sources = pending->sources};
}

/* A call's effects have no duration and no error of their own. */
static struct call effect_at(const struct call *call, uint64_t moment)
{
    return (struct call){.target = call->target,
                         .start = moment,
                         .end = moment,
                         .layer = call->layer,
                         .depth = call->depth};
}

static void start_one(const struct call *outer, struct pending *pending)
{
    struct call call = effect_at(outer, outer->start);
    struct operation started = operation_of(pending);
    started.order = comm_next_order();
    pending->function = function_of(outer);
    pending->flags &= ~BEING_CANCELLED;
    __atomic_store_n(&pending->order, started.order, __ATOMIC_RELEASE);
    count_start(&call, &started, pending->flags);
    if (pending->flags & SENDS)
        trace_effect(
            &call,
            SIGNATURE("started_send -:result u+comm_id u+order n+to s+sent_tag", &comm_peer_names),
            VALUES(0, started.comm_id, started.order, (uint64_t)started.to,
                   (uint64_t)started.sent_tag));
    else if (pending->flags & RECEIVES)
        trace_effect(&call, SIGNATURE("started_receive -:result u+comm_id u+order"),
                     VALUES(0, started.comm_id, started.order));
    else
        trace_effect(&call, SIGNATURE("started_collective -:result u+comm_id u+order u+received"),
                     VALUES(0, started.comm_id, started.order, started.received));
}

void comm_start(struct call *call, const void *requests, int count)
{
    for (int i = 0; !call->error && i < count; i++) {
        struct pending *pending =
            handle_find(&requests_by_handle, mpi_handle_at(requests, (size_t)i));
        if (pending && pending->flags & PERSISTENT)
            start_one(call, pending);
    }
}

static struct pending *name_request(struct operation *operation, mpi_handle request)
{
    struct pending *pending = handle_find(&requests_by_handle, request);
    operation->order = pending ? __atomic_load_n(&pending->order, __ATOMIC_ACQUIRE) : 0;
    operation->comm_id = operation->order ? pending->comm_id : 0;
    return operation->order ? pending : NULL;
}

void comm_on_request(struct call *call, struct operation *operation, mpi_handle request)
{
    name_request(operation, call->error ? 0 : mpi_clean(request));
}

void comm_cancel(struct call *call, struct operation *operation, const void *request)
{
    struct pending *pending = name_request(operation, call->error ? 0 : mpi_handle_at(request, 0));
    if (pending)
        pending->flags |= BEING_CANCELLED;
}

/* ---- The end of a request */

static void trace_end(const struct call *call, const struct pending *pending, bool is_cancelled)
{
    trace_effect(call,
                 is_cancelled ? SIGNATURE("cancelled_request -:result u+comm_id u+order")
                              : SIGNATURE("completed_request -:result u+comm_id u+order"),
                 VALUES(0, pending->comm_id, pending->order));
}

#define RECEIVE_VALUES " -:result u+comm_id u+order n+from n+received_tag u+received"

/* Without a status it counts what was asked for. That is exact for a partitioned receive. */
static void end_receive(struct call *call, const struct pending *pending, const void *status)
{
    struct operation ended = operation_of(pending);
    bool is_known = pending->flags & PARTITIONED || ended.from == NO_PEER;
    bool is_confirmed = is_known || status;
    call->target = target_for(call->target.thread, MODULE_MPI, pending->function);
    if (is_confirmed && !is_known)
        comm_read_status(&ended, status);
    comm_count_receive(call, &ended);
    if (!is_confirmed)
        comm_traffic_of(call->target)->unconfirmed++;
    trace_effect(call,
                 is_confirmed
                     ? SIGNATURE("completed_receive" RECEIVE_VALUES, &comm_peer_names, &mpi_tags)
                     : SIGNATURE("unconfirmed_receive" RECEIVE_VALUES, &comm_peer_names, &mpi_tags),
                 VALUES(0, ended.comm_id, ended.order, (uint64_t)ended.from,
                        (uint64_t)ended.received_tag, ended.received));
}

/* False if that was done already: requests that MPI finished at once may all have one handle. */
static bool deactivate(const struct awaited *awaited)
{
    uint64_t expected = awaited->was.order;
    __atomic_compare_exchange_n(&awaited->kept->order, &expected, 0, false, __ATOMIC_RELAXED,
                                __ATOMIC_RELAXED);
    return expected;
}

/* The program may be cancelling it in another thread, so for a receive only the status knows. */
static bool was_cancelled(const struct pending *pending, const void *status)
{
    bool can_tell =
        (pending->flags & (RECEIVES | PARTITIONED)) == RECEIVES && pending->peer != NO_PEER;
    if (!status)
        return pending->flags & BEING_CANCELLED;
    return (can_tell || pending->flags & BEING_CANCELLED) && mpi.abi->status_is_cancelled(status);
}

static void end_request(const struct call *outer, const struct awaited *awaited, const void *status,
                        int error)
{
    struct call call = effect_at(outer, outer->end);
    status = awaited->was.flags & LACKS_STATUS ? NULL : status;
    bool is_cancelled = was_cancelled(&awaited->was, status);
    call.error = error;
    if (!deactivate(awaited) && !(awaited->was.flags & RECEIVES))
        return;
    if (awaited->was.flags & RECEIVES && !is_cancelled && comm_has_moved(error))
        end_receive(&call, &awaited->was, status);
    else
        trace_end(&call, &awaited->was, is_cancelled);
}

/* Returns whether the request is followed and active. */
static bool look_at(struct awaited *awaited, mpi_handle handle)
{
    struct pending *kept = handle_find(&requests_by_handle, handle);
    awaited->handle = handle;
    awaited->kept = kept && __atomic_load_n(&kept->order, __ATOMIC_ACQUIRE) ? kept : NULL;
    if (awaited->kept)
        copy_words(&awaited->was, kept, sizeof *kept);
    return awaited->kept;
}

void comm_before_request_free(struct awaited *awaited, const void *request)
{
    look_at(awaited, request ? mpi_handle_at(request, 0) : 0);
}

void comm_request_free(struct call *call, const struct awaited *awaited)
{
    if (!call->error && awaited->kept)
        end_request(call, awaited, NULL, 0);
}

static size_t memory_size(size_t count)
{
    return count * (sizeof(struct awaited) + sizeof(struct mpi_status));
}

/* One block is kept for the next long wait, since a poll cannot afford system calls. */
static struct spare {
    size_t size;
    struct awaited awaited[];
} * spare_block;

static void release_block(struct spare *block)
{
    if (block)
        sys_release(block, sizeof *block + block->size);
}

static struct awaited *take_block(size_t size)
{
    struct spare *block = __atomic_exchange_n(&spare_block, NULL, __ATOMIC_ACQUIRE);
    if (block && block->size >= size)
        return block->awaited;
    release_block(block);
    if (!(block = sys_allocate(sizeof *block + size))) {
        lane_note_loss();
        return NULL;
    }
    block->size = size;
    return block->awaited;
}

static void return_block(struct awaited *awaited)
{
    struct spare *block = (struct spare *)((char *)awaited - offsetof(struct spare, awaited));
    release_block(__atomic_exchange_n(&spare_block, block, __ATOMIC_ACQ_REL));
}

void *comm_before_wait(struct waiting *waiting, const void *requests, int given_count,
                       void *statuses, enum wait_shape shape)
{
    size_t count = requests && given_count > 0 ? (size_t)given_count : 0;
    bool is_few = count <= FEW_AWAITED, has_any = false;
    waiting->awaited = is_few ? waiting->few_awaited : take_block(memory_size(count));
    waiting->count = waiting->awaited ? count : 0;
    for (size_t i = 0; i < waiting->count; i++)
        has_any |= look_at(&waiting->awaited[i], mpi_handle_at(requests, i));
    if (!has_any || (uintptr_t)statuses != mpi.abi->ignored_status)
        return statuses;
    return memset(is_few ? (void *)waiting->few_statuses : waiting->awaited + count, 0,
                  (shape >= FOR_ALL ? count : 1) * mpi.abi->status_size);
}

/* Of the requests that the call may have ended, how many there are to look at. */
static size_t count_places(const struct call *call, const struct waiting *waiting,
                           enum wait_shape shape, const struct wait_answers *answers)
{
    if (call->error &&
        call->error != (shape >= FOR_ALL ? mpi.abi->error_in_status : mpi.abi->truncated))
        return 0;
    if (shape == FOR_SOME)
        return *answers->done > 0 ? (size_t)*answers->done : 0;
    if (!call->error && answers->flag && !*answers->flag)
        return 0;
    return shape == FOR_ALL ? waiting->count : 1;
}

static void end_requests(const struct call *call, struct waiting *waiting, enum wait_shape shape,
                         const struct wait_answers *answers)
{
    size_t places = count_places(call, waiting, shape, answers);
    for (size_t place = 0; place < places; place++) {
        size_t i = answers->indices ? (size_t)answers->indices[place] : place;
        if (i >= waiting->count || !waiting->awaited[i].kept)
            continue;
        const void *status = (const char *)answers->statuses + place * mpi.abi->status_size;
        int error = call->error && shape >= FOR_ALL ? mpi_error_class(mpi_status_error(status))
                                                    : call->error;
        if (error == mpi.abi->pending)
            continue;
        end_request(call, &waiting->awaited[i], status, error);
        waiting->awaited[i].kept = NULL;
    }
}

/* A call that fails may free a request without saying which. */
static void end_vanished(const struct call *call, const struct waiting *waiting,
                         const void *requests)
{
    for (size_t i = 0; i < waiting->count; i++)
        if (waiting->awaited[i].kept && waiting->awaited[i].handle != mpi_handle_at(requests, i))
            end_request(call, &waiting->awaited[i], NULL, call->error);
}

void comm_wait(struct call *call, struct waiting *waiting, enum wait_shape shape,
               struct wait_answers answers)
{
    if (waiting->count)
        end_requests(call, waiting, shape, &answers);
    if (call->error)
        end_vanished(call, waiting, answers.requests);
    if (waiting->count > FEW_AWAITED)
        return_block(waiting->awaited);
}
