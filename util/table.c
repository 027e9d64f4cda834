#include "util/table.h"

#include "util/print.h"

enum { MAX_COLUMNS = 16 };

static void measure(const char *text, size_t widths[MAX_COLUMNS])
{
    for (unsigned column = 0; *text;) {
        size_t size = strcspn(text, "\t\n");
        widths[column] = max_u64(widths[column], size);
        column = text[size] == '\t' ? (column + 1) % MAX_COLUMNS : 0;
        text += size + (text[size] != '\0');
    }
}

static void end_line(void)
{
    while (printed.size && printed.data[printed.size - 1] == ' ')
        printed.size--;
    print("\n");
}

void table_print(struct table *table)
{
    size_t widths[MAX_COLUMNS] = {0};
    const char *text = buffer_text(&table->text);
    measure(text, widths);
    for (unsigned column = 0; *text;) {
        int size = (int)strcspn(text, "\t\n"), width = (int)widths[column];
        bool is_last = text[size] != '\t';
        if (table->left_aligned & BIT(column))
            width = is_last ? 0 : -width;
        print("  %*.*s", width, size, text);
        if (is_last)
            end_line();
        column = is_last ? 0 : (column + 1) % MAX_COLUMNS;
        text += size + (text[size] != '\0');
    }
    buffer_free(&table->text);
}
