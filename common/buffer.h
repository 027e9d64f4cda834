/* A growing run of bytes. It never calls malloc, so it is safe inside an allocator, a signal
 * handler or a forked child. A zeroed buffer is empty. After a failure to grow, `failed` stays
 * set and what did not fit is dropped, so a caller checks once at the end. */
#ifndef IOSONDE_BUFFER_H
#define IOSONDE_BUFFER_H

#include <string.h>

#include "common/base.h"

struct buffer {
    char *data;
    size_t size, capacity;
    bool failed;
    /* A reader that holds thousands of small buffers sets this, so that they do not take a page
     * each. It acts as realloc, and frees for a size of 0. */
    void *(*resize)(void *data, size_t size);
};

bool buffer_grow(struct buffer *buffer, size_t room);

/* Room for `room` more bytes, or NULL. The size stays as it is. Moves the data. */
static inline void *buffer_reserve(struct buffer *buffer, size_t room)
{
    if (UNLIKELY(buffer->capacity - buffer->size <= room) && !buffer_grow(buffer, room))
        return NULL;
    return buffer->data + buffer->size;
}

/* Takes what was written after buffer_reserve, up to `end`. */
static inline void buffer_commit(struct buffer *buffer, const void *end)
{
    buffer->size = (size_t)((const char *)end - buffer->data);
}

static inline bool buffer_append(struct buffer *buffer, const void *data, size_t size)
{
    if (!size)
        return true;
    void *room = buffer_reserve(buffer, size);
    if (!room)
        return false;
    memcpy(room, data, size);
    buffer->size += size;
    return true;
}

static inline void buffer_append_text(struct buffer *buffer, const char *text)
{
    buffer_append(buffer, text, strlen(text));
}

void buffer_printf(struct buffer *buffer, const char *format, ...) PRINTF_LIKE(2);

/* Appends up to `limit` bytes of a file. Returns 0, -EFBIG if there were more, or -errno. */
int buffer_append_file(struct buffer *buffer, const char *path, size_t limit);

/* The contents as a string, valid until the next change. */
const char *buffer_text(struct buffer *buffer);

void buffer_free(struct buffer *buffer);

/* Zeroed memory of a fixed size, most of which will be used, or NULL. */
void *block_allocate(size_t size);
void block_release(void *block, size_t size);

#endif
