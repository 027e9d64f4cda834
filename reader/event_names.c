#include "reader/event_names.h"

#include <stdlib.h>

#include "common/hash.h"
#include "common/text.h"
#include "common/user_names.h"

static uint64_t id_of(const char *name)
{
    return hash_bytes(name, strlen(name));
}

size_t event_names_find(const struct event_names *names, const char *name)
{
    struct index_search search = index_search(&names->index, id_of(name));
    for (uint32_t number; (number = index_next(&search));)
        if (!strcmp(event_names_at(names, number - 1), name))
            return number - 1;
    return NO_NAME;
}

size_t event_names_try_add(struct event_names *names, const char *name)
{
    size_t known = event_names_find(names, name);
    if (known != NO_NAME)
        return known;
    size_t number = event_names_count(names), start = names->texts.size;
    if (!buffer_reserve(&names->starts, sizeof start) ||
        !buffer_append(&names->texts, name, strlen(name) + 1) ||
        !index_insert(&names->index, id_of(name), (uint32_t)number + 1))
        return NO_NAME;
    buffer_append(&names->starts, &start, sizeof start);
    return number;
}

bool event_name_is_foreign(const char *name)
{
    return text_starts_with(name, FOREIGN_ID_PREFIX);
}

const char *event_names_resolve(const struct event_names *names, const char *name)
{
    if (!event_name_is_foreign(name))
        return name;
    uint64_t id = strtoull(name + strlen(FOREIGN_ID_PREFIX), NULL, 10);
    struct index_search search = index_search(&names->index, id);
    for (uint32_t number; (number = index_next(&search));)
        if (id_of(event_names_at(names, number - 1)) == id)
            return event_names_at(names, number - 1);
    return name;
}

void event_names_free(struct event_names *names)
{
    buffer_free(&names->texts);
    buffer_free(&names->starts);
    index_free(&names->index);
}
