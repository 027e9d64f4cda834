/* Annotations for iosonde: see doc/annotations.md. There is no library to link. Without the
 * runtime in the process, every call does nothing. Any thread may call any function, errno is kept,
 * and texts are copied. */
#ifndef IOSONDE_IOSONDE_H
#define IOSONDE_IOSONDE_H

#include <errno.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef uint64_t iosonde_id;   /* stands for a name, and is the same in every process */
typedef uint64_t iosonde_time; /* means something only to iosonde_span, in the same process */

/* The way into the runtime, which programs do not use themselves. Its numbers never change. */

enum iosonde_operation {
    IOSONDE_REGISTER = 0,
    IOSONDE_BEGIN = 1,
    IOSONDE_END = 2,
    IOSONDE_INSTANT = 3,
    IOSONDE_SPAN = 4,
    IOSONDE_NOW = 5,
    IOSONDE_NOTE = 6,
    IOSONDE_NOTE_BEGIN = 7,
    IOSONDE_NOTE_END = 8,
    IOSONDE_DATA = 9,
    IOSONDE_MEMORY = 10,
    IOSONDE_PHASE = 11,
    IOSONDE_PAUSE = 12,
    IOSONDE_RESUME = 13,
    IOSONDE_FLUSH = 14
};

/* A text ends at its first NUL or after `size` bytes. A name is the text, or else the id. */
typedef uint64_t iosonde_entry(int operation, const char *text, size_t size, iosonde_id id,
                               int64_t first, int64_t second);

#if defined(__GNUC__) && defined(__linux__) && !defined(IOSONDE_OFF)

/* The linker settles a weak reference for good in a program that is not a PIE, so a preloaded
 * runtime is looked up by name. */
static iosonde_entry iosonde_linked_ __attribute__((weakref("iosonde_annotate")));
static void *iosonde_dlsym_(void *, const char *) __attribute__((weakref("dlsym")));
static char *iosonde_dlerror_(void) __attribute__((weakref("dlerror")));

__attribute__((noinline, cold, unused)) static iosonde_entry *iosonde_find_(void)
{
    iosonde_entry *entry = iosonde_linked_;
    int saved_errno = errno;
    if (!entry && iosonde_dlsym_ && iosonde_dlerror_) {
        void *address = iosonde_dlsym_(NULL, "iosonde_annotate");
        __builtin_memcpy(&entry, &address, sizeof entry);
        iosonde_dlerror_();
    }
    errno = saved_errno;
    return entry;
}

static __inline__ uint64_t iosonde_call_(int operation, const char *text, iosonde_id id,
                                         int64_t first, int64_t second)
{
    static int is_absent;
    static iosonde_entry *known;
    iosonde_entry *entry;
    if (__atomic_load_n(&is_absent, __ATOMIC_RELAXED))
        return 0;
    entry = __atomic_load_n(&known, __ATOMIC_RELAXED);
    if (!entry) {
        entry = iosonde_find_();
        __atomic_store_n(&known, entry, __ATOMIC_RELAXED);
        __atomic_store_n(&is_absent, !entry, __ATOMIC_RELAXED);
    }
    return entry ? entry(operation, text, SIZE_MAX, id, first, second) : 0;
}

#define IOSONDE_FUNCTION_ static __inline__ __attribute__((unused))

#else

#define IOSONDE_FUNCTION_ static inline

static inline uint64_t iosonde_call_(int operation, const char *text, iosonde_id id, int64_t first,
                                     int64_t second)
{
    (void)operation, (void)text, (void)id, (void)first, (void)second;
    return 0;
}

#endif

/* Enters a name in the log's table. One rank may call it, or all: it sends no message. */
IOSONDE_FUNCTION_ iosonde_id iosonde_register(const char *name)
{
    return iosonde_call_(IOSONDE_REGISTER, name, 0, 0, 0);
}

/* A region gets the I/O of the thread that begins it, which must also end it. Regions nest. The
 * result is the name's id. */
IOSONDE_FUNCTION_ iosonde_id iosonde_begin(const char *name)
{
    return iosonde_call_(IOSONDE_BEGIN, name, 0, 0, 0);
}

IOSONDE_FUNCTION_ void iosonde_end(const char *name)
{
    iosonde_call_(IOSONDE_END, name, 0, 0, 0);
}

IOSONDE_FUNCTION_ void iosonde_instant(const char *name)
{
    iosonde_call_(IOSONDE_INSTANT, name, 0, 0, 0);
}

IOSONDE_FUNCTION_ void iosonde_begin_id(iosonde_id id)
{
    iosonde_call_(IOSONDE_BEGIN, NULL, id, 0, 0);
}

IOSONDE_FUNCTION_ void iosonde_end_id(iosonde_id id)
{
    iosonde_call_(IOSONDE_END, NULL, id, 0, 0);
}

IOSONDE_FUNCTION_ void iosonde_instant_id(iosonde_id id)
{
    iosonde_call_(IOSONDE_INSTANT, NULL, id, 0, 0);
}

IOSONDE_FUNCTION_ iosonde_time iosonde_now(void)
{
    return iosonde_call_(IOSONDE_NOW, NULL, 0, 0, 0);
}

/* An event that is over already. It need not nest, and gets no I/O. `note` may be NULL. */
IOSONDE_FUNCTION_ void iosonde_span(iosonde_id id, iosonde_time start, iosonde_time end,
                                    const char *note)
{
    iosonde_call_(IOSONDE_SPAN, note, id, start & INT64_MAX, end & INT64_MAX);
}

IOSONDE_FUNCTION_ void iosonde_note(const char *text)
{
    iosonde_call_(IOSONDE_NOTE, text, 0, 0, 0);
}

/* A note that lasts. It nests with regions. */
IOSONDE_FUNCTION_ void iosonde_note_begin(const char *text)
{
    iosonde_call_(IOSONDE_NOTE_BEGIN, text, 0, 0, 0);
}

/* `text` replaces the note's, unless it is NULL. */
IOSONDE_FUNCTION_ void iosonde_note_end(const char *text)
{
    iosonde_call_(IOSONDE_NOTE_END, text, 0, 0, 0);
}

IOSONDE_FUNCTION_ void iosonde_data(int64_t value)
{
    iosonde_call_(IOSONDE_DATA, NULL, 0, value, 0);
}

/* Samples the process's resident memory. */
IOSONDE_FUNCTION_ void iosonde_memory(void)
{
    iosonde_call_(IOSONDE_MEMORY, NULL, 0, 0, 0);
}

/* The process enters this phase, which IOSONDE_TRACE_PHASES may select. It starts in phase 0. */
IOSONDE_FUNCTION_ void iosonde_phase(int64_t phase)
{
    iosonde_call_(IOSONDE_PHASE, NULL, 0, phase, 0);
}

/* These two stop and restart the whole process's trace. Counters go on. */
IOSONDE_FUNCTION_ void iosonde_pause(void)
{
    iosonde_call_(IOSONDE_PAUSE, NULL, 0, 0, 0);
}

IOSONDE_FUNCTION_ void iosonde_resume(void)
{
    iosonde_call_(IOSONDE_RESUME, NULL, 0, 0, 0);
}

/* Moves this thread's events to the spool now, so that it need not happen at a worse time. */
IOSONDE_FUNCTION_ void iosonde_flush(void)
{
    iosonde_call_(IOSONDE_FLUSH, NULL, 0, 0, 0);
}

#undef IOSONDE_FUNCTION_

#ifdef __cplusplus
}
#endif

#endif
