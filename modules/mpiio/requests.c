/* Non-blocking calls. Each is counted when the program learns that it has ended, and from the
 * status. Its time is what the program spent starting it and waiting for it. */
#include "common/sys.h"
#include "modules/mpiio/mpiio.h"
#include "runtime/output.h"
#include "runtime/trace.h"
#include "runtime/transfer.h"

struct handle_map mpiio_requests;

void mpiio_start(struct call *call, void *handle, enum direction direction, int64_t count,
                 mpi_handle type, const void *request, const struct access *access)
{
    const struct spool_file *file = mpiio_file(call, handle);
    if (!call_on(call, MODULE_MPIIO, file))
        return;
    mpi_handle key = mpi_handle_at(request, 0);
    uint64_t bytes = mpiio_follow(call, handle, direction, STYLE_NON_BLOCKING, access->position,
                                  mpi_bytes(count, type));
    struct request started = {key, file, bytes, access->offset, direction, process->pid};
    if (key == mpi.constants[MPI_NO_REQUEST]) {
        mpiio_count_transfer(call, direction, STYLE_NON_BLOCKING, bytes, access->offset);
        return;
    }
    handle_add(&mpiio_requests, key, &started, sizeof started);
    mpiio_count_start(call, direction, started.asked_bytes);
}

bool mpiio_has_request_among(const void *requests, int count)
{
    for (int i = 0; requests && i < count; i++)
        if (handle_find(&mpiio_requests, mpi_handle_at(requests, (size_t)i)))
            return true;
    return false;
}

static size_t memory_size(size_t count)
{
    return count * (sizeof(struct request) + sizeof(struct mpi_status));
}

static bool take_memory(struct completion *completion, size_t count)
{
    bool is_few = count <= FEW_REQUESTS;
    completion->taken = is_few ? completion->few_taken : sys_allocate(memory_size(count));
    completion->count = completion->taken ? count : 0;
    if (completion->taken)
        completion->statuses =
            is_few ? completion->few_statuses : (struct mpi_status *)(completion->taken + count);
    return completion->taken;
}

/* The requests leave the map before the call, since another thread may get their handles at once.
 */
void *mpiio_before_completion(struct completion *completion, const void *requests, int count,
                              void *statuses, enum status_shape shape)
{
    completion->has_only_files = true;
    if (!take_memory(completion, (size_t)count))
        return statuses;
    for (size_t i = 0; i < completion->count; i++) {
        mpi_handle key = mpi_handle_at(requests, i);
        if (handle_take(&mpiio_requests, key, &completion->taken[i], sizeof(struct request)))
            continue;
        completion->taken[i].key = 0;
        completion->has_only_files &= key == mpi.constants[MPI_NO_REQUEST];
    }
    if (shape == NO_STATUS || (uintptr_t)statuses != mpi.abi->ignored_status)
        return statuses;
    return memset(completion->statuses, 0,
                  (shape == ONE_STATUS ? 1 : completion->count) * sizeof *completion->statuses);
}

/* Within `outer`'s update. Without a status it counts the size that was asked for. */
static void count_end(struct call *outer, const struct request *request, const void *status,
                      int error)
{
    struct call call = *outer;
    if (request->pid != process->pid)
        return;
    call.start = call.end;
    call.bytes[READING] = call.bytes[WRITING] = 0;
    call.error = error;
    if (call_on(&call, MODULE_MPIIO, request->file)) {
        file_calls_of(call.target)->unconfirmed += !status;
        mpiio_count_transfer(&call, request->direction, STYLE_NON_BLOCKING,
                             status ? min_u64(mpi.abi->status_bytes(status), request->asked_bytes)
                                    : request->asked_bytes,
                             request->offset);
    } else {
        call_count_failure(&call);
    }
    trace_completion(&call);
    outer->bytes[request->direction] += call.bytes[request->direction];
}

/* The time of a call that also waits for messages cannot be called I/O. Its event still has it. */
static uint64_t start_of_io(const struct call *call, const struct completion *completion)
{
    return completion->has_only_files ? call->start : call->end;
}

static void count_wait(struct call *call, const struct completion *completion)
{
    const struct request *first = NULL;
    for (size_t i = 0; !first && i < completion->count; i++)
        first = completion->taken[i].key ? &completion->taken[i] : NULL;
    if (!first || !call_on(call, MODULE_MPIIO, first->file))
        return;
    struct call timed = *call;
    timed.start = start_of_io(call, completion);
    transfer_count_time(&timed, first->direction);
}

/* Where there is a status for each request, so is there an error. */
static int error_of_request(int call_error, const void *status, enum status_shape shape)
{
    return call_error && status && shape != ONE_STATUS ? mpi_error_class(mpi_status_error(status))
                                                       : call_error;
}

/* Returns how many have ended, which is when a handle changes. */
static size_t return_unfinished(struct completion *completion, const void *requests)
{
    size_t ended = 0;
    for (size_t i = 0; i < completion->count; i++) {
        struct request *request = &completion->taken[i];
        if (request->key && request->key == mpi_handle_at(requests, i)) {
            handle_add(&mpiio_requests, request->key, request, sizeof *request);
            request->key = 0;
        }
        ended += request->key != 0;
    }
    return ended;
}

void mpiio_complete(struct call *call, struct completion *completion, const void *requests,
                    const void *statuses, enum status_shape shape, const int *done,
                    const int *indices)
{
    int error = call->error;
    call->error = 0; /* a failure is that of one request, which may be a message's */
    count_wait(call, completion);
    size_t places = 0;
    if (return_unfinished(completion, requests))
        places = shape == STATUS_FOR_DONE ? (size_t)*done : completion->count;
    for (size_t place = 0; place < places; place++) {
        const struct request *request =
            &completion->taken[shape == STATUS_FOR_DONE ? (size_t)indices[place] : place];
        size_t offset = shape == ONE_STATUS ? 0 : place * mpi.abi->status_size;
        const void *status = statuses ? (const char *)statuses + offset : NULL;
        if (request->key)
            count_end(call, request, status, error_of_request(error, status, shape));
    }
    if (completion->count > FEW_REQUESTS)
        sys_release(completion->taken, memory_size(completion->count));
}

void mpiio_end_completion(struct call *call, const struct completion *completion)
{
    call->start = start_of_io(call, completion);
    call_end(call);
}

static void count_unfinished(void)
{
    struct call call;
    struct request request;
    size_t bucket = 0;
    if (!mpiio_has_requests() || !call_begin_instant(&call, LAYER_MPIIO))
        return;
    for (mpi_handle key; (key = handle_next_key(&mpiio_requests, &bucket));)
        if (handle_take(&mpiio_requests, key, &request, sizeof request))
            count_end(&call, &request, NULL, 0);
    call_end(&call);
}

__attribute__((constructor(104))) static void prepare_requests(void)
{
    output_before_gathering(count_unfinished);
}
