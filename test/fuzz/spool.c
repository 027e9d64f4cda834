/* The spool reader, from the bytes of a spool to a log. */
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct error error;
    void *copy = sys_allocate(size + 1);
    if (!copy)
        return 0;
    struct spool spool = {.view = spool_view_of(memcpy(copy, data, size), size)};
    struct merger *merger = merger_create();
    if (spool_parse(&spool, &error) && merger_add_spool(merger, &spool, "/nonexistent", &error))
        write_and_read_back(merger);
    merger_destroy(merger);
    spool_close(&spool);
    return 0;
}
