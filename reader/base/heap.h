/* For a buffer's `resize`: readers may use malloc, which common/ may not. */
#ifndef IOSONDE_HEAP_H
#define IOSONDE_HEAP_H

#include <stdlib.h>

static inline void *resize_on_heap(void *data, size_t size)
{
    if (size)
        return realloc(data, size);
    free(data);
    return NULL;
}

#endif
