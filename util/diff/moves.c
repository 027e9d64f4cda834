#include "util/diff/moves.h"

/* The size of their common end, from a slash on. */
static size_t common_tail(const char *a, const char *b)
{
    size_t a_size = strlen(a), b_size = strlen(b), tail = 0;
    for (size_t same = 1; same <= min_u64(a_size, b_size) && a[a_size - same] == b[b_size - same];
         same++)
        tail = a[a_size - same] == '/' ? same : tail;
    return tail;
}

struct move move_of(const struct comparison *comparison)
{
    for (size_t place = 0; place < comparison_file_count(comparison); place++) {
        const char *a = comparison_name(comparison, comparison_file(comparison, place), SIDE_A);
        const char *b = comparison_name(comparison, comparison_file(comparison, place), SIDE_B);
        size_t tail = a && b && strcmp(a, b) != 0 ? common_tail(a, b) : 0;
        if (tail)
            return (struct move){{a, b}, {strlen(a) - tail, strlen(b) - tail}};
    }
    return (struct move){0};
}

static bool lies_beneath(const struct move *move, enum side side, const char *path)
{
    size_t size = move->size[side];
    return move->path[side] &&
           (!path || (!strncmp(path, move->path[side], size) && path[size] == '/'));
}

static void append_both(struct buffer *out, const char *a, const char *b)
{
    if (!a || !b || !strcmp(a, b)) {
        buffer_append_text(out, b ? b : a ? a : "");
        return;
    }
    size_t head = 0;
    for (size_t same = 0; a[same] && a[same] == b[same]; same++)
        head = a[same] == '/' ? same + 1 : head;
    size_t tail = common_tail(a + head, b + head);
    buffer_printf(out, "%.*s{%.*s => %.*s}%s", (int)head, a, (int)(strlen(a) - head - tail),
                  a + head, (int)(strlen(b) - head - tail), b + head, b + strlen(b) - tail);
}

void move_append_name(struct buffer *out, const struct move *move, const char *a, const char *b)
{
    bool has_stayed = a && b && !strcmp(a, b);
    if (has_stayed || !lies_beneath(move, SIDE_A, a) || !lies_beneath(move, SIDE_B, b)) {
        append_both(out, a, b);
        return;
    }
    buffer_append_text(out, ".");
    append_both(out, a ? a + move->size[SIDE_A] : NULL, b ? b + move->size[SIDE_B] : NULL);
}
