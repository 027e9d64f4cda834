/* Findings about large shared files whose data all passes through one place. */
#include "util/analysis/findings_rules.h"

/* NOLINTBEGIN(bugprone-suspicious-missing-comma): each text has a designator */

/* Only a few more servers or aggregators are taken to add their whole speed. */
enum { LARGE_FILE = 1024 * MIB, MOST_GAIN = 4, RANKS_AN_AGGREGATOR = 32 };

/* More stripes speed up the moving of bytes, and not what each call costs besides. */
static struct clue weigh_single_stripe(const struct usage *usage, enum direction way)
{
    const struct figures *is = &usage->is;
    double ranks = (double)file_cost_ranks(usage->file);
    if (usage->layer > LAYER_STDIO || ranks < 2 || usage->file->bytes[way] < LARGE_FILE ||
        survey_stripes(usage->survey, usage->file) != 1)
        return NO_CLUE;
    double fixed = is->small[way] / is->calls[way] *
                   fixed_cost(usage, way, is->time[way], is->calls[way], is->bytes[way]);
    return (struct clue){.stake = excess(is->time[way], fixed) * (1 - 1 / least(ranks, MOST_GAIN)),
                         .time = is->time[way],
                         .calls = is->calls[way],
                         .bytes = is->bytes[way]};
}

const struct rule single_stripe = {
    "single-stripe",
    "A shared file on a single stripe",
    "The job {moved} {bytes} in {time} where the Lustre stripe count is 1, so that one storage "
    "target serves all the ranks that share a file.",
    .of_transfers = weigh_single_stripe,
    .needs = NEEDS_DARSHANS_LOG,
    .advice = {
        [LAYER_POSIX] = "Stripe the directory before the file is created, as with lfs setstripe "
                        "-c 16, or set the MPI-IO hint striping_factor. MPI-IO then also uses more "
                        "aggregators.",
    }};

/* The ranks' shares may be even where the program calls, and still all be moved by one. */
static struct clue weigh_aggregator(const struct usage *usage)
{
    const struct figures *is = &usage->is;
    double ranks = usage->file->ranks[LAYER_MPIIO], file_bytes = usage_file_bytes(usage);
    double share = least(ratio(is->slowest_bytes, file_bytes), 1);
    double aggregators = least(ranks / RANKS_AN_AGGREGATOR, MOST_GAIN);
    if (usage->layer != LAYER_POSIX || !usage->notes->is_collective || aggregators < 2 ||
        file_bytes < LARGE_FILE || share < 0.9)
        return NO_CLUE;
    return (struct clue){.stake = is->whole_time * (1 - 1 / (aggregators * share)),
                         .time = is->slowest_time,
                         .bytes = is->slowest_bytes,
                         .of_bytes = file_bytes};
}

const struct rule aggregator_imbalance = {
    "aggregator-imbalance", "Imbalance beneath collective calls",
    "{of_bytes} reached the file system through collective calls, and a single aggregator moved "
    "{bytes} of it, in {time}, while the other ranks waited.",
    .of_record = weigh_aggregator,
    .advice = {
        [LAYER_POSIX] = "Let more ranks aggregate: raise the hint cb_nodes, and on one node also "
                        "cb_config_list. On Lustre their number follows the stripe count.",
    }};

/* NOLINTEND(bugprone-suspicious-missing-comma) */
