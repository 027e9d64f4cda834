/* What each kind of stream call counts. */
#include <fcntl.h>

#include "modules/stdio/streams.h"
#include "runtime/names.h"

static bool sees_descriptor_calls(const struct call *call)
{
    return call->target.thread->layers & BIT(LAYER_POSIX);
}

static void take_stream(struct call *call, struct descriptor *descriptor, FILE *stream)
{
    call_count_open(call);
    if (!descriptor)
        return;
    if (call->target.thread->layers & BIT(LAYER_STDIO)) {
        stream_attach(descriptor, stream);
        descriptor->is_known_to_live = true;
    } else {
        descriptor->asks_kernel = true; /* we will not see the stream move it */
    }
}

static void open_file(struct call *call, FILE *stream, const struct spool_file *file,
                      const char *mode)
{
    if (!call_on(call, MODULE_STDIO, file) || !stream)
        return;
    struct descriptor *descriptor = descriptor_open(call, stream->_fileno, file, *mode == 'a');
    take_stream(call, descriptor, stream);
    if (descriptor)
        descriptor->knows_position = *mode != 'a' && sees_descriptor_calls(call);
}

void stdio_open(struct call *call, FILE *stream, const char *path, const char *mode)
{
    open_file(call, stream,
              path     ? file_at(call, AT_FDCWD, path, FOLLOW_LINK)
              : stream ? file_behind(call, stream->_fileno)
                       : file_unnamed(call),
              mode);
}

void stdio_adopt(struct call *call, FILE *stream, int fd, const char *mode)
{
    struct descriptor *descriptor = descriptor_at(fd);
    if (!call_on(call, MODULE_STDIO, descriptor_file(call, fd)))
        return;
    take_stream(call, descriptor, stream);
    streams_of(call->target)->fdopens++;
    if (descriptor && *mode == 'a') /* glibc has set O_APPEND */
        descriptor->appends = descriptor->asks_kernel = true;
}

void stdio_before_close(struct stream_use *use, FILE *stream)
{
    int fd = descriptor_of_stream(stream);
    struct descriptor *descriptor = descriptor_at(fd);
    *use = (struct stream_use){0};
    if (descriptor && descriptor->stream == stream) {
        descriptor->knows_position = true; /* not worth asking for */
        stream_begin(use, stream, true, BY_RESULT);
        use->inline_bytes[READING] = stream_take_new(descriptor, use->inline_bytes[READING]);
        descriptor->stream = NULL;
        stream_end(use);
    }
    const struct spool_file *file = descriptor_forget(fd);
    if (!use->file)
        use->file = file;
}

static bool resume_closed(struct call *call, const struct stream_use *use)
{
    if (!use->file)
        return false;
    bool succeeded = call_on(call, MODULE_STDIO, use->file);
    stream_count_inline(call, use);
    if (use->had_output)
        transfer_stamp(transfers_of(call->target, WRITING), call->start, call->end);
    return succeeded;
}

void stdio_close(struct call *call, struct stream_use *use)
{
    if (resume_closed(call, use))
        call_count_close(call);
}

void stdio_reopen(struct call *call, struct stream_use *use, FILE *stream, const char *path,
                  const char *mode)
{
    resume_closed(call, use);
    if (path || !stream || descriptor_is_watched(stream->_fileno))
        stdio_open(call, stream, path, mode);
}

/* As in Darshan, a call that moves nothing is no read or write. */
static void count_transfer(struct call *call, struct stream_use *use, enum direction direction,
                           size_t reported)
{
    bool succeeded = stream_resume(call, use);
    uint64_t moved = stream_advance(use, direction, reported);
    uint64_t end = use->descriptor->position;
    uint64_t bytes = direction == READING ? stream_take_new(use->descriptor, moved) : moved;
    stream_end(use);
    if (moved && (bytes || succeeded))
        transfer_count(call, direction, bytes, end - min_u64(end, bytes));
    else if (succeeded)
        transfer_count_time(call, direction);
}

void stdio_read(struct call *call, struct stream_use *use, size_t bytes)
{
    count_transfer(call, use, READING, bytes);
}

void stdio_write(struct call *call, struct stream_use *use, size_t bytes)
{
    count_transfer(call, use, WRITING, bytes);
}

/* A line that stops short of its newline may hold a NUL. */
size_t stdio_line_size(const char *line, int capacity)
{
    size_t size = line ? strlen(line) : 0;
    bool is_whole = !line || (size && line[size - 1] == '\n') || size + 1 == (size_t)capacity;
    return is_whole ? size : UNKNOWN_BYTES;
}

static void count_other(struct call *call)
{
    streams_of(call->target)->others++;
    call_count_meta_time(call);
}

void stdio_unread(struct call *call, struct stream_use *use, bool is_wide, bool is_taken)
{
    struct descriptor *descriptor = use->descriptor;
    stream_resume(call, use);
    if (is_wide) {
        descriptor->pushed_back += (uint32_t)-stream_locate(use);
    } else if (is_taken && descriptor->position) {
        descriptor->pushed_back++;
        descriptor->position--;
    }
    stream_end(use);
    count_other(call);
}

void stdio_before_flush(struct stream_use *use, FILE *stream, bool locks)
{
    use->stream = stream;
    if (stream)
        stream_begin(use, stream, locks, BY_RESULT);
    else
        streams_catch_up();
}

void stdio_flush(struct call *call, struct stream_use *use)
{
    bool succeeded;
    if (use->stream) {
        succeeded = stream_resume(call, use);
        if (!sees_descriptor_calls(call)) /* after a flush the program may use the descriptor */
            use->descriptor->knows_position = false;
        stream_end(use);
    } else {
        succeeded = call_on(call, MODULE_STDIO, file_unnamed(call));
        streams_mark();
    }
    if (!succeeded)
        return;
    streams_of(call->target)->flushes++;
    waits_of(call->target)->sync_time += call_duration(call);
    if (use->stream && use->had_output)
        transfer_stamp(transfers_of(call->target, WRITING), call->start, call->end);
}

void stdio_seek(struct call *call, struct stream_use *use)
{
    bool succeeded = stream_resume(call, use);
    if (succeeded) {
        use->descriptor->pushed_back = 0;
        stream_locate(use);
    }
    stream_end(use);
    if (succeeded) {
        streams_of(call->target)->seeks++;
        call_count_meta_time(call);
    }
}

void stdio_other(struct call *call, struct stream_use *use)
{
    bool succeeded = stream_resume(call, use);
    stream_end(use);
    if (succeeded)
        count_other(call);
}
