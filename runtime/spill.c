#include "runtime/spill.h"

#include <string.h>
#include <sys/statfs.h>

#include "common/spool/spool.h"
#include "common/sys.h"
#include "common/trace/encoder.h"
#include "runtime/clock.h"
#include "runtime/lane.h"
#include "runtime/store.h"

enum { FIRST_BLOCK = 32 << 10, FULL_BLOCK = 512 << 10, GROWTH = 4, MOST_HEADROOM = 256 << 20 };

_Static_assert(sizeof(struct raw_event) + (size_t)MAX_VALUES * (MAX_TEXT_SIZE + 8) <
                   FULL_BLOCK / GROWTH,
               "any event fits a block that has grown once");

void spill_note_dropped(const struct thread *thread, uint64_t events)
{
    if (thread->held.store)
        __atomic_fetch_add(&thread->held.store->header->dropped_events, events, __ATOMIC_RELAXED);
    else
        lane_note_loss();
}

static void empty(struct trace_block *block)
{
    __atomic_store_n(&block->used, 0, __ATOMIC_RELEASE);
    __atomic_store_n(&block->spilled_until, 0, __ATOMIC_RELEASE);
    block->count = 0;
}

/* The application and MPI need room there too. */
static bool leaves_headroom(int fd, size_t size)
{
    struct statfs status = {0};
    SYS(SYS_fstatfs, fd, &status);
    uint64_t unit = (uint64_t)status.f_bsize;
    return !status.f_blocks ||
           status.f_bavail * unit >= size + min_u64(status.f_blocks * unit / 8, MOST_HEADROOM);
}

static int open_spill(struct store *store)
{
    struct spool_header *header = store->header;
    bool is_new = !header->spill_name[0];
    if (is_new)
        spool_new_spill_name(header->spill_name);
    int fd = is_new ? sys_open(store_spill_path(store), O_WRONLY | O_CREAT | O_EXCL, 0600)
                    : spool_open_file(store_spill_path(store), O_WRONLY);
    if (fd < 0 && is_new)
        header->spill_name[0] = '\0';
    return fd;
}

/* After a kill at any point, the events are in the block or in the file, and the sizes tell which.
 */
static bool append(struct store *store, struct trace_block *block, const struct buffer *chunk)
{
    struct spool_header *header = store->header;
    struct write_guard guard = write_guard_begin();
    lock_take(&process->spill_lock);
    int fd = open_spill(store);
    bool is_written = fd >= 0 && leaves_headroom(fd, chunk->size) &&
                      !sys_write_at(fd, chunk->data, chunk->size, header->spill_size);
    sys_close(fd);
    if (is_written) {
        block->spilled_until = header->spill_size + chunk->size;
        header->spilled_events += block->count;
        __atomic_store_n(&header->spill_size, block->spilled_until, __ATOMIC_RELEASE);
    }
    lock_release(&process->spill_lock);
    write_guard_end(guard);
    return is_written;
}

/* Threads share the encoder's memory, unless two spill at once. */
static void encode_and_append(struct thread *thread, struct trace_block *block)
{
    static struct trace_encoder *spare;
    struct store *store = thread->held.store;
    struct trace_encoder *encoder = __atomic_exchange_n(&spare, NULL, __ATOMIC_ACQUIRE);
    if (!encoder)
        encoder = trace_encoder_create();
    const struct buffer *chunk =
        encoder ? trace_encode(encoder, store_live_view(store), block) : NULL;
    if (!chunk || !append(store, block, chunk))
        spill_note_dropped(thread, block->count);
    if (!chunk) {
        trace_encoder_destroy(encoder); /* its buffers stay failed */
        return;
    }
    trace_encoder_destroy(__atomic_exchange_n(&spare, encoder, __ATOMIC_ACQ_REL));
}

/* A handler that forked or jumped away in the middle would have the block spilled twice. One that
 * has forked just before leaves the child here with its parent's events. */
static void spill(struct thread *thread, struct trace_block *block)
{
    if (!block || !block->used)
        return;
    uint64_t saved_signals = signals_block();
    if (!thread_is_inherited(thread))
        encode_and_append(thread, block);
    empty(block);
    signals_restore(saved_signals);
}

static struct trace_block *new_block(struct thread *thread, size_t size)
{
    struct trace_block *block = lane_allocate(thread, size, FOR_TOTALS);
    if (block)
        block->capacity = (uint32_t)(size - sizeof *block);
    return block;
}

static bool grow(struct thread *thread, size_t needed)
{
    const struct trace_block *old = thread->held.block;
    size_t size = old ? (old->capacity + sizeof *old) * GROWTH : FIRST_BLOCK;
    if (size < sizeof *old + needed + (old ? old->used : 0))
        size *= GROWTH;
    struct trace_block *block = size <= FULL_BLOCK ? new_block(thread, size) : NULL;
    if (!block)
        return false;
    if (old) {
        memcpy(block->events, old->events, old->used);
        block->used = old->used;
        block->count = old->count;
    }
    ref_set(&thread->held.lane->blocks[0], block);
    thread->held.block = block;
    return true;
}

/* NULL unless two blocks take turns. */
static struct trace_block *older_block(const struct thread *thread)
{
    spool_ref *blocks = thread->held.lane->blocks;
    return ref_get(&blocks[ref_get(&blocks[0]) == thread->held.block]);
}

static void overwrite_oldest(struct thread *thread)
{
    spool_ref *blocks = thread->held.lane->blocks;
    struct trace_block *current = thread->held.block;
    // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): a thread with a block has a lane
    if (!blocks[1])
        ref_set(&blocks[1], new_block(thread, current->capacity + sizeof *current));
    struct trace_block *other = older_block(thread);
    thread->held.block = other ? other : current;
    __atomic_fetch_add(&thread->held.store->header->overwritten_events, thread->held.block->count,
                       __ATOMIC_RELAXED);
    empty(thread->held.block);
    thread->held.block->turn = current->turn + 1;
}

struct trace_block *spill_make_room(struct thread *thread, size_t size)
{
    bool takes_turns = thread->held.lane && thread->held.lane->blocks[1];
    if ((takes_turns || !grow(thread, size)) && thread->held.block && thread->held.block->used) {
        if (setting_number(SET_TRACE) == TRACE_LAST)
            overwrite_oldest(thread);
        else
            spill(thread, thread->held.block);
    }
    struct trace_block *block = thread->held.block;
    if (block && block->capacity - block->used >= size)
        return block;
    spill_note_dropped(thread, 1);
    return NULL;
}

void spill_flush(void)
{
    struct thread *thread = thread_get();
    if (!thread)
        return;
    thread_begin_update(thread);
    if (thread->held.block) {
        spill(thread, older_block(thread));
        spill(thread, thread->held.block);
    }
    thread_end_update(thread);
}
