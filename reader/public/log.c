#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#include "reader/public/objects.h"

static bool refuse(struct iosonde_error *error, const char *why)
{
    if (error)
        snprintf(error->text, sizeof error->text, "%s", why);
    return false;
}

struct iosonde_log *iosonde_log_open(const char *path, struct iosonde_error *error)
{
    struct iosonde_log *log = calloc(1, sizeof *log + strlen(path) + 1);
    if (log)
        stpcpy(log->path, path);
    if (!log || !input_start(&log->input, log->path)) {
        refuse(error, log ? input_problem(&log->input, 0) : "out of memory");
        iosonde_log_close(log);
        return NULL;
    }
    const struct job *job = &log->input.reader->job;
    log->record.log = log->event.log = log;
    log->sink.grid = time_grid_of(job);
    log->sink.mem_align = job->figures.value[JOB_MEM_ALIGN];
    log_use_filter(log, &log->own_filter);
    return log;
}

void iosonde_log_close(struct iosonde_log *log)
{
    int saved_errno = errno;
    if (!log)
        return;
    stream_close(log->stream);
    gaps_free(&log->gaps);
    counters_free(&log->item.counters);
    buffer_free(&log->notices);
    buffer_free(&log->value_text);
    filter_free(&log->own_filter);
    input_free(&log->input);
    free(log);
    errno = saved_errno;
}

const char *iosonde_log_fact(const struct iosonde_log *log, const char *name)
{
    return job_fact(&log->input.reader->job, name);
}

uint64_t iosonde_log_figure(const struct iosonde_log *log, enum iosonde_figure figure)
{
    static const enum job_figure own[] = {
        [IOSONDE_JOB_START] = JOB_START,   [IOSONDE_JOB_END] = JOB_END,
        [IOSONDE_JOB_RANKS] = JOB_RANKS,   [IOSONDE_JOB_PROCESSES] = JOB_PROCESSES,
        [IOSONDE_JOB_EVENTS] = JOB_EVENTS, [IOSONDE_JOB_TRACE_TICK] = JOB_TRACE_TICK,
    };
    return (size_t)figure < COUNT_OF(own) ? log->input.reader->job.figures.value[own[figure]] : 0;
}

static void restart_gaps(struct iosonde_log *log)
{
    gaps_free(&log->gaps);
    log->gaps = (struct gaps){0};
    gaps_start(&log->gaps, &log->input, log->filter);
}

void iosonde_log_rewind(struct iosonde_log *log)
{
    log->walk = (struct walk){0};
    log_reader_rewind(log->input.reader);
    stream_close(log->stream);
    log->stream = NULL;
    if (!log->is_surveyed)
        restart_gaps(log);
}

void log_use_filter(struct iosonde_log *log, const struct filter *filter)
{
    log->filter = filter;
    log->is_surveyed = log->is_described = false;
    iosonde_log_rewind(log);
}

bool iosonde_log_select(struct iosonde_log *log, const char *filter, const char *value,
                        struct iosonde_error *error)
{
    struct error why;
    if (!filter_add(&log->own_filter, filter, value, &why))
        return refuse(error, why.text);
    log_use_filter(log, &log->own_filter);
    return true;
}

/* Decodes the record if it is selected. The gaps must see each record only once. */
static bool admit(struct iosonde_log *log)
{
    if (log->is_surveyed)
        return item_passes(&log->item, log->filter) && input_decode(&log->input, &log->item);
    return gaps_admit(&log->gaps, &log->input, &log->item);
}

static void start_next_module(struct iosonde_log *log)
{
    struct walk *walk = &log->walk;
    do
        walk->module++;
    while (walk->module < MAX_MODULES && !(walk->modules_seen & BIT(walk->module)));
    walk->passed = 0;
    log_reader_rewind(log->input.reader);
}

const struct iosonde_record *iosonde_log_next_record(struct iosonde_log *log)
{
    struct walk *walk = &log->walk;
    for (; walk->module < MAX_MODULES; start_next_module(log)) {
        while (input_next(&log->input, &log->item)) {
            walk->passed++;
            if (log->input.reader->foreign) /* its records are in that order already */
                walk->module = log->item.record->module;
            walk->modules_seen |= BIT(log->item.record->module);
            if (log->item.record->module == walk->module && admit(log))
                return &log->record;
        }
    }
    log->is_surveyed = log->knows_names = true;
    return NULL;
}

static void return_to_walk(struct iosonde_log *log)
{
    uint64_t passed = 0;
    struct item item = {0};
    log_reader_rewind(log->input.reader);
    while (passed < log->walk.passed && input_next(&log->input, &item))
        passed++;
}

void log_survey(struct iosonde_log *log, void visit(void *context, struct item *), void *context)
{
    struct item item = {0};
    restart_gaps(log);
    log_reader_rewind(log->input.reader);
    while (input_next(&log->input, &item))
        if (gaps_admit(&log->gaps, &log->input, &item) && visit)
            visit(context, &item);
    counters_free(&item.counters);
    log->is_surveyed = log->knows_names = true;
    return_to_walk(log);
}

static bool start_events(struct iosonde_log *log)
{
    if (!log->knows_names)
        log_survey(log, NULL, NULL);
    log->stream = stream_open(&log->input, log->filter);
    if (log->stream)
        stream_restart(log->stream, EVERY_RANK);
    return log->stream;
}

const struct iosonde_event *iosonde_log_next_event(struct iosonde_log *log)
{
    if (!log->stream && !start_events(log))
        return NULL;
    log->event.call = stream_next(log->stream);
    return log->event.call ? &log->event : NULL;
}

const char *iosonde_log_damage(struct iosonde_log *log, size_t index)
{
    return input_problem(&log->input, index);
}

static void describe(struct iosonde_log *log)
{
    if (!log->is_surveyed)
        log_survey(log, NULL, NULL);
    buffer_free(&log->notices);
    gaps_describe(&log->gaps, &log->notices);
    if (log->notices.failed) {
        input_note_no_memory(&log->input);
        buffer_free(&log->notices);
    }
    log->is_described = true;
}

const char *iosonde_log_notice(struct iosonde_log *log, size_t index, const char **id)
{
    if (!log->is_described)
        describe(log);
    NOTICES_EACH (its_id, text, &log->notices) {
        if (index--)
            continue;
        if (id)
            *id = its_id;
        return text;
    }
    return NULL;
}
