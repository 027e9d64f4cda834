/* POSIX AIO and the kernel's queues. A request's bytes are counted when the program learns its
 * result. Its time is what the program spent starting it and waiting for it. */
#include "modules/posix/posix.h"
#include "runtime/handles.h"
#include "runtime/trace.h"
#include "runtime/transfer.h"

struct pending {
    const struct spool_file *file; /* the descriptor may be closed before the end */
    uint64_t offset;
    uintptr_t addresses;
    int fd;
    enum direction direction;
    enum layer opener;
};

_Static_assert(sizeof(struct pending) <= HANDLE_VALUE_SIZE, "it is kept in a handle map");

static struct handle_map requests_in_flight;

/* Before the real call, since another thread may see the result before that call returns. */
static void expect(const void *key, struct pending request, struct aio_batch *batch)
{
    struct call call;
    if (!descriptor_is_watched(request.fd) || !call_begin_instant(&call, LAYER_POSIX))
        return;
    const struct descriptor *descriptor = descriptor_at(request.fd);
    request.file = descriptor_file(&call, request.fd);
    request.opener = descriptor ? descriptor->opener : LAYER_COUNT;
    call_on(&call, MODULE_POSIX, request.file);
    upkeep_of(call.target)->aio_starts++;
    handle_add(&requests_in_flight, (uintptr_t)key, &request, sizeof request);
    call_end(&call);
    if (batch->fd < 0)
        *batch = (struct aio_batch){request.fd, request.direction};
}

/* MPI finishes a non-blocking call's AIO inside any of its calls, so the bytes go to the layer that
 * opened the file, whichever call is in progress. */
static void credit_opener(struct call *call, const struct pending *request)
{
    if (request->opener != LAYER_MPIIO)
        return;
    struct target above = target_for(call->target.thread, MODULE_MPIIO, request->file);
    lower_of(above, request->direction)->bytes += call->bytes[request->direction];
    call->bytes[request->direction] = 0;
}

/* Under O_APPEND a write ignores its offset. The file's size tells where it went. */
static uint64_t offset_of(const struct pending *request, uint64_t bytes)
{
    struct descriptor *descriptor = descriptor_at(request->fd);
    bool appends = request->direction == WRITING && descriptor && descriptor->appends &&
                   descriptor->file == request->file;
    return appends ? posix_ask_offset(descriptor, request->fd, WRITING, bytes, AT_END)
                   : request->offset;
}

/* Within `outer`'s update. `result` is a count of bytes, or -errno. */
static void count_end(struct call *outer, const struct pending *request, int64_t result)
{
    struct call call = *outer;
    call.start = call.end;
    call.bytes[READING] = call.bytes[WRITING] = 0;
    call.error = result < 0 ? (int)-result : 0;
    if (call_on(&call, MODULE_POSIX, request->file)) {
        posix_count_transfer(&call, request->direction, (uint64_t)result, request->addresses,
                             offset_of(request, (uint64_t)result), request->file->block_size);
        credit_opener(&call, request);
    } else {
        call_count_failure(&call);
    }
    trace_completion(&call);
    upkeep_of(call.target)->aio_ends++;
    outer->bytes[request->direction] += call.bytes[request->direction];
}

static void withdraw(struct call *call, const void *key)
{
    struct pending request;
    if (handle_take(&requests_in_flight, (uintptr_t)key, &request, sizeof request))
        upkeep_of(target_for(call->target.thread, MODULE_POSIX, request.file))->aio_ends++;
}

static void count_wait(struct call *call, const struct aio_batch *batch)
{
    if (batch->fd >= 0 && call_on(call, MODULE_POSIX, descriptor_file(call, batch->fd)))
        transfer_count_time(call, batch->direction);
}

static void expect_aiocb(const struct aiocb *request, enum direction direction,
                         struct aio_batch *batch)
{
    expect(request,
           (struct pending){.offset = (uint64_t)request->aio_offset,
                            .addresses = (uintptr_t)request->aio_buf,
                            .fd = request->aio_fildes,
                            .direction = direction},
           batch);
}

void posix_aio_expect(const struct aiocb *request, enum direction direction,
                      struct aio_batch *batch)
{
    batch->fd = -1;
    expect_aiocb(request, direction, batch);
}

void posix_aio_started(struct call *call, const struct aiocb *request,
                       const struct aio_batch *batch)
{
    if (call->error)
        withdraw(call, request);
    count_wait(call, batch);
}

void posix_aio_expect_list(struct aio_batch *batch, struct aiocb *const *requests, int count)
{
    batch->fd = -1;
    for (int i = 0; i < count; i++)
        if (requests[i] && requests[i]->aio_lio_opcode != LIO_NOP)
            expect_aiocb(requests[i], requests[i]->aio_lio_opcode == LIO_READ ? READING : WRITING,
                         batch);
}

/* The fields are those that aio_error and aio_return read. */
static bool take_finished(const struct aiocb *aiocb, struct pending *request, int64_t *result)
{
    if (!handle_find(&requests_in_flight, (uintptr_t)aiocb))
        return false;
    int error = __atomic_load_n(&aiocb->__error_code, __ATOMIC_ACQUIRE);
    *result = error ? -error : aiocb->__return_value;
    return error != EINPROGRESS &&
           handle_take(&requests_in_flight, (uintptr_t)aiocb, request, sizeof *request);
}

static void count_finished(struct call *call, struct aiocb *const *requests, int count)
{
    struct pending request;
    int64_t result;
    for (int i = 0; i < count; i++)
        if (take_finished(requests[i], &request, &result))
            count_end(call, &request, result);
}

void posix_aio_suspended(struct call *call, const struct aio_batch *batch,
                         struct aiocb *const *requests, int count)
{
    count_finished(call, requests, count);
    count_wait(call, batch);
}

void posix_aio_started_list(struct call *call, const struct aio_batch *batch,
                            struct aiocb *const *requests, int count, int wait)
{
    if (wait == LIO_WAIT)
        count_finished(call, requests, count);
    for (int i = 0; wait != LIO_WAIT && wait != LIO_NOWAIT && i < count; i++)
        withdraw(call, requests[i]);
    if (call->error == EIO) /* it only says that one of the requests failed */
        call->error = 0;
    count_wait(call, batch);
}

bool posix_aio_find_awaited(struct aio_batch *batch, struct aiocb *const *requests, int count)
{
    for (int i = 0; i < count; i++) {
        const struct pending *request = handle_find(&requests_in_flight, (uintptr_t)requests[i]);
        if (request) {
            *batch = (struct aio_batch){request->fd, request->direction};
            return true;
        }
    }
    return false;
}

void posix_aio_check(const struct aiocb *aiocb)
{
    struct pending request;
    int64_t result;
    struct call call;
    if (take_finished(aiocb, &request, &result) && call_begin_instant(&call, LAYER_POSIX)) {
        count_end(&call, &request, result);
        call_on(&call, MODULE_POSIX, request.file);
        call_end(&call);
    }
}

bool posix_aio_is_awaited_by_mpi(const struct aiocb *aiocb)
{
    const struct pending *request = handle_find(&requests_in_flight, (uintptr_t)aiocb);
    return request && request->opener == LAYER_MPIIO;
}

void posix_queue_expect(struct aio_batch *batch, struct iocb *const *requests, long count)
{
    batch->fd = -1;
    for (long i = 0; i < count && requests[i]; i++) {
        const struct iocb *request = requests[i];
        unsigned command = request->aio_lio_opcode;
        bool is_vector = command == IOCB_CMD_PREADV || command == IOCB_CMD_PWRITEV;
        bool is_read = command == IOCB_CMD_PREAD || command == IOCB_CMD_PREADV;
        if (!is_vector && !is_read && command != IOCB_CMD_PWRITE)
            continue;
        uintptr_t addresses = is_vector ? posix_addresses((const void *)(uintptr_t)request->aio_buf,
                                                          (int)request->aio_nbytes)
                                        : request->aio_buf;
        expect(request,
               (struct pending){.offset = (uint64_t)request->aio_offset,
                                .addresses = addresses,
                                .fd = (int)request->aio_fildes,
                                .direction = is_read ? READING : WRITING},
               batch);
    }
}

void posix_queue_submitted(struct call *call, const struct aio_batch *batch,
                           struct iocb *const *requests, long count, long accepted)
{
    for (long i = accepted < 0 ? 0 : accepted; i < count; i++)
        withdraw(call, requests[i]);
    count_wait(call, batch);
}

void posix_queue_reaped(struct call *call, const struct io_event *events, long count)
{
    for (long i = 0; i < count; i++) {
        struct pending request;
        if (!handle_take(&requests_in_flight, events[i].obj, &request, sizeof request))
            continue;
        count_end(call, &request, events[i].res);
        if (!call->target.record && call_on(call, MODULE_POSIX, request.file))
            transfer_count_time(call, request.direction);
    }
}
