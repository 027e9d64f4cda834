#include "runtime/lock.h"

#include <signal.h>
#include <time.h>

#include "common/sys.h"

#define SIGNAL_BIT(number) (UINT64_C(1) << ((number)-1))
#define WRITE_SIGNALS (SIGNAL_BIT(SIGPIPE) | SIGNAL_BIT(SIGXFSZ))

static uint64_t change_signals(int how, uint64_t signals)
{
    uint64_t before = 0;
    SYS(SYS_rt_sigprocmask, how, &signals, &before, sizeof signals);
    return before;
}

uint64_t signals_block(void)
{
    return change_signals(SIG_BLOCK, UINT64_MAX);
}

void signals_restore(uint64_t saved)
{
    change_signals(SIG_SETMASK, saved);
}

void lock_take(struct lock *lock)
{
    uint64_t saved = signals_block();
    while (__atomic_test_and_set(&lock->held, __ATOMIC_ACQUIRE))
        SYS(SYS_nanosleep, &(struct timespec){.tv_nsec = 20000});
    lock->saved_signals = saved;
}

bool lock_try(struct lock *lock)
{
    if (__atomic_load_n(&lock->held, __ATOMIC_RELAXED))
        return false;
    uint64_t saved = change_signals(SIG_BLOCK, UINT64_MAX);
    if (__atomic_test_and_set(&lock->held, __ATOMIC_ACQUIRE)) {
        change_signals(SIG_SETMASK, saved);
        return false;
    }
    lock->saved_signals = saved;
    return true;
}

void lock_release(struct lock *lock)
{
    uint64_t saved = lock->saved_signals;
    __atomic_clear(&lock->held, __ATOMIC_RELEASE);
    signals_restore(saved);
}

struct write_guard write_guard_begin(void)
{
    struct write_guard guard = {change_signals(SIG_BLOCK, WRITE_SIGNALS), 0};
    SYS(SYS_rt_sigpending, &guard.already_pending, sizeof guard.already_pending);
    return guard;
}

void write_guard_end(struct write_guard guard)
{
    uint64_t ours = WRITE_SIGNALS & ~guard.already_pending;
    while (SYS(SYS_rt_sigtimedwait, &ours, NULL, &(struct timespec){0}, sizeof ours) > 0)
        continue;
    signals_restore(guard.saved_signals);
}
