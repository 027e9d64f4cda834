#include "runtime/lane.h"

#include <unistd.h>

#include "runtime/store.h"

enum { FIRST_ARENA = 16 << 10, LARGEST_ARENA = 512 << 10 };

static uint64_t budget(void)
{
    const struct store *store = __atomic_load_n(&process->store, __ATOMIC_ACQUIRE);
    return min_u64(setting_number(SET_MEMORY), store ? store->capacity / 16 * 15 : UINT64_MAX);
}

bool lane_may_spend(const struct thread *thread, enum claim claim)
{
    int64_t used = __atomic_load_n(&process->memory_used, __ATOMIC_RELAXED) -
                   (thread->held.arena_end - thread->held.arena);
    return claim == FOR_TOTALS || used * 100 < (int64_t)(budget() * claim);
}

void lane_charge(int64_t bytes)
{
    __atomic_fetch_add(&process->memory_used, bytes, __ATOMIC_RELAXED);
}

static bool take_arena(struct holdings *held, size_t needed)
{
    held->arena_size =
        min_u64(max_u64(held->arena_size * 2, FIRST_ARENA), min_u64(LARGEST_ARENA, budget() / 32));
    size_t size = round_up(max_u64(held->arena_size, needed), (size_t)getpagesize());
    char *arena = store_take(held->store, size);
    if (!arena)
        return false;
    held->arena = arena;
    held->arena_end = arena + size;
    lane_charge((int64_t)size);
    return true;
}

static void *cut(struct holdings *held, size_t size)
{
    if ((size_t)(held->arena_end - held->arena) < size && !take_arena(held, size))
        return NULL;
    held->arena += size;
    return held->arena - size;
}

static bool open_lane(struct holdings *held)
{
    held->store = store_current();
    struct spool_lane *lane = held->store ? cut(held, sizeof *lane) : NULL;
    if (!lane)
        return false;
    spool_ref *lanes = &held->store->header->lanes;
    spool_ref first = __atomic_load_n(lanes, __ATOMIC_RELAXED);
    do
        ref_set(&lane->next, first ? (char *)lanes + (intptr_t)first * 4 : NULL);
    while (!__atomic_compare_exchange_n(lanes, &first, ref_to(lanes, lane), true, __ATOMIC_RELEASE,
                                        __ATOMIC_RELAXED));
    static uint32_t lanes_opened;
    held->number = __atomic_add_fetch(&lanes_opened, 1, __ATOMIC_RELAXED);
    held->lane = lane;
    return true;
}

void *lane_allocate(struct thread *thread, size_t size, enum claim claim)
{
    if (!lane_may_spend(thread, claim) || (!thread->held.lane && !open_lane(&thread->held)))
        return NULL;
    size = round_up(size, 8);
    void *memory = cut(&thread->held, size);
    if (memory && claim == FOR_TOTALS)
        lane_charge(-(int64_t)size);
    return memory;
}

void lane_note_loss(void)
{
    struct store *store = __atomic_load_n(&process->store, __ATOMIC_ACQUIRE);
    __atomic_fetch_add(store ? &store->header->lost : &process->lost, 1, __ATOMIC_RELAXED);
}
