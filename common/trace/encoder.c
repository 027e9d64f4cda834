#include "common/trace/encoder.h"

#include "common/hash.h"
#include "common/log/writer.h"
#include "common/sys.h"
#include "common/trace/columns.h"

struct known_function {
    const struct spool_signature *signature;
    struct history bytes, values[MAX_VALUES]; /* for a payload, `step` is its address */
    struct event_shape last_shape;
    uint32_t last_shape_number; /* plus one */
};

/* Things are numbered in the order that they first come, and defined there. */
struct numbering {
    struct index index;
    struct buffer places;
};

struct trace_encoder {
    struct spool_view view;
    struct buffer order; /* a pointer to each event, by start */
    struct numbering function_numbers, file_numbers, table_numbers;
    struct buffer functions, files, shapes;
    struct index shape_index;
    struct buffer columns[COLUMN_COUNT];

    bool is_recoding;
    uint64_t first_quantum, span, given_span;
    uint32_t function_number, file_place, file_number;
    const struct spool_file *last_defined_file;
    struct buffer payload, chunk, workspace;
};

/* What changes with every event. It is a local variable, which no store of a byte can reach, so the
 * compiler need not load it again after each. */
struct pen {
    char *at[COLUMN_WORDS]; /* these columns have room for the whole block */
    uint64_t origin_ticks, first_quantum, span;
    double quanta_a_tick;
    struct time_history time;
};

struct trace_encoder *trace_encoder_create(void)
{
    return sys_allocate(sizeof(struct trace_encoder));
}

static void numbering_free(struct numbering *numbering)
{
    index_free(&numbering->index);
    buffer_free(&numbering->places);
}

void trace_encoder_destroy(struct trace_encoder *encoder)
{
    if (!encoder)
        return;
    struct buffer *buffers[] = {&encoder->order,    &encoder->functions, &encoder->files,
                                &encoder->shapes,   &encoder->payload,   &encoder->chunk,
                                &encoder->workspace};
    for (size_t i = 0; i < COUNT_OF(buffers); i++)
        buffer_free(buffers[i]);
    for (enum column column = 0; column < COLUMN_COUNT; column++)
        buffer_free(&encoder->columns[column]);
    numbering_free(&encoder->function_numbers);
    numbering_free(&encoder->file_numbers);
    numbering_free(&encoder->table_numbers);
    index_free(&encoder->shape_index);
    sys_release(encoder, sizeof *encoder);
}

static bool fail(struct trace_encoder *encoder)
{
    encoder->view.broken = true;
    return false;
}

/* Returns whether the place is new. */
static bool number_place(struct trace_encoder *encoder, struct numbering *numbering, uint32_t place,
                         uint32_t *number)
{
    struct index_search search = index_search(&numbering->index, hash_mix(place));
    for (uint32_t found; (found = index_next(&search));) {
        *number = found - 1;
        if (((const uint32_t *)numbering->places.data)[*number] == place)
            return false;
    }
    *number = numbering->index.count;
    return (buffer_append(&numbering->places, &place, sizeof place) &&
            index_insert(&numbering->index, hash_mix(place), *number + 1)) ||
           fail(encoder);
}

static const void *at_place(struct trace_encoder *encoder, uint32_t place, size_t size)
{
    return spool_span(&encoder->view, (const uint64_t *)encoder->view.header + place, size);
}

static void put_word(struct trace_encoder *encoder, uint64_t number)
{
    char bytes[VARINT_MAX_SIZE];
    buffer_append(&encoder->columns[COLUMN_WORDS], bytes,
                  (size_t)(varint_put(bytes, number) - bytes));
}

/* How much of the last text to keep, and the rest. The reader knows the size already. */
static void put_text(struct trace_encoder *encoder, const char *last, size_t last_size,
                     const char *text, size_t size)
{
    size_t kept = 0;
    while (kept < min_u64(size, last_size) && last[kept] == text[kept])
        kept++;
    put_word(encoder, kept);
    buffer_append(&encoder->columns[COLUMN_WORDS], text + kept, size - kept);
}

static void define_table(struct trace_encoder *encoder, uint32_t place)
{
    uint32_t number;
    bool is_new = number_place(encoder, &encoder->table_numbers, place, &number);
    const struct spool_table *table = at_place(encoder, place, sizeof *table);
    put_word(encoder, number);
    if (is_new && table && spool_span(&encoder->view, table, sizeof *table + table->size)) {
        put_word(encoder, table->count);
        buffer_append(&encoder->columns[COLUMN_WORDS], table->bytes, table->size);
    }
}

static void define_function(struct trace_encoder *encoder, const struct spool_signature *signature)
{
    put_word(encoder, signature->layer);
    buffer_append(&encoder->columns[COLUMN_WORDS], signature->text, signature->size);
    for (unsigned i = 0; i < signature->count; i++)
        if (kind_has_table(signature->kinds[i]))
            define_table(encoder, signature->tables[i]);
}

/* Definitions come in the order that the reader needs them, so a new function is defined with its
 * first shape. */
NEVER_INLINE struct known_function *find_function(struct trace_encoder *encoder, uint32_t place)
{
    if (number_place(encoder, &encoder->function_numbers, place, &encoder->function_number)) {
        struct known_function known = {.signature =
                                           at_place(encoder, place, sizeof *known.signature)};
        if (!known.signature || known.signature->count > MAX_VALUES ||
            !at_place(encoder, place, sizeof *known.signature + known.signature->size) ||
            !buffer_append(&encoder->functions, &known, sizeof known))
            fail(encoder);
    }
    return encoder->view.broken
               ? NULL
               : (struct known_function *)encoder->functions.data + encoder->function_number;
}

static void define_file(struct trace_encoder *encoder, uint32_t place)
{
    const struct spool_file *file = at_place(encoder, place, sizeof *file),
                            *last = encoder->last_defined_file;
    if (!file || !spool_file_is_sound(&encoder->view, file)) {
        fail(encoder);
        return;
    }
    put_word(encoder, file->name_size);
    put_text(encoder, last ? last->name : "", last ? last->name_size : 0, file->name,
             file->name_size);
    put_word(encoder, file->mount_size);
    put_word(encoder, file->flags & ~RECORD_INCOMPLETE);
    buffer_append(&encoder->columns[COLUMN_WORDS], spool_file_fs_type(file),
                  strlen(spool_file_fs_type(file)) + 1);
    encoder->last_defined_file = file;
}

ALWAYS_INLINE void put(struct pen *pen, enum column column, uint64_t number)
{
    pen->at[column] = varint_put(pen->at[column], number);
}

/* File 0 is none. Returns whether the file is new. */
static bool change_file(struct trace_encoder *encoder, uint32_t place)
{
    uint32_t number;
    bool is_new = number_place(encoder, &encoder->file_numbers, place, &number);
    if (is_new &&
        !buffer_append(&encoder->files, &(struct file_history){0}, sizeof(struct file_history)))
        return fail(encoder);
    encoder->file_place = place;
    encoder->file_number = number;
    return is_new;
}

ALWAYS_INLINE enum guess put_given(struct pen *pen, enum column column, uint64_t value,
                                   uint64_t near)
{
    uint64_t change = zigzag(value - near);
    bool is_whole = value < 1 << 14; /* small numbers repeat, and their differences do not */
    put(pen, column, is_whole ? value : change);
    return is_whole ? GIVEN_WHOLE : GIVEN_CHANGE;
}

ALWAYS_INLINE enum guess put_bytes(struct pen *pen, struct history *history, uint64_t bytes)
{
    enum guess guess =
        bytes == history->value ? GUESS_SAME : put_given(pen, COLUMN_BYTES, bytes, history->value);
    history->value = bytes;
    return guess;
}

ALWAYS_INLINE enum guess put_offset(struct pen *pen, struct file_history *file,
                                    const struct raw_event *event)
{
    enum guess guess = GIVEN_CHANGE;
    if (event->offset == NO_OFFSET)
        return GUESS_NONE;
    if (event->offset == file->end)
        guess = GUESS_SAME;
    else if (event->offset == file->offset.value + file->offset.step)
        guess = GUESS_STEP;
    else
        put(pen, COLUMN_OFFSETS, zigzag(event->offset - file->end));
    history_add(&file->offset, event->offset);
    file->end = event->offset + event->bytes;
    return guess;
}

ALWAYS_INLINE enum guess put_number(struct pen *pen, struct history *history, uint64_t value,
                                    const struct raw_event *event)
{
    enum guess guess = value == event->bytes     ? GUESS_BYTES
                       : value == event->offset  ? GUESS_OFFSET
                       : value == history->value ? GUESS_SAME
                       : value == history->value + history->step
                           ? GUESS_STEP
                           : put_given(pen, COLUMN_NUMBERS, value, history->value);
    history_add(history, value);
    return guess;
}

static bool repeats_payload(const struct history *history, char kind, uint64_t size,
                            const char *payload)
{
    return history->step && size == history->value &&
           !memcmp((const void *)(uintptr_t)history->step, payload, payload_size(kind, size));
}

static void put_payload(struct trace_encoder *encoder, struct history *history, char kind,
                        uint64_t size, const char *payload)
{
    put_word(encoder, size + 1);
    if (kind == VALUE_LIST)
        for (size_t i = 0; i < payload_size(kind, size) / sizeof(uint64_t); i++)
            put_word(encoder, zigzag(((const uint64_t *)payload)[i]));
    else if (size != ABSENT)
        put_text(encoder, (const char *)(uintptr_t)history->step,
                 payload_size(kind, history->value), payload, payload_size(kind, size));
    *history = (struct history){size, (uintptr_t)payload};
}

/* Calls with `writes` false give the guesses; texts follow any definitions, so they come later. */
static uint64_t visit_payloads(struct trace_encoder *encoder, struct known_function *function,
                               const struct raw_event *event, bool writes)
{
    const struct spool_signature *signature = function->signature;
    const char *payload = (const char *)(event->values + signature->count);
    uint64_t guesses = 0;
    for (unsigned i = 0; i < signature->count; i++) {
        char kind = signature->kinds[i];
        if (!kind_has_payload(kind))
            continue;
        size_t size = round_up(payload_size(kind, event->values[i]), sizeof(uint64_t));
        if (size > (size_t)((const char *)event + event->size - payload))
            return fail(encoder);
        if (!repeats_payload(&function->values[i], kind, event->values[i], payload)) {
            guesses |= (uint64_t)GIVEN_WHOLE << (SLOT_VALUES + i) * GUESS_BITS;
            if (writes)
                put_payload(encoder, &function->values[i], kind, event->values[i], payload);
        }
        payload += size;
    }
    return guesses;
}

/* Most arguments are. Their guess is GUESS_SAME, which is 0, and their history needs no change. */
ALWAYS_INLINE bool is_steady(const struct history *history, uint64_t value)
{
    return LIKELY(!((value ^ history->value) | history->step));
}

ALWAYS_INLINE uint64_t put_values(struct trace_encoder *encoder, struct pen *pen,
                                  struct known_function *function, const struct raw_event *event)
{
    const struct spool_signature *signature = function->signature;
    struct file_history *file = (struct file_history *)encoder->files.data + encoder->file_number;
    bool has_payloads = signature->has_payloads;
    uint64_t guesses = put_bytes(pen, &function->bytes, event->bytes);
    guesses |= (uint64_t)put_offset(pen, file, event) << SLOT_OFFSET * GUESS_BITS;
    for (unsigned i = 0, count = signature->count; i < count; i++)
        if (!is_steady(&function->values[i], event->values[i]) &&
            (!has_payloads || !kind_has_payload(signature->kinds[i])))
            guesses |= (uint64_t)put_number(pen, &function->values[i], event->values[i], event)
                       << (SLOT_VALUES + i) * GUESS_BITS;
    return has_payloads ? guesses | visit_payloads(encoder, function, event, false) : guesses;
}

static uint32_t define_shape(struct trace_encoder *encoder, const struct known_function *function,
                             const struct event_shape *shape, uint64_t key)
{
    uint64_t words[] = {shape->function, shape->thread,   zigzag((uint64_t)shape->error),
                        shape->depth,    shape->movement, shape->changes_file,
                        shape->guesses};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        put_word(encoder, words[i]);
    if (!function->last_shape_number)
        define_function(encoder, function->signature);
    if (!buffer_append(&encoder->shapes, shape, sizeof *shape) ||
        !index_insert(&encoder->shape_index, key, encoder->shape_index.count + 1))
        fail(encoder);
    return encoder->shape_index.count;
}

NEVER_INLINE void find_shape(struct trace_encoder *encoder, struct known_function *function,
                             struct event_shape shape)
{
    uint64_t key = hash_bytes((const char *)&shape, sizeof shape);
    struct index_search search = index_search(&encoder->shape_index, key);
    const struct event_shape *shapes = (const struct event_shape *)encoder->shapes.data;
    uint32_t number;
    while ((number = index_next(&search)) && memcmp(&shapes[number - 1], &shape, sizeof shape) != 0)
        continue;
    function->last_shape_number = number ? number : define_shape(encoder, function, &shape, key);
    function->last_shape = shape;
}

/* With != the compiler would join fields through memory, and the load would wait for the stores. */
ALWAYS_INLINE bool shapes_differ(const struct event_shape *a, const struct event_shape *b)
{
    return (a->guesses ^ b->guesses) | (a->thread ^ b->thread) | (uint32_t)(a->error ^ b->error) |
           (uint32_t)(a->depth ^ b->depth) | (uint32_t)(a->movement ^ b->movement) |
           (uint32_t)(a->changes_file ^ b->changes_file);
}

ALWAYS_INLINE uint64_t quantum_of(const struct pen *pen, uint64_t ticks)
{
    uint64_t since_origin = (ticks - min_u64(ticks, pen->origin_ticks)) & INT64_MAX / 2;
    return (uint64_t)(int64_t)((double)(int64_t)since_origin * pen->quanta_a_tick) -
           pen->first_quantum;
}

ALWAYS_INLINE void put_times(struct pen *pen, uint64_t start, uint64_t end, unsigned depth)
{
    put(pen, COLUMN_GAPS, zigzag(start - expected_start(&pen->time, depth)));
    put(pen, COLUMN_DURATIONS, end - start);
    pen->time = (struct time_history){start, end, depth};
    pen->span = max_u64(pen->span, end);
}

ALWAYS_INLINE bool put_event(struct trace_encoder *encoder, struct pen *pen,
                             struct known_function *function, const struct raw_event *event)
{
    uint64_t start = quantum_of(pen, event->start), last_file = encoder->file_number;
    uint64_t end = max_u64(quantum_of(pen, event->end), start);
    bool changes_file = event->file != encoder->file_place;
    bool has_new_file = changes_file && change_file(encoder, event->file);
    if (UNLIKELY(encoder->view.broken ||
                 event->size < sizeof *event + function->signature->count * sizeof *event->values))
        return fail(encoder);
    if (changes_file)
        put(pen, COLUMN_FILES, zigzag(encoder->file_number - last_file));
    struct event_shape shape = {put_values(encoder, pen, function, event),
                                encoder->function_number,
                                event->thread,
                                event->error,
                                event->depth,
                                (uint8_t)event->movement,
                                changes_file};
    if (UNLIKELY(!function->last_shape_number || shapes_differ(&shape, &function->last_shape)))
        find_shape(encoder, function, shape);
    put(pen, COLUMN_SHAPES, function->last_shape_number - 1);
    put_times(pen, start, end, shape.depth);
    if (UNLIKELY(has_new_file))
        define_file(encoder, event->file);
    if (function->signature->has_payloads)
        visit_payloads(encoder, function, event, true);
    return !encoder->view.broken;
}

ALWAYS_INLINE struct pen take_pen(struct trace_encoder *encoder, const struct raw_event *first)
{
    const struct spool_header *header = encoder->view.header;
    struct pen pen = {.origin_ticks = header->scale.origin_ticks,
                      .span = encoder->given_span,
                      .quanta_a_tick = 1.0 / (double)max_u64(header->quantum, 1)};
#pragma GCC unroll 8
    for (enum column column = 0; column < COLUMN_WORDS; column++)
        pen.at[column] = encoder->columns[column].data;
    encoder->first_quantum = encoder->is_recoding ? 0 : quantum_of(&pen, first->start);
    pen.first_quantum = encoder->first_quantum;
    return pen;
}

NEVER_INLINE bool put_events(struct trace_encoder *encoder, size_t count)
{
    const struct raw_event *const *order = (const struct raw_event *const *)encoder->order.data;
    struct pen pen = take_pen(encoder, order[0]);
    struct known_function *function = NULL;
    uint32_t function_place = ~order[0]->signature;
    for (size_t i = 0; i < count; i++) {
        if (order[i]->signature != function_place)
            function = find_function(encoder, function_place = order[i]->signature);
        if (!function || !put_event(encoder, &pen, function, order[i]))
            return false;
    }
#pragma GCC unroll 8
    for (enum column column = 0; column < COLUMN_WORDS; column++)
        encoder->columns[column].size = (size_t)(pen.at[column] - encoder->columns[column].data);
    encoder->span = pen.span;
    return true;
}

static bool goes_before(const struct raw_event *later, const struct raw_event *earlier)
{
    return later->start < earlier->start ||
           (later->start == earlier->start && later->depth < earlier->depth);
}

/* An event only passes the calls that were inside it, so this insertion sort is quick. */
static size_t put_in_order(struct trace_encoder *encoder, const struct trace_block *block,
                           size_t used)
{
    const struct raw_event **order =
        buffer_reserve(&encoder->order, used / sizeof **order * sizeof(void *));
    size_t count = 0;
    for (size_t at = 0; order && at < used; count++) {
        const struct raw_event *event = (const void *)((const char *)block->events + at);
        if (used - at < sizeof *event || event->size < sizeof *event || event->size > used - at ||
            event->size % 8)
            return 0;
        size_t place = count;
        for (; place && goes_before(event, order[place - 1]) && !encoder->is_recoding; place--)
            order[place] = order[place - 1];
        order[place] = event;
        at += event->size;
    }
    return count;
}

static void numbering_clear(struct numbering *numbering)
{
    index_clear(&numbering->index);
    numbering->places.size = 0;
}

static bool start_chunk(struct trace_encoder *encoder, size_t count, size_t used)
{
    for (enum column column = 0; column < COLUMN_WORDS; column++) {
        size_t numbers = column == COLUMN_NUMBERS ? used / sizeof(uint64_t) : count + 1;
        encoder->columns[column].size = 0;
        if (!buffer_reserve(&encoder->columns[column], numbers * VARINT_MAX_SIZE))
            return false;
    }
    numbering_clear(&encoder->function_numbers);
    numbering_clear(&encoder->file_numbers);
    numbering_clear(&encoder->table_numbers);
    index_clear(&encoder->shape_index);
    encoder->functions.size = encoder->files.size = encoder->shapes.size =
        encoder->columns[COLUMN_WORDS].size = 0;
    encoder->last_defined_file = NULL;
    change_file(encoder, 0);
    return !encoder->view.broken;
}

/* Fills `ends` with where each column ends. The first one's section also has the preamble. */
static void join_columns(struct trace_encoder *encoder, size_t count, size_t ends[COLUMN_COUNT])
{
    const struct spool_header *header = encoder->view.header;
    char preamble[(COLUMN_COUNT + 2) * VARINT_MAX_SIZE + sizeof header->host + 1];
    char *at = varint_put(varint_put(preamble, count), encoder->span);
    at = mempcpy(at, header->host, strnlen(header->host, sizeof header->host));
    *at++ = '\0';
    for (enum column column = 0; column < COLUMN_COUNT; column++)
        at = varint_put(at, encoder->columns[column].size);
    encoder->payload.size = 0;
    buffer_append(&encoder->payload, preamble, (size_t)(at - preamble));
    for (enum column column = 0; column < COLUMN_COUNT; column++) {
        buffer_append(&encoder->payload, encoder->columns[column].data,
                      encoder->columns[column].size);
        ends[column] = encoder->payload.size;
    }
    at = varint_put(preamble, (uint32_t)header->pid);
    buffer_append(&encoder->payload, preamble, (size_t)(at - preamble));
    ends[COLUMN_WORDS] = encoder->payload.size;
}

static const struct buffer *finish_chunk(struct trace_encoder *encoder, size_t count)
{
    const struct spool_header *spool = encoder->view.header;
    uint64_t quantum = max_u64(spool->quantum, 1);
    struct chunk_header header = {.kind = CHUNK_EVENTS,
                                  .earliest_ns =
                                      spool->scale.origin_ticks + encoder->first_quantum * quantum};
    header.latest_ns = header.earliest_ns + encoder->span * quantum;
    size_t ends[COLUMN_COUNT];
    join_columns(encoder, count, ends);
    encoder->chunk.size = 0;
    if (!buffer_append(&encoder->chunk, &header, sizeof header))
        return NULL;
    header.raw_size = (uint32_t)encoder->payload.size;
    header.codec = (uint16_t)codec_compress_columns(encoder->payload.data, ends, COLUMN_COUNT,
                                                    &encoder->chunk, &encoder->workspace);
    chunk_seal(header, &encoder->chunk);
    bool is_whole = !encoder->chunk.failed && !encoder->payload.failed &&
                    !encoder->columns[COLUMN_WORDS].failed;
    return is_whole ? &encoder->chunk : NULL;
}

const struct buffer *trace_encode(struct trace_encoder *encoder, struct spool_view view,
                                  const struct trace_block *block)
{
    size_t used = __atomic_load_n(&block->used, __ATOMIC_ACQUIRE);
    encoder->view = view;
    encoder->view.broken = false;
    size_t count = spool_span(&encoder->view, block, sizeof *block + used)
                       ? put_in_order(encoder, block, used)
                       : 0;
    if (!count || !start_chunk(encoder, count, used) || !put_events(encoder, count))
        return NULL;
    return finish_chunk(encoder, count);
}

void trace_encoder_recode(struct trace_encoder *encoder, uint64_t span)
{
    encoder->is_recoding = true;
    encoder->given_span = span;
}
