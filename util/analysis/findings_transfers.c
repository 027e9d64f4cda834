/* Findings about how data is read and written. */
#include "util/analysis/findings_rules.h"

/* NOLINTBEGIN(bugprone-suspicious-missing-comma): each text has a designator */

/* A saving under this share of a record's time is within the model's error. */
static const double least_share = 0.2;

static bool is_bulk_stream(const struct usage *usage, enum direction way)
{
    return usage->layer == LAYER_STDIO && usage->is.bytes[way] >= MIB * usage->is.ranks &&
           (!(usage->flags & RECORD_FOLDED) || usage->is.bytes[way] >= MIB * usage->is.opens);
}

/* Where large requests on a shared file are cut up for want of a collective call, the findings
 * about those calls say why. */
static bool is_cut_up(const struct usage *usage)
{
    const struct file_notes *notes = usage->notes;
    return (notes->top == LAYER_MPIIO || notes->lost_collective) && usage->layer < notes->top &&
           usage->file->ranks[LAYER_POSIX] > 1 &&
           both_ways(notes->asked) > notes->asked_calls * SMALL_REQUEST;
}

/* For `calls` of the record's, which took `time` in all. */
static struct clue clue_of(const struct usage *usage, enum direction way, double calls, double time,
                           double stake)
{
    double share = least(ratio(calls, usage->is.calls[way]), 1);
    if (stake < least_share * time)
        return NO_CLUE;
    return (struct clue){.stake = stake,
                         .time = most(usage->is.time[way] * share, stake),
                         .calls = calls,
                         .bytes = usage->is.bytes[way] * share};
}

/* The fixed cost of the small calls, but for the two that any file needs. */
static struct clue weigh_small_requests(const struct usage *usage, enum direction way)
{
    const struct figures *is = &usage->is;
    double needed = 2 * (usage->flags & RECORD_FOLDED ? is->opens : is->ranks);
    double time = usage_charged(usage, is->time[way]);
    double share = ratio(excess(is->small[way], needed + is->untimed), is->calls[way]);
    if (share == 0 || is_bulk_stream(usage, way) || is_cut_up(usage))
        return NO_CLUE;
    return clue_of(usage, way, is->small[way], time,
                   share * fixed_cost(usage, way, time, is->calls[way], is->bytes[way]));
}

const struct rule small_requests = {
    "small-requests",
    "Small requests",
    "{calls} {layer} {transfers} of at most 100 KiB took {time}. Those files average {size} a "
    "call.",
    .of_transfers = weigh_small_requests,
    .least_calls = 32,
    .advice = {
        [LAYER_POSIX] = "Gather the data in memory and move 1 MiB or more a call, or pass many "
                        "pieces to one readv or writev.",
        [LAYER_STDIO] = "Give the stream a buffer of 1 MiB with setvbuf, and pass whole arrays to "
                        "fread and fwrite.",
        [LAYER_MPIIO] = "Describe all the pieces with a datatype and MPI_File_set_view, and move "
                        "them in one MPI_File_write_all or MPI_File_read_all.",
        [LAYER_HDF5] = "Select a larger hyperslab for each H5Dwrite or H5Dread, and use chunks of "
                       "about 1 MiB (H5Pset_chunk).",
        [LAYER_NETCDF] = "Move whole slabs with nc_put_vara and nc_get_vara, and use chunks of "
                         "about 1 MiB (nc_def_var_chunking).",
        [LAYER_PNETCDF] = "Post the pieces with ncmpi_iput_vara or ncmpi_iget_vara, and move them "
                          "all in one ncmpi_wait_all.",
    }};

/* A read touches one block too many, and a write must first read the two at its ends. Pieces of a
 * block that come in order are merged by the cache. */
static struct clue weigh_misaligned(const struct usage *usage, enum direction way)
{
    const struct figures *is = &usage->is;
    double block = usage->notes->block_size, size = ratio(is->bytes[way], is->calls[way]);
    double share = ratio(is->unaligned, both_ways(is->calls));
    double wasted = way == WRITING ? 2 * block : block;
    bool is_merged = size < block && is->consecutive[way] > is->calls[way] / 2;
    if (share < 0.5 || size < 4 * KIB || is_merged)
        return NO_CLUE;
    return clue_of(usage, way, share * is->calls[way], is->time[way] / 2,
                   share * is->time[way] * wasted / (wasted + size));
}

const struct rule misaligned = {
    "misaligned",
    "Misaligned requests",
    "About {calls} {transfers} of {size} began inside one of the file system's {block} blocks.",
    .of_transfers = weigh_misaligned,
    .least_calls = 16,
    .advice = {
        [LAYER_POSIX] = "Pad the header and each record, so that offsets and sizes are multiples "
                        "of the block size.",
        [LAYER_MPIIO] = "Make the view's displacement and each rank's part multiples of the block "
                        "size, or use collective calls with the hint striping_unit.",
        [LAYER_HDF5] = "Call H5Pset_alignment with the block size, and make chunks a multiple of "
                       "it.",
        [LAYER_NETCDF] = "Call nc_set_alignment (NetCDF-4) or nc__enddef (classic files) with the "
                         "block size.",
        [LAYER_PNETCDF] = "Set the hints nc_header_align_size and nc_var_align_size to the block "
                          "size.",
    }};

/* In a random order, half of the jumps go back. So does the first call after each open. */
static struct clue weigh_random_access(const struct usage *usage, enum direction way)
{
    const struct figures *is = &usage->is;
    double backward = excess(is->calls[way], is->sequential[way] + most(is->opens, is->ranks));
    double jumps = least(2 * backward, is->calls[way] - is->consecutive[way]);
    if (usage->layer != LAYER_POSIX || jumps <= is->calls[way] / 4 || is_cut_up(usage) ||
        is_mostly_headers(usage))
        return NO_CLUE;
    return clue_of(usage, way, jumps, is->time[way],
                   jumps / is->calls[way] *
                       fixed_cost(usage, way, is->time[way], is->calls[way], is->bytes[way]));
}

const struct rule random_access = {
    "random-access",
    "Random access",
    "About {calls} {transfers} of {size} jumped back and forth in the file, and took {time}.",
    .of_transfers = weigh_random_access,
    .least_calls = 32,
    .advice = {
        [LAYER_POSIX] = "Sort the requests by offset and merge neighbours, or move the whole "
                        "range at once and pick from it in memory.",
        [LAYER_MPIIO] = "Sort the offsets into one MPI_Type_create_hindexed view, and move them in "
                        "one collective call.",
        [LAYER_HDF5] = "Visit the dataset in storage order (last dimension fastest), or shape its "
                       "chunks like the accesses (H5Pset_chunk).",
        [LAYER_NETCDF] = "Visit the variable in storage order (last dimension fastest in C), or "
                         "shape its chunks like the accesses (nc_def_var_chunking).",
        [LAYER_PNETCDF] = "Pass all the pieces to one ncmpi_put_varn_all or ncmpi_get_varn_all, "
                          "which sorts them.",
    }};

/* What was written meanwhile is new, and what a library reads unasked is amplification. */
static struct clue weigh_reread(const struct usage *usage, enum direction way)
{
    const struct file_notes *notes = usage->notes;
    double read = (double)usage->file->bytes[READING];
    double fresh = most(notes->extent, (double)usage->file->bytes[WRITING]);
    double asked = notes->top > LAYER_STDIO ? least(notes->asked[READING], read) : read;
    if (way != READING || usage->layer > LAYER_STDIO || usage->flags & RECORD_FOLDED ||
        notes->extent <= 1 || asked < 1.5 * fresh)
        return NO_CLUE;
    struct clue clue = clue_of(usage, way, usage->is.calls[way], usage->is.time[way],
                               usage->is.time[way] * (1 - fresh / asked));
    clue.of_bytes = fresh * clue.bytes / read;
    return clue;
}

const struct rule reread = {
    "reread", "Data read again",
    "{bytes} was read from {of_bytes} of data, which is {factor} times over, in {time}.",
    .of_transfers = weigh_reread,
    .advice = {
        [LAYER_POSIX] = "Read it once and keep it in memory. If every rank needs it, read it on "
                        "one and send it with MPI_Bcast.",
        [LAYER_MPIIO] = "Keep what was read in memory. If every rank needs it, use "
                        "MPI_File_read_all, or read on one rank and MPI_Bcast.",
        [LAYER_HDF5] = "Keep what H5Dread returned, or enlarge the cache (H5Pset_chunk_cache). If "
                       "every rank needs it, read on one and MPI_Bcast.",
        [LAYER_NETCDF] = "Keep what nc_get_vara returned, or enlarge the cache "
                         "(nc_set_var_chunk_cache). If every rank needs it, read on one and "
                         "MPI_Bcast.",
        [LAYER_PNETCDF] = "Keep what was read in memory. If every rank needs it, use "
                          "ncmpi_get_vara_all, or read on one rank and MPI_Bcast.",
    }};

/* A stream reaches the file a block at a time, or in each timed call if those are larger. */
static struct clue weigh_stdio_bulk(const struct usage *usage, enum direction way)
{
    const struct figures *is = &usage->is;
    if (!is_bulk_stream(usage, way))
        return NO_CLUE;
    double timed = is->calls[way] * excess(1, ratio(is->untimed, both_ways(is->calls)));
    return clue_of(usage, way, is->calls[way], is->time[way],
                   fixed_cost(usage, way, is->time[way], timed, is->bytes[way]));
}

const struct rule stdio_bulk = {
    "stdio-bulk", "Bulk data through stdio",
    "{bytes} went through streams in {calls} {transfers} of {size}, which took {time}.",
    .of_transfers = weigh_stdio_bulk,
    .advice = {
        [LAYER_POSIX] = "Move binary arrays of 1 MiB or more a call, with fwrite and fread or with "
                        "write and read. If it must be text, give setvbuf a buffer of 1 MiB.",
    }};

/* The share of the file's bytes that no call of the application asked for. The headers that each
 * open reads are a matter for `metadata`. */
static double unasked_share(const struct usage *usage)
{
    const struct file_notes *notes = usage->notes;
    if (notes->added <= HEADERS_OF_AN_OPEN * notes->library_opens)
        return 0;
    double asked = both_ways(notes->asked);
    double moved = least(asked + notes->added, usage_file_bytes(usage));
    return notes->top > LAYER_STDIO && asked > 0 && moved >= 2 * asked ? 1 - asked / moved : 0;
}

/* What gathering the ranks' pieces would save of `time`, by the calls that reached the file. */
static double gain_by_gathering(const struct usage *usage, enum direction way, double time)
{
    double share = ratio(usage->is.bytes[way], usage->notes->asked[way]);
    double calls = (double)usage->file->calls[way] * least(share, 1);
    return most(
        time * unasked_share(usage),
        fixed_cost(usage, way, time, most(calls, usage->is.calls[way]), usage->is.bytes[way]));
}

static bool is_shared_mpiio(const struct usage *usage)
{
    return usage->layer == LAYER_MPIIO && usage->file->ranks[LAYER_MPIIO] > 1 &&
           !(usage->flags & RECORD_FOLDED) && !usage->notes->lost_collective;
}

static struct clue weigh_independent(const struct usage *usage, enum direction way)
{
    const struct figures *is = &usage->is;
    double share = ratio(is->independent[way], is->calls[way]);
    if (!is_shared_mpiio(usage) || share <= 0.5)
        return NO_CLUE;
    return clue_of(usage, way, is->independent[way], is->time[way],
                   share * gain_by_gathering(usage, way, is->time[way]));
}

const struct rule independent_mpiio = {
    "independent-mpiio", "Independent MPI-IO on a shared file",
    "{calls} independent {transfers} of {size} took {time}, so MPI could not merge the ranks' "
    "pieces.",
    .of_transfers = weigh_independent,
    .advice = {
        [LAYER_POSIX] = "Give each rank a view of all its pieces (MPI_File_set_view), and call "
                        "MPI_File_write_all or MPI_File_read_all.",
        [LAYER_HDF5] = "Pass H5Dwrite and H5Dread a list with H5Pset_dxpl_mpio(list, "
                       "H5FD_MPIO_COLLECTIVE), and set H5Pset_coll_metadata_write.",
        [LAYER_NETCDF] = "Call nc_var_par_access(file, variable, NC_COLLECTIVE) for each variable.",
        [LAYER_PNETCDF] = "Leave out ncmpi_begin_indep_data, and use ncmpi_put_vara_all, "
                          "ncmpi_get_vara_all or ncmpi_wait_all.",
    }};

/* HDF5 says when it gives up. MPI-IO does not, but its pieces then reach the file one by one.
 * Merging them does not shorten the wait for a rank that comes late. */
static struct clue weigh_fallback(const struct usage *usage, enum direction way)
{
    enum { MANY_PIECES = 16 };
    const struct figures *is = &usage->is;
    double time = usage_beneath(usage, is->time[way]), pieces = (double)usage->file->calls[way];
    if (is->broken[way] > 0) {
        time = most(time, usage_unwaited(usage, is->time[way]));
        return clue_of(usage, way, is->broken[way], 0,
                       ratio(is->broken[way], is->calls[way]) *
                           most(time / 2, gain_by_gathering(usage, way, time)));
    }
    double calls = is->calls[way] / is->ranks * usage->file->ranks[LAYER_MPIIO];
    if (!is_shared_mpiio(usage) || is->collective[way] <= is->calls[way] / 2 ||
        usage->file->ranks[LAYER_POSIX] < 2 || pieces < MANY_PIECES * calls ||
        (double)usage->file->bytes[way] > pieces * SMALL_REQUEST)
        return NO_CLUE;
    return clue_of(usage, way, is->collective[way], time, gain_by_gathering(usage, way, time));
}

const struct rule collective_fallback = {
    "collective-fallback", "Collective calls done independently",
    "{calls} collective {layer} {transfers} took {time}, and were not merged over ranks{causes}.",
    .of_transfers = weigh_fallback,
    .advice = {
        [LAYER_POSIX] = "Set the hints romio_cb_write and romio_cb_read to enable, and "
                        "cb_buffer_size to 16 MiB or more.",
        [LAYER_HDF5] = "Use the dataset's own type in memory, no data transform, and a contiguous "
                       "or chunked layout. Leave the hint romio_cb_write enabled.",
        [LAYER_NETCDF] = "Use the variable's own type and native byte order, and contiguous or "
                         "chunked storage. Leave the hint romio_cb_write enabled.",
    }};

/* Every layer's own time grows with the bytes, but the evidence is the lowest layer's. */
static struct clue weigh_amplification(const struct usage *usage)
{
    const struct figures *is = &usage->is;
    double share = unasked_share(usage), time = usage_own(usage, both_ways(is->time));
    double bytes = usage->layer == usage->file->layer ? both_ways(is->bytes) : 0;
    return (struct clue){
        .stake = share * time, .time = time, .bytes = bytes, .of_bytes = bytes * (1 - share)};
}

const struct rule amplification = {
    "amplification",
    "More bytes moved than asked for",
    "The program asked for {of_bytes}, and the libraries moved {bytes}: {factor} times as much.",
    .of_record = weigh_amplification,
    .needs = NEEDS_OUR_LOG,
    .adds_layers = true,
    .advice = {
        [LAYER_POSIX] = "Data sieving moves the gaps between the pieces too. Use collective calls, "
                        "or set the hints romio_ds_write and romio_ds_read to disable.",
        [LAYER_HDF5] = "Shape chunks like the accesses (H5Pset_chunk), cache all that an access "
                       "crosses (H5Pset_chunk_cache), and set H5D_FILL_TIME_NEVER.",
        [LAYER_NETCDF] = "Shape chunks like the accesses (nc_def_var_chunking), cache all that an "
                         "access crosses (nc_set_var_chunk_cache), and set NC_NOFILL.",
        [LAYER_PNETCDF] = "Use the collective _all calls, leave fill mode off, and reserve header "
                          "space (nc_header_align_size) so that ncmpi_redef moves no data.",
    }};

/* NOLINTEND(bugprone-suspicious-missing-comma) */
