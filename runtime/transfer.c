#include "runtime/transfer.h"

enum { MOST_UNCLOCKED = 63, PAUSE_TICKS = 1 << 16 };

void transfer_place_in_time(struct thread *thread, struct transfers *transfers, enum layer layer,
                            enum direction direction, uint64_t bytes)
{
    uint64_t now = clock_ticks();
    bool is_burst = now - thread->last_clocked < PAUSE_TICKS;
    thread->unclocked_streak = is_burst ? thread->unclocked_streak + 1 : 0;
    thread->unclocked_left = min_u64(thread->unclocked_streak / 4, MOST_UNCLOCKED);
    thread->last_clocked = now;
    transfer_stamp(transfers, now, now);
    heat_add(thread, layer, direction, bytes, now, now);
}
