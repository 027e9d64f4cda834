#include "common/log/spread.h"

#include <string.h>

struct spread spread_of_rank(struct rank_share share)
{
    return (struct spread){1, share, share, {(double)share.time, 0}, {(double)share.bytes, 0}};
}

/* The pairwise update: sums of squares would cancel when ranks are nearly equal. */
static void merge_moments(struct moments *into, double into_ranks, struct moments from,
                          double from_ranks)
{
    double gap = from.mean - into->mean, weight = from_ranks / (into_ranks + from_ranks);
    into->mean += gap * weight;
    into->squared_deviations += from.squared_deviations + gap * gap * into_ranks * weight;
}

static bool wins_tie(const struct rank_share *challenger, const struct rank_share *holder)
{
    return challenger->time == holder->time && challenger->rank < holder->rank;
}

void spread_merge(struct spread *into, const struct spread *from)
{
    if (!from->ranks)
        return;
    if (!into->ranks) {
        *into = *from;
        return;
    }
    if (from->fastest.time < into->fastest.time || wins_tie(&from->fastest, &into->fastest))
        into->fastest = from->fastest;
    if (from->slowest.time > into->slowest.time || wins_tie(&from->slowest, &into->slowest))
        into->slowest = from->slowest;
    merge_moments(&into->time, (double)into->ranks, from->time, (double)from->ranks);
    merge_moments(&into->bytes, (double)into->ranks, from->bytes, (double)from->ranks);
    into->ranks += from->ranks;
}

double spread_variance(const struct spread *spread, const struct moments *moments)
{
    return spread->ranks ? moments->squared_deviations / (double)spread->ranks : 0;
}

static char *put_share(char *out, const struct rank_share *share)
{
    return varint_put(varint_put(varint_put(out, share->rank), share->time), share->bytes);
}

void spread_encode(const struct spread *spread, struct buffer *out)
{
    char *at = buffer_reserve(out, 2 * sizeof *spread);
    if (!at)
        return;
    at = put_share(put_share(varint_put(at, spread->ranks), &spread->fastest), &spread->slowest);
    at = mempcpy(at, &spread->time, sizeof spread->time);
    buffer_commit(out, mempcpy(at, &spread->bytes, sizeof spread->bytes));
}

static void get_share(struct rank_share *share, struct cursor *in)
{
    share->rank = varint_get(in);
    share->time = varint_get(in);
    share->bytes = varint_get(in);
}

static bool get_moments(struct moments *moments, struct cursor *in)
{
    const char *bytes = cursor_take(in, sizeof *moments);
    if (!bytes)
        return false;
    memcpy(moments, bytes, sizeof *moments);
    return moments->mean >= 0 && moments->mean < 1e30 && moments->squared_deviations >= 0 &&
           moments->squared_deviations < 1e60;
}

bool spread_decode(struct spread *spread, struct cursor *in)
{
    spread->ranks = varint_get(in);
    get_share(&spread->fastest, in);
    get_share(&spread->slowest, in);
    return get_moments(&spread->time, in) && get_moments(&spread->bytes, in) && !in->failed;
}
