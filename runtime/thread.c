#include "runtime/thread.h"

#include <pthread.h>
#include <signal.h>
#include <string.h>
#include <time.h>

#include "common/sys.h"
#include "runtime/descriptors.h"
#include "runtime/store.h"
#include "runtime/trace_control.h"

enum { AWAIT_STEP_NS = 100000, AWAIT_STEPS = 10000 };

#define NEVER_CURRENT UINT64_MAX

_Thread_local struct thread *current_thread __attribute__((tls_model("initial-exec")));

static pthread_key_t exit_key;
static bool has_exit_key;

static void enlist(struct thread *thread)
{
    thread->first_epoch = process->first_epoch;
    thread->busy.tail = thread->busy.head;
    thread->next = __atomic_load_n(&process->threads, __ATOMIC_RELAXED);
    while (!__atomic_compare_exchange_n(&process->threads, &thread->next, thread, true,
                                        __ATOMIC_RELEASE, __ATOMIC_RELAXED))
        continue;
    if (thread->next)
        __atomic_store_n(&process->is_threaded, true, __ATOMIC_RELAXED);
}

static void choose_layers(struct thread *thread)
{
    thread->layers = thread->is_starting_mpi ? 0 : process->layers;
    thread->traced_layers = trace_is_on() ? thread->layers : 0;
}

static void learn_id(struct thread *thread)
{
    if (setting_number(SET_TRACE))
        thread->id = (uint32_t)SYS(SYS_gettid);
}

static void forget_calls(struct thread *thread)
{
    thread->calls = thread->unspooled_calls;
    thread->has_chosen_calls = false;
}

/* The log says so, since nothing tells how far such a call had got. */
static void note_broken_call(void)
{
    struct store *store = store_current();
    if (store)
        __atomic_store_n(&store->header->has_broken_calls, true, __ATOMIC_RELAXED);
}

/* Such a call runs none of the program's code, except a signal handler. */
static bool is_in_system_call(const struct thread *thread)
{
    return thread->frames[thread->depth].layer <= LAYER_STDIO;
}

/* A handler has forked, and if the child goes back to the call, both count it. */
static bool is_forked_in_call(const struct thread *thread)
{
    return thread_is_inherited(thread) && is_in_system_call(thread);
}

static void give_up_call(void)
{
    descriptors_share(); /* it may have moved an offset */
    note_broken_call();
}

/* A handler's own stack may lie above the frames that it has interrupted. */
unsigned thread_unwind(struct thread *thread, uintptr_t stack)
{
    stack_t other = {0};
    unsigned depth = thread->depth;
    SYS(SYS_sigaltstack, NULL, &other);
    uintptr_t lowest = other.ss_flags & SS_ONSTACK ? (uintptr_t)other.ss_sp : 0;
    while (thread->frames[depth].stack <= stack && thread->frames[depth].stack >= lowest)
        depth--;
    if (depth != thread->depth)
        give_up_call();
    return depth;
}

void thread_note_open_calls(void)
{
    for (const struct thread *thread = current_thread; thread; thread = thread->spare)
        if (!thread_is_inherited(thread) && (thread->updating_at || is_in_system_call(thread)))
            note_broken_call();
}

static void drop_holdings(struct thread *thread)
{
    index_free(&thread->held.files);
    memset(&thread->held, 0, sizeof thread->held);
}

/* Its lane stays in the store, as after a kill. What points into the lane may be half changed. */
static void abandon_update(struct thread *thread)
{
    give_up_call();
    drop_holdings(thread);
    __atomic_store_n(&thread->epoch, NEVER_CURRENT, __ATOMIC_RELAXED);
    thread->is_asking = false;
    thread_end_update(thread);
}

void thread_renew(struct thread *thread)
{
    process_start();
    uint64_t epoch = __atomic_load_n(&process->epoch, __ATOMIC_SEQ_CST);
    if (is_forked_in_call(thread))
        note_broken_call();
    if (thread_is_inherited(thread))
        enlist(thread);
    if (thread->held.store &&
        thread->held.store != __atomic_load_n(&process->store, __ATOMIC_SEQ_CST))
        drop_holdings(thread);
    if (!thread->held.lane)
        forget_calls(thread);
    choose_layers(thread);
    learn_id(thread);
    __atomic_store_n(&thread->epoch, epoch, __ATOMIC_RELAXED);
}

/* A thread that has exited leaves its state, records and all, for the next. */
static struct thread *take_thread(void)
{
    THREAD_EACH (thread)
        if (!__atomic_load_n(&thread->is_taken, __ATOMIC_RELAXED) &&
            !__atomic_test_and_set(&thread->is_taken, __ATOMIC_ACQUIRE))
            return thread;
    struct thread *thread = sys_allocate(sizeof *thread);
    if (thread) {
        thread->is_taken = true;
        thread->epoch = NEVER_CURRENT;
        forget_calls(thread);
        thread->frames[0] = (struct frame){.stack = UINTPTR_MAX, .layer = LAYER_COUNT};
    }
    return thread;
}

static void release_thread(void *value)
{
    for (struct thread *thread = value; thread; thread = thread->spare)
        if (thread->before_release)
            thread->before_release(thread);
    current_thread = NULL;
    for (struct thread *thread = value, *spare; thread; thread = spare) {
        spare = thread->spare;
        thread->spare = NULL;
        if (thread->updating_at)
            abandon_update(thread);
        else if (thread->depth)
            give_up_call();
        thread->is_asking = false;
        if (thread_is_current(thread))
            thread->calls[1].start = 0; /* it may have been cancelled in a call */
        forget_calls(thread);
        __atomic_store_n(&thread->depth, 0, __ATOMIC_RELAXED);
        __atomic_clear(&thread->is_taken, __ATOMIC_RELEASE);
    }
}

__attribute__((constructor(102))) static void create_exit_key(void)
{
    has_exit_key = !pthread_key_create(&exit_key, release_thread);
}

static bool is_in_vfork_child(struct thread *thread)
{
    if (thread->may_be_vforked && process_is_borrowed())
        return true;
    thread->may_be_vforked = false;
    return false;
}

/* An update that began at this very place on the stack is not interrupted: a jump has left it. */
static bool is_idle(struct thread *thread, uintptr_t place)
{
    if (thread->updating_at == place)
        abandon_update(thread);
    return !thread->updating_at && !is_forked_in_call(thread);
}

static struct thread *first_idle_state(uintptr_t place)
{
    if (!current_thread) {
        struct thread *taken = take_thread();
        if (!taken)
            return NULL;
        current_thread = taken;
        if (has_exit_key)
            pthread_setspecific(exit_key, taken);
    }
    struct thread *thread = current_thread;
    if (thread->is_asking || is_in_vfork_child(thread))
        return NULL;
    for (; thread && !is_idle(thread, place); thread = thread->spare)
        if (!thread->spare)
            thread->spare = take_thread();
    return thread;
}

struct thread *thread_attach(uintptr_t place)
{
    process_start();
    struct thread *thread = process->is_active ? first_idle_state(place) : NULL;
    if (thread) {
        thread->errno_at = &errno;
        learn_id(thread);
        thread_begin_update(thread);
        thread_end_update(thread);
    }
    return thread;
}

static bool is_own(const struct thread *other)
{
    const struct thread *own = current_thread;
    while (own && own != other)
        own = own->spare;
    return own;
}

static bool is_in_old_update(const struct thread *thread)
{
    return !is_own(thread) && __atomic_load_n(&thread->updating_at, __ATOMIC_ACQUIRE) &&
           !thread_is_current(thread);
}

/* The limit is for a thread that a longjmp took out of an update. */
bool threads_await_updates(void)
{
    int steps = 0;
    THREAD_EACH (thread)
        while (is_in_old_update(thread) && steps++ < AWAIT_STEPS)
            SYS(SYS_nanosleep, &(struct timespec){.tv_nsec = AWAIT_STEP_NS});
    return steps <= AWAIT_STEPS;
}

void thread_set_starting_mpi(bool is_starting)
{
    struct thread *thread = thread_get();
    if (thread) {
        thread->is_starting_mpi = is_starting;
        choose_layers(thread);
    }
}

void thread_prepare_vfork(void)
{
    if (thread_get()) {
        current_thread->may_be_vforked = true;
        current_thread->epoch = NEVER_CURRENT;
    }
}

void thread_finish_fork(void)
{
    for (struct thread *thread = current_thread; thread; thread = thread->spare) {
        if (thread->updating_at && thread_is_inherited(thread) && thread->held.store) {
            store_disown(thread->held.store);
            thread->held.arena = thread->held.arena_end;
        }
    }
}
