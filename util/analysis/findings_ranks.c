/* Findings that compare ranks. System files, pipes and terminals are left out of both sides. */
#include <stdlib.h>

#include "util/analysis/findings_rules.h"
#include "util/base/memory.h"

/* NOLINTBEGIN(bugprone-suspicious-missing-comma): each text has a designator */

enum { BOTH_WAYS = BIT(READING) | BIT(WRITING), LEAST_BYTES = MIB, IDLE_BYTES = 64 * KIB };

#define NO_CULPRIT ((struct culprit){0})

#define RANKS_EACH(rank, survey)                                 \
    for (const struct rank_notes *rank = survey_rank(survey, 0); \
         (rank) != survey_rank(survey, survey_rank_count(survey)); (rank)++)

static double layer_bytes(const struct layer_cost *layer, enum measure first)
{
    return (double)layer->measures[first] + (double)layer->measures[first + 1];
}

/* The highest layer that carries most of the data. Beneath it, a few ranks may rightly do the work
 * of all, as the aggregators of a collective call do. */
static enum layer chief_layer(const struct survey *survey)
{
    const struct layer_cost *costs = survey->profile->layers;
    double reached =
        layer_bytes(&costs[LAYER_POSIX], BYTES_READ) + layer_bytes(&costs[LAYER_STDIO], BYTES_READ);
    for (enum layer layer = LAYER_COUNT - 1; layer > LAYER_STDIO; layer--)
        if (layer_is_io(layer) && most(layer_bytes(&costs[layer], BYTES_READ),
                                       layer_bytes(&costs[layer], LOWER_BYTES_READ)) > reached / 2)
            return layer;
    return LAYER_POSIX;
}

/* LAYER_POSIX stands for STDIO too. */
static double bytes_of(const struct survey *survey, const struct rank_notes *rank, enum layer layer,
                       unsigned ways)
{
    double bytes = 0;
    for (enum direction way = 0; way < DIRECTIONS; way++) {
        if (!(ways & BIT(way)))
            continue;
        bytes += (double)rank->costs[layer]->bytes[way];
        if (layer == LAYER_POSIX)
            bytes += (double)rank->costs[LAYER_STDIO]->bytes[way] - rank->foreign.bytes[way] -
                     survey->foreign.bytes[way] / survey->job_ranks;
    }
    return most(bytes, 0);
}

/* The rank that moved most, with the means over the ranks that moved at least `least_bytes`. Its
 * stake is what evening the bytes out would save, but no more than it was behind. */
static struct culprit heaviest(const struct survey *survey, unsigned ways, double least_bytes)
{
    struct culprit found = {.layer = chief_layer(survey), .ways = ways};
    struct clue *clue = &found.clue;
    RANKS_EACH (rank, survey) {
        double bytes = bytes_of(survey, rank, found.layer, ways);
        if (bytes < least_bytes)
            continue;
        clue->calls += rank->stands_for;
        clue->of_bytes += rank->stands_for * bytes;
        clue->of_time += rank->stands_for * survey_busy_time(survey, rank);
        if (bytes > clue->bytes) {
            clue->bytes = bytes;
            clue->time = survey_busy_time(survey, rank);
            found.slot = (size_t)(rank - survey_rank(survey, 0));
        }
    }
    clue->of_bytes = ratio(clue->of_bytes, clue->calls);
    clue->of_time = ratio(clue->of_time, clue->calls);
    if (clue->bytes - clue->of_bytes >= LEAST_BYTES)
        clue->stake = least(excess(clue->time, clue->of_time),
                            clue->time * (1 - clue->of_bytes / clue->bytes));
    return found;
}

/* The stake is within the time that the job spent in that direction. */
static struct culprit lone_rank(const struct survey *survey, enum direction way)
{
    const struct layer_cost *costs = survey->profile->layers;
    struct culprit found = heaviest(survey, BIT(way), 0);
    double time = 0;
    for (enum layer layer = 0; layer < LAYER_COUNT; layer++)
        if (layer == found.layer || (found.layer == LAYER_POSIX && layer == LAYER_STDIO))
            time += (double)costs[layer].measures[READ_TIME + way] +
                    (way == WRITING ? (double)costs[layer].measures[SYNC_TIME] : 0);
    found.clue.of_bytes *= found.clue.calls;
    found.clue.stake = least(found.clue.stake, time * (1 - ratio(1, found.clue.calls)));
    return found.clue.bytes >= 0.9 * found.clue.of_bytes ? found : NO_CULPRIT;
}

static struct culprit find_single_writer(const struct survey *survey)
{
    struct culprit reader = lone_rank(survey, READING), writer = lone_rank(survey, WRITING);
    return reader.clue.stake > writer.clue.stake ? reader : writer;
}

const struct rule single_writer = {
    "single-writer", "One rank does the I/O",
    "Rank {rank} {moved} {bytes} of the {of_bytes} of all {calls} ranks, and spent {time} in I/O.",
    .of_ranks = find_single_writer,
    .advice = {
        [LAYER_POSIX] = "Let each rank move its own part of the file, with MPI_File_write_at_all "
                        "and MPI_File_read_at_all, or with pwrite and pread.",
        [LAYER_MPIIO] = "Leave the data on its ranks, and let all of them call "
                        "MPI_File_write_at_all or MPI_File_read_at_all.",
        [LAYER_HDF5] = "Open the file on all ranks with H5Pset_fapl_mpio, and let each select its "
                       "own hyperslab.",
        [LAYER_NETCDF] = "Open the file on all ranks with nc_create_par or nc_open_par, and let "
                         "each move its own slab.",
        [LAYER_PNETCDF] = "Let each rank pass its own start and count to ncmpi_put_vara_all or "
                          "ncmpi_get_vara_all.",
    }};

/* Ranks that do no I/O are left out, since a job may have set others aside for it. */
static struct culprit find_imbalance(const struct survey *survey)
{
    struct culprit found = heaviest(survey, BOTH_WAYS, IDLE_BYTES);
    bool is_uneven = found.clue.bytes >= 1.25 * found.clue.of_bytes;
    return is_uneven && find_single_writer(survey).clue.stake < found.clue.stake / 2 ? found
                                                                                     : NO_CULPRIT;
}

const struct rule imbalance = {
    "imbalance", "Uneven data over ranks",
    "Rank {rank} moved {bytes} in {time}. The mean of the {calls} ranks that move data is "
    "{of_bytes} in {of_time}.",
    .of_ranks = find_imbalance,
    .advice = {
        [LAYER_POSIX] = "Give the ranks equal shares of the data, or use MPI_File_write_all and "
                        "MPI_File_read_all, which share the work out.",
        [LAYER_HDF5] = "Give the ranks hyperslabs of equal size, or use collective transfers "
                       "(H5Pset_dxpl_mpio), which share the work out.",
        [LAYER_NETCDF] = "Give the ranks slabs of equal size, or use NC_COLLECTIVE access, which "
                         "shares the work out.",
        [LAYER_PNETCDF] = "Give the ranks slabs of equal size, or use the collective _all calls, "
                          "which share the work out.",
    }};

/* At the lowest layers, where no rank waits for another, except in locks. */
static double file_system_time(const struct survey *survey, const struct rank_notes *rank)
{
    double busy =
        (double)rank->costs[LAYER_POSIX]->busy_time + (double)rank->costs[LAYER_STDIO]->busy_time;
    return excess(busy,
                  rank->lock_time + rank->foreign.time + survey->foreign.time / survey->job_ranks);
}

static double calls_of(const struct rank_notes *rank, enum direction way)
{
    return (double)rank->costs[LAYER_POSIX]->calls[way] +
           (double)rank->costs[LAYER_STDIO]->calls[way];
}

static bool works_as_much(const struct survey *survey, const struct rank_notes *rank,
                          const struct rank_notes *as)
{
    for (enum direction way = 0; way < DIRECTIONS; way++)
        if (1.25 * bytes_of(survey, rank, LAYER_POSIX, BIT(way)) + IDLE_BYTES <
                bytes_of(survey, as, LAYER_POSIX, BIT(way)) ||
            1.25 * calls_of(rank, way) + 16 < calls_of(as, way))
            return false;
    return true;
}

static int ascending(const void *first, const void *second)
{
    double a = *(const double *)first, b = *(const double *)second;
    return ORDER_OF(a, b);
}

/* The slowest rank, against those that had as much to do. Noise makes some rank the slowest, so it
 * must be far outside their spread, and by more than a scheduler's hiccup. */
static struct culprit find_straggler(const struct survey *survey)
{
    const struct rank_notes *slowest = survey_rank(survey, 0);
    RANKS_EACH (rank, survey)
        if (file_system_time(survey, rank) > file_system_time(survey, slowest))
            slowest = rank;
    double *peers = needed(calloc(survey_rank_count(survey) + 1, sizeof *peers));
    size_t count = 0;
    RANKS_EACH (rank, survey)
        if (rank != slowest && works_as_much(survey, rank, slowest))
            peers[count++] = file_system_time(survey, rank);
    qsort(peers, count, sizeof *peers, ascending);
    double time = file_system_time(survey, slowest), median = peers[count / 2];
    double spread = peers[count * 3 / 4] - peers[count / 4];
    double bytes = bytes_of(survey, slowest, LAYER_POSIX, BOTH_WAYS);
    double noise = most(most(0.25 * NS_PER_SECOND, survey->run_time / 10), 6 * spread);
    free(peers);
    if (!count || bytes < IDLE_BYTES || time < (count < 3 ? 3 : 2) * median ||
        time - median < noise)
        return NO_CULPRIT;
    return (struct culprit){{.stake = time - median,
                             .time = time,
                             .calls = (double)count,
                             .bytes = bytes,
                             .of_time = median},
                            (size_t)(slowest - survey_rank(survey, 0)),
                            LAYER_POSIX,
                            BOTH_WAYS};
}

const struct rule straggler = {
    "straggler", "One rank is slow",
    "Rank {rank} took {time} for {bytes}. The median of the ranks that moved as much is {of_time}.",
    .of_ranks = find_straggler,
    .advice = {
        [LAYER_POSIX] = "Check that rank's node, and the servers that hold its files (lfs "
                        "getstripe on Lustre). If it recurs, avoid the node or stripe wider.",
    }};

/* NOLINTEND(bugprone-suspicious-missing-comma) */
