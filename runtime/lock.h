/* Locks for the rare paths. Signals wait while one is held, so a handler that does I/O cannot
 * deadlock on it. A zeroed lock is free. */
#ifndef IOSONDE_LOCK_H
#define IOSONDE_LOCK_H

#include "common/base.h"

struct lock {
    bool held;
    uint64_t saved_signals;
};

void lock_take(struct lock *lock);
bool lock_try(struct lock *lock);
void lock_release(struct lock *lock);

/* Between these, no handler runs. The second takes the first's result. */
uint64_t signals_block(void);
void signals_restore(uint64_t saved);

/* Between these, our own writes cannot kill the program with SIGPIPE or SIGXFSZ. */
struct write_guard {
    uint64_t saved_signals, already_pending;
};

struct write_guard write_guard_begin(void);
void write_guard_end(struct write_guard guard);

#endif
