/* Reads iosonde's logs and Darshan's, as the iosonde command does. See iosonde-log(3).
 * Build with: cc program.c $(pkg-config --cflags --libs iosonde-log)
 *
 * Errors. Nothing here prints, exits or aborts, whatever a log holds. A function that can refuse
 * takes an iosonde_error, which may be NULL: it returns NULL or false, and the error says why.
 * Reading cannot refuse. It skips what it cannot read, also for lack of memory, and goes on. So
 * ask iosonde_log_damage and iosonde_log_notice before you trust a sum.
 *
 * Ownership. All that a function returns belongs to the log. Texts end in NUL. Names and paths are
 * the job's own bytes, which need not be printable or UTF-8. No other argument may be NULL unless
 * its function says so.
 *
 * Threads. One thread at a time may use a log, with its records and events. Logs share nothing. */
#ifndef IOSONDE_LOG_H
#define IOSONDE_LOG_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

struct iosonde_log;
struct iosonde_record;
struct iosonde_event;

struct iosonde_error {
    char text[1024];
};

/* Logs */

/* Opens a log, with any pieces beside it. Events are read through `path` again, so the file must
 * stay there until iosonde_log_close. */
struct iosonde_log *iosonde_log_open(const char *path, struct iosonde_error *error);

/* Takes NULL, and keeps errno. */
void iosonde_log_close(struct iosonde_log *log);

/* "command", "user", "uid", "host", "job_id", "version" or "settings". "" if the log lacks it. */
const char *iosonde_log_fact(const struct iosonde_log *log, const char *name);

enum iosonde_figure {
    IOSONDE_JOB_START = 0, /* nanoseconds since 1970 */
    IOSONDE_JOB_END = 1,
    IOSONDE_JOB_RANKS = 2, /* 0 without MPI */
    IOSONDE_JOB_PROCESSES = 3,
    IOSONDE_JOB_EVENTS = 4,
    IOSONDE_JOB_TRACE_TICK = 5, /* the trace's resolution in nanoseconds; 0 if there is no trace */
};

/* 0 for a figure that this library does not know. */
uint64_t iosonde_log_figure(const struct iosonde_log *log, enum iosonde_figure figure);

/* Does what the command's option --`filter` `value` does: "layer", "rank" and "file" apply to
 * records and events, "function", "from" and "to" to events. It also rewinds the log. If it
 * refuses, nothing changes. */
bool iosonde_log_select(struct iosonde_log *log, const char *filter, const char *value,
                        struct iosonde_error *error);

/* The next record, by module, or NULL at the end. Valid until the next record or rewind. */
const struct iosonde_record *iosonde_log_next_record(struct iosonde_log *log);

/* The next traced call, in the order that calls began, or NULL at the end. Valid until the next
 * event or rewind. Records and events do not disturb each other. */
const struct iosonde_event *iosonde_log_next_event(struct iosonde_log *log);

/* Records and events start again. */
void iosonde_log_rewind(struct iosonde_log *log);

/* What could not be read so far, as "PATH: why". `index` counts from 0, and past the last the
 * result is NULL. Valid until the next call that is given this log. */
const char *iosonde_log_damage(struct iosonde_log *log, size_t index);

/* What the selected numbers leave out, as one sentence: a rank that was killed, say. `index` is as
 * above. Unless `id` is NULL it gets a name for the kind of notice, as in `parse --format json`.
 * Both are valid until the next iosonde_log_select. */
const char *iosonde_log_notice(struct iosonde_log *log, size_t index, const char **id);

/* Records: one module's counters for one name, as `iosonde parse` prints them */

enum { IOSONDE_SHARED_RANK = -1 };

enum iosonde_subject {
    IOSONDE_RECORD_FILE = 0,
    IOSONDE_RECORD_FOLDED = 1,   /* stands for many files: a system directory's, say */
    IOSONDE_RECORD_VARIABLE = 2, /* a dataset or variable, named FILE:NAME */
    IOSONDE_RECORD_OTHER = 3,    /* a pipe, a region, MPI's calls, a rank's totals */
};

const char *iosonde_record_module(const struct iosonde_record *record); /* "POSIX", "MPI-IO" */
enum iosonde_subject iosonde_record_kind(const struct iosonde_record *record);
int32_t iosonde_record_rank(const struct iosonde_record *record); /* or IOSONDE_SHARED_RANK */
uint64_t iosonde_record_id(const struct iosonde_record *record);
const char *iosonde_record_name(const struct iosonde_record *record);
const char *iosonde_record_mount(const struct iosonde_record *record);   /* "" if unknown */
const char *iosonde_record_fs_type(const struct iosonde_record *record); /* likewise */

/* Only the library makes these, so later versions may add members. */
struct iosonde_counter {
    const char *name;   /* "POSIX_BYTES_READ" */
    const char *number; /* "4096", or seconds such as "0.000125", in any locale */
    size_t name_size, number_size;
    bool is_text; /* `number` is none: a Darshan log has a few texts, such as Lustre's pool */
};

/* Visits every counter, computed ones too. A counter is valid during its visit, which must neither
 * read on in the log nor leave by an exception or longjmp. */
void iosonde_record_each_counter(const struct iosonde_record *record,
                                 void (*visit)(void *context, const struct iosonde_counter *),
                                 void *context);

/* NULL if the record has none of that name. Valid until the next call. Each call costs as much as
 * a visit to all of them. */
const struct iosonde_counter *iosonde_record_find(const struct iosonde_record *record,
                                                  const char *name);

/* The number without its fraction, and with it. Both give 0 for NULL. What Darshan did not measure
 * is -1, and 0 as an integer. */
uint64_t iosonde_counter_integer(const struct iosonde_counter *counter);
double iosonde_counter_real(const struct iosonde_counter *counter);

/* Events: traced calls, as `iosonde trace` prints them */

#define IOSONDE_NO_OFFSET UINT64_MAX

enum iosonde_access { IOSONDE_NO_ACCESS = 0, IOSONDE_READ = 1, IOSONDE_WRITE = 2 };

int32_t iosonde_event_rank(const struct iosonde_event *event);
uint32_t iosonde_event_thread(const struct iosonde_event *event);
const char *iosonde_event_host(const struct iosonde_event *event);
uint64_t iosonde_event_start(const struct iosonde_event *event); /* nanoseconds into the job */
uint64_t iosonde_event_end(const struct iosonde_event *event);
unsigned iosonde_event_depth(const struct iosonde_event *event);    /* the calls around it */
const char *iosonde_event_layer(const struct iosonde_event *event); /* "posix", "mpiio" */
const char *iosonde_event_function(const struct iosonde_event *event);
const char *iosonde_event_file(const struct iosonde_event *event); /* "" if it has none */
enum iosonde_access iosonde_event_access(const struct iosonde_event *event);
uint64_t iosonde_event_offset(const struct iosonde_event *event); /* or IOSONDE_NO_OFFSET */
uint64_t iosonde_event_bytes(const struct iosonde_event *event);
int iosonde_event_errno(const struct iosonde_event *event); /* or its layer's code; 0 if none */

enum iosonde_value_kind {
    IOSONDE_VALUE_NONE = 0, /* void, or NULL in place of a string or list */
    IOSONDE_VALUE_SIGNED = 1,
    IOSONDE_VALUE_UNSIGNED = 2, /* also pointers and handles; cast `integer` to uint64_t */
    IOSONDE_VALUE_REAL = 3,
    IOSONDE_VALUE_STRING = 4,
    IOSONDE_VALUE_LIST = 5,
};

/* Only the library makes these, too. Members that do not fit the kind are 0. */
struct iosonde_value {
    const char *name; /* "flags" */
    const char *text; /* "O_WRONLY|O_CREAT": always set, and safe to print */
    enum iosonde_value_kind kind;
    bool is_cut; /* the log has only the start of the string or list */
    int64_t integer;
    double real;
    const char *string;
    const int64_t *items;
    size_t item_count;
};

/* Both are valid until the next call of either. `index` counts from 0, and past the last argument
 * the result is NULL. */
const struct iosonde_value *iosonde_event_result(const struct iosonde_event *event);
const struct iosonde_value *iosonde_event_argument(const struct iosonde_event *event, size_t index);

#ifdef __cplusplus
}
#endif

#endif
