/* The forms that give one line for each event, in time order. */
#include "reader/arguments.h"
#include "util/output/encode.h"
#include "util/output/print.h"
#include "util/trace/formats.h"

enum { LONGEST_HEAD = 512, DEEPEST_INDENT = 32 };

struct liner {
    unsigned decimals;
    struct buffer file_name, spelt_file; /* of the previous event: most share their file */
    uint32_t file_note;
    struct buffer arguments;
    struct spelt_arguments spelt_arguments;
    size_t layer_sizes[LAYER_COUNT]; /* of their names */
};

typedef void line_printer(struct liner *liner, const struct event *event);

static bool print_lines(const struct trace_output *output, line_printer *print_line)
{
    struct liner liner = {.decimals = output->job->figures.value[JOB_TRACE_TICK] < 100 ? 9 : 7};
    for (enum layer layer = 0; layer < LAYER_COUNT; layer++)
        liner.layer_sizes[layer] = strlen(layers[layer].name);
    stream_restart(output->stream, EVERY_RANK);
    for (const struct event *event; (event = stream_next(output->stream)); print_pause())
        print_line(&liner, event);
    buffer_free(&liner.file_name);
    buffer_free(&liner.spelt_file);
    buffer_free(&liner.arguments);
    return true;
}

static void spell_file(struct liner *liner, const struct event *event,
                       void spell(struct buffer *, const char *))
{
    const char *name = event_file_name(event);
    size_t size = (size_t)event->file->name_size + 1;
    if (liner->file_name.size != size || memcmp(liner->file_name.data, name, size) != 0) {
        liner->file_name.size = liner->spelt_file.size = 0;
        memcpy(array_add(&liner->file_name, size), name, size);
        spell(&liner->spelt_file, name);
    }
    printed.failed |= liner->spelt_file.failed;
    event->file->note = ++liner->file_note;
}

ALWAYS_INLINE void print_file(struct liner *liner, const struct event *event,
                              void spell(struct buffer *, const char *))
{
    const struct buffer *spelt = &liner->spelt_file;
    if (UNLIKELY(!event->file->note || event->file->note != liner->file_note))
        spell_file(liner, event, spell);
    buffer_commit(&printed, put_bytes(print_room(spelt->size), spelt->data, spelt->size));
}

ALWAYS_INLINE char *room(void)
{
    return print_room(LONGEST_HEAD);
}

static char *comma(char *at)
{
    *at = ',';
    return at + 1;
}

ALWAYS_INLINE char *put_layer(const struct liner *liner, char *at, const struct event *event)
{
    enum layer layer = event->function->layer;
    return put_bytes(at, layers[layer].name, liner->layer_sizes[layer]);
}

ALWAYS_INLINE char *put_function(char *at, const struct event *event)
{
    return put_bytes(at, event->function->name, event->function->name_size);
}

static char *align(char *start, const char *end, size_t width)
{
    return PUT(right_aligned(start, end, width), "  ");
}

static void print_text_place(struct liner *liner, const struct event *event)
{
    char *at = event->movement || event->file->name_size ? PUT(room(), "  ") : room();
    if (event->movement == MOVED_READ || event->movement == MOVED_WRITTEN)
        at = event->movement == MOVED_READ ? PUT(at, "read ") : PUT(at, "wrote ");
    if (event->movement)
        at = PUT(put_unsigned(at, event->bytes), " B");
    if (event->offset != NO_OFFSET)
        at = put_unsigned(PUT(at, " at "), event->offset);
    buffer_commit(&printed, event->movement && event->file->name_size ? PUT(at, " of ") : at);
    print_file(liner, event, text_append_escaped);
}

static void print_text_line(struct liner *liner, const struct event *event)
{
    size_t indent = 2 * min_u64(event->depth, DEEPEST_INDENT);
    char *at = room();
    at = align(at, put_seconds(at, event->start_ns, liner->decimals), 13);
    at = align(at, put_seconds(at, event->end_ns - event->start_ns, liner->decimals), 11);
    at = align(at, put_signed(at, event->rank), 5);
    at = align(at, put_unsigned(at, event->thread), 7);
    buffer_commit(
        &printed,
        put_function((char *)memset(at, ' ', (size_t)2 * DEEPEST_INDENT) + indent, event));
    append_call(&printed, event, &liner->spelt_arguments);
    print_text_place(liner, event);
    buffer_append(&printed, "\n", 1);
}

bool trace_print_text(const struct trace_output *output)
{
    print("#%12s  %11s  %5s  %7s  call\n", "start (s)", "lasted (s)", "rank", "thread");
    return print_lines(output, print_text_line);
}

/* Only texts and lists can need quotes. */
static void print_csv_arguments(struct liner *liner, const struct event *event)
{
    if (!event->function->has_payload) {
        append_arguments(&printed, event, " ", AS_TEXT, &liner->spelt_arguments);
        return;
    }
    liner->arguments.size = 0;
    append_arguments(&liner->arguments, event, " ", AS_TEXT, &liner->spelt_arguments);
    printed.failed |= liner->arguments.failed;
    append_csv_escaped(&printed, buffer_text(&liner->arguments));
}

static void print_csv_line(struct liner *liner, const struct event *event)
{
    char *at = comma(put_unsigned(comma(put_signed(room(), event->rank)), event->thread));
    at = comma(put_seconds(at, event->start_ns, liner->decimals));
    at = comma(put_unsigned(comma(put_seconds(at, event->end_ns, liner->decimals)), event->depth));
    buffer_commit(&printed, comma(put_function(comma(put_layer(liner, at, event)), event)));
    print_file(liner, event, append_csv_field);
    at = comma(room());
    if (event->offset != NO_OFFSET)
        at = put_unsigned(at, event->offset);
    buffer_commit(&printed, comma(put_unsigned(comma(at), event->bytes)));
    append_value(&printed, event, 0, AS_TEXT);
    buffer_commit(&printed, comma(put_signed(comma(room()), event->error)));
    print_csv_arguments(liner, event);
    buffer_append(&printed, "\n", 1);
}

bool trace_print_csv(const struct trace_output *output)
{
    print("rank,thread,start,end,depth,layer,function,file,offset,bytes,result,errno,args\n");
    return print_lines(output, print_csv_line);
}

static void append_json_file(struct buffer *out, const char *name)
{
    if (*name)
        append_json_string(out, name);
    else
        buffer_append_text(out, "null");
}

static void print_json_line(struct liner *liner, const struct event *event)
{
    static const char *const accesses[] = {"null", "\"read\"", "\"write\"", "null"};
    char *at = put_signed(PUT(room(), "{\"rank\":"), event->rank);
    at = put_unsigned(PUT(at, ",\"thread\":"), event->thread);
    at = put_seconds(PUT(at, ",\"start\":"), event->start_ns, liner->decimals);
    at = put_seconds(PUT(at, ",\"end\":"), event->end_ns, liner->decimals);
    at = put_unsigned(PUT(at, ",\"depth\":"), event->depth);
    at = put_layer(liner, PUT(at, ",\"layer\":\""), event);
    at = put_function(PUT(at, "\",\"function\":\""), event);
    buffer_commit(&printed, PUT(at, "\",\"file\":"));
    print_file(liner, event, append_json_file);
    at = PUT(stpcpy(PUT(room(), ",\"access\":"), accesses[event->movement]), ",\"offset\":");
    at = event->offset == NO_OFFSET ? PUT(at, "null") : put_unsigned(at, event->offset);
    buffer_commit(&printed,
                  PUT(put_unsigned(PUT(at, ",\"bytes\":"), event->bytes), ",\"result\":"));
    append_value(&printed, event, 0, AS_JSON);
    buffer_commit(&printed,
                  PUT(put_signed(PUT(room(), ",\"errno\":"), event->error), ",\"args\":{"));
    append_arguments(&printed, event, ",", AS_JSON, &liner->spelt_arguments);
    buffer_append_text(&printed, "}}\n");
}

bool trace_print_jsonl(const struct trace_output *output)
{
    return print_lines(output, print_json_line);
}
