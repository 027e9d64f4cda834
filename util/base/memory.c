#include "util/base/memory.h"

#include <stdio.h>
#include <stdlib.h>

void *needed(void *memory)
{
    if (!memory) {
        fputs("iosonde: out of memory\n", stderr);
        exit(EXIT_FAILURE);
    }
    return memory;
}
