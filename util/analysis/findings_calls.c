/* Findings about the calls that move no data, and about data that no call moves. */
#include "util/analysis/findings_rules.h"

/* NOLINTBEGIN(bugprone-suspicious-missing-comma): each text has a designator */

enum { MANY_FILES = 100, SMALL_FILE = 4 * MIB, FEW_CALLS = 8 };
enum { SEEK_NS = 250, MOST_STREAM_SEEK_NS = 1000000 };
enum { MANY_NAMES, MANY_SEEKS }; /* the variants of `metadata` */

/* The share of a record's metadata calls that just using the file would not need. */
static double repeated_share(const struct usage *usage)
{
    const struct figures *is = &usage->is;
    bool is_variable = usage->flags & RECORD_VARIABLE;
    double needed = usage->layer <= LAYER_STDIO ? 2 * is->ranks + 2 : 32 * is->ranks;
    if (usage->flags & RECORD_FOLDED)
        needed = 3 * is->opens;
    else if (is_variable ? both_ways(is->bytes) < SMALL_REQUEST : usage_file_bytes(usage) == 0)
        needed = 0;
    return ratio(excess(is->metadata_calls, needed), is->metadata_calls);
}

/* A name that is only made, listed, queried or removed cannot be kept open instead. A walk through
 * a tree opens a directory again for each one inside it. */
static bool is_name_in_passing(const struct usage *usage)
{
    const struct figures *is = &usage->is;
    double uses = is->directory_calls > 0 ? is->directory_calls : is->metadata_calls;
    bool has_no_data = usage_file_bytes(usage) == 0;
    if (usage->flags & RECORD_FOLDED)
        return has_no_data;
    return (has_no_data || is->opens <= is->ranks) && uses <= FEW_CALLS * is->ranks;
}

/* Seeks are timed with the other calls. A descriptor's never reach the file system, but a stream's
 * write out its buffer and fill it again. */
static double seek_time(const struct usage *usage, double time)
{
    const struct figures *is = &usage->is;
    if (usage->layer != LAYER_STDIO)
        return least(is->seeks * SEEK_NS, time);
    return least(is->seeks * MOST_STREAM_SEEK_NS,
                 time * ratio(is->seeks, is->seeks + is->metadata_calls));
}

static struct clue weigh_metadata(const struct usage *usage)
{
    const struct figures *is = &usage->is;
    double time = usage_charged(usage, is->metadata_time);
    double seeking = is->seeks > FEW_CALLS * is->ranks ? seek_time(usage, time) : 0;
    double repeating = (time - seeking) * repeated_share(usage);
    struct clue clue = {.stake = seeking + repeating,
                        .time = is->metadata_time,
                        .calls = is->metadata_calls + is->seeks};
    if (usage->notes->top <= LAYER_STDIO) {
        clue.by_variant[MANY_NAMES] = is_name_in_passing(usage) ? repeating : 0;
        clue.by_variant[MANY_SEEKS] = seeking;
    }
    return clue;
}

static const struct rule many_seeks = {
    .evidence = "{calls} {layer} seeks and other calls that move no data took {time}.",
    .advice = {
        [LAYER_POSIX] = "Use pread and pwrite in place of lseek, or leave it out where the offset "
                        "is right already.",
        [LAYER_STDIO] = "Each fseek may cost the stream its buffer. Go through the file in order, "
                        "or move a whole range at once and pick from it in memory.",
    }};

static const struct rule many_names = {
    .evidence = "{calls} {layer} calls that move no data took {time}, mostly to make, list, query "
                "or remove many different files and directories.",
    .advice = {
        [LAYER_POSIX] = "Use fewer files and directories, and keep temporary ones on the node's "
                        "own disk. Keep a list of the names instead of walking the tree.",
    }};

const struct rule metadata = {
    "metadata",
    "Metadata calls",
    "{calls} {layer} calls that move no data, such as opens and queries, took {time}.",
    .of_record = weigh_metadata,
    .variants = {[MANY_NAMES] = &many_names, [MANY_SEEKS] = &many_seeks},
    .least_calls = 32,
    .advice = {
        [LAYER_POSIX] = "Open each file once and keep it open, remember what stat returned, and "
                        "use pread and pwrite in place of lseek.",
        [LAYER_STDIO] = "Call fopen once for each file and keep the stream, and remember what stat "
                        "returned.",
        [LAYER_MPIIO] = "Call MPI_File_open and MPI_File_set_view once, and keep the handle "
                        "between steps.",
        [LAYER_HDF5] = "Keep files and datasets open, and use fewer, larger datasets and "
                       "attributes. In parallel, set H5Pset_all_coll_metadata_ops.",
        [LAYER_NETCDF] = "Keep the file open, and define all variables and attributes before one "
                         "nc_enddef.",
        [LAYER_PNETCDF] = "Keep the file open, and define all variables and attributes before one "
                          "ncmpi_enddef.",
    }};

/* Creating or removing a large file takes time by its size, which merging files does not save,
 * unless there is a crowd of them. */
static struct clue weigh_many_files(const struct usage *usage)
{
    const struct figures *is = &usage->is;
    double files = usage->survey->opened_files, bytes = both_ways(is->bytes);
    double its_files = usage->flags & RECORD_FOLDED ? is->opens : 1;
    bool is_small = usage_file_bytes(usage) <= SMALL_FILE * its_files;
    if (!usage->notes->was_opened || files < MANY_FILES || (!is_small && files < 10 * MANY_FILES))
        return NO_CLUE;
    double once = usage_file_bytes(usage) > 0 ? 1 - repeated_share(usage) : 1;
    double stake = usage_own(usage, is->metadata_time) * once;
    for (enum direction way = 0; way < DIRECTIONS; way++)
        if (is->calls[way] <= 2 * its_files * is->ranks)
            stake += fixed_cost(usage, way, usage_own(usage, is->time[way]), is->calls[way],
                                is->bytes[way]);
    bool is_lowest = usage->layer <= LAYER_STDIO;
    return (struct clue){.stake = stake,
                         .time = usage_own(usage, is->whole_time),
                         .calls = is_lowest ? is->opens : 0,
                         .bytes = is_lowest ? bytes : 0};
}

const struct rule many_files = {
    "many-files",
    "Many files",
    "{calls} opens of separate files moved {size} each, and those files took {time}.",
    .of_record = weigh_many_files,
    .adds_layers = true,
    .least_files = MANY_FILES,
    .advice = {
        [LAYER_POSIX] = "Put the pieces into a few large files, at known offsets or in an archive "
                        "or HDF5 file. In an MPI job, let the ranks share them.",
        [LAYER_MPIIO] = "Open one file on the whole communicator, and give each rank and step its "
                        "own offset.",
        [LAYER_HDF5] = "Use groups or an extensible dataset in one file, and share it between "
                       "ranks with H5Pset_fapl_mpio.",
        [LAYER_NETCDF] = "Append steps along an unlimited dimension of one file, and share it "
                         "between ranks with nc_create_par.",
        [LAYER_PNETCDF] = "Append steps along an unlimited dimension of one file, created on the "
                          "whole communicator.",
    }};

/* The data must reach the disk once in any case. A sync costs as much as 1 MiB of it does. */
static struct clue weigh_frequent_sync(const struct usage *usage)
{
    const struct figures *is = &usage->is;
    double bytes = (double)usage->file->bytes[WRITING] *
                   least(ratio(is->ranks, (double)file_cost_ranks(usage->file)), 1);
    double share = ratio(is->syncs * MIB, is->syncs * MIB + bytes);
    if (share < 0.2)
        return NO_CLUE;
    return (struct clue){.stake = usage_own(usage, is->sync_time) * share,
                         .time = is->sync_time,
                         .calls = is->syncs,
                         .bytes = bytes};
}

const struct rule frequent_sync = {
    "frequent-sync",
    "Frequent syncs",
    "{calls} {layer} syncs or flushes took {time}, one for every {size} written.",
    .of_record = weigh_frequent_sync,
    .needs = NEEDS_OUR_LOG,
    .least_calls = 8,
    .advice = {
        [LAYER_POSIX] = "Call fsync once, when a checkpoint or the file is complete.",
        [LAYER_STDIO] = "Call fflush and fsync only when a checkpoint is complete. In C++, write "
                        "a plain newline in place of std::endl.",
        [LAYER_MPIIO] = "Call MPI_File_sync only when a checkpoint is complete, or another rank "
                        "must read the data.",
        [LAYER_HDF5] = "Call H5Fflush and H5Dflush only when a checkpoint is complete.",
        [LAYER_NETCDF] = "Call nc_sync only when a checkpoint is complete, and open without "
                         "NC_SHARE.",
        [LAYER_PNETCDF] = "Call ncmpi_sync only when a checkpoint is complete, and open without "
                          "NC_SHARE.",
    }};

static struct clue weigh_lock_wait(const struct usage *usage)
{
    const struct figures *is = &usage->is;
    return (struct clue){.stake = is->lock_time, .time = is->lock_time, .calls = is->locks};
}

const struct rule lock_wait = {
    "lock-wait",
    "Waiting for file locks",
    "{calls} calls that take or release a lock took {time}.",
    .of_record = weigh_lock_wait,
    .needs = NEEDS_OUR_LOG,
    .advice = {
        [LAYER_POSIX] = "Give each process its own range or file, so that it needs no lock. Or "
                        "lock only the bytes that change, and only while writing them.",
        [LAYER_MPIIO] = "MPI-IO locks for data sieving, atomic mode and shared pointers. Use "
                        "MPI_File_write_at_all, or set the hint romio_ds_write to disable.",
        [LAYER_HDF5] = "Use collective transfers (H5Pset_dxpl_mpio). If no other program has the "
                       "file open, set HDF5_USE_FILE_LOCKING=FALSE.",
        [LAYER_NETCDF] = "Use NC_COLLECTIVE access. If no other program has the file open, set "
                         "HDF5_USE_FILE_LOCKING=FALSE.",
        [LAYER_PNETCDF] = "Use the collective _all calls, or set the hint romio_ds_write to "
                          "disable.",
    }};

static struct clue weigh_failed_calls(const struct usage *usage)
{
    const struct figures *is = &usage->is;
    return (struct clue){
        .stake = usage_own(usage, is->failed_time), .time = is->failed_time, .calls = is->failures};
}

const struct rule failed_calls = {
    "failed-calls",
    "Failed calls",
    "{calls} {layer} calls failed, and took {time}{error}.",
    .of_record = weigh_failed_calls,
    .needs = NEEDS_OUR_LOG,
    .least_calls = 8,
    .advice = {
        [LAYER_POSIX] = "Check the error before trying again. Shorten search paths, remember what "
                        "is missing, and wait for a message instead of polling for a file.",
        [LAYER_MPIIO] = "Check what the MPI_File calls return, since by default their errors are "
                        "not fatal. Look for a file on one rank only.",
        [LAYER_HDF5] = "Check what the calls return, and ask H5Lexists or H5Aexists before opening "
                       "an object that may be missing.",
        [LAYER_NETCDF] = "Check each status, and list the variables once with nc_inq_varids "
                         "instead of trying names.",
        [LAYER_PNETCDF] = "Check each status, and list the variables once with ncmpi_inq_varname "
                          "instead of trying names.",
    }};

/* As if all that was mapped had been read, at 1 GB/s if the job shows no pace. Of io_uring not even
 * the bytes are known, so all the time outside other calls is in doubt. */
static struct clue weigh_unseen_io(const struct usage *usage)
{
    const struct figures *is = &usage->is;
    double pace = large_request_pace(usage, READING);
    double stake = is->mapped_bytes * (pace > 0 ? pace : 1);
    if (is->ring_opens > 0 && usage_file_bytes(usage) == 0)
        stake += usage->survey->run_time * is->ranks;
    return (struct clue){.stake = stake, .bytes = is->mapped_bytes, .calls = is->ring_opens};
}

const struct rule unseen_io = {
    "unseen-io",
    "I/O that could not be measured",
    "{unseen}. No call shows what moved, so this time is a rough bound and is in no table.",
    .of_record = weigh_unseen_io,
    .needs = NEEDS_OUR_LOG,
    .is_unmeasured = true,
    .advice = {
        [LAYER_POSIX] = "To measure it, run once with read and write in place of mmap or io_uring. "
                        "On a parallel file system, large reads usually beat page faults too.",
    }};

/* NOLINTEND(bugprone-suspicious-missing-comma) */
