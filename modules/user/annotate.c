/* The one function that iosonde.h and iosonde.f90 call. */
#include <stdlib.h>
#include <unistd.h>

#define IOSONDE_OFF
#include "common/sys.h"
#include "include/iosonde/iosonde.h"
#include "modules/user/user.h"
#include "runtime/store.h"
#include "runtime/trace_control.h"

struct annotation {
    struct call call;
    struct user_name name;
    const char *note; /* a copy, or NULL */
    int64_t first, second;
    bool is_traced;
    bool is_moot; /* it changes nothing in the log */
};

bool annotation_begin(struct call *call)
{
    if (!call_prepare(call, LAYER_USER, false))
        return false;
    call->start = 0;
    call->depth = call_depth(call->target.thread, call) + 1;
    call->error = 0;
    call_leave(call);
    call->start = call->end;
    return true;
}

void annotation_end(const struct call *call)
{
    *call->target.thread->errno_at = call->saved_errno;
    thread_end_update(call->target.thread);
}

#define TRACE(annotation, text, ...)                                                \
    ((annotation)->is_traced                                                        \
         ? trace_call(&(annotation)->call, SIGNATURE(text), VALUES(0, __VA_ARGS__)) \
         : (void)0)

static struct marks *marks(const struct annotation *annotation)
{
    return marks_of(annotation->call.target);
}

static void on_register(struct annotation *annotation)
{
    marks(annotation)->registrations++;
}

static void on_begin(struct annotation *annotation)
{
    region_begin(&annotation->call, annotation->name, NULL);
}

static void on_end(struct annotation *annotation)
{
    annotation->is_moot = region_end(&annotation->call, annotation->name, annotation->note);
}

static void on_instant(struct annotation *annotation)
{
    marks(annotation)->instants++;
    TRACE(annotation, "instant -:result t:name", (uintptr_t)annotation->name.file->name);
}

static void on_span(struct annotation *annotation)
{
    struct call *call = &annotation->call;
    const struct store *store = call->target.thread->held.store;
    uint64_t start = (uint64_t)annotation->first, end = (uint64_t)annotation->second;
    if (!store || start < store->header->scale.origin_ticks || start > end || end > call->end) {
        misuses_of(call->target)->bad_times++;
        return;
    }
    call->start = start;
    call->end = end;
    marks(annotation)->spans++;
    marks(annotation)->span_time += end - start;
    TRACE(annotation, "span -:result t:name t:text", (uintptr_t)annotation->name.file->name,
          (uintptr_t)annotation->note);
}

static void count_note(struct annotation *annotation)
{
    marks(annotation)->notes++;
    if (!annotation->note) {
        annotation->note = "";
        annotation->name.is_bad = true;
    }
}

static void on_note(struct annotation *annotation)
{
    count_note(annotation);
    TRACE(annotation, "note -:result t:text", (uintptr_t)annotation->note);
}

static void on_note_begin(struct annotation *annotation)
{
    count_note(annotation);
    region_begin(&annotation->call, annotation->name, annotation->note);
}

static void on_data(struct annotation *annotation)
{
    marks(annotation)->data++;
    TRACE(annotation, "data -:result s:value", (uint64_t)annotation->first);
}

/* 0 if there is no /proc. */
static uint64_t resident_bytes(void)
{
    char pages[64] = "";
    int fd = sys_open("/proc/self/statm", O_RDONLY, 0);
    if (fd < 0)
        return 0;
    SYS(SYS_read, fd, pages, sizeof pages - 1);
    sys_close(fd);
    return strtoull(strchrnul(pages, ' '), NULL, 10) * (uint64_t)getpagesize();
}

static void on_memory(struct annotation *annotation)
{
    uint64_t bytes = resident_bytes();
    if (!bytes) {
        lane_note_loss();
        return;
    }
    marks(annotation)->samples++;
    marks(annotation)->most_memory = max_u64(marks(annotation)->most_memory, bytes);
    TRACE(annotation, "memory -:result u:resident_bytes", bytes);
}

static void on_phase(struct annotation *annotation)
{
    marks(annotation)->phases++;
    TRACE(annotation, "phase -:result s:number", (uint64_t)annotation->first);
}

static void on_pause(struct annotation *annotation)
{
    marks(annotation)->pauses++;
    TRACE(annotation, "pause -:result", 0);
}

static void on_resume(struct annotation *annotation)
{
    TRACE(annotation, "resume -:result", 0);
}

enum naming { BY_TEXT_OR_ID, BY_ID, UNNAMED };

static const struct operation {
    void (*record)(struct annotation *annotation);
    enum naming naming; /* a text that is no name is a note */
} operations[] = {
    [IOSONDE_REGISTER] = {on_register, BY_TEXT_OR_ID},
    [IOSONDE_BEGIN] = {on_begin, BY_TEXT_OR_ID},
    [IOSONDE_END] = {on_end, BY_TEXT_OR_ID},
    [IOSONDE_INSTANT] = {on_instant, BY_TEXT_OR_ID},
    [IOSONDE_SPAN] = {on_span, BY_ID},
    [IOSONDE_NOTE] = {on_note, UNNAMED},
    [IOSONDE_NOTE_BEGIN] = {on_note_begin, UNNAMED},
    [IOSONDE_NOTE_END] = {on_end, UNNAMED},
    [IOSONDE_DATA] = {on_data, UNNAMED},
    [IOSONDE_MEMORY] = {on_memory, UNNAMED},
    [IOSONDE_PHASE] = {on_phase, UNNAMED},
    [IOSONDE_PAUSE] = {on_pause, UNNAMED},
    [IOSONDE_RESUME] = {on_resume, UNNAMED},
};

static struct user_name name_for(enum naming naming, const char *text, size_t size, uint64_t id)
{
    if (naming == UNNAMED)
        return name_of_the_rest();
    return id ? name_from_id(id) : name_from_text(naming == BY_ID ? NULL : text, size);
}

/* What comes after the log was written is worth a piece beside it. */
static void count_misuses(const struct annotation *annotation)
{
    struct target target = annotation->call.target;
    const struct user_name *name = &annotation->name;
    struct store *store = target.thread->held.store;
    if (annotation->is_moot)
        return;
    if (store && !__atomic_load_n(&store->has_files, __ATOMIC_RELAXED))
        __atomic_store_n(&store->has_files, true, __ATOMIC_RELAXED);
    if (name->is_bad || name->is_foreign || name->is_folded || process->is_counted) {
        struct misuses *misuses = misuses_of(target);
        misuses->bad_texts += name->is_bad;
        misuses->foreign_ids += name->is_foreign;
        misuses->folded += name->is_folded;
        misuses->late += process->is_counted;
    }
}

/* These work even if the layer is off. Returns whether the trace was on before. */
static bool steer_trace(int operation, int64_t phase)
{
    if (operation < IOSONDE_PHASE)
        return false;
    process_start();
    bool was_on = trace_is_on();
    if (operation == IOSONDE_PHASE)
        trace_enter_phase(phase);
    else if (operation <= IOSONDE_FLUSH)
        trace_control(operation - IOSONDE_PAUSE);
    return was_on;
}

__attribute__((visibility("default"))) iosonde_entry iosonde_annotate;

uint64_t iosonde_annotate(int operation, const char *text, size_t size, iosonde_id id,
                          int64_t first, int64_t second)
{
    struct annotation annotation = {.first = first, .second = second};
    struct call *call = &annotation.call;
    char note[MAX_NOTE + 1];
    if (operation == IOSONDE_NOW) {
        process_start();
        return clock_ticks();
    }
    bool was_tracing = steer_trace(operation, first);
    if ((unsigned)operation >= COUNT_OF(operations) || !annotation_begin(call))
        return 0;
    enum naming naming = operations[operation].naming;
    annotation.is_traced = was_tracing || call_is_traced(call);
    annotation.name = name_admit(call->target.thread, name_for(naming, text, size, id));
    if (text && naming != BY_TEXT_OR_ID) {
        annotation.name.is_bad |= !user_copy_text(note, MAX_NOTE, text, size);
        annotation.note = note;
    }
    call_on(call, MODULE_USER, annotation.name.file);
    operations[operation].record(&annotation);
    count_misuses(&annotation);
    annotation_end(call);
    return annotation.name.id;
}
