#include "util/output/json.h"

#include "reader/darshan/darshan.h"
#include "reader/gaps.h"
#include "util/output/encode.h"
#include "util/output/print.h"

static int depth;
static bool is_first = true;

/* The outer two levels have a line for each member. */
void json_key(const char *key)
{
    if (depth && depth <= 2)
        print("%s\n%*s", is_first ? "" : ",", 2 * depth, "");
    else if (!is_first)
        buffer_append_text(&printed, ", ");
    if (key)
        buffer_commit(&printed, PUT(stpcpy(PUT(print_room(strlen(key) + 4), "\""), key), "\": "));
    is_first = false;
}

void json_text(const char *key, const char *text)
{
    json_key(key);
    append_json_string(&printed, text);
}

void json_null(const char *key)
{
    json_key(key);
    print("null");
}

void json_count(const char *key, uint64_t count)
{
    json_key(key);
    buffer_commit(&printed, put_unsigned(print_room(MAX_NUMBER_SIZE), count));
}

void json_seconds(const char *key, uint64_t ns)
{
    char number[MAX_NUMBER_SIZE];
    json_key(key);
    buffer_append(&printed, number, (size_t)(put_seconds(number, ns, 9) - number));
}

void json_counts(const char *key, const uint64_t *counts, size_t count)
{
    json_key(key);
    char *at = stpcpy(needed(buffer_reserve(&printed, 21 * count + MAX_NUMBER_SIZE)), "[");
    for (size_t i = 0; i < count; i++)
        at = put_unsigned(i ? stpcpy(at, ",") : at, counts[i]);
    buffer_commit(&printed, stpcpy(at, "]"));
}

void json_open(const char *key, char bracket)
{
    json_key(key);
    buffer_append(&printed, &bracket, 1);
    depth++;
    is_first = true;
}

void json_close(char bracket)
{
    if (--depth < 2 && !is_first)
        print("\n%*s", 2 * depth, "");
    buffer_append(&printed, (char[]){bracket, '\n'}, depth ? 1 : 2);
    is_first = !depth;
    print_pause();
}

void json_job(const struct job *job)
{
    static const char *const facts[] = {"command", "user", "uid", "host", "job_id", "version"};
    const uint64_t *figure = job->figures.value;
    json_open("job", '{');
    for (size_t i = 0; i < COUNT_OF(facts); i++)
        json_text(facts[i], job_fact(job, facts[i]));
    json_count("ranks", figure[JOB_RANKS]);
    json_count("processes", figure[JOB_PROCESSES]);
    if (figure[JOB_TRACE_TICK] && !figure[JOB_EVENTS] && job_is_darshans(job))
        json_null("events"); /* only reading all of its trace would tell */
    else
        json_count("events", figure[JOB_EVENTS]);
    json_count("dropped_events", figure[JOB_DROPPED_EVENTS] + figure[JOB_OVERWRITTEN_EVENTS]);
    json_seconds("clock_error", figure[JOB_CLOCK_ERROR]);
    json_seconds("start", figure[JOB_START]);
    json_seconds("end", figure[JOB_END]);
    json_seconds("seconds", figure[JOB_END] - figure[JOB_START]);
    json_close('}');
}

void json_notices(const struct buffer *notices)
{
    json_open("notices", '[');
    NOTICES_EACH (id, text, notices) {
        json_open(NULL, '{');
        json_text("id", id);
        json_text("text", text);
        json_close('}');
    }
    json_close(']');
}
