/* Rows of shapes merge by adding their counts alone, and lose no call when they are trimmed. */
#include "common/log/shapes.h"

#include "test/unit/tap.h"

enum { SHAPES = 500, ROUNDS = 3, COMMON = 321 };

static struct module module = {.row_count = 1, .rows = {{.kind = ROW_SHAPES}}};

static struct shape shape_number(uint64_t number)
{
    return (struct shape){.bytes = 8 + number % 3, .lengths = {number, 0, 7}, .strides = {[4] = 2}};
}

static void add_shapes(struct counters *counters, unsigned shapes)
{
    counters_start(counters, &module);
    for (unsigned i = 0; i < ROUNDS * shapes; i++) {
        struct shape shape = shape_number(i % shapes);
        shape_add_to(counters, 0, &shape, i % shapes == COMMON ? 10 : 1);
    }
}

static uint64_t calls_in(struct entries entries, unsigned *shapes)
{
    uint64_t calls = entries.at->key == TOP_UNTALLIED ? entries.at->count : 0;
    *shapes = 0;
    for (const struct entry *at = NULL; (at = shapes_next(entries, at)); ++*shapes) {
        struct shape found = shape_at(entries, at), wanted = shape_number(found.lengths[0]);
        calls += shape_equals(&found, &wanted) ? at->count : 0;
    }
    return calls;
}

int main(void)
{
    struct counters counters = {0};
    unsigned shapes;
    add_shapes(&counters, TOP_KEPT);
    struct entries entries = counters_entries(&counters, 0);
    ok(calls_in(entries, &shapes) == (uint64_t)ROUNDS * TOP_KEPT && shapes == TOP_KEPT &&
           entries.at->key != TOP_UNTALLIED,
       "equal shapes merge, and stay as they were");
    add_shapes(&counters, SHAPES);
    entries = counters_entries(&counters, 0);
    ok(calls_in(entries, &shapes) == (uint64_t)ROUNDS * (SHAPES + 9) && shapes == TOP_KEPT,
       "trimming keeps every call, and whole shapes");
    const struct entry *best = shapes_next(entries, NULL);
    ok(shape_at(entries, best).lengths[0] == COMMON && best->count == (uint64_t)ROUNDS * 10,
       "the commonest comes first");
    counters_free(&counters);
    return done_testing();
}
