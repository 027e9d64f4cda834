#include "util/export/flows.h"

#include <inttypes.h>
#include <stdlib.h>

#include "util/analysis/messages.h"
#include "util/base/map.h"
#include "util/export/events.h"
#include "util/output/print.h"

enum { MOST_CHANNELS = 1 << 20, MOST_LATE_ENDS = 1 << 22 };

struct channel {
    uint64_t key[CHANNEL_KEYS];
    uint64_t first_number; /* 0 if its messages cannot be paired */
    struct {
        uint64_t count, highest_order;
    } sides[SIDES];
    uint32_t next_late[SIDES];
};

/* An end that the trace has after one that was posted later. */
struct late_end {
    uint64_t side; /* see side_number */
    uint64_t order, place;
};

struct flows {
    const struct filter *filter;
    struct map channels;
    struct buffer late;
    uint64_t numbers, unpaired;
    uint8_t *passing; /* for each number, a bit for each end; NULL if all ends pass the filter */
};

static size_t late_count(const struct flows *flows)
{
    return flows->late.size / sizeof(struct late_end);
}

static uint64_t side_number(const struct flows *flows, const struct channel *channel,
                            enum side side)
{
    return (uint64_t)(channel - (const struct channel *)flows->channels.entries.data) * SIDES +
           side;
}

static bool takes_rank(const struct filter *filter, uint64_t rank)
{
    return filter_takes_ranks(filter, (int64_t)rank, (int64_t)rank);
}

static void count_end(struct flows *flows, const uint64_t *key, enum side side)
{
    if (!takes_rank(flows->filter, key[SENDER]) || !takes_rank(flows->filter, key[RECEIVER]))
        return;
    struct channel *channel = map_count(&flows->channels) < MOST_CHANNELS
                                  ? map_get(&flows->channels, key)
                                  : map_find(&flows->channels, key);
    if (!channel) {
        flows->unpaired += side == SENDING;
        return;
    }
    channel->sides[side].count++;
    if (key[ORDER] >= channel->sides[side].highest_order)
        channel->sides[side].highest_order = key[ORDER];
    else if (late_count(flows) == MOST_LATE_ENDS)
        channel->first_number = UINT64_MAX;
    else
        *(struct late_end *)array_add(&flows->late, sizeof(struct late_end)) =
            (struct late_end){side_number(flows, channel, side), key[ORDER], 0};
}

static void count_ends(void *flows, const struct event *event)
{
    uint64_t key[KEYS];
    for (enum side side = SENDING; side < SIDES; side++)
        if (message_read_end(event, side, key))
            count_end(flows, key, side);
}

static void share_out_numbers(struct flows *flows, const struct job *job)
{
    bool has_lost_events = messages_may_be_missing(job);
    for (size_t i = 0; i < map_count(&flows->channels); i++) {
        struct channel *channel = map_at(&flows->channels, i);
        uint64_t sends = channel->sides[SENDING].count;
        bool is_whole =
            !has_lost_events && !channel->first_number && sends == channel->sides[RECEIVING].count;
        channel->first_number = is_whole ? flows->numbers + 1 : 0;
        *(is_whole ? &flows->numbers : &flows->unpaired) += sends;
    }
}

static int by_side_and_order(const void *first, const void *second)
{
    const struct late_end *a = first, *b = second;
    return a->side != b->side ? ORDER_OF(a->side, b->side) : ORDER_OF(a->order, b->order);
}

static void start_numbering(struct flows *flows)
{
    const struct late_end *late = (const struct late_end *)flows->late.data;
    for (size_t side = 0, next = 0; side < map_count(&flows->channels) * SIDES; side++) {
        struct channel *channel = map_at(&flows->channels, side / SIDES);
        while (next < late_count(flows) && late[next].side < side)
            next++;
        channel->sides[side % SIDES].count = channel->sides[side % SIDES].highest_order = 0;
        channel->next_late[side % SIDES] = (uint32_t)next;
    }
}

/* An end first gives their places to the late ones that it has overtaken. */
static uint64_t place_of(struct flows *flows, struct channel *channel, enum side side,
                         uint64_t order)
{
    struct late_end *late = (struct late_end *)flows->late.data;
    struct late_end own = {side_number(flows, channel, side), order, 0};
    if (order < channel->sides[side].highest_order) {
        late = late ? bsearch(&own, late, late_count(flows), sizeof own, by_side_and_order) : NULL;
        return late ? late->place : UINT64_MAX;
    }
    channel->sides[side].highest_order = order;
    for (uint32_t *next = &channel->next_late[side];
         *next < late_count(flows) && by_side_and_order(&late[*next], &own) < 0; ++*next)
        late[*next].place = channel->sides[side].count++;
    return channel->sides[side].count++;
}

static uint64_t number_of(struct flows *flows, const struct event *event, enum side side,
                          uint64_t *key)
{
    struct channel *channel =
        message_read_end(event, side, key) ? map_find(&flows->channels, key) : NULL;
    if (!channel || !channel->first_number)
        return 0;
    uint64_t place = place_of(flows, channel, side, key[ORDER]);
    return place <= flows->numbers - channel->first_number ? channel->first_number + place : 0;
}

static unsigned shift_of(uint64_t number)
{
    return number % 4 * SIDES;
}

static void note_passing(void *context, const struct event *event)
{
    struct flows *flows = context;
    uint64_t key[KEYS];
    for (enum side side = SENDING; side < SIDES; side++) {
        uint64_t number = number_of(flows, event, side, key);
        if (number && event_is_in_cut(event, flows->filter))
            flows->passing[number / 4] |= BIT(side) << shift_of(number);
    }
}

struct flows *flows_find(const struct export *export)
{
    struct flows *flows = needed(calloc(1, sizeof *flows));
    flows->filter = export->filter;
    flows->channels = MAP_OF(struct channel);
    visit_mpi_events(export, &export->filter->ranks, count_ends, flows);
    share_out_numbers(flows, export->job);
    if (flows->unpaired)
        complain("%" PRIu64 " of the messages sent have no arrow: the trace lacks some of their "
                 "ends, or has too many different peers and tags",
                 flows->unpaired);
    if (!flows->numbers) {
        flows_free(flows);
        return NULL;
    }
    if (flows->late.size)
        qsort(flows->late.data, late_count(flows), sizeof(struct late_end), by_side_and_order);
    start_numbering(flows);
    if (filter_cuts_ranks(export->filter)) {
        flows->passing = needed(calloc(flows->numbers / 4 + 1, 1));
        visit_mpi_events(export, &export->filter->ranks, note_passing, flows);
        start_numbering(flows);
    }
    return flows;
}

static uint64_t if_both_pass(const struct flows *flows, uint64_t number)
{
    unsigned both = BIT(SENDING) | BIT(RECEIVING);
    return !flows->passing || (flows->passing[number / 4] >> shift_of(number) & both) == both
               ? number
               : 0;
}

struct flow_ends flows_next(struct flows *flows, const struct event *event)
{
    struct flow_ends ends = {0};
    uint64_t key[KEYS];
    if (event->function->layer != LAYER_MPI)
        return ends;
    ends.sent = if_both_pass(flows, number_of(flows, event, SENDING, key));
    ends.received = if_both_pass(flows, number_of(flows, event, RECEIVING, key));
    ends.sender = ends.received ? (int32_t)key[SENDER] : 0;
    return ends;
}

void flows_free(struct flows *flows)
{
    if (!flows)
        return;
    map_free(&flows->channels);
    buffer_free(&flows->late);
    free(flows->passing);
    free(flows);
}
