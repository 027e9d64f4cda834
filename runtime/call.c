#include "runtime/call.h"

#include <unistd.h>

#include "common/sys.h"
#include "runtime/callback.h"
#include "runtime/descriptors.h"
#include "runtime/names.h"
#include "runtime/store.h"

static struct spool_call *spooled_calls(struct thread *thread)
{
    struct spool_call *calls = thread->held.lane ? ref_get(&thread->held.lane->calls) : NULL;
    if (!calls && (calls = lane_allocate(thread, sizeof thread->unspooled_calls, FOR_TOTALS)))
        ref_set(&thread->held.lane->calls, calls);
    if (calls)
        calls[0].start = (uint64_t)SYS(SYS_gettid);
    return calls;
}

/* A call that will not be counted is no reason to make a spool. */
void call_choose_place(struct thread *thread, enum layer layer)
{
    if (!(thread->layers & BIT(layer)))
        return;
    int saved_errno = errno;
    thread_begin_update(thread);
    struct spool_call *calls = spooling.session ? spooled_calls(thread) : NULL;
    thread->calls = calls ? calls : thread->unspooled_calls;
    thread->has_chosen_calls = true;
    thread_end_update(thread);
    errno = saved_errno;
}

void call_count_failure(const struct call *call)
{
    struct failures *failures = failures_of(call->target);
    failures->calls++;
    tally_add(call->target, &failures->causes, (unsigned)call->error);
    if (!call->bytes[READING] && !call->bytes[WRITING]) /* or else the transfer has the time */
        failures->time += call_duration(call);
}

static bool is_behind(const struct spool_file *file, int fd)
{
    const struct spool_file *behind = __atomic_load_n(&descriptor_at(fd)->file, __ATOMIC_RELAXED);
    return behind && behind->id == file->id;
}

/* In a batch job the standard streams are ordinary files. */
bool record_is_incidental(const struct spool_record *record, unsigned depth)
{
    const struct spool_file *file = ref_get(&record->file);
    if (!file || file->flags & (RECORD_EXCLUDED | RECORD_OVERFLOW) || callback_is_from(depth))
        return false;
    if (file->flags & RECORD_SYSTEM)
        return !names_have_system_data();
    return file->flags & RECORD_NOT_A_FILE || is_behind(file, STDERR_FILENO) ||
           (record->module == MODULE_STDIO && is_behind(file, STDOUT_FILENO));
}

void call_count_lower(struct target target, uint64_t duration, const struct frame *frame)
{
    enum direction busier = frame->lower_bytes[READING] ? READING : WRITING;
    lower_of(target, busier)->time += min_u64(frame->lower_time, duration);
    for (enum direction direction = 0; direction < DIRECTIONS; direction++)
        if (frame->lower_bytes[direction])
            lower_of(target, direction)->bytes += frame->lower_bytes[direction];
}

void call_count_open(const struct call *call)
{
    struct opens *opens = opens_of(call->target);
    opens->opens++;
    opens->first_open = opens->first_open ? opens->first_open : call->start;
    opens->last_open = call->end;
    opens->meta_time += call_duration(call);
}

void call_count_close(const struct call *call)
{
    struct opens *opens = opens_of(call->target);
    opens->closes++;
    opens->first_close = opens->first_close ? opens->first_close : call->start;
    opens->last_close = call->end;
    opens->meta_time += call_duration(call);
}
