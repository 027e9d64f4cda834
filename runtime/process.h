/* The state of this process, and its start: on the first call, and again after a fork. */
#ifndef IOSONDE_PROCESS_H
#define IOSONDE_PROCESS_H

#include "common/settings/settings.h"
#include "common/spool/layout.h"
#include "runtime/lock.h"

struct store;
struct thread;

/* The kernel zeroes this in a forked child, however it was forked. */
struct process {
    /* Read on every call. */
    uint64_t epoch;  /* changes when threads must let go of their records; 0 before the start */
    unsigned layers; /* those that count */
    bool is_active;  /* false in a launcher or an excluded program */
    bool is_threaded;

    _Alignas(64) int pid;
    uint64_t first_epoch;
    uint64_t start_ns; /* of what has not been written to a log yet */
    bool is_counted;   /* a log or piece has counted this process */
    struct lock start_lock, store_lock, mounts_lock, output_lock, spill_lock, sweep_lock;
    struct store *store, *retired_stores;
    int64_t memory_used;
    uint64_t lost; /* calls that found not even a store */
    struct thread *threads;
    uint64_t swept_until;
};

#ifdef __x86_64__
enum { LARGEST_PAGE = 4096 };
#else
enum { LARGEST_PAGE = 65536 };
#endif

extern OWN union process_page {
    struct process state;
    _Alignas(LARGEST_PAGE) char bytes[LARGEST_PAGE];
} process_page;

static struct process *const process = &process_page.state;

extern struct settings settings;

void process_start_slowly(void);

static inline void process_start(void)
{
    if (UNLIKELY(!__atomic_load_n(&process->epoch, __ATOMIC_ACQUIRE)))
        process_start_slowly();
}

static inline uint64_t setting_number(enum setting_id id)
{
    return settings.value[id].number;
}

/* A child of vfork shares its parent's memory, and must leave all of it alone. */
bool process_is_borrowed(void);

/* Makes every thread take new records at its next call. */
void process_begin_epoch(void);

/* One line on the standard error that the program started with, if it is still there. */
void process_say(const char *format, ...) PRINTF_LIKE(1);

/* The same, under VERBOSE. */
#define process_explain(...) (setting_number(SET_VERBOSE) ? process_say(__VA_ARGS__) : (void)0)

#endif
