/* Applies the rules, turns what they find into wall time, and ranks it. */
#include "util/analysis/findings.h"

#include <stdlib.h>

#include "util/analysis/findings_rules.h"
#include "util/base/memory.h"

static const struct rule *const rules[MOST_FINDINGS] = {
#define RULE(name) &name,
#include "util/analysis/findings.def"
#undef RULE
};

const char *finding_kind_id(unsigned kind)
{
    return rules[kind]->id;
}

struct suspect {
    const struct file_cost *file;
    const struct file_notes *notes;
    double stake;
    uint64_t files; /* more than one if they were folded together */
};

/* All that one rule has found. */
struct dossier {
    const struct rule *rule;
    uint32_t bit;
    struct culprit culprit;
    struct clue clues[LAYER_COUNT];
    double by_way[LAYER_COUNT][DIRECTIONS];
    double *by_slot; /* each rank's stake, besides its part of `shared` */
    double shared, widest;
    uint64_t files;
    double stake_of_files;
    struct suspect worst[MOST_NAMED_FILES];
};

static void add_clue(struct clue *sum, const struct clue *clue)
{
    sum->stake += clue->stake;
    sum->time += clue->time;
    sum->calls += clue->calls;
    sum->bytes += clue->bytes;
    sum->of_bytes += clue->of_bytes;
    for (size_t i = 0; i < MOST_VARIANTS; i++)
        sum->by_variant[i] += clue->by_variant[i];
}

static void add_suspect(struct dossier *dossier, const struct usage *usage, double stake)
{
    uint64_t files = usage->flags & RECORD_FOLDED ? whole_number(most(usage->is.opens, 1)) : 1;
    struct suspect *worst = dossier->worst, suspect = {usage->file, usage->notes, stake, files};
    size_t place = 0;
    if (!(usage->notes->raised & dossier->bit))
        dossier->files += files;
    dossier->stake_of_files += stake;
    usage->notes->raised |= dossier->bit;
    while (place < MOST_NAMED_FILES - 1 && worst[place].file != usage->file)
        place++;
    if (worst[place].file == usage->file) {
        suspect = worst[place];
        suspect.stake += stake;
    } else if (worst[place].stake >= stake) {
        return;
    }
    for (; place && worst[place - 1].stake < suspect.stake; place--)
        worst[place] = worst[place - 1];
    worst[place] = suspect;
}

/* Of a shared record, the log tells the slowest rank's part. The rest goes to all ranks alike. */
static void share_out(struct dossier *dossier, const struct usage *usage, double stake)
{
    const struct figures *is = &usage->is;
    double job_ranks = usage->survey->job_ranks;
    bool is_even = both_ways(is->collective) > 0 || dossier->rule->is_unmeasured;
    double slowest = is_even || is->ranks == 1
                         ? stake / is->ranks
                         : stake * least(ratio(is->slowest_time, is->whole_time), 1);
    double each = least(ratio(stake - slowest, job_ranks - 1), slowest);
    dossier->by_slot[usage->slot] += slowest - each;
    dossier->shared += each;
    dossier->widest = most(dossier->widest, is->ranks);
}

static void note_clue(struct dossier *dossier, const struct usage *usage, struct clue clue)
{
    if (clue.stake <= 0)
        return;
    add_clue(&dossier->clues[usage->layer], &clue);
    add_suspect(dossier, usage, clue.stake);
    share_out(dossier, usage, clue.stake);
}

/* A culprit's files are those that it moved data in, by its time in them. */
static void note_file_of_culprit(struct dossier *dossier, const struct usage *usage)
{
    const struct culprit *culprit = &dossier->culprit;
    for (enum direction way = 0; way < DIRECTIONS; way++)
        if (culprit->clue.stake > 0 && usage->slot == culprit->slot && culprit->ways & BIT(way) &&
            usage->is.bytes[way] > 0)
            add_suspect(dossier, usage, most(usage->is.time[way] / usage->is.ranks, 1));
}

static void apply(struct dossier *dossier, const struct usage *usage)
{
    const struct rule *rule = dossier->rule;
    if (rule->of_ranks)
        note_file_of_culprit(dossier, usage);
    if (rule->of_record)
        note_clue(dossier, usage, rule->of_record(usage));
    for (enum direction way = 0; rule->of_transfers && way < DIRECTIONS; way++) {
        struct clue clue = usage->is.calls[way] > 0 ? rule->of_transfers(usage, way) : NO_CLUE;
        dossier->by_way[usage->layer][way] += clue.stake;
        note_clue(dossier, usage, clue);
    }
}

/* A rank's threads, and then its processes, overlap as much here as they do in all its I/O. */
static double wall_time_of(const struct survey *survey, const struct dossier *dossier, size_t slot)
{
    const struct rank_notes *rank = survey_rank(survey, slot);
    const struct rank_cost *all = rank->costs[LAYER_COUNT];
    double time = dossier->by_slot[slot] + dossier->shared, busy = (double)all->busy_time;
    if (dossier->rule->is_unmeasured)
        return least(time, excess(survey->run_time, busy));
    if (!all->busy_time)
        return least(time, survey->busiest);
    time = least(time * least(ratio(busy, rank->own_time), 1), survey_busy_time(survey, rank));
    return time * least(ratio(survey->run_time, busy), 1);
}

static void name_rank(struct finding *finding, double times[MOST_NAMED_RANKS], int32_t rank,
                      double time)
{
    size_t place = finding->named_ranks;
    finding->rank_count++;
    finding->named_ranks += place < MOST_NAMED_RANKS;
    for (; place && times[place - 1] < time; place--) {
        if (place < MOST_NAMED_RANKS) {
            times[place] = times[place - 1];
            finding->ranks[place] = finding->ranks[place - 1];
        }
    }
    if (place < MOST_NAMED_RANKS) {
        times[place] = time;
        finding->ranks[place] = rank;
    }
}

/* The job waits for the rank with most at stake. The log does not list the ranks of a shared
 * record, so they are only counted, unless they are all of the job's. */
static void add_time_and_ranks(struct finding *finding, const struct survey *survey,
                               const struct dossier *dossier)
{
    double worst = 0, times[MOST_NAMED_RANKS] = {0};
    for (size_t slot = 0; slot < survey_rank_count(survey); slot++)
        worst = most(worst, wall_time_of(survey, dossier, slot));
    bool is_shared = dossier->shared >= worst / 20;
    bool is_all = is_shared && dossier->widest >= survey->job_ranks;
    for (size_t slot = 0; slot < survey_rank_count(survey); slot++)
        if (is_all || dossier->by_slot[slot] >= worst / 20)
            name_rank(finding, times, survey_rank(survey, slot)->rank,
                      wall_time_of(survey, dossier, slot));
    if (is_shared && whole_number(dossier->widest) > finding->rank_count) {
        finding->rank_count = whole_number(dossier->widest);
        finding->named_ranks = 0;
    }
    finding->time = whole_number(worst);
}

/* The same calls show in each layer that they pass through, so the evidence is of one: the highest
 * that has a fair part of the stake. */
static struct testimony testimony_of(const struct survey *survey, const struct dossier *dossier)
{
    const struct culprit *culprit = &dossier->culprit;
    struct testimony testimony = {survey, culprit->clue, culprit->layer, culprit->ways, 0, 0};
    if (dossier->rule->of_ranks) {
        testimony.rank = survey_rank(survey, culprit->slot)->rank;
        return testimony;
    }
    for (enum layer layer = 0; layer < LAYER_COUNT; layer++)
        add_clue(&testimony.clue, &dossier->clues[layer]);
    for (enum layer layer = 0; layer < LAYER_COUNT; layer++)
        if (dossier->clues[layer].stake >= testimony.clue.stake / LAYER_COUNT)
            testimony.layer = layer;
    if (!dossier->rule->adds_layers)
        testimony.clue = dossier->clues[testimony.layer];
    for (enum direction way = 0; way < DIRECTIONS; way++)
        testimony.ways |= dossier->by_way[testimony.layer][way] > 0 ? BIT(way) : 0;
    testimony.block_size = dossier->worst[0].notes->block_size;
    return testimony;
}

static bool is_worth_saying(const struct survey *survey, const struct rule *rule, double time)
{
    if (time < most(NS_PER_SECOND / 100.0, survey->run_time / 50))
        return false;
    double busiest = survey->is_filtered ? 0 : least(survey->busiest, survey->run_time);
    return rule->is_unmeasured ||
           (survey_io_matters(survey, survey->busiest) && time >= busiest / 20);
}

/* A file with a hundredth of the worst one's stake is not named beside it. Nor are such files
 * counted, unless together they matter. */
static void add_files(struct finding *finding, const struct survey *survey,
                      const struct dossier *dossier)
{
    const struct suspect *worst = dossier->worst;
    double unnamed_stake = dossier->stake_of_files;
    for (size_t i = 0; i < MOST_NAMED_FILES && worst[i].stake > worst[0].stake / 100; i++) {
        finding->files[finding->named_files++] = profile_name(survey->profile, worst[i].file);
        finding->file_count += worst[i].files;
        unnamed_stake -= worst[i].stake;
    }
    if (unnamed_stake > dossier->stake_of_files / 100)
        finding->file_count = dossier->files;
}

static const struct rule *wording_of(const struct rule *rule, const struct clue *clue)
{
    for (size_t i = 0; i < MOST_VARIANTS; i++)
        if (clue->by_variant[i] > clue->stake / 2)
            return rule->variants[i];
    return rule;
}

/* False if there is nothing worth saying. */
static bool conclude(struct finding *finding, const struct survey *survey,
                     const struct dossier *dossier)
{
    const struct rule *rule = dossier->rule;
    if (!dossier->worst[0].file && dossier->culprit.clue.stake <= 0)
        return false;
    struct testimony testimony = testimony_of(survey, dossier);
    *finding = (struct finding){.id = rule->id,
                                .title = rule->title,
                                .kind = (unsigned)__builtin_ctz(dossier->bit),
                                .layer = testimony.layer};
    if (rule->of_ranks) {
        finding->time = whole_number(least(testimony.clue.stake, survey->run_time));
        finding->ranks[0] = testimony.rank;
        finding->rank_count = finding->named_ranks = 1;
    } else {
        add_time_and_ranks(finding, survey, dossier);
    }
    if (!is_worth_saying(survey, rule, (double)finding->time) ||
        testimony.clue.calls < rule->least_calls * (double)finding->rank_count ||
        (double)dossier->files < rule->least_files)
        return false;
    rule = wording_of(rule, &testimony.clue);
    const char *advice = rule->advice[dossier->worst[0].notes ? dossier->worst[0].notes->top : 0];
    finding->advice = advice ? advice : rule->advice[LAYER_POSIX];
    finding->evidence = evidence_of(rule, &testimony);
    add_files(finding, survey, dossier);
    return true;
}

/* Among equals, the earlier rule's is the more specific. */
static void insert(struct findings *findings, const struct finding *finding)
{
    size_t place = findings->count++;
    for (; place && findings->ranked[place - 1].time < finding->time; place--)
        findings->ranked[place] = findings->ranked[place - 1];
    findings->ranked[place] = *finding;
}

static const struct finding *best_gain(const struct findings *findings)
{
    for (size_t place = 0; place < findings->count; place++)
        if (findings->ranked[place].id != unseen_io.id)
            return &findings->ranked[place];
    return NULL;
}

void findings_draw(struct findings *findings, struct survey *survey)
{
    struct dossier dossiers[MOST_FINDINGS];
    struct usage usage;
    struct finding finding;
    survey_finish(survey);
    size_t ranks = survey_rank_count(survey);
    bool compares_ranks = ranks > 1 && !survey->is_filtered;
    for (unsigned i = 0; i < MOST_FINDINGS; i++) {
        dossiers[i] = (struct dossier){.rule = rules[i], .bit = BIT(i)};
        dossiers[i].by_slot = needed(calloc(ranks + 1, sizeof(double)));
        if (rules[i]->of_ranks && compares_ranks)
            dossiers[i].culprit = rules[i]->of_ranks(survey);
    }
    for (struct cursor usages = survey_usages(survey); survey_next(survey, &usages, &usage);)
        for (unsigned i = 0; i < MOST_FINDINGS; i++)
            apply(&dossiers[i], &usage);
    for (unsigned i = 0; i < MOST_FINDINGS; i++) {
        if (conclude(&finding, survey, &dossiers[i]))
            insert(findings, &finding);
        free(dossiers[i].by_slot);
    }
    findings->estimated_time = survey->estimated_time;
    findings->verdict = verdict_of(survey, best_gain(findings));
    survey_destroy(survey);
}

bool findings_could_draw(const struct profile *profile, unsigned kind)
{
    return rules[kind]->needs != (profile->is_darshans ? NEEDS_OUR_LOG : NEEDS_DARSHANS_LOG);
}

void findings_free(struct findings *findings)
{
    for (size_t place = 0; place < findings->count; place++)
        free(findings->ranked[place].evidence);
    free(findings->verdict);
}
