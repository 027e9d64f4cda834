#include "util/analysis/messages.h"

#include <stdlib.h>

#include "reader/arguments.h"
#include "reader/stream.h"
#include "util/base/memory.h"
#include "util/output/progress.h"

struct end {
    uint64_t key[KEYS];
    uint64_t since_previous; /* the ends of its channel and side, after the one before it */
    uint64_t after;          /* those that follow, if it is the last */
    uint32_t number;
};

bool message_read_end(const struct event *event, enum side side, uint64_t key[KEYS])
{
    uint64_t *peer = &key[side == SENDING ? RECEIVER : SENDER];
    if (event->function->layer != LAYER_MPI || event->error)
        return false;
    key[SENDER] = key[RECEIVER] = (uint64_t)event->rank;
    key[SIDE] = side;
    return event_find(event, side == SENDING ? "to" : "from", peer) && *peer <= INT32_MAX &&
           (event_find(event, side == SENDING ? "sent_tag" : "received_tag", &key[TAG]) ||
            event_find(event, "sendtag", &key[TAG])) &&
           event_find(event, "comm_id", &key[COMMUNICATOR]) &&
           event_find(event, "order", &key[ORDER]);
}

bool messages_may_be_missing(const struct job *job)
{
    const uint64_t *figure = job->figures.value;
    return figure[JOB_DROPPED_EVENTS] || figure[JOB_OVERWRITTEN_EVENTS] ||
           figure[JOB_CUT] & CUT_ONLY_EVENTS;
}

static bool read_end(const struct event *event, enum side side, struct end *end)
{
    *end = (struct end){0};
    return message_read_end(event, side, end->key);
}

void messages_ask(struct messages *messages, const struct event *event, uint32_t number)
{
    struct end end;
    for (enum side side = SENDING; side <= RECEIVING; side++) {
        if (read_end(event, side, &end)) {
            end.number = number;
            *(struct end *)array_add(&messages->ends, sizeof end) = end;
        }
    }
}

static int compare_keys(const struct end *a, const struct end *b, unsigned keys)
{
    for (unsigned i = 0; i < keys; i++)
        if (a->key[i] != b->key[i])
            return a->key[i] < b->key[i] ? -1 : 1;
    return 0;
}

static int by_every_key(const void *first, const void *second)
{
    return compare_keys(first, second, KEYS);
}

static void count_end(struct end *asked, size_t count, const struct end *end)
{
    size_t low = 0;
    for (size_t high = count; low != high;) {
        size_t middle = low + (high - low) / 2;
        if (by_every_key(&asked[middle], end) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    if (low < count && !compare_keys(&asked[low], end, ORDER))
        asked[low].since_previous++;
    else if (low && !compare_keys(&asked[low - 1], end, ORDER))
        asked[low - 1].after++;
}

static void count_every_end(struct end *asked, size_t count, struct input *input)
{
    static const struct filter only_mpi = {.layers = BIT(LAYER_MPI)};
    struct stream *stream = needed(stream_open(input, &only_mpi));
    uint64_t seen = 0;
    struct end end;
    for (int32_t rank = EVERY_RANK; (rank = stream_rank_after(stream, rank)) != EVERY_RANK;) {
        stream_restart(stream, rank);
        for (const struct event *event; (event = stream_next(stream));) {
            for (enum side side = SENDING; side <= RECEIVING; side++)
                if (read_end(event, side, &end))
                    count_end(asked, count, &end);
            if (++seen % 8192 == 0)
                progress_show("pairing messages", seen,
                              input->reader->job.figures.value[JOB_EVENTS]);
        }
    }
    stream_close(stream);
}

/* One side of a channel. */
struct run_of_ends {
    struct end *at, *end;
    uint64_t total;
};

/* Afterwards, `since_previous` is each end's place in its channel. */
static struct run_of_ends number_run(struct end *first, const struct end *limit)
{
    struct run_of_ends run = {first, first, 0};
    for (; run.end != limit && !compare_keys(first, run.end, ORDER); run.end++) {
        run.end->since_previous = run.total += run.end->since_previous;
        run.total += run.end->after;
    }
    return run;
}

static void pair_runs(struct messages *messages, struct run_of_ends sends,
                      struct run_of_ends receives, const struct job *job)
{
    if (sends.total != receives.total || messages_may_be_missing(job)) {
        messages->uncertain += (uint64_t)(sends.end - sends.at);
        return;
    }
    while (sends.at != sends.end && receives.at != receives.end) {
        uint64_t send = sends.at->since_previous, receive = receives.at->since_previous;
        if (send == receive)
            *(struct message *)array_add(&messages->pairs, sizeof(struct message)) =
                (struct message){sends.at->number, receives.at->number};
        sends.at += send <= receive;
        receives.at += receive <= send;
    }
}

void messages_pair(struct messages *messages, struct input *input)
{
    struct end *asked = (struct end *)messages->ends.data;
    size_t count = messages->ends.size / sizeof *asked;
    if (!count)
        return;
    qsort(asked, count, sizeof *asked, by_every_key);
    count_every_end(asked, count, input);
    for (struct run_of_ends previous = {0}, run = {.end = asked}; run.end != asked + count;
         previous = run) {
        run = number_run(run.end, asked + count);
        if (previous.at && !compare_keys(previous.at, run.at, SIDE))
            pair_runs(messages, previous, run, &input->reader->job);
    }
}

void messages_free(struct messages *messages)
{
    buffer_free(&messages->ends);
    buffer_free(&messages->pairs);
}
