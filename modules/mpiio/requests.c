/* Non-blocking calls. Each is counted when the program learns that it has ended, and from the
 * status. Its time is what the program spent starting it and waiting for it. */
#include "common/sys.h"
#include "modules/mpiio/mpiio.h"
#include "runtime/output.h"
#include "runtime/trace.h"
#include "runtime/transfer.h"

struct request {
    const struct spool_file *file;
    uint64_t asked_bytes;
    enum direction direction;
    int pid; /* a forked child has a copy of the map */
};

struct handle_map mpiio_requests;

void mpiio_start(struct call *call, void *handle, enum direction direction, int64_t count,
                 mpi_handle type, const void *request)
{
    const struct spool_file *file = mpiio_file(call, handle);
    if (!call_on(call, MODULE_MPIIO, file))
        return;
    struct request started = {file, mpi_bytes(count, type), direction, process->pid};
    mpi_handle key = mpi_handle_at(request, 0);
    if (key == mpi.constants[MPI_NO_REQUEST]) {
        mpiio_count_transfer(call, direction, STYLE_NON_BLOCKING, started.asked_bytes);
        return;
    }
    handle_add(&mpiio_requests, key, &started, sizeof started);
    transfer_count_time(call, direction);
}

static size_t memory_size(size_t count)
{
    return count * (sizeof(mpi_handle) + sizeof(struct mpi_status));
}

static bool take_memory(struct completion *completion)
{
    completion->before = completion->few_before;
    completion->statuses = completion->few_statuses;
    if (completion->count <= FEW_REQUESTS)
        return true;
    completion->before = sys_allocate(memory_size(completion->count));
    completion->statuses = (struct mpi_status *)(completion->before + completion->count);
    return completion->before;
}

bool mpiio_find_requests(struct completion *completion, const void *requests, int count)
{
    size_t first = 0;
    completion->count = requests && count > 0 ? (size_t)count : 0;
    while (first < completion->count &&
           !handle_find(&mpiio_requests, mpi_handle_at(requests, first)))
        first++;
    if (first == completion->count || !take_memory(completion))
        return false;
    completion->has_only_files = true;
    for (size_t i = 0; i < completion->count; i++) {
        mpi_handle request = mpi_handle_at(requests, i);
        bool is_ours = handle_find(&mpiio_requests, request);
        completion->before[i] = is_ours ? request : 0;
        completion->has_only_files &= is_ours || request == mpi.constants[MPI_NO_REQUEST];
    }
    return true;
}

void *mpiio_own_statuses(struct completion *completion, void *given, enum status_shape shape)
{
    if ((uintptr_t)given != mpi.abi->ignored_status)
        return given;
    return memset(completion->statuses, 0,
                  (shape == ONE_STATUS ? 1 : completion->count) * sizeof *completion->statuses);
}

/* Within `outer`'s update. Without a status it counts the size that was asked for. */
static void count_end(const struct call *outer, mpi_handle key, const void *status)
{
    struct request request;
    struct call call = *outer;
    if (!handle_take(&mpiio_requests, key, &request, sizeof request) || request.pid != process->pid)
        return;
    call.start = call.end;
    call_on(&call, MODULE_MPIIO, request.file);
    file_calls_of(call.target)->unconfirmed += !status;
    mpiio_count_transfer(&call, request.direction, STYLE_NON_BLOCKING,
                         status ? min_u64(mpi.abi->status_bytes(status), request.asked_bytes)
                                : request.asked_bytes);
    trace_completion(&call);
}

/* The time of a call that also waits for messages cannot be called I/O. */
static void count_wait(struct call *call, const struct completion *completion)
{
    const struct request *first = NULL;
    for (size_t i = 0; !first && i < completion->count; i++)
        first = handle_find(&mpiio_requests, completion->before[i]);
    if (!completion->has_only_files)
        call->start = call->end;
    if (first && call_on(call, MODULE_MPIIO, first->file))
        transfer_count_time(call, first->direction);
}

/* A request on a file has ended once its handle has changed. */
void mpiio_complete(struct call *call, struct completion *completion, const void *requests,
                    const void *statuses, enum status_shape shape, const int *done,
                    const int *indices)
{
    count_wait(call, completion);
    bool is_listed = shape == STATUS_FOR_DONE && !call->error;
    size_t count = !is_listed ? completion->count : *done > 0 ? (size_t)*done : 0;
    for (size_t place = 0; place < count; place++) {
        size_t i = is_listed ? (size_t)indices[place] : place;
        size_t offset = shape == ONE_STATUS ? 0 : place * mpi.abi->status_size;
        bool has_status = statuses && (shape != STATUS_FOR_DONE || is_listed);
        if (completion->before[i] && completion->before[i] != mpi_handle_at(requests, i))
            count_end(call, completion->before[i],
                      has_status ? (const char *)statuses + offset : NULL);
    }
    if (completion->before != completion->few_before)
        sys_release(completion->before, memory_size(completion->count));
}

static void count_unfinished(void)
{
    struct call call;
    size_t bucket = 0;
    if (!mpiio_has_requests() || !call_begin_instant(&call, LAYER_MPIIO))
        return;
    for (mpi_handle key; (key = handle_next_key(&mpiio_requests, &bucket));)
        count_end(&call, key, NULL);
    call_end(&call);
}

__attribute__((constructor(104))) static void prepare_requests(void)
{
    output_before_gathering(count_unfinished);
}
