/* Darshan keeps no totals by rank, so findings work from estimates of them. Of a shared file it
 * tells the parts of the fastest and the slowest rank. The other ranks get equal parts. */
#include "util/analysis/findings_rules.h"
#include "util/base/memory.h"

typedef struct rank_cost layered_costs[LAYER_COUNT + 1];

/* Place 0 has what every rank gets. The others have what each slot differs by, modulo 2^64. */
static struct rank_cost *costs_at(struct survey *survey, size_t place)
{
    while (survey->estimates.size <= place * sizeof(layered_costs))
        array_add(&survey->estimates, sizeof(layered_costs));
    return ((layered_costs *)survey->estimates.data)[place];
}

/* Calls and directions are taken to go with the bytes. */
static struct rank_cost part_of(const struct figures *is, double time, double bytes)
{
    struct rank_cost part = {.time = whole_number(time)};
    double share = least(ratio(bytes, both_ways(is->bytes)), 1);
    for (enum direction way = 0; way < DIRECTIONS; way++) {
        part.bytes[way] = whole_number(share * is->bytes[way]);
        part.calls[way] = whole_number(share * is->calls[way]);
    }
    return part;
}

static void add_difference(struct rank_cost *sum, struct rank_cost added, struct rank_cost taken)
{
    sum->time += added.time - taken.time;
    for (enum direction way = 0; way < DIRECTIONS; way++) {
        sum->bytes[way] += added.bytes[way] - taken.bytes[way];
        sum->calls[way] += added.calls[way] - taken.calls[way];
    }
}

static void add_shared(struct survey *survey, const struct item *item, const struct figures *is)
{
    const struct rank_share *extremes[] = {&item->spread.slowest, &item->spread.fastest};
    size_t told = !extremes[0]->time ? 0 : extremes[0]->rank == extremes[1]->rank ? 1 : 2;
    double time = is->whole_time, bytes = both_ways(is->bytes), others = is->ranks - (double)told;
    for (size_t i = 0; i < told; i++) {
        time -= (double)extremes[i]->time;
        bytes -= (double)extremes[i]->bytes;
    }
    struct rank_cost each = part_of(is, ratio(time, others), ratio(bytes, others));
    add_difference(&costs_at(survey, 0)[item->layer], each, (struct rank_cost){0});
    for (size_t i = 0; i < told; i++)
        add_difference(
            &costs_at(survey, 1 + survey_slot(survey, (int32_t)extremes[i]->rank))[item->layer],
            part_of(is, (double)extremes[i]->time, (double)extremes[i]->bytes), each);
}

void estimates_add(struct survey *survey, const struct item *item, const struct figures *is,
                   size_t slot)
{
    if (is->ranks > 1)
        add_shared(survey, item, is);
    else
        add_difference(&costs_at(survey, 1 + slot)[item->layer],
                       part_of(is, is->whole_time, both_ways(is->bytes)), (struct rank_cost){0});
}

/* The ranks that no record names are all alike, so one slot stands for them. */
static void add_other_ranks(struct survey *survey)
{
    size_t named = survey_rank_count(survey), slot = 0;
    for (int32_t rank = 0; (double)named < survey->job_ranks && slot < named; rank++)
        slot = survey_slot(survey, rank);
    if (named < survey_rank_count(survey))
        survey_rank(survey, named)->stands_for = survey->job_ranks - (double)named;
}

/* A layer's time includes that beneath it, so the longest is the least that all of them took. */
static void finish_rank(struct survey *survey, size_t slot)
{
    struct rank_notes *rank = survey_rank(survey, slot);
    struct rank_cost *costs = costs_at(survey, 1 + slot);
    for (enum layer layer = 0; layer < LAYER_COUNT; layer++) {
        add_difference(&costs[layer], costs_at(survey, 0)[layer], (struct rank_cost){0});
        costs[layer].busy_time = whole_number(least((double)costs[layer].time, survey->run_time));
        if (survey->profile->layers[layer].ranks.size) /* a heat map has the very bytes */
            memcpy(costs[layer].bytes, rank->costs[layer]->bytes, sizeof costs->bytes);
        rank->own_time = most(rank->own_time, (double)costs[layer].time);
        rank->costs[layer] = &costs[layer];
    }
    rank->own_time =
        most(rank->own_time, (double)costs[LAYER_POSIX].time + (double)costs[LAYER_STDIO].time);
    costs[LAYER_COUNT].busy_time = whole_number(least(rank->own_time, survey->run_time));
    rank->costs[LAYER_COUNT] = &costs[LAYER_COUNT];
    survey->estimated_time = max_u64(survey->estimated_time, costs[LAYER_COUNT].busy_time);
}

void estimates_finish(struct survey *survey)
{
    add_other_ranks(survey);
    costs_at(survey, survey_rank_count(survey)); /* so that they move no more */
    for (size_t slot = 0; slot < survey_rank_count(survey); slot++)
        finish_rank(survey, slot);
}
