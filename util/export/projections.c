/* The logs of Projections, in version 7.0 as DARMA vt writes them. A rank is one processor, which
 * is in one entry at a time: the innermost call of one lane. */
#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <zlib.h>

#include "reader/event_names.h"
#include "reader/gaps.h"
#include "util/export/walk.h"
#include "util/launch/launch.h"
#include "util/output/destination.h"
#include "util/output/encode.h"
#include "util/output/print.h"

enum record_type {
    MESSAGE_SENT = 1,
    ENTRY_BEGINS = 2,
    ENTRY_ENDS = 3,
    COMPUTATION_ENDS = 7,
    USER_EVENT = 13,
    USER_DATA = 26,
    MEMORY_IN_USE = 27,
    NOTE = 28,
    BRACKETED_NOTE = 29,
    BRACKET_BEGINS = 98,
    BRACKET_ENDS = 99,
};

enum { FOR_CHARE = 4, MESSAGE_ENTRY = 0, LONGEST_PROGRAM = 64, BATCH_SIZE = 60 << 10 };

struct call {
    struct slice slice;
    enum { AS_MOMENT, AS_ENTRY, AS_BRACKET } shown;
    uint32_t id, row;
    uint64_t received;
};

/* An entry from one begin to its end. */
struct piece {
    uint32_t id, serial;
    int32_t sender;
    uint64_t bytes;
};

struct projections {
    const struct export *export;
    struct event_names entries; /* see titles_add */
    struct event_names events;
    uint64_t end_ns, bracketed_calls;
    int32_t rank;

    gzFile log;
    struct buffer lines, text;
    uint64_t now;              /* in microseconds */
    const struct lane *holder; /* whose calls are the entries */
    struct buffer resumable;   /* the uint32_t entries of its open calls */
    struct piece running;
    struct buffer rows; /* a byte for each, set while a bracket is open there */
};

/* In letters that any file name can have. */
static const char *program_of(const struct job *job)
{
    static char program[LONGEST_PROGRAM];
    size_t size = 0;
    for (const char *at = launch_program_of(job); *at && size + 1 < sizeof program; at++)
        if (isalnum((unsigned char)*at) || *at == '_' || (size && *at == '-'))
            program[size++] = *at;
    program[size] = '\0';
    return size ? program : "job";
}

static const char *summary_name(const struct job *job)
{
    static char name[LONGEST_PROGRAM + sizeof ".sts"];
    stpcpy(stpcpy(name, program_of(job)), ".sts");
    return name;
}

static void require(bool is_done)
{
    if (!is_done)
        destination_give_up(strerror(errno));
}

static void open_file(struct projections *out, const char *suffix, const char *mode)
{
    out->text.size = 0;
    buffer_printf(&out->text, "%s/%s%s", out->export->directory, program_of(out->export->job),
                  suffix);
    out->log = gzopen(buffer_text(&out->text), mode);
    require(out->log);
}

static void write_lines(struct projections *out)
{
    needed(out->lines.failed || out->text.failed ? NULL : out);
    require(!out->lines.size || gzwrite(out->log, out->lines.data, (unsigned)out->lines.size) > 0);
    out->lines.size = 0;
}

static void close_file(struct projections *out)
{
    write_lines(out);
    require(gzclose(out->log) == Z_OK);
}

static void add_fields(struct projections *out, const int64_t *fields, size_t count,
                       const char *rest)
{
    if (out->lines.size > BATCH_SIZE)
        write_lines(out);
    char *at = needed(buffer_reserve(&out->lines, (count + 1) * MAX_NUMBER_SIZE));
    for (size_t i = 0; i < count; i++) {
        at = put_signed(at, fields[i]);
        *at++ = ' ';
    }
    buffer_commit(&out->lines, stpcpy(at - 1, rest));
}

#define ADD_FIELDS(out, rest, ...) \
    add_fields(out, (int64_t[]){__VA_ARGS__}, COUNT_OF(((int64_t[]){__VA_ARGS__})), rest)

/* As one line of ASCII. Projections would put an entry's name in the place of "<EP 1>". */
static const char *as_ascii(struct projections *out, const char *text)
{
    out->text.size = 0;
    for (; *text; text++) {
        unsigned char byte = (unsigned char)*text;
        if (byte < ' ' || byte > '~' || byte == '"' || text_starts_with(text, "<EP"))
            buffer_printf(&out->text, "\\x%02x", byte);
        else
            buffer_append(&out->text, byte == '\\' ? "\\\\" : text, 1 + (byte == '\\'));
    }
    return buffer_text(&out->text);
}

static void add_text(struct projections *out, const char *text)
{
    text = as_ascii(out, text);
    buffer_printf(&out->lines, " %zu %s\n", strlen(text), text);
}

static void add_note(struct projections *out, const char *text)
{
    ADD_FIELDS(out, "", NOTE, out->now);
    add_text(out, text);
}

static void add_number_as_note(struct projections *out, const struct event *event)
{
    char text[MAX_IDENTIFIER_SIZE + MAX_NUMBER_SIZE];
    *put_signed(stpcpy(stpcpy(text, event->function->name), " "), annotation_value(event)) = '\0';
    add_note(out, text);
}

static uint32_t event_id(struct projections *out, const struct event *event)
{
    return (uint32_t)event_names_add(&out->events, event_title(event));
}

/* Projections reads sizes and serial numbers as Java's int. */
static uint64_t size_of(uint64_t bytes)
{
    return min_u64(bytes, INT32_MAX);
}

static uint32_t serial_of(uint64_t message)
{
    return (uint32_t)((message - 1) % INT32_MAX) + 1;
}

static void add_entry(struct projections *out, enum record_type type, struct piece piece)
{
    ADD_FIELDS(out, " 0 0 0 0 0 0\n", type, FOR_CHARE, piece.id, out->now, piece.serial,
               piece.sender, size_of(piece.bytes));
}

static void interrupt(struct projections *out)
{
    if (out->holder)
        add_entry(out, ENTRY_ENDS, out->running);
}

/* Begins the holder's innermost call, or a further piece of it. */
static void resume(struct projections *out, uint64_t bytes)
{
    if (!out->resumable.size) {
        out->holder = NULL;
        return;
    }
    uint32_t id = ((const uint32_t *)(out->resumable.data + out->resumable.size))[-1];
    out->running = (struct piece){id, 0, out->rank, bytes};
    add_entry(out, ENTRY_BEGINS, out->running);
}

static void begin_entry(struct projections *out, const struct lane *lane, struct call *call,
                        const struct event *event)
{
    interrupt(out);
    out->holder = lane;
    call->shown = AS_ENTRY;
    *(uint32_t *)array_add(&out->resumable, sizeof(uint32_t)) =
        (uint32_t)titles_add(&out->entries, call->slice.layer, event->function->name);
    resume(out, call->slice.layer == LAYER_MPI ? 0 : event->bytes);
}

/* Projections ties an end to its begin by id and row, so no two open brackets share a row. */
static void begin_bracket(struct projections *out, struct call *call, const struct event *event)
{
    char *row = out->rows.size ? memchr(out->rows.data, 0, out->rows.size) : NULL;
    row = row ? row : array_add(&out->rows, 1);
    *row = 1;
    call->shown = AS_BRACKET;
    call->id = event_id(out, event);
    call->row = (uint32_t)(row - out->rows.data);
    ADD_FIELDS(out, "\n", BRACKET_BEGINS, call->id, out->now, 0, out->rank, call->row);
}

static void annotate(struct projections *out, struct call *call, const struct event *event)
{
    enum annotation annotation = call->slice.annotation;
    const char *text = event_text_named(event, "text");
    int64_t value = annotation_value(event);
    if (annotation <= ANNOTATION_SPAN && text && *text) {
        ADD_FIELDS(out, "", BRACKETED_NOTE, out->now, max_u64(call->slice.end_ns / 1000, out->now),
                   event_id(out, event));
        add_text(out, text);
    } else if (annotation <= ANNOTATION_SPAN) {
        begin_bracket(out, call, event);
    } else if (annotation == ANNOTATION_NOTE) {
        add_note(out, text ? text : "");
    } else if (annotation == ANNOTATION_MEMORY) {
        ADD_FIELDS(out, "\n", MEMORY_IN_USE, value, out->now);
    } else if (annotation == ANNOTATION_DATA && value == (int32_t)value) {
        ADD_FIELDS(out, "\n", USER_DATA, value, out->now);
    } else if (annotation == ANNOTATION_DATA || annotation == ANNOTATION_PHASE) {
        add_number_as_note(out, event);
    } else {
        ADD_FIELDS(out, " 0\n", USER_EVENT, event_id(out, event), out->now, 0, out->rank);
    }
}

static void enter(void *context, struct lane *lane, struct slice *slice, const struct event *event)
{
    struct projections *out = context;
    struct call *call = (struct call *)slice;
    out->now = max_u64(out->now, slice->start_ns / 1000);
    if (slice->annotation) {
        annotate(out, call, event);
    } else if (!out->holder || out->holder == lane) {
        begin_entry(out, lane, call, event);
    } else {
        begin_bracket(out, call, event);
        out->bracketed_calls++;
    }
    if (slice->flows.sent || slice->flows.received)
        call->received = event_received(event);
    if (slice->flows.sent)
        ADD_FIELDS(out, " 0\n", MESSAGE_SENT, FOR_CHARE, MESSAGE_ENTRY, out->now,
                   serial_of(slice->flows.sent), out->rank, size_of(event->bytes - call->received));
}

/* A message is an entry of its own, since the call that receives it may begin before it is sent. */
static void leave(void *context, struct lane *lane, struct slice *slice)
{
    struct projections *out = context;
    const struct call *call = (const struct call *)slice;
    (void)lane;
    out->now = max_u64(out->now, slice->end_ns / 1000);
    if (call->shown == AS_BRACKET) {
        ADD_FIELDS(out, "\n", BRACKET_ENDS, call->id, out->now, 0, out->rank, call->row);
        out->rows.data[call->row] = 0;
    }
    if (call->shown != AS_ENTRY && !slice->flows.received)
        return;
    interrupt(out);
    if (slice->flows.received) {
        struct piece message = {MESSAGE_ENTRY, serial_of(slice->flows.received),
                                slice->flows.sender, call->received};
        add_entry(out, ENTRY_BEGINS, message);
        add_entry(out, ENTRY_ENDS, message);
    }
    out->resumable.size -= call->shown == AS_ENTRY ? sizeof(uint32_t) : 0;
    resume(out, 0);
}

static void open_log(struct projections *out, int32_t rank)
{
    char suffix[MAX_NUMBER_SIZE] = ".";
    bool is_first = out->rank < 0;
    stpcpy(put_signed(suffix + 1, rank), ".log.gz");
    open_file(out, suffix, "wb1");
    out->rank = rank;
    out->now = 0;
    buffer_append_text(&out->lines, "PROJECTIONS-RECORD 0\n6 0\n");
    NOTICES_EACH (id, text, &out->export->notices)
        if (is_first)
            add_note(out, text);
}

static void begin_rank(void *out, const struct event *first)
{
    open_log(out, first->rank);
}

static void end_rank(void *context)
{
    struct projections *out = context;
    if (input_met_damage(out->export->input))
        add_note(out, DAMAGE_NOTICE);
    ADD_FIELDS(out, "\n", COMPUTATION_ENDS, max_u64(out->now, out->end_ns / 1000));
    close_file(out);
}

static void write_summary(struct projections *out)
{
    size_t entries = event_names_count(&out->entries), events = event_names_count(&out->events);
    uint64_t ranks = max_u64(out->export->job->figures.value[JOB_RANKS], out->rank + 1ULL);
    open_file(out, ".sts", "wT");
    buffer_printf(
        &out->lines,
        "PROJECTIONS_ID\nVERSION 7.0\nTOTAL_PHASES 1\nMACHINE iosonde\nPROCESSORS %" PRIu64
        "\nTOTAL_CHARES %d\nTOTAL_EPS %zu\nTOTAL_MSGS 1\nTOTAL_PSEUDOS 0\n"
        "TOTAL_EVENTS %zu\n",
        ranks, LAYER_COUNT, entries, events);
    for (enum layer layer = 0; layer < LAYER_COUNT; layer++)
        buffer_printf(&out->lines, "CHARE %d %s\n", layer, layers[layer].name);
    for (size_t id = 0; id < entries; id++) {
        const char *key = event_names_at(&out->entries, id);
        buffer_printf(&out->lines, "ENTRY CHARE %zu %s %c 0\n", id, key + 1, *key);
    }
    buffer_append_text(&out->lines, "MESSAGE 0 0\nTOTAL_STATS 0\n");
    /* The rest of the line is the name, so quotes would be shown. */
    for (size_t id = 0; id < events; id++)
        buffer_printf(&out->lines, "EVENT %zu %s\n", id,
                      as_ascii(out, event_names_at(&out->events, id)));
    buffer_append_text(&out->lines, "TOTAL_FUNCTIONS 0\nEND\n");
    close_file(out);
}

static bool write_projections(const struct export *export)
{
    static const struct walker walker = {
        sizeof(struct lane),  sizeof(struct call), .wants_flows = true, .begin_rank = begin_rank,
        .end_rank = end_rank, .enter = enter,      .leave = leave};
    const uint64_t *figure = export->job->figures.value;
    struct projections out = {export, .rank = -1, .end_ns = figure[JOB_END] - figure[JOB_START]};
    if (export->filter->has_end)
        out.end_ns = min_u64(out.end_ns, export->filter->to_ns);
    titles_add(&out.entries, LAYER_MPI, "message");
    walk_trace(export, &walker, &out);
    if (out.rank < 0) {
        open_log(&out, 0);
        end_rank(&out);
    }
    write_summary(&out);
    if (out.bracketed_calls)
        complain("%" PRIu64 " of the calls are user events and not entries, since they overlap "
                 "another call of their rank",
                 out.bracketed_calls);
    event_names_free(&out.entries);
    event_names_free(&out.events);
    buffer_free(&out.lines);
    buffer_free(&out.text);
    buffer_free(&out.resumable);
    buffer_free(&out.rows);
    return true;
}

const struct export_format projections_format = {
    .write = write_projections, .needs_trace = true, .main_file = summary_name};
