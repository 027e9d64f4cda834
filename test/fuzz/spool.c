/* The spool reader, from the bytes of a spool to a log. */
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct error error;
    struct spool spool = {.view = spool_view_of(sys_allocate(size + 1), size)};
    struct merger *merger = merger_create();
    memcpy((void *)spool.view.header, data, size);
    if (spool_parse(&spool, &error) && merger_add_spool(merger, &spool, "/nonexistent", &error))
        write_and_read_back(merger);
    merger_destroy(merger);
    spool_close(&spool);
    return 0;
}
