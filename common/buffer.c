#include "common/buffer.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "common/sys.h"

enum { FIRST_CAPACITY = 64 << 10, READ_STEP = 16 << 10 };

/* Small buffers come and go often, and mapping one costs far more than using it. */
static char *spares[48];

static char *take_spare(void)
{
    char *data = NULL;
    for (size_t i = 0; !data && i < COUNT_OF(spares); i++)
        if (__atomic_load_n(&spares[i], __ATOMIC_RELAXED))
            data = __atomic_exchange_n(&spares[i], NULL, __ATOMIC_ACQUIRE);
    return data;
}

static char *allocate(size_t capacity)
{
    char *data = capacity == FIRST_CAPACITY ? take_spare() : NULL;
    return data ? data : sys_allocate(capacity);
}

static void release(char *data, size_t capacity)
{
    for (size_t i = 0; data && capacity == FIRST_CAPACITY && i < COUNT_OF(spares); i++)
        if (!__atomic_load_n(&spares[i], __ATOMIC_RELAXED))
            data = __atomic_exchange_n(&spares[i], data, __ATOMIC_ACQ_REL);
    sys_release(data, capacity);
}

void *block_allocate(size_t size)
{
    char *data = round_up(size, FIRST_CAPACITY) == FIRST_CAPACITY ? take_spare() : NULL;
    if (data)
        return memset(data, 0, size);
    data = sys_allocate(round_up(size, FIRST_CAPACITY));
    if (data) /* a page that is read before it is written would fault twice */
        SYS(SYS_madvise, data, size, MADV_POPULATE_WRITE);
    return data;
}

void block_release(void *block, size_t size)
{
    release(block, round_up(size, FIRST_CAPACITY));
}

bool buffer_grow(struct buffer *buffer, size_t room)
{
    size_t least = buffer->size + room + 1;
    size_t capacity =
        max_u64(buffer->capacity * 2, buffer->resize ? least : round_up(least, FIRST_CAPACITY));
    char *data = NULL;
    if (room < SIZE_MAX / 4 && buffer->resize)
        data = buffer->resize(buffer->data, capacity);
    else if (room < SIZE_MAX / 4)
        data = buffer->data ? sys_mapping(SYS(SYS_mremap, buffer->data, buffer->capacity, capacity,
                                              MREMAP_MAYMOVE))
                            : allocate(capacity);
    if (!data) {
        buffer->failed = true;
        return false;
    }
    buffer->data = data;
    buffer->capacity = capacity;
    return true;
}

void buffer_printf(struct buffer *buffer, const char *format, ...)
{
    for (size_t room = 256; buffer_reserve(buffer, room);) {
        va_list arguments;
        va_start(arguments, format);
        size_t size = (size_t)vsnprintf(buffer->data + buffer->size, room, format, arguments);
        va_end(arguments);
        if (size < room) {
            buffer->size += size;
            return;
        }
        room = size + 1;
    }
}

static int append_descriptor(struct buffer *buffer, int fd, size_t limit)
{
    for (size_t end = buffer->size + limit; buffer_reserve(buffer, READ_STEP);) {
        long got = SYS(SYS_read, fd, buffer->data + buffer->size, READ_STEP);
        if (got == -EINTR)
            continue;
        if (got <= 0)
            return (int)got;
        buffer->size += (size_t)got;
        if (buffer->size > end) {
            buffer->size = end;
            return -EFBIG;
        }
    }
    return -ENOMEM;
}

int buffer_append_file(struct buffer *buffer, const char *path, size_t limit)
{
    int fd = sys_open(path, O_RDONLY | O_NONBLOCK, 0); /* a FIFO must not hang the program */
    if (fd < 0)
        return fd;
    int result = append_descriptor(buffer, fd, limit);
    sys_close(fd);
    return result;
}

const char *buffer_text(struct buffer *buffer)
{
    if (!buffer->data)
        return "";
    buffer->data[buffer->size] = '\0'; /* buffer_reserve leaves room for it */
    return buffer->data;
}

void buffer_free(struct buffer *buffer)
{
    if (buffer->resize)
        buffer->resize(buffer->data, 0);
    else if (buffer->capacity) /* or else its bytes are borrowed */
        release(buffer->data, buffer->capacity);
    *buffer = (struct buffer){0};
}
