/* Random blocks of events go through the encoder and the decoder. */
#include <stdlib.h>

#include "common/log/format.h"
#include "common/trace/decoder.h"
#include "common/trace/encoder.h"
#include "test/unit/tap.h"

enum { ROUNDS = 60, FUNCTIONS = 6, FILES = 9, MOST_EVENTS = 1500, DAMAGED_COPIES = 60 };

static union {
    struct spool_header header;
    uint64_t words[1 << 20];
} spool;
static size_t words_used;
static uint32_t signatures[FUNCTIONS], files[FILES + 1];
static struct trace_block *block;
static const struct raw_event *in_order[MOST_EVENTS];
static size_t event_count;
static uint64_t now;

static uint32_t take(size_t size)
{
    size_t place = words_used;
    words_used += round_up(size, 8) / 8;
    return (uint32_t)place;
}

static void *at(uint32_t place)
{
    return spool.words + place;
}

static uint32_t make_signature(unsigned number)
{
    uint32_t place = take(sizeof(struct spool_signature) + 200);
    struct spool_signature *signature = at(place);
    char *end = signature->text + sprintf(signature->text, "f%u", number);
    signature->count = (uint8_t)(1 + random_below(MAX_VALUES));
    for (unsigned i = 0; i < signature->count; i++) {
        char kind = signature->kinds[i] = "supsuotlT"[random_below(i && number % 2 ? 9 : 6)];
        signature->has_payloads |= kind_has_payload(kind);
        end += sprintf(end, " %c:v%u", kind, i);
    }
    signature->size = (uint32_t)(end + 1 - signature->text);
    return place;
}

static uint32_t make_file(unsigned number)
{
    uint32_t place = take(sizeof(struct spool_file) + 64);
    struct spool_file *file = at(place);
    file->name_size = (uint16_t)sprintf(file->name, "/data/%u", number * number * number);
    return place;
}

/* Each kind of guess must have its chance to be right. */
static uint64_t likely_value(const struct raw_event *event)
{
    uint64_t choices[] = {event->bytes, event->offset, 7, event_count * 3, random_magnitude()};
    return choices[random_below(COUNT_OF(choices))];
}

static char *add_payload(char *out, char kind, uint64_t *size)
{
    *size = random_below(8) ? random_below(5) : ABSENT;
    for (size_t i = 0; i < payload_size(kind, *size); i++)
        out[i] = (char)('a' + random_below(2));
    return out + round_up(payload_size(kind, *size), 8);
}

/* A call is stored after the calls inside it. */
static void add_call(unsigned depth) // NOLINT(misc-no-recursion)
{
    size_t place = event_count++;
    uint64_t start = now += random_below(3) * random_below(1000);
    while (depth < 4 && event_count < MOST_EVENTS && !random_below(3))
        add_call(depth + 1);
    struct raw_event *event = (void *)((char *)block->events + block->used);
    *event = (struct raw_event){signatures[random_below(FUNCTIONS)],
                                files[random_below(FILES + 1)],
                                (uint32_t)random_below(2),
                                -(int32_t)random_below(2),
                                0,
                                (uint16_t)depth,
                                (uint16_t)random_below(4),
                                start,
                                now += 1 + random_below(100),
                                random_below(2) ? 64 : random_magnitude(),
                                random_below(3)   ? event_count * 64
                                : random_below(2) ? NO_OFFSET
                                                  : random_magnitude()};
    const struct spool_signature *signature = at(event->signature);
    char *end = (char *)(event->values + signature->count);
    for (unsigned i = 0; i < signature->count; i++) {
        event->values[i] = likely_value(event);
        if (kind_has_payload(signature->kinds[i]))
            end = add_payload(end, signature->kinds[i], &event->values[i]);
    }
    block->used += event->size = (uint32_t)(end - (char *)event);
    in_order[place] = event;
}

static void fill_spool(void)
{
    memset(&spool, 0, sizeof spool);
    words_used = event_count = 0;
    take(sizeof spool.header);
    for (unsigned i = 0; i < FUNCTIONS; i++)
        signatures[i] = make_signature(i);
    for (unsigned i = 1; i <= FILES; i++)
        files[i] = make_file(i);
    block = at(take(sizeof *block));
    for (size_t wanted = 1 + random_below(MOST_EVENTS); event_count < wanted;)
        add_call(0);
}

static bool has_same_values(const struct event *event, const struct raw_event *raw)
{
    const struct spool_signature *signature = at(raw->signature);
    const char *payload = (const char *)(raw->values + signature->count);
    bool is_same = event->function->count == signature->count;
    for (unsigned i = 0; is_same && i < signature->count; i++) {
        char kind = signature->kinds[i];
        size_t size = kind_has_payload(kind) ? payload_size(kind, raw->values[i]) : 0;
        is_same = event_value(event, i) == raw->values[i] &&
                  (!size || !memcmp(event_payload(event, i), payload, size));
        payload += round_up(size, 8);
    }
    return is_same;
}

static bool is_same(const struct event *event, const struct raw_event *raw)
{
    const char *name = raw->file ? ((const struct spool_file *)at(raw->file))->name : "";
    return event->start_ns == raw->start && event->end_ns == raw->end &&
           event->bytes == raw->bytes && event->offset == raw->offset &&
           event->error == raw->error && event->thread == raw->thread &&
           event->depth == raw->depth && event->movement == raw->movement &&
           !strcmp(event_file_name(event), name) && has_same_values(event, raw);
}

static bool unpack(struct trace_decoder *decoder, const struct buffer *chunk)
{
    static struct buffer workspace;
    const struct chunk_header *header = (const void *)chunk->data;
    struct error error;
    decoder->payload.size = 0;
    char *raw = buffer_reserve(&decoder->payload, header->raw_size);
    decoder->payload.size = header->raw_size;
    return codec_expand(header->codec, chunk->data + sizeof *header, header->stored_size, raw,
                        header->raw_size, &workspace, &error);
}

static bool comes_back(struct trace_decoder *decoder, const struct buffer *chunk)
{
    size_t count = 0;
    if (!chunk || !unpack(decoder, chunk) ||
        !trace_decoder_start(decoder, (const void *)chunk->data))
        return false;
    while (trace_decoder_next(decoder))
        if (count == event_count || !is_same(&decoder->event, in_order[count++]))
            return false;
    return count == event_count && !decoder->failed;
}

/* Whatever a changed payload gives must still be in order, and inside the chunk's time. */
static bool stays_in_bounds(struct trace_decoder *decoder, const struct buffer *chunk)
{
    const struct chunk_header *header = (const void *)chunk->data;
    uint64_t previous = header->earliest_ns;
    unpack(decoder, chunk);
    decoder->payload.data[random_below(decoder->payload.size)] = (char)random_word();
    trace_decoder_start(decoder, header);
    for (const struct event *event = &decoder->event; trace_decoder_next(decoder);
         previous = event->start_ns)
        if (event->start_ns < previous || event->end_ns > header->latest_ns)
            return false;
    return true;
}

int main(void)
{
    struct trace_encoder *encoder = trace_encoder_create();
    struct trace_decoder decoder = {0};
    bool all_come_back = true, all_in_bounds = true;
    for (int round = 0; round < ROUNDS && all_come_back; round++) {
        fill_spool();
        const struct buffer *chunk =
            trace_encode(encoder, spool_view_of(&spool.header, sizeof spool), block);
        all_come_back = comes_back(&decoder, chunk);
        for (int copy = 0; all_come_back && copy < DAMAGED_COPIES; copy++)
            all_in_bounds &= stays_in_bounds(&decoder, chunk);
    }
    ok(all_come_back, "events come back whole, in the order that they began");
    ok(all_in_bounds, "a changed payload never leads the decoder outside the chunk");
    trace_encoder_destroy(encoder);
    trace_decoder_free(&decoder);
    return done_testing();
}
