#include "util/report/page.h"

#define ZLIB_CONST
#include <zlib.h>

#include "common/log/varint.h"
#include "util/output/print.h"

enum { MOST_PAGE_SIZE = 14500000, PACKING_STEP = 1 << 16 };

#define DATA_MARK "<!-- data -->"
#define ESCAPED_BRACKET "\\u003c"

static const char template[] = {
#include "generated/report-page.inc"
    0};

void page_begin(void)
{
    print_is_held = true;
    buffer_append(&printed, template, (size_t)(strstr(template, DATA_MARK) - template));
}

void page_end(void)
{
    buffer_append_text(&printed, strstr(template, DATA_MARK) + strlen(DATA_MARK));
    print_is_held = false;
}

size_t page_open_data(const char *id)
{
    print("<script type=\"application/json\" id=\"%s\">", id);
    return printed.size;
}

size_t page_escaped_size(size_t start)
{
    const char *end = printed.data + printed.size;
    size_t size = printed.size - start;
    for (const char *at = printed.data + start; (at = memchr(at, '<', (size_t)(end - at))); at++)
        size += strlen(ESCAPED_BRACKET) - 1;
    return size;
}

/* In JSON, a `<` can only be inside a text. The text moves up from its end. */
void page_close_data(size_t start)
{
    size_t from = printed.size, to = start + page_escaped_size(start);
    array_add(&printed, to - from);
    while (to != from) {
        if (printed.data[--from] == '<')
            memcpy(printed.data + (to -= strlen(ESCAPED_BRACKET)), ESCAPED_BRACKET,
                   strlen(ESCAPED_BRACKET));
        else
            printed.data[--to] = printed.data[from];
    }
    print("</script>\n");
}

static void pack(z_stream *stream, const char *data, size_t size, int flush, struct buffer *out)
{
    stream->next_in = (const Bytef *)data;
    stream->avail_in = (uInt)size;
    do {
        stream->next_out = needed(buffer_reserve(out, PACKING_STEP));
        stream->avail_out = PACKING_STEP;
        deflate(stream, flush);
        buffer_commit(out, stream->next_out);
    } while (!stream->avail_out);
}

static void print_base64(const unsigned char *data, size_t size)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    char *out = needed(buffer_reserve(&printed, size / 3 * 4 + 4));
    for (size_t at = 0; at < size; at += 3) {
        uint32_t group = 0;
        for (size_t i = 0; i < 3; i++)
            group = group << 8 | (at + i < size ? data[at + i] : 0);
        for (size_t i = 0; i < 4; i++)
            *out++ = at + i <= size ? digits[group >> (18 - 6 * i) & 63] : '=';
    }
    buffer_commit(&printed, out);
}

bool page_add_packed(const char *id, const struct buffer *parts, size_t count)
{
    struct buffer packed = {0};
    z_stream stream = {0};
    if (deflateInit(&stream, 3) != Z_OK)
        needed(NULL);
    for (const struct buffer *part = parts; part != parts + count; part++) {
        char size[VARINT_MAX_SIZE];
        if (part->failed)
            needed(NULL);
        pack(&stream, size, (size_t)(varint_put(size, part->size) - size), Z_NO_FLUSH, &packed);
        pack(&stream, part->data, part->size, Z_BLOCK, &packed);
    }
    pack(&stream, NULL, 0, Z_FINISH, &packed);
    deflateEnd(&stream);
    bool fits = printed.size + packed.size / 3 * 4 + sizeof template <MOST_PAGE_SIZE;
    if (fits) {
        print("<script type=\"application/octet-stream\" id=\"%s\">", id);
        print_base64((const unsigned char *)packed.data, packed.size);
        print("</script>\n");
    }
    buffer_free(&packed);
    return fits;
}
