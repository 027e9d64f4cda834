#include "common/trace/decoder.h"

#include <string.h>

#include "common/log/record.h"

enum { MAX_DEFINED_BYTES = 16 << 20 };

struct table {
    size_t first, count;
};

static bool fail(struct trace_decoder *decoder)
{
    decoder->failed = true;
    return false;
}

static uint64_t get_word(struct trace_decoder *decoder)
{
    return varint_get(&decoder->columns[COLUMN_WORDS]);
}

/* The strings are cut up in place. */
static char *get_string(struct cursor *in)
{
    const char *end = cursor_has_more(in) ? memchr(in->at, '\0', (size_t)(in->end - in->at)) : NULL;
    in->failed |= !end;
    return end ? (char *)cursor_take(in, (uint64_t)(end - in->at) + 1) : NULL;
}

static bool is_identifier(const char *name)
{
    size_t size =
        name ? strspn(name, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_") : 0;
    return size && size <= MAX_IDENTIFIER_SIZE && !name[size];
}

static bool add(struct trace_decoder *decoder, struct buffer *array, const void *element,
                size_t size)
{
    return (array->size < MAX_DEFINED_BYTES && buffer_append(array, element, size)) ||
           fail(decoder);
}

static bool read_table(struct trace_decoder *decoder)
{
    struct table table = {decoder->constants.size / sizeof(struct constant), get_word(decoder)};
    for (size_t i = 0; i < table.count; i++) {
        struct constant constant;
        constant.mask = get_word(decoder);
        constant.value = get_word(decoder);
        constant.name = get_string(&decoder->columns[COLUMN_WORDS]);
        if (!is_identifier(constant.name) ||
            !add(decoder, &decoder->constants, &constant, sizeof constant))
            return false;
    }
    return add(decoder, &decoder->tables, &table, sizeof table);
}

static bool read_parameter(struct trace_decoder *decoder, struct parameter *parameter,
                           const char *word)
{
    if (!*word || !strchr(VALUE_KINDS, *word) || (word[1] != ':' && word[1] != '+') ||
        !is_identifier(word + 2))
        return false;
    *parameter = (struct parameter){.kind = *word, .is_added = word[1] == '+', .name = word + 2};
    parameter->name_size = (uint8_t)strlen(parameter->name);
    if (!kind_has_table(*word))
        return true;
    uint64_t number = get_word(decoder), known = decoder->tables.size / sizeof(struct table);
    if (number > known || (number == known && !read_table(decoder)))
        return false;
    const struct table *table = (const struct table *)decoder->tables.data + number;
    parameter->first_constant = (uint32_t)table->first;
    parameter->constant_count = (uint32_t)table->count;
    return true;
}

static bool read_function(struct trace_decoder *decoder)
{
    uint64_t layer = get_word(decoder);
    char *rest = get_string(&decoder->columns[COLUMN_WORDS]);
    struct traced_function function = {.name = strsep(&rest, " "),
                                       .layer = (enum layer)min_u64(layer, LAYER_COUNT)};
    while (rest)
        if (function.count == MAX_VALUES ||
            !read_parameter(decoder, &function.parameters[function.count++], strsep(&rest, " ")))
            return false;
    for (unsigned place = 0; place < function.count; place++)
        function.has_payload |= kind_has_payload(function.parameters[place].kind);
    function.name_size = function.name ? (uint8_t)strlen(function.name) : 0;
    return function.count && !kind_has_payload(function.parameters[0].kind) &&
           layer < LAYER_COUNT && is_identifier(function.name) &&
           add(decoder, &decoder->functions, &function, sizeof function);
}

static bool read_shape(struct trace_decoder *decoder)
{
    uint64_t words[7], known = decoder->functions.size / sizeof(struct traced_function);
    for (size_t i = 0; i < COUNT_OF(words); i++)
        words[i] = get_word(decoder);
    struct event_shape shape = {
        words[6],           (uint32_t)words[0], (uint32_t)words[1], (int32_t)unzigzag(words[2]),
        (uint16_t)words[3], (uint8_t)words[4],  words[5] != 0};
    return words[4] <= MOVED_OTHERWISE &&
           (words[0] < known || (words[0] == known && read_function(decoder))) &&
           add(decoder, &decoder->shapes, &shape, sizeof shape);
}

/* Room at the end of the arena, aligned for a list. */
static char *take_room(struct trace_decoder *decoder, size_t size)
{
    size = round_up(size, sizeof(uint64_t));
    char *room =
        decoder->arena.size < MAX_DEFINED_BYTES ? buffer_reserve(&decoder->arena, size) : NULL;
    decoder->arena.size += room ? size : 0;
    return room;
}

/* Returns the text's place in the arena. */
static size_t read_text(struct trace_decoder *decoder, size_t last_at, size_t last_size,
                        size_t size)
{
    uint64_t kept = get_word(decoder);
    const char *added = kept <= min_u64(size, last_size)
                            ? cursor_take(&decoder->columns[COLUMN_WORDS], size - kept)
                            : NULL;
    char *text = added ? take_room(decoder, size + 1) : NULL;
    if (!text)
        return fail(decoder);
    *(char *)mempcpy(mempcpy(text, decoder->arena.data + last_at, kept), added, size - kept) = '\0';
    return (size_t)(text - decoder->arena.data);
}

static size_t read_list(struct trace_decoder *decoder, size_t size)
{
    uint64_t *items = (uint64_t *)take_room(decoder, size);
    if (!items)
        return fail(decoder);
    for (size_t i = 0; i < size / sizeof *items; i++)
        items[i] = unzigzag(get_word(decoder));
    return (size_t)((char *)items - decoder->arena.data);
}

static bool read_file(struct trace_decoder *decoder)
{
    const struct traced_file *last =
        (const struct traced_file *)(decoder->files.data + decoder->files.size) - 1;
    uint64_t size = get_word(decoder);
    struct traced_file file = {.name_size = (uint16_t)min_u64(size, MAX_NAME_SIZE)};
    file.name_at = read_text(decoder, last->name_at, last->name_size, file.name_size);
    uint64_t mount_size = get_word(decoder);
    file.mount_size = (uint16_t)mount_size;
    file.flags = (uint8_t)get_word(decoder);
    file.fs_type = get_string(&decoder->columns[COLUMN_WORDS]);
    return size <= MAX_NAME_SIZE && mount_size <= size && file.fs_type && !decoder->failed &&
           add(decoder, &decoder->files, &file, sizeof file);
}

static bool change_file(struct trace_decoder *decoder)
{
    uint64_t known = decoder->files.size / sizeof(struct traced_file);
    decoder->file_number += unzigzag(varint_get(&decoder->columns[COLUMN_FILES]));
    return decoder->file_number < known || (decoder->file_number == known && read_file(decoder));
}

ALWAYS_INLINE uint64_t get_number(struct trace_decoder *decoder, enum column column,
                                  enum guess guess, struct history *history, uint64_t same)
{
    uint64_t value = same;
    if (guess == GIVEN_CHANGE || guess == GIVEN_WHOLE) {
        uint64_t given = varint_get_any(&decoder->columns[column]);
        value = guess == GIVEN_WHOLE ? given : same + unzigzag(given);
    } else if (guess == GUESS_STEP) {
        value = history->value + history->step;
    } else if (guess == GUESS_BYTES) {
        value = decoder->event.bytes;
    } else if (guess == GUESS_OFFSET) {
        value = decoder->event.offset;
    }
    history_add(history, value);
    return value;
}

static void read_payload(struct trace_decoder *decoder, struct history *history, char kind)
{
    uint64_t size = get_word(decoder) - 1;
    if (kind == VALUE_LIST)
        history->step = read_list(decoder, payload_size(kind, size));
    else if (size != ABSENT)
        history->step = read_text(decoder, history->step, payload_size(kind, history->value),
                                  payload_size(kind, size));
    history->value = size;
}

static enum guess guess_at(uint64_t guesses, unsigned slot)
{
    return (enum guess)(guesses >> slot * GUESS_BITS & (BIT(GUESS_BITS) - 1));
}

static void read_with_payloads(struct trace_decoder *decoder, struct traced_function *function,
                               uint64_t guesses)
{
    for (unsigned i = 0; i < function->count; i++) {
        struct history *history = &function->values[i];
        enum guess guess = guess_at(guesses, i);
        if (!kind_has_payload(function->parameters[i].kind))
            get_number(decoder, COLUMN_NUMBERS, guess, history, history->value);
        else if (guess != GUESS_SAME)
            read_payload(decoder, history, function->parameters[i].kind);
    }
}

static void read_values(struct trace_decoder *decoder, uint64_t guesses)
{
    struct event *event = &decoder->event;
    struct traced_function *function = event->function;
    struct file_history *file = &event->file->history;
    event->bytes = get_number(decoder, COLUMN_BYTES, guess_at(guesses, SLOT_BYTES),
                              &function->bytes, function->bytes.value);
    event->offset = NO_OFFSET;
    if (guess_at(guesses, SLOT_OFFSET) != GUESS_NONE) {
        event->offset = get_number(decoder, COLUMN_OFFSETS, guess_at(guesses, SLOT_OFFSET),
                                   &file->offset, file->end);
        file->end = event->offset + event->bytes;
    }
    guesses >>= SLOT_VALUES * GUESS_BITS;
    if (UNLIKELY(function->has_payload)) {
        read_with_payloads(decoder, function, guesses);
        return;
    }
    for (struct history *history = function->values, *end = history + function->count;
         history != end; history++, guesses >>= GUESS_BITS) {
        if (guess_at(guesses, 0) == GUESS_SAME)
            history->step = 0;
        else
            get_number(decoder, COLUMN_NUMBERS, guess_at(guesses, 0), history, history->value);
    }
}

static uint64_t moment_of(const struct trace_decoder *decoder, uint64_t quanta)
{
    return min_u64(decoder->earliest_ns + (uint64_t)((double)quanta * decoder->ns_a_quantum + 0.5),
                   decoder->latest_ns);
}

static bool read_times(struct trace_decoder *decoder, unsigned depth)
{
    uint64_t start = expected_start(&decoder->time, depth) +
                     unzigzag(varint_get(&decoder->columns[COLUMN_GAPS]));
    uint64_t end = start + varint_get(&decoder->columns[COLUMN_DURATIONS]);
    if (start < decoder->time.start || end < start || end > decoder->span)
        return false;
    decoder->time = (struct time_history){start, end, depth};
    decoder->event.start_ns = moment_of(decoder, start);
    decoder->event.end_ns = moment_of(decoder, end);
    return true;
}

static bool has_overrun(const struct trace_decoder *decoder)
{
    bool overrun = decoder->failed;
#pragma GCC unroll 8
    for (enum column column = 0; column < COLUMN_COUNT; column++)
        overrun |= decoder->columns[column].failed;
    return overrun;
}

bool trace_decoder_next(struct trace_decoder *decoder)
{
    struct event *event = &decoder->event;
    if (!decoder->events_left || decoder->failed)
        return false;
    decoder->events_left--;
    uint64_t number = varint_get(&decoder->columns[COLUMN_SHAPES]),
             known = decoder->shapes.size / sizeof(struct event_shape);
    if (number > known || (number == known && !read_shape(decoder)))
        return fail(decoder);
    const struct event_shape *shape = (const struct event_shape *)decoder->shapes.data + number;
    if ((shape->changes_file && !change_file(decoder)) || !read_times(decoder, shape->depth))
        return fail(decoder);
    event->function = (struct traced_function *)decoder->functions.data + shape->function;
    event->file = (struct traced_file *)decoder->files.data + decoder->file_number;
    event->thread = shape->thread;
    event->error = shape->error;
    event->depth = shape->depth;
    event->movement = shape->movement;
    read_values(decoder, shape->guesses);
    return !has_overrun(decoder) || fail(decoder);
}

void trace_decoder_prefetch(const struct trace_decoder *decoder)
{
    const struct traced_function *function = decoder->event.function;
    for (size_t at = 0; at < (size_t)3 * CACHE_LINE; at += CACHE_LINE) {
        __builtin_prefetch((const char *)function + at);
        __builtin_prefetch((const char *)&function->bytes + at);
    }
    __builtin_prefetch(decoder->event.file);
    __builtin_prefetch(decoder->arena.data);
    __builtin_prefetch(decoder->shapes.data);
    for (enum column column = 0; column < COLUMN_COUNT; column++)
        __builtin_prefetch(decoder->columns[column].at);
}

static bool find_columns(struct trace_decoder *decoder)
{
    struct cursor in = cursor_over(decoder->payload.data, decoder->payload.size);
    uint64_t sizes[COLUMN_COUNT];
    decoder->events_left = varint_get(&in);
    decoder->span = varint_get(&in);
    decoder->host = get_string(&in);
    for (enum column column = 0; column < COLUMN_COUNT; column++)
        sizes[column] = varint_get(&in);
    for (enum column column = 0; column < COLUMN_COUNT; column++)
        decoder->columns[column] = cursor_over(cursor_take(&in, sizes[column]), sizes[column]);
    decoder->process = cursor_has_more(&in) ? (uint32_t)varint_get(&in) : 0;
    return !in.failed;
}

bool trace_decoder_start(struct trace_decoder *decoder, const struct chunk_header *header)
{
    decoder->shapes.size = decoder->functions.size = decoder->files.size = decoder->tables.size = 0;
    decoder->constants.size = decoder->arena.size = decoder->file_number = 0;
    decoder->failed = false;
    decoder->time = (struct time_history){0};
    decoder->event = (struct event){.rank = header->lowest_rank, .decoder = decoder};
    decoder->earliest_ns = header->earliest_ns;
    decoder->latest_ns = header->latest_ns;
    if (!find_columns(decoder) || header->lowest_rank < 0 || header->latest_ns > INT64_MAX ||
        header->latest_ns < header->earliest_ns)
        return fail(decoder);
    decoder->ns_a_quantum =
        (double)(header->latest_ns - header->earliest_ns) / (double)max_u64(decoder->span, 1);
    return add(decoder, &decoder->arena, &(uint64_t){0}, sizeof(uint64_t)) && /* the empty text */
           add(decoder, &decoder->files, &(struct traced_file){.fs_type = ""},
               sizeof(struct traced_file));
}

#define BUFFERS_OF(decoder)                                                                \
    {                                                                                      \
        &(decoder)->payload, &(decoder)->shapes, &(decoder)->functions, &(decoder)->files, \
            &(decoder)->tables, &(decoder)->constants, &(decoder)->arena                   \
    }

void trace_decoder_resize_with(struct trace_decoder *decoder, void *resize(void *, size_t))
{
    struct buffer *buffers[] = BUFFERS_OF(decoder);
    for (size_t i = 0; i < COUNT_OF(buffers); i++)
        buffers[i]->resize = resize;
}

void trace_decoder_free(struct trace_decoder *decoder)
{
    struct buffer *buffers[] = BUFFERS_OF(decoder);
    for (size_t i = 0; i < COUNT_OF(buffers); i++)
        buffer_free(buffers[i]);
}
