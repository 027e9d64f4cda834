/* What each thread keeps for itself, so that counting needs no lock. */
#ifndef IOSONDE_THREAD_H
#define IOSONDE_THREAD_H

#include <limits.h>

#include "common/index.h"
#include "runtime/process.h"

enum { RECORD_CACHE_SIZE = 256, BUSY_RING_SIZE = 512, MAX_GROUP_SIZE = 256, VOID_GROUPS = 16 };
enum { ALIAS_SETS = 512, ALIAS_WAYS = 2 };

/* A call in progress. */
struct frame {
    _Alignas(64) uintptr_t stack; /* shows that a longjmp has left the frame behind */
    uint64_t start;
    unsigned layer, layers; /* the second has a bit for this frame's and those above it */
    uint64_t lower_time, lower_bytes[DIRECTIONS];
};

/* The heat map's bin for the ticks from `from` up to `until`. */
struct heat_cursor {
    uint64_t from, until;
    uint64_t *bytes; /* by direction */
};

struct cached_record {
    const struct spool_file *file;
    struct spool_record *record;
};

/* What a path, as the program gave it, was found to mean. */
struct alias {
    uint64_t key;
    const struct spool_file *file;
    struct trust trust;
};

/* Finished calls that busy_sweep has not seen yet. */
struct busy_ring {
    uint64_t head, sweep_at, due_ticks;
    _Alignas(64) uint64_t tail;
    uint64_t snapshot, unswept; /* these, the tail and the link are the sweeper's */
    struct busy_ring *next_to_sweep;
    _Alignas(64) struct busy_span {
        uint64_t start, end_and_layer;
    } spans[BUSY_RING_SIZE];
};

/* What a thread holds in the current store. A new epoch zeroes it. */
struct holdings {
    struct store *store;
    struct spool_lane *lane;
    uint32_t
        number; /* no other lane has it, in any store that this process can see; 0 without one */
    struct trace_block *block;
    struct heat_cursor heat[LAYER_COUNT];
    char *arena, *arena_end;
    size_t arena_size;
    struct spool_file *last_file;
    struct index files;
    struct cached_record cache[RECORD_CACHE_SIZE];
};

struct thread {
    uint64_t epoch;
    uintptr_t updating_at; /* while its records are changing: the place on the stack */
    bool may_be_vforked;
    bool is_starting_mpi;
    bool is_asking; /* a hook is calling a library */
    bool is_taken;
    bool has_chosen_calls;
    unsigned layers;        /* those that count: the process's, or none inside MPI_Init */
    unsigned traced_layers; /* the same, or none while it is not tracing */
    unsigned depth;
    uint32_t id; /* the kernel's; only if there is a trace */
    int *errno_at;
    struct spool_call *calls; /* in its lane, or else unspooled_calls */
    uint64_t unclocked_left, unclocked_streak, last_clocked; /* see transfer_count_untimed */
    struct frame frames[MAX_DEPTH + 1];                      /* the first stands for the program */
    struct holdings held;

    struct region_stack *regions; /* the user layer's */
    void (*before_release)(struct thread *thread);

    struct thread *next;                      /* in process->threads */
    struct thread *spare;                     /* for a signal handler that interrupts an update */
    uint64_t first_epoch;                     /* of the process whose list it is in */
    uint64_t void_record[MAX_GROUP_SIZE / 8]; /* without memory */
    struct void_groups {
        uint32_t kinds[VOID_GROUPS], oldest;
        uint64_t words[VOID_GROUPS][MAX_GROUP_SIZE / 8];
    } void_groups;
    struct spool_call unspooled_calls[MAX_DEPTH + 1];
    struct busy_ring busy;
    struct path_buffers {
        _Alignas(64) struct alias aliases[ALIAS_SETS][ALIAS_WAYS];
        struct trust cwd_trust;
        uint32_t cwd_size;
        char given[PATH_MAX], resolved[PATH_MAX + 32], rest[PATH_MAX], link[PATH_MAX];
        char cwd[PATH_MAX];
    } paths; /* here, because the stack may be small */
};

extern _Thread_local struct thread *current_thread __attribute__((tls_model("initial-exec")));

#define THREAD_EACH(thread)                                                                    \
    for (struct thread *thread = __atomic_load_n(&process->threads, __ATOMIC_ACQUIRE); thread; \
         (thread) = (thread)->next)

ALWAYS_INLINE bool thread_is_current(const struct thread *thread)
{
    return __atomic_load_n(&thread->epoch, __ATOMIC_RELAXED) ==
           __atomic_load_n(&process->epoch, __ATOMIC_RELAXED);
}

/* Whether a fork has made this process since the thread's last update began. */
static inline bool thread_is_inherited(const struct thread *thread)
{
    return thread->first_epoch != process->first_epoch;
}

ALWAYS_INLINE bool thread_is_ready(const struct thread *thread)
{
    return LIKELY(thread) && LIKELY(thread_is_current(thread)) && LIKELY(!thread->updating_at);
}

/* The same for each call from one place in the program. */
#define STACK_PLACE() ((uintptr_t)__builtin_dwarf_cfa())

struct thread *thread_attach(uintptr_t place);
void thread_renew(struct thread *thread);

/* NULL if this call must go uncounted. Keeps errno. */
ALWAYS_INLINE struct thread *thread_get(void)
{
    struct thread *thread = current_thread;
    return LIKELY(thread_is_ready(thread)) ? thread : thread_attach(STACK_PLACE());
}

/* A thread touches its records only between these two. */
ALWAYS_INLINE void thread_begin_update(struct thread *thread)
{
    __atomic_store_n(&thread->updating_at, STACK_PLACE(), __ATOMIC_RELAXED);
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    if (UNLIKELY(!thread_is_current(thread)))
        thread_renew(thread);
}

ALWAYS_INLINE void thread_end_update(struct thread *thread)
{
    __atomic_store_n(&thread->updating_at, 0, __ATOMIC_RELEASE);
}

/* After a new epoch has begun: waits for the updates that began in the old one. False if one
 * never ends. */
bool threads_await_updates(void);

/* For a call at `stack` that is not beneath the innermost frame. Returns the depth that it is at.
 */
unsigned thread_unwind(struct thread *thread, uintptr_t stack);

/* Before the last counts are taken: notes it if this thread has calls that never ended. */
void thread_note_open_calls(void);

/* What MPI does in order to start is not the job's I/O. */
void thread_set_starting_mpi(bool is_starting);

/* During an update: while a hook asks a library something, what the library calls passes through.
 */
static inline void thread_set_asking(bool is_asking)
{
    current_thread->is_asking = is_asking;
}

/* Until this thread is back in the parent, its calls pass through. */
void thread_prepare_vfork(void);

/* The child of a signal handler may go back to an update of its parent's spool. This makes that
 * update harmless. It does nothing in the parent. */
void thread_finish_fork(void);

#endif
