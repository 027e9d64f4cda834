#include "runtime/process.h"

#include <fnmatch.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>

#include "common/output/session.h"
#include "common/sys.h"
#include "common/text.h"
#include "runtime/clock.h"
#include "runtime/descriptors.h"
#include "runtime/next.h"
#include "runtime/trace_control.h"

union process_page process_page;
struct settings settings;

static uint64_t epochs;
static bool has_started, is_wanted;
static struct stat first_stderr;

static bool is_excluded_program(void)
{
    char pattern[256];
    const char *list = settings.value[SET_APP_EXCLUDE].text;
    while (setting_next_item(&list, pattern, sizeof pattern))
        if (!fnmatch(pattern, program_invocation_short_name, 0) ||
            !fnmatch(pattern, program_invocation_name, 0))
            return true;
    return program_is_launcher(program_invocation_short_name);
}

static void begin(void)
{
    process->is_active = is_wanted;
    process->layers = is_wanted ? settings.layers : 0;
    process->pid = sys_getpid();
    process->start_ns = clock_now_ns();
    process->first_epoch = ++epochs;
    __atomic_store_n(&process->epoch, process->first_epoch, __ATOMIC_RELEASE);
}

static void start_first_time(void)
{
    settings_load(&settings);
    clock_start(setting_number(SET_CYCLE_COUNTER));
    trace_enter_first_phase();
    SYS(SYS_fstat, 2, &first_stderr);
    SYS(SYS_madvise, &process_page, sizeof process_page, MADV_WIPEONFORK);
    is_wanted = settings.layers && !is_excluded_program() && !next_is_superseded();
    has_started = true;
    begin();
}

void process_start_slowly(void)
{
    int saved_errno = errno;
    struct lock *lock = &process->start_lock;
    lock_take(lock);
    if (!has_started) {
        start_first_time();
    } else if (!process->epoch) {
        descriptors_after_fork();
        begin();
    }
    lock_release(lock);
    errno = saved_errno;
}

/* Kernels before 4.14, and emulators, do not wipe the page. */
static void wipe_in_child(void)
{
    *process = (struct process){0};
}

__attribute__((constructor(101))) static void start_at_load(void)
{
    process_start();
    pthread_atfork(NULL, NULL, wipe_in_child);
}

bool process_is_borrowed(void)
{
    process_start();
    return sys_getpid() != process->pid;
}

void process_begin_epoch(void)
{
    __atomic_store_n(&process->epoch, __atomic_add_fetch(&epochs, 1, __ATOMIC_RELAXED),
                     __ATOMIC_SEQ_CST);
}

/* A program that has closed descriptor 2 may have a data file there by now. */
static bool has_first_stderr(void)
{
    struct stat now = {0};
    return !SYS(SYS_fstat, 2, &now) && now.st_dev == first_stderr.st_dev &&
           now.st_ino == first_stderr.st_ino;
}

void process_say(const char *format, ...)
{
    enum { LONGEST = 2 * PATH_MAX };
    struct buffer text = {0}, line = {0};
    if (has_first_stderr() && buffer_reserve(&text, LONGEST)) {
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(text.data, LONGEST, format, arguments);
        va_end(arguments);
        buffer_append_text(&line, "iosonde: ");
        text_append_escaped(&line, text.data);
        buffer_append_text(&line, "\n");
        struct write_guard guard = write_guard_begin();
        SYS(SYS_write, 2, line.data, line.size);
        write_guard_end(guard);
    }
    buffer_free(&text);
    buffer_free(&line);
}
