#include "util/output/table.h"

#include "util/output/print.h"

enum { MAX_COLUMNS = 16, INDENT = 2, GAP = 2 };

struct layout {
    size_t widths[MAX_COLUMNS]; /* 0 for a column that is left out */
    size_t gap;
};

static bool says_nothing(const char *cell, size_t size)
{
    return !size || (size == 1 && *cell == '-');
}

static size_t width_of(const char *cell, size_t size)
{
    size_t width = 0;
    for (size_t at = 0; at < size; at++)
        width += !text_is_inside_character(cell + at);
    return width;
}

static size_t total_width(const struct layout *layout)
{
    size_t total = INDENT - layout->gap;
    for (unsigned column = 0; column < MAX_COLUMNS; column++)
        total += layout->widths[column] ? layout->gap + layout->widths[column] : 0;
    return total;
}

static struct layout lay_out(const struct table *table, const char *text)
{
    struct layout layout = {.gap = GAP};
    unsigned filled = 0;
    const char *body = text + strcspn(text, "\n");
    for (unsigned column = 0; *text;) {
        size_t size = strcspn(text, "\t\n");
        layout.widths[column] = max_u64(layout.widths[column], width_of(text, size));
        filled |= text > body && !says_nothing(text, size) ? BIT(column) : 0;
        column = text[size] == '\t' ? (column + 1) % MAX_COLUMNS : 0;
        text += size + (text[size] != '\0');
    }
    for (unsigned column = 0; column < MAX_COLUMNS; column++)
        if (table->optional & ~filled & BIT(column))
            layout.widths[column] = 0;
    if (total_width(&layout) > SCREEN_WIDTH && !table->ends_in_path && !table->is_wide)
        layout.gap = 1;
    return layout;
}

/* The end of a path says the most. */
static void print_path(const char *path, size_t size, size_t room)
{
    const char *end = path + size;
    if (size > room) {
        print("...");
        for (path = end - room + strlen("..."); text_is_inside_character(path);)
            path++;
    }
    buffer_append(&printed, path, (size_t)(end - path));
}

static void end_line(void)
{
    while (printed.size && printed.data[printed.size - 1] == ' ')
        printed.size--;
    print("\n");
}

/* Returns the next row. */
static const char *print_row(const struct table *table, const struct layout *layout,
                             const char *cell)
{
    size_t used = 0;
    for (unsigned column = 0;; column = (column + 1) % MAX_COLUMNS) {
        size_t size = strcspn(cell, "\t\n"), width = layout->widths[column];
        size_t gap = !width ? 0 : used ? layout->gap : INDENT;
        bool is_last = cell[size] != '\t';
        print("%*s", (int)gap, "");
        if (is_last && table->ends_in_path)
            print_path(cell, size, SCREEN_WIDTH - min_u64(used + gap, SCREEN_WIDTH - 20));
        else if (width)
            print(table->left_aligned & BIT(column) ? "%-*.*s" : "%*.*s",
                  (int)(width + size - width_of(cell, size)), (int)size, cell);
        used += gap + width;
        cell += size + (cell[size] != '\0');
        if (is_last)
            return cell;
    }
}

void table_print(struct table *table)
{
    const char *row = buffer_text(&table->text);
    struct layout layout = lay_out(table, row);
    while (*row) {
        row = print_row(table, &layout, row);
        end_line();
    }
    buffer_free(&table->text);
}
