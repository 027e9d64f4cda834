/* The hooks that stdio.spec calls.
 *
 * A stream's buffer pointers are part of glibc's ABI, because getc_unlocked and putc_unlocked are
 * inlined into programs. We read them to count what those move, and to tell in advance that a call
 * will only touch the buffer. All of it happens under the stream's own lock. */
#ifndef IOSONDE_STREAMS_H
#define IOSONDE_STREAMS_H

#include <pthread.h>
#include <sys/single_threaded.h>

#include "common/ordering.h"
#include "runtime/descriptors.h"
#include "runtime/transfer.h"

enum { MOST_UNTIMED = 256 };

/* A call's result does not show how many bytes it moved, so the stream's position must. */
#define UNKNOWN_BYTES SIZE_MAX

enum measure { BY_RESULT, BY_READ_POSITION, BY_WRITE_POSITION };

struct stream_use {
    FILE *stream;
    struct descriptor *descriptor;
    bool is_locked;

    /* Only on the timed path. */
    enum measure measure;
    int fd;
    bool had_error, had_output, is_located;
    const struct spool_file *file;
    uint64_t inline_bytes[DIRECTIONS], inline_end;
    size_t unread_bytes;
    struct _pthread_cleanup_buffer cleanup;
};

ALWAYS_INLINE bool stream_is_standard(const FILE *stream)
{
    return stream == stdout || stream == stderr || stream == stdin;
}

/* A file, or a standard stream, whatever is under it. */
ALWAYS_INLINE bool stream_is_watched(const FILE *stream)
{
    return stream && descriptor_of_stream(stream) >= 0 &&
           (descriptor_is_watched(stream->_fileno) || stream_is_standard(stream));
}

ALWAYS_INLINE void stream_lock(struct stream_use *use, FILE *stream, bool locks)
{
    use->stream = stream;
    use->is_locked = locks && !__libc_single_threaded && !(stream->_flags & _IO_USER_LOCK);
    if (use->is_locked) {
        flockfile(stream);
        NOTE_ACQUIRED(stream);
    }
}

ALWAYS_INLINE void stream_unlock(const struct stream_use *use)
{
    if (use->is_locked) {
        NOTE_RELEASED(use->stream);
        funlockfile(use->stream);
    }
}

ALWAYS_INLINE const char *stream_pointer(const FILE *stream, enum direction direction)
{
    return direction == READING ? stream->_IO_read_ptr : stream->_IO_write_ptr;
}

/* ---- The untimed path, which a trace does not use. A true result leaves the stream locked, for
 * stream_count_buffered. */

/* The bytes that the call could take from, or put in, the buffer. 0 leaves the stream unlocked. */
ALWAYS_INLINE size_t stream_try_buffer(struct stream_use *use, FILE *stream, bool locks,
                                       enum direction direction)
{
    struct descriptor *descriptor = use->descriptor = descriptor_at(stream->_fileno);
    if (!descriptor || descriptor->stream != stream || !thread_is_ready(current_thread) ||
        current_thread->traced_layers)
        return 0;
    stream_lock(use, stream, locks);
    const char *at = stream_pointer(stream, direction);
    const char *end = direction == READING ? stream->_IO_read_end : stream->_IO_write_end;
    if (LIKELY(at == descriptor->marks[direction] && at < end && descriptor->knows_position &&
               descriptor->stream_file && !descriptor->pushed_back))
        return min_u64((size_t)(end - at), MOST_UNTIMED);
    stream_unlock(use);
    return 0;
}

ALWAYS_INLINE bool stream_keep_if(const struct stream_use *use, size_t available, bool suffices)
{
    if (UNLIKELY(available && !suffices))
        stream_unlock(use);
    return available && suffices;
}

ALWAYS_INLINE bool stream_has_room(struct stream_use *use, FILE *stream, bool locks, size_t size)
{
    size_t room = stream_try_buffer(use, stream, locks, WRITING);
    return stream_keep_if(use, room, size <= room);
}

ALWAYS_INLINE bool stream_has_bytes(struct stream_use *use, FILE *stream, bool locks, size_t size)
{
    size_t available = stream_try_buffer(use, stream, locks, READING);
    return stream_keep_if(use, available, size <= available);
}

ALWAYS_INLINE bool stream_has_line(struct stream_use *use, FILE *stream, bool locks, int delimiter)
{
    size_t available = stream_try_buffer(use, stream, locks, READING);
    return stream_keep_if(use, available,
                          available && memchr(stream->_IO_read_ptr, delimiter, available));
}

ALWAYS_INLINE void stream_count_buffered(const struct stream_use *use, enum direction direction)
{
    struct descriptor *descriptor = use->descriptor;
    struct thread *thread = current_thread;
    const struct spool_file *file = descriptor->stream_file;
    const char *at = stream_pointer(use->stream, direction);
    uint64_t bytes = (uint64_t)(at - descriptor->marks[direction]), offset = descriptor->position;
    descriptor->marks[direction] = at;
    descriptor->position += bytes;
    stream_unlock(use);
    if (UNLIKELY(bytes - 1 >= MOST_UNTIMED || !file))
        return;
    thread_begin_update(thread);
    struct target target = target_for(thread, MODULE_STDIO, file);
    transfer_count_untimed(target, LAYER_STDIO, direction, bytes, offset);
    buffered_of(target)->untimed++;
    thread_end_update(thread);
}

/* ---- position.c: the timed path's view of a stream */

void stream_attach(struct descriptor *descriptor, FILE *stream);

/* Locks it, and notes what inlined code has moved since the last call. */
void stream_begin(struct stream_use *use, FILE *stream, bool locks, enum measure measure);

/* During an update: names the call's file and counts those bytes. Returns whether the call
 * succeeded. */
bool stream_resume(struct call *call, struct stream_use *use);

void stream_count_inline(struct call *call, const struct stream_use *use);

/* Of bytes just read, those that were not read before and pushed back. */
uint64_t stream_take_new(struct descriptor *descriptor, uint64_t bytes);

/* Moves the position past a call. Returns its bytes, which it finds out if they are unknown. */
uint64_t stream_advance(struct stream_use *use, enum direction direction, size_t bytes);

/* Asks glibc for the position. Returns how far that is from the one that we had. */
int64_t stream_locate(struct stream_use *use);

/* Marks the buffer as counted, and unlocks the stream. */
void stream_end(struct stream_use *use);

/* Counts what inlined code has moved in every stream, and marks their buffers as counted. */
void streams_catch_up(void);
void streams_mark(void);

/* errno if this call has set the stream's error flag; 0 at the end of a file. */
int stream_error(const struct stream_use *use);

/* ---- hooks.c */

void stdio_open(struct call *call, FILE *stream, const char *path, const char *mode);
void stdio_adopt(struct call *call, FILE *stream, int fd, const char *mode);
void stdio_before_close(struct stream_use *use, FILE *stream);
void stdio_close(struct call *call, struct stream_use *use);
void stdio_reopen(struct call *call, struct stream_use *use, FILE *stream, const char *path,
                  const char *mode);
void stdio_read(struct call *call, struct stream_use *use, size_t bytes);
void stdio_write(struct call *call, struct stream_use *use, size_t bytes);
size_t stdio_line_size(const char *line, int capacity);
void stdio_unread(struct call *call, struct stream_use *use, bool is_wide, bool is_taken);
void stdio_before_flush(struct stream_use *use, FILE *stream, bool locks);
void stdio_flush(struct call *call, struct stream_use *use);
void stdio_seek(struct call *call, struct stream_use *use);
void stdio_other(struct call *call, struct stream_use *use);

#endif
