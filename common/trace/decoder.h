/* Reads the events of one chunk, in the order that they began. It trusts nothing in the chunk. */
#ifndef IOSONDE_TRACE_DECODER_H
#define IOSONDE_TRACE_DECODER_H

#include "common/buffer.h"
#include "common/layers.h"
#include "common/log/format.h"
#include "common/trace/columns.h"

enum { CACHE_LINE = 64 };

/* A name applies where the value's bits under the mask are these. */
struct constant {
    uint64_t mask, value;
    const char *name;
};

struct parameter {
    char kind;
    bool is_added; /* it is not in the C prototype */
    uint8_t name_size;
    const char *name;
    uint32_t first_constant, constant_count;
};

/* Names of functions, parameters and constants are C identifiers. */
struct traced_function {
    const char *name;
    uint8_t name_size;
    bool has_payload; /* among its parameters */
    int8_t mark;      /* for the stream; starts as 0 */
    uint32_t note;    /* for the stream's user, who may keep here what a name led to; starts as 0 */
    enum layer layer;
    unsigned count;
    struct parameter parameters[MAX_VALUES];  /* the result comes first */
    struct history bytes, values[MAX_VALUES]; /* for a payload, `step` is its place in the arena */
};

struct traced_file {
    size_t name_at; /* in the arena */
    const char *fs_type;
    uint16_t name_size, mount_size;
    uint8_t flags;
    int8_t mark; /* both as a function's */
    uint32_t note;
    struct file_history history;
};

struct trace_decoder;
struct event_names;

/* All of it is valid until the decoder's next event. */
struct event {
    uint64_t start_ns, end_ns; /* since 1970 */
    uint64_t bytes, offset;
    int32_t rank, error;
    uint32_t thread;
    unsigned depth;
    enum movement movement;
    struct traced_function *function;
    struct traced_file *file; /* its name is empty if the call has no file */
    const struct trace_decoder *decoder;
    const struct event_names *names; /* the stream's: for annotations that have only an id */
};

/* A zeroed one is ready for trace_decoder_start. */
struct trace_decoder {
    struct event event;
    const char *host;
    uint32_t process; /* the kernel's id, or 0 if the chunk does not say */
    bool failed;

    struct buffer payload; /* the caller fills it */
    struct cursor columns[COLUMN_COUNT];
    uint64_t events_left, span, earliest_ns, latest_ns;
    double ns_a_quantum;
    struct time_history time;
    uint64_t file_number;
    struct buffer shapes, functions, files, tables, constants, arena;
};

/* False if the payload is malformed. */
bool trace_decoder_start(struct trace_decoder *decoder, const struct chunk_header *header);

/* Fills `event`. False at the end, with `failed` set if the chunk is malformed. */
bool trace_decoder_next(struct trace_decoder *decoder);

/* Asks the processor for what its current and its next event will need. */
void trace_decoder_prefetch(const struct trace_decoder *decoder);

/* For a zeroed one: see a buffer's `resize`. */
void trace_decoder_resize_with(struct trace_decoder *decoder, void *resize(void *, size_t));

void trace_decoder_free(struct trace_decoder *decoder);

static inline const char *event_file_name(const struct event *event)
{
    return event->decoder->arena.data + event->file->name_at;
}

/* For a text or list, its size or ABSENT. */
static inline uint64_t event_value(const struct event *event, unsigned place)
{
    return event->function->values[place].value;
}

/* A text, ending in NUL, or an array of int64_t. See payload_size. */
static inline const void *event_payload(const struct event *event, unsigned place)
{
    return event->decoder->arena.data + event->function->values[place].step;
}

static inline const struct constant *event_constants(const struct event *event, unsigned place)
{
    return (const struct constant *)event->decoder->constants.data +
           event->function->parameters[place].first_constant;
}

#endif
