/* Each thread's open regions. A region is no frame, so the calls in it keep their depth. It reads
 * what they add to the frame that it was begun in: see call_end. */
#include "common/sys.h"
#include "modules/user/user.h"
#include "runtime/output.h"

enum { PATIENCE = 100000 };

struct io_totals {
    uint64_t time, bytes[DIRECTIONS];
};

struct region {
    struct user_name name;
    uint64_t start, frame_start;
    struct io_totals before;
    unsigned frame;
    bool is_note, is_traced;
    bool is_recursive; /* an outer entry of the same name has its time and bytes */
    bool is_closed;    /* by the end of the job, though the program may still end it */
};

struct region_stack {
    struct thread *owner;
    uint64_t first_epoch; /* of the process that began them */
    bool is_held;         /* by the owner, or by the thread that ends the job */
    unsigned depth;
    uint64_t ignored; /* begins that were too deep, and have not ended */
    struct region open[MAX_NESTING];
    char notes[MAX_NESTING][MAX_NOTE + 1];
};

static struct io_totals totals_of(const struct frame *frame)
{
    return (struct io_totals){frame->lower_time,
                              {frame->lower_bytes[READING], frame->lower_bytes[WRITING]}};
}

static void count_region(struct regions *counts, const struct region *region,
                         const struct frame *frame, uint64_t wall_time)
{
    struct io_totals now = frame->start == region->frame_start ? totals_of(frame) : region->before;
    counts->closings++;
    if (region->is_recursive)
        return;
    counts->wall_time += wall_time;
    counts->io_time += min_u64(now.time - region->before.time, wall_time);
    counts->bytes_read += now.bytes[READING] - region->before.bytes[READING];
    counts->bytes_written += now.bytes[WRITING] - region->before.bytes[WRITING];
}

/* The event goes into the caller's block, but is the owner's. */
static void trace_region(const struct call *call, const struct region_stack *stack, unsigned level)
{
    struct thread *thread = call->target.thread;
    uint32_t own_id = thread->id;
    thread->id = stack->owner->id;
    if (stack->open[level].is_note)
        trace_call(call, SIGNATURE("bracketed_note -:result t:text u:level"),
                   VALUES(0, (uintptr_t)stack->notes[level], level));
    else
        trace_call(call, SIGNATURE("region -:result t:name u:level"),
                   VALUES(0, (uintptr_t)stack->open[level].name.file->name, level));
    thread->id = own_id;
}

/* Returns the region's record. */
static struct target close_region(const struct call *closing, struct region_stack *stack,
                                  unsigned level)
{
    struct region *region = &stack->open[level];
    struct call call = *closing;
    call_on(&call, MODULE_USER, region->name.file);
    call.start = region->start;
    call.end = max_u64(call.end, call.start);
    call.depth = region->frame + 1;
    region->is_closed = true;
    if (!region->is_note)
        count_region(regions_of(call.target), region, &stack->owner->frames[region->frame],
                     call_duration(&call));
    if (region->is_traced || call_is_traced(&call))
        trace_region(&call, stack, level);
    return call.target;
}

/* Patience runs out in a signal handler that has interrupted the holder. */
static bool hold(struct region_stack *stack)
{
    for (int attempt = 0; attempt < PATIENCE; attempt++) {
        if (!__atomic_test_and_set(&stack->is_held, __ATOMIC_ACQUIRE))
            return true;
        SYS(SYS_sched_yield);
    }
    lane_note_loss();
    return false;
}

static void let_go(struct region_stack *stack)
{
    __atomic_clear(&stack->is_held, __ATOMIC_RELEASE);
}

static void close_left_open(const struct thread *owner)
{
    struct region_stack *stack = __atomic_load_n(&owner->regions, __ATOMIC_ACQUIRE);
    struct call call;
    if (!stack || stack->first_epoch != process->first_epoch || !annotation_begin(&call))
        return;
    if (hold(stack)) {
        for (unsigned level = stack->depth; level--;)
            if (!stack->open[level].is_closed)
                misuses_of(close_region(&call, stack, level))->left_open++;
        let_go(stack);
    }
    annotation_end(&call);
}

static void close_at_end_of_job(void)
{
    THREAD_EACH (thread)
        close_left_open(thread);
}

static void close_at_end_of_thread(struct thread *thread)
{
    close_left_open(thread);
    thread->regions->depth = 0;
    thread->regions->ignored = 0;
}

static struct region_stack *create_stack(struct thread *thread)
{
    static bool has_finisher;
    struct region_stack *stack = sys_allocate(sizeof *stack);
    if (!stack) {
        lane_note_loss();
        return NULL;
    }
    if (!__atomic_test_and_set(&has_finisher, __ATOMIC_RELAXED))
        output_before_gathering(close_at_end_of_job);
    stack->owner = thread;
    thread->before_release = close_at_end_of_thread;
    thread->frames[0].layers = BIT(LAYER_USER);
    __atomic_store_n(&thread->regions, stack, __ATOMIC_RELEASE);
    return stack;
}

/* NULL if it cannot be had. The regions that a forked child inherits are its parent's. */
static struct region_stack *hold_own_stack(struct thread *thread)
{
    struct region_stack *stack = thread->regions ? thread->regions : create_stack(thread);
    if (stack && stack->first_epoch != process->first_epoch) {
        stack->depth = 0;
        stack->ignored = 0;
        stack->is_held = false;
        stack->first_epoch = process->first_epoch;
    }
    return stack && hold(stack) ? stack : NULL;
}

static bool is_open(const struct region_stack *stack, const struct spool_file *file)
{
    for (unsigned level = 0; level < stack->depth; level++)
        if (stack->open[level].name.file == file && !stack->open[level].is_closed)
            return true;
    return false;
}

static void push(struct region_stack *stack, const struct call *call, struct user_name name,
                 const char *note)
{
    const struct frame *frame = &stack->owner->frames[call->depth - 1];
    stack->open[stack->depth] = (struct region){.name = name,
                                                .start = call->start,
                                                .frame_start = frame->start,
                                                .before = totals_of(frame),
                                                .frame = call->depth - 1,
                                                .is_note = note,
                                                .is_traced = call_is_traced(call),
                                                .is_recursive = is_open(stack, name.file)};
    if (note)
        memcpy(stack->notes[stack->depth], note, strlen(note) + 1);
    else
        regions_of(call->target)->entries++;
    stack->depth++;
}

void region_begin(const struct call *call, struct user_name name, const char *note)
{
    struct region_stack *stack = hold_own_stack(call->target.thread);
    if (!stack)
        return;
    if (stack->depth < MAX_NESTING) {
        push(stack, call, name, note);
    } else {
        stack->ignored++;
        misuses_of(call->target)->too_deep++;
    }
    let_go(stack);
}

/* Also closes the regions inside it, so that events always nest. */
static bool pop(struct region_stack *stack, const struct call *call, unsigned level,
                const char *note)
{
    while (--stack->depth > level)
        if (!stack->open[stack->depth].is_closed)
            misuses_of(close_region(call, stack, stack->depth))->cut_short++;
    if (stack->open[level].is_closed)
        return true;
    if (note)
        memcpy(stack->notes[level], note, strlen(note) + 1);
    close_region(call, stack, level);
    return false;
}

bool region_end(const struct call *call, struct user_name name, const char *note)
{
    struct region_stack *stack = hold_own_stack(call->target.thread);
    bool was_closed = false;
    if (!stack)
        return false;
    unsigned depth = stack->depth;
    while (depth && stack->open[depth - 1].name.id != name.id)
        depth--;
    if (stack->ignored)
        stack->ignored--;
    else if (depth)
        was_closed = pop(stack, call, depth - 1, note);
    else
        misuses_of(call->target)->unmatched++;
    let_go(stack);
    return was_closed;
}
