/* The kernel's AIO, through libaio. */
#include <libaio.h>

#include "oracle.h"

static void run(io_context_t queue, struct iocb *request)
{
    struct io_event event;
    CHECK(io_submit(queue, 1, &request) == 1 && io_getevents(queue, 1, 1, &event, NULL) == 1);
}

int main(void)
{
    static char block[4096];
    struct iovec vector[] = {{block, 10}, {block, 20}};
    struct iocb request;
    io_context_t queue = NULL;
    int fd = create("queued");
    CHECK(!io_setup(4, &queue));
    io_prep_pwrite(&request, fd, block, 1000, 0);
    run(queue, &request);
    io_prep_pwritev(&request, fd, vector, 2, 1000);
    run(queue, &request);
    io_prep_pread(&request, fd, block, sizeof block, 30);
    run(queue, &request);
    EXPECT("queued", "POSIX_WRITES=2 POSIX_BYTES_WRITTEN=1030 POSIX_CONSEC_WRITES=1 POSIX_READS=1 "
                     "POSIX_BYTES_READ=1000 POSIX_AIO_UNFINISHED=0");
    return 0;
}
