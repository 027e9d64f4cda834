/* The command ends when it runs out of memory, so none of its functions fails for that. */
#ifndef IOSONDE_MEMORY_H
#define IOSONDE_MEMORY_H

#include "common/buffer.h"
#include "reader/event_names.h"

/* Returns `memory`, or ends the command if it is NULL. */
void *needed(void *memory);

/* A new zeroed element at the end of an array. */
static inline void *array_add(struct buffer *array, size_t size)
{
    void *element = needed(buffer_reserve(array, size));
    array->size += size;
    return memset(element, 0, size);
}

/* The name's number. */
static inline size_t event_names_add(struct event_names *names, const char *name)
{
    size_t number = event_names_try_add(names, name);
    if (number == NO_NAME)
        needed(NULL);
    return number;
}

#endif
