#include "common/log/job.h"

#include <inttypes.h>
#include <stdlib.h>
#include <sys/random.h>
#include <time.h>

#include "common/hash.h"
#include "common/sys.h"
#include "common/text.h"

/* Together these keep the job within one chunk. */
enum { MAX_CALLS_SIZE = 4 << 20, MAX_PARTS = 400000 };

enum figure_rule { LEAST, GREATEST, TOTAL, FIRST, ANY_BITS };

static const struct {
    const char *key;
    enum figure_rule rule;
} figure_table[JOB_FIGURES] = {
    [JOB_START] = {"start_ns", LEAST},
    [JOB_END] = {"end_ns", GREATEST},
    [JOB_RANKS] = {"ranks", GREATEST},
    [JOB_PROCESSES] = {"processes", TOTAL},
    [JOB_UNFINISHED] = {"unfinished", TOTAL},
    [JOB_STILL_RUNNING] = {"still_running", TOTAL},
    [JOB_LOST] = {"lost", TOTAL},
    [JOB_MEM_ALIGN] = {"mem_align", FIRST},
    [JOB_TRACE_TICK] = {"trace_tick_ns", LEAST},
    [JOB_EVENTS] = {"events", TOTAL},
    [JOB_DROPPED_EVENTS] = {"dropped_events", TOTAL},
    [JOB_OVERWRITTEN_EVENTS] = {"overwritten_events", TOTAL},
    [JOB_CLOCK_ERROR] = {"clock_error_ns", GREATEST},
    [JOB_SNAPSHOTS] = {"snapshots", TOTAL},
    [JOB_CUT] = {"cut", ANY_BITS},
    [JOB_BROKEN_CALLS] = {"broken_calls", ANY_BITS},
    [JOB_ANONYMIZED] = {"anonymized", ANY_BITS},
};

static uint64_t merge_figure(enum figure_rule rule, uint64_t held, uint64_t added)
{
    if (!held || !added || rule == TOTAL)
        return held + added;
    if (rule == FIRST)
        return held;
    if (rule == ANY_BITS)
        return held | added;
    return rule == LEAST ? min_u64(held, added) : max_u64(held, added);
}

void job_figures_merge(struct job_figures *into, const struct job_figures *from)
{
    for (unsigned i = 0; i < JOB_FIGURES; i++)
        into->value[i] = merge_figure(figure_table[i].rule, into->value[i], from->value[i]);
}

void job_merge(struct job *into, const struct job *from)
{
    if (!into->facts.size || from->figures.value[JOB_START] < into->figures.value[JOB_START]) {
        into->facts.size = 0;
        buffer_append(&into->facts, from->facts.data, from->facts.size);
    }
    job_figures_merge(&into->figures, &from->figures);
    if (into->parts.size + from->parts.size <= MAX_PARTS * sizeof(uint64_t))
        buffer_append(&into->parts, from->parts.data, from->parts.size);
    if (into->calls.size + from->calls.size <= MAX_CALLS_SIZE)
        buffer_append(&into->calls, from->calls.data, from->calls.size);
}

void job_add_call(struct job *job, const struct open_call *call)
{
    if (job->calls.size < MAX_CALLS_SIZE)
        buffer_printf(&job->calls, "%" PRIu64 " %" PRIu64 " %" PRIu64 " %" PRIu64 " %s%c",
                      call->rank, call->pid, call->thread, call->start_ns, call->functions, '\0');
}

bool job_next_call(const struct job *job, size_t *at, struct open_call *call)
{
    uint64_t *numbers[] = {&call->rank, &call->pid, &call->thread, &call->start_ns};
    if (*at >= job->calls.size)
        return false;
    char *text = job->calls.data + *at;
    *at += strlen(text) + 1;
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        *numbers[i] = strtoull(text, &text, 10);
    call->functions = text + (*text == ' ');
    return true;
}

uint64_t job_new_part(void)
{
    uint64_t random = 0;
    SYS(SYS_getrandom, &random, sizeof random, GRND_NONBLOCK);
    return (random ^ hash_mix(job_now() ^ (uint64_t)sys_getpid() << 40)) | 1;
}

uint64_t job_own_part(struct job *job)
{
    if (job->parts.size)
        return *(const uint64_t *)job->parts.data;
    uint64_t part = job_new_part();
    buffer_append(&job->parts, &part, sizeof part);
    return part;
}

bool job_parts_hold(const struct buffer *parts, uint64_t part)
{
    for (size_t i = 0; i < parts->size / sizeof part; i++)
        if (((const uint64_t *)parts->data)[i] == part)
            return true;
    return false;
}

void job_set_fact(struct job *job, const char *key, const char *value)
{
    buffer_printf(&job->facts, "%s=%s%c", key, value, '\0');
}

/* What follows "key=" in `fact`, or NULL if it has another key. */
static const char *value_for(const char *fact, const char *key)
{
    return text_starts_with(fact, key) && fact[strlen(key)] == '=' ? fact + strlen(key) + 1 : NULL;
}

const char *job_fact(const struct job *job, const char *key)
{
    for (size_t at = 0; at < job->facts.size; at += strlen(job->facts.data + at) + 1) {
        const char *value = value_for(job->facts.data + at, key);
        if (value)
            return value;
    }
    return "";
}

uint64_t job_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return (uint64_t)now.tv_sec * NS_PER_SECOND + (uint64_t)now.tv_nsec;
}

void job_encode(const struct job *job, struct buffer *out)
{
    for (unsigned i = 0; i < JOB_FIGURES; i++)
        buffer_printf(out, "%s=%" PRIu64 "%c", figure_table[i].key, job->figures.value[i], '\0');
    buffer_append(out, job->facts.data, job->facts.size);
    for (size_t i = 0; i < job->parts.size / sizeof(uint64_t); i++)
        buffer_printf(out, "part=%" PRIu64 "%c", ((const uint64_t *)job->parts.data)[i], '\0');
    for (size_t at = 0; at < job->calls.size; at += strlen(job->calls.data + at) + 1)
        buffer_printf(out, "call=%s%c", job->calls.data + at, '\0');
}

static bool decode_fact(struct job *job, const char *fact)
{
    for (unsigned i = 0; i < JOB_FIGURES; i++) {
        const char *value = value_for(fact, figure_table[i].key);
        if (value)
            return text_to_u64(value, &job->figures.value[i]);
    }
    const char *part = value_for(fact, "part"), *call = value_for(fact, "call");
    uint64_t number;
    if (part)
        return text_to_u64(part, &number) && buffer_append(&job->parts, &number, sizeof number);
    if (call)
        return buffer_append(&job->calls, call, strlen(call) + 1);
    return buffer_append(&job->facts, fact, strlen(fact) + 1);
}

bool job_decode(struct job *job, const char *data, size_t size)
{
    if (!size || data[size - 1])
        return false;
    for (size_t at = 0; at < size; at += strlen(data + at) + 1)
        if (!decode_fact(job, data + at))
            return false;
    const uint64_t *value = job->figures.value;
    return value[JOB_START] <= value[JOB_END] && value[JOB_END] <= INT64_MAX &&
           value[JOB_RANKS] <= INT32_MAX;
}

void job_free(struct job *job)
{
    buffer_free(&job->facts);
    buffer_free(&job->parts);
    buffer_free(&job->calls);
}
