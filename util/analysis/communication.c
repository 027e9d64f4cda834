#include "util/analysis/communication.h"

#include <stdio.h>
#include <stdlib.h>

#include "common/text.h"
#include "util/base/memory.h"

/* Under KEEP_RANKS a function has a record for each rank. */
static struct function_cost *function_named(struct communication *communication, const char *name)
{
    struct function_cost *function;
    for (size_t place = 0; place < communication_count(communication); place++) {
        function = communication_function(communication, place);
        if (!strncmp(function->name, name, sizeof function->name - 1))
            return function;
    }
    function = array_add(&communication->functions, sizeof *function);
    snprintf(function->name, sizeof function->name, "%s", name);
    return function;
}

static void add_cost(struct function_cost *cost, const struct counters *counters)
{
    cost->calls += counters_named(counters, "CALLS");
    cost->time += counters_named(counters, "F_COMM_TIME");
    cost->sent += counters_named(counters, "BYTES_SENT");
    cost->received += counters_named(counters, "BYTES_RECEIVED");
}

void communication_add(struct communication *communication, struct item *item)
{
    struct counters *counters = &item->counters;
    struct entries peers = counters_entries(counters, module_row(item->module, "MESSAGES_TO_%"));
    communication->pairs += (uint64_t)(peers.end - peers.at);
    if (text_starts_with(item->record->name, "<peers "))
        return;
    add_cost(function_named(communication, item->record->name), counters);
    add_cost(&communication->total, counters);
}

static int costliest_first(const void *first, const void *second)
{
    const struct function_cost *a = first, *b = second;
    return a->time == b->time ? strcmp(a->name, b->name) : a->time > b->time ? -1 : 1;
}

void communication_sort(struct communication *communication)
{
    if (communication->functions.size)
        qsort(communication->functions.data, communication_count(communication),
              sizeof(struct function_cost), costliest_first);
}
