/* Follows a stream's position and buffer from call to call. */
#include <stdio_ext.h>

#include "common/sys.h"
#include "modules/stdio/streams.h"
#include "runtime/names.h"
#include "runtime/next.h"
#include "runtime/output.h"
#include "runtime/trace.h"

/* glibc runs these on cancellation and on longjmp. Unlike pthread_cleanup_push, they are functions.
 */
void _pthread_cleanup_push(struct _pthread_cleanup_buffer *buffer, void (*routine)(void *),
                           void *argument);
void _pthread_cleanup_pop(struct _pthread_cleanup_buffer *buffer, int execute);

enum { IS_APPENDING = 0x1000 }; /* in the flags of a stream that was opened with "a" */

static off_t (*real_ftello)(FILE *);

/* Or else the child would count those bytes too. Another thread's stream cannot be read safely. */
static void catch_up_before_fork(void)
{
    if (__libc_single_threaded)
        streams_catch_up();
}

__attribute__((constructor(104))) static void prepare_streams(void)
{
    real_ftello = next_look_up("ftello");
    output_before_gathering(streams_catch_up);
    pthread_atfork(catch_up_before_fork, NULL, NULL);
}

static void mark(struct descriptor *descriptor, const FILE *stream)
{
    for (enum direction direction = 0; direction < DIRECTIONS; direction++)
        descriptor->marks[direction] = stream_pointer(stream, direction);
}

/* A mark outside the part of the buffer in use means that glibc has flushed it unseen. */
static uint64_t moved_inline(const struct descriptor *descriptor, const FILE *stream,
                             enum direction direction)
{
    const char *base = direction == READING ? stream->_IO_read_base : stream->_IO_write_base;
    const char *from = descriptor->marks[direction], *to = stream_pointer(stream, direction);
    if (stream->_mode > 0 || !to)
        return 0;
    if (from >= base && from <= to)
        return (uint64_t)(to - from);
    return direction == WRITING ? (uint64_t)(to - base) : 0;
}

void stream_attach(struct descriptor *descriptor, FILE *stream)
{
    descriptor->stream = stream;
    descriptor->stream_file = NULL;
    descriptor->position = descriptor->pushed_back = 0;
    descriptor->knows_position = false;
    descriptor->is_known_to_live = stream_is_standard(stream);
    mark(descriptor, stream);
}

static void unlock_on_unwind(void *use)
{
    stream_unlock(use);
}

static int64_t locate(struct stream_use *use, int64_t skipped)
{
    struct descriptor *descriptor = use->descriptor;
    int saved_errno = errno;
    off_t position =
        real_ftello && descriptor->state == DESCRIPTOR_FILE ? real_ftello(use->stream) : -1;
    int64_t distance = position < 0 ? 0 : position + skipped - (int64_t)descriptor->position;
    descriptor->position += (uint64_t)distance;
    descriptor->knows_position = true;
    use->is_located = position >= 0;
    errno = saved_errno;
    return distance;
}

/* Under O_APPEND the next flush jumps to the end of the file, which ftello may not know of. */
static int64_t distance_to_end(const struct stream_use *use)
{
    struct stat status = {0};
    bool writes = use->measure == BY_WRITE_POSITION || !__freadable(use->stream);
    bool is_known = use->stream->_flags & IS_APPENDING && __fpending(use->stream);
    if (!use->descriptor->appends || !writes || is_known || SYS(SYS_fstat, use->fd, &status))
        return 0;
    long offset = SYS(SYS_lseek, use->fd, 0, SEEK_CUR);
    size_t unread = (size_t)(use->stream->_IO_read_end - use->stream->_IO_read_ptr);
    return offset < 0 ? 0 : status.st_size - offset + (__freading(use->stream) ? (long)unread : 0);
}

int64_t stream_locate(struct stream_use *use)
{
    return locate(use, distance_to_end(use));
}

static void note_inline_bytes(struct stream_use *use)
{
    struct descriptor *descriptor = use->descriptor;
    for (enum direction direction = 0; direction < DIRECTIONS; direction++) {
        use->inline_bytes[direction] = moved_inline(descriptor, use->stream, direction);
        descriptor->position += use->inline_bytes[direction];
    }
    use->inline_end = descriptor->position;
    mark(descriptor, use->stream);
}

void stream_begin(struct stream_use *use, FILE *stream, bool locks, enum measure measure)
{
    static struct descriptor unknown; /* for a stream whose descriptor is not open */
    struct descriptor *descriptor = descriptor_at(stream->_fileno);
    stream_lock(use, stream, locks);
    if (use->is_locked)
        _pthread_cleanup_push(&use->cleanup, unlock_on_unwind, use);
    use->descriptor = descriptor = descriptor ? descriptor : &unknown;
    use->fd = stream->_fileno;
    use->measure = measure;
    use->had_error = stream->_flags & _IO_ERR_SEEN;
    use->had_output = stream->_IO_write_ptr > stream->_IO_write_base;
    use->unread_bytes = (size_t)(stream->_IO_read_end - stream->_IO_read_ptr);
    if (descriptor->stream != stream)
        stream_attach(descriptor, stream);
    if (!descriptor->asks_kernel && descriptor->offset) /* a read or write has moved it */
        descriptor->knows_position = false;
    descriptor->asks_kernel = true;
    note_inline_bytes(use);
    if (!descriptor->knows_position ||
        (measure != BY_RESULT && (descriptor->appends || stream_is_standard(stream))))
        stream_locate(use);
    use->file = descriptor->stream_file;
}

static const struct spool_file *file_of(const struct call *call, const struct stream_use *use)
{
    if (use->descriptor->state != DESCRIPTOR_OTHER)
        return descriptor_file(call, use->fd);
    const char *name = use->stream == stdin    ? "<STDIN>"
                       : use->stream == stdout ? "<STDOUT>"
                                               : "<STDERR>";
    return file_pseudo(call->target.thread, name, RECORD_NOT_A_FILE);
}

uint64_t stream_take_new(struct descriptor *descriptor, uint64_t bytes)
{
    uint32_t again = (uint32_t)min_u64(bytes, descriptor->pushed_back);
    descriptor->pushed_back -= again;
    return bytes - again;
}

static void trace_inline_bytes(struct call call, enum direction direction, uint64_t bytes,
                               uint64_t offset)
{
    call.end = call.start;
    call.error = 0;
    call_set_moved(&call, MOVED_READ + direction, bytes, offset);
    trace_effect(&call,
                 direction == READING ? SIGNATURE("inlined_read -:result")
                                      : SIGNATURE("inlined_write -:result"),
                 VALUES(0));
}

void stream_count_inline(struct call *call, const struct stream_use *use)
{
    for (enum direction direction = 0; direction < DIRECTIONS; direction++) {
        uint64_t bytes = use->inline_bytes[direction];
        if (!bytes)
            continue;
        struct transfers *transfers = transfers_of(call->target, direction);
        transfers->bytes += bytes;
        transfers->max_byte = max_u64(transfers->max_byte, use->inline_end - 1);
        transfer_stamp(transfers, call->start, call->start);
        heat_add(call->target.thread, LAYER_STDIO, direction, bytes, call->start, call->start);
        buffered_of(call->target)->inline_bytes += bytes;
        trace_inline_bytes(*call, direction, bytes,
                           use->inline_end - min_u64(use->inline_end, bytes));
    }
}

bool stream_resume(struct call *call, struct stream_use *use)
{
    if (!use->file)
        use->file = use->descriptor->stream_file = file_of(call, use);
    bool succeeded = call_on(call, MODULE_STDIO, use->file);
    use->inline_bytes[READING] = stream_take_new(use->descriptor, use->inline_bytes[READING]);
    stream_count_inline(call, use);
    return succeeded;
}

/* On a pipe or terminal there is no position, only the buffer, which is taken to be filled once. */
static uint64_t bytes_from_buffer(const struct stream_use *use)
{
    const FILE *stream = use->stream;
    const char *from = use->descriptor->marks[READING];
    bool was_refilled =
        stream->_IO_read_end != from + use->unread_bytes || stream->_IO_read_ptr < from;
    return was_refilled ? use->unread_bytes + (size_t)(stream->_IO_read_ptr - stream->_IO_read_base)
                        : (size_t)(stream->_IO_read_ptr - from);
}

uint64_t stream_advance(struct stream_use *use, enum direction direction, size_t bytes)
{
    struct descriptor *descriptor = use->descriptor;
    if (bytes == UNKNOWN_BYTES || use->measure != BY_RESULT) {
        int64_t distance = stream_locate(use);
        if (use->is_located)
            return distance > 0 ? (uint64_t)distance : 0;
        if (bytes == UNKNOWN_BYTES)
            bytes = bytes_from_buffer(use);
    }
    descriptor->position += bytes;
    const char *from = use->had_output ? descriptor->marks[WRITING] : use->stream->_IO_write_base;
    bool has_flushed = stream_pointer(use->stream, WRITING) != from + bytes;
    if (direction == WRITING && descriptor->appends && has_flushed)
        locate(use, 0); /* others may have appended too */
    return bytes;
}

void stream_end(struct stream_use *use)
{
    mark(use->descriptor, use->stream);
    if (use->is_locked)
        _pthread_cleanup_pop(&use->cleanup, true);
}

int stream_error(const struct stream_use *use)
{
    bool is_at_end = use->had_error && use->stream->_flags & _IO_EOF_SEEN;
    return use->stream->_flags & _IO_ERR_SEEN && !is_at_end ? (errno ? errno : EIO) : 0;
}

/* A stream that another thread is using, or that a signal has interrupted, is skipped. */
static void visit_streams(void (*visit)(struct descriptor *))
{
    for (int fd = 0; fd < descriptors_end(); fd++) {
        struct descriptor *descriptor = descriptor_at(fd);
        FILE *stream = descriptor && descriptor->is_known_to_live ? descriptor->stream : NULL;
        if (stream && stream->_fileno == fd && !ftrylockfile(stream)) {
            visit(descriptor);
            funlockfile(stream);
        }
    }
}

static void catch_up(struct descriptor *descriptor)
{
    struct stream_use use;
    struct call call;
    FILE *stream = descriptor->stream;
    if ((!moved_inline(descriptor, stream, READING) &&
         !moved_inline(descriptor, stream, WRITING)) ||
        !call_begin_instant(&call, LAYER_STDIO))
        return;
    stream_begin(&use, stream, false, BY_RESULT);
    stream_resume(&call, &use);
    call_end(&call);
}

void streams_catch_up(void)
{
    visit_streams(catch_up);
}

static void mark_own_stream(struct descriptor *descriptor)
{
    mark(descriptor, descriptor->stream);
}

void streams_mark(void)
{
    visit_streams(mark_own_stream);
}
