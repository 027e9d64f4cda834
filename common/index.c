#include "common/index.h"

#include <string.h>

#include "common/buffer.h"

enum { FIRST_SLOTS = 512 };

static void place(struct index *index, struct index_slot slot)
{
    uint32_t at = slot.tag;
    while (index->slots[at & index->mask].value)
        at++;
    index->slots[at & index->mask] = slot;
    index->count++;
}

/* Wherever a jump out of a signal handler leaves this, the index can still be freed. */
static void replace(struct index *index, struct index other)
{
    struct index old = *index;
    index->slots = NULL;
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    index->mask = other.mask;
    index->count = other.count;
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    index->slots = other.slots;
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    block_release(old.slots, index_bytes(&old));
}

static bool grow(struct index *index)
{
    struct index larger = {.mask = index->slots ? index->mask * 2 + 1 : FIRST_SLOTS - 1};
    larger.slots = block_allocate(((size_t)larger.mask + 1) * sizeof *larger.slots);
    if (!larger.slots)
        return false;
    for (size_t i = 0; index->slots && i <= index->mask; i++)
        if (index->slots[i].value)
            place(&larger, index->slots[i]);
    replace(index, larger);
    return true;
}

bool index_insert(struct index *index, uint64_t key, uint32_t value)
{
    if (index->count >= index->mask / 3 * 2 && !grow(index))
        return false;
    place(index, (struct index_slot){(uint32_t)(key >> 32), value});
    return true;
}

void index_clear(struct index *index)
{
    if (index->count)
        memset(index->slots, 0, index_bytes(index));
    index->count = 0;
}

void index_free(struct index *index)
{
    replace(index, (struct index){0});
}
