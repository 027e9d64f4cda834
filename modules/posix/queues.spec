# The kernel's queues of requests, through libaio and liburing.
layer posix
missing -ENOSYS
include "modules/posix/posix.h"

kind submit
    only_if count > 0 && requests
    state   struct aio_batch
    before  posix_queue_expect(state, requests, count)
    after   posix_queue_submitted(call, state, requests, count, result)
    error   result < 0 ? -result : 0
    int io_submit(void *queue, long count, struct iocb **requests);

kind reap
    after posix_queue_reaped(call, events, result)
    error 0
    int io_getevents(void *queue, long least, long most, struct io_event *events, void *timeout);
    int io_pgetevents(void *queue, long least, long most, struct io_event *events, void *timeout, void *signals);

kind ring
    after posix_ring_created(call)
    error result < 0 ? -result : 0
    int io_uring_queue_init(unsigned size, void *ring, unsigned flags);
    int io_uring_setup(unsigned size, void *parameters);
    int io_uring_queue_init_params(unsigned size, void *ring, void *parameters);
    int io_uring_queue_init_mem(unsigned size, void *ring, void *parameters, void *memory, size_t memory_size);
