#include "reader/input.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/hash.h"
#include "common/output/place.h"
#include "common/spool/harvest.h"
#include "common/sys.h"
#include "common/text.h"
#include "reader/darshan/darshan.h"

/* Most pieces are a few lines that were printed after MPI_Finalize. So only the records that they
 * add to are merged in memory, as the first pass meets them. The rest of the log is streamed. */
struct pieces {
    struct merger *merger; /* until that pass ends */
    struct index keys;     /* of their records */
    uint64_t met_offset;   /* the last match that the merger has: its chunk, and what was left */
    size_t met_left;
    struct log_reader *joined; /* the merger's records, which follow the log's other ones */
};

static bool exists_beside(const char *log, const char *suffix)
{
    char path[PATH_MAX];
    return !access(place_beside(path, log, suffix), F_OK);
}

static void note_problem(struct input *input, const char *path, const char *why)
{
    buffer_printf(&input->problems, "%s: %s%c", path, why, '\0');
    input->has_damaged_part = true;
}

struct merging {
    struct input *input;
    struct merger *merger;
};

static void add_piece(const char *path, const char *name, void *context)
{
    struct merging *merging = context;
    struct error error;
    (void)name;
    if (!merger_add_piece(merging->merger, path, &error))
        note_problem(merging->input, path, error.text);
}

/* In a shared directory, anybody could put pieces beside a log. */
static bool has_pieces(const char *log)
{
    char path[PATH_MAX];
    struct stat pieces, own;
    return !lstat(place_beside(path, log, PIECES_SUFFIX), &pieces) && S_ISDIR(pieces.st_mode) &&
           (stat(log, &own) || own.st_uid == pieces.st_uid);
}

static void add_pieces(struct input *input, struct merger *merger)
{
    char pieces[PATH_MAX];
    place_beside(pieces, input->path, PIECES_SUFFIX);
    int result = sys_list(pieces, add_piece, &(struct merging){input, merger});
    if (result)
        note_problem(input, pieces, strerrordesc_np(-result));
}

void input_join(struct input *input, struct merger *merger)
{
    const char *path = input->path;
    struct error error;
    if ((!has_pieces(path) || exists_beside(path, "")) && !merger_add_log(merger, path, &error))
        note_problem(input, path, error.text);
    if (has_pieces(path))
        add_pieces(input, merger);
}

static uint64_t key_of(const struct record *record)
{
    return hash_mix(record->id ^ record->module);
}

/* A false match does no harm: that record only takes the longer way. */
static bool pieces_match(const struct pieces *pieces, const struct record *record)
{
    struct index_search search = index_search(&pieces->keys, key_of(record));
    return index_next(&search);
}

static void pieces_free(struct pieces *pieces)
{
    if (!pieces)
        return;
    merger_destroy(pieces->merger);
    index_free(&pieces->keys);
    log_reader_close(pieces->joined);
    free(pieces);
}

static void take_traces(struct input *input, struct merger *merger)
{
    trace_sources_list_logs(&merger->traces, &input->parts);
    input->parts.failed |= merger->traces.files.failed;
    trace_sources_free(&merger->traces);
}

/* Destroys the merger. */
static struct log_reader *read_merged(struct merger *merger, struct error *error)
{
    int fd = (int)SYS(SYS_memfd_create, "iosonde", MFD_CLOEXEC);
    int result = fd < 0 ? fd : merger->schema ? merger_write(merger, fd, CODEC_NONE) : -ENODATA;
    merger_destroy(merger);
    if (!result)
        return log_reader_adopt(fd, error);
    sys_close(fd);
    error_set(error, "cannot join its pieces: %s", strerrordesc_np(-result));
    return NULL;
}

/* Gives the log the whole job. False for lack of memory. */
static bool read_pieces(struct input *input, struct log_reader *log)
{
    struct error error;
    struct pieces *pieces = input->pieces = calloc(1, sizeof *pieces);
    struct merger *merger = pieces ? pieces->merger = merger_create() : NULL;
    if (!merger || !merger_add_head(merger, log, input->path, &error))
        return false;
    add_pieces(input, merger);
    take_traces(input, merger);
    RECORD_SET_EACH (walk, &merger->records)
        if (!pieces_match(pieces, &walk.record) &&
            !index_insert(&pieces->keys, key_of(&walk.record), 1))
            return false;
    job_free(&log->job);
    log->job = merger->job;
    merger->job = (struct job){.figures = log->job.figures};
    return true;
}

static struct log_reader *open_with_pieces(struct input *input, struct error *error)
{
    struct log_reader *log = log_reader_open(input->path, error);
    if (log && read_pieces(input, log))
        return log;
    struct merger *merger = log ? NULL : merger_create();
    log_reader_close(log);
    if (!merger) {
        error_set(error, "out of memory");
        return NULL;
    }
    input_join(input, merger); /* only the pieces can be read */
    take_traces(input, merger);
    return read_merged(merger, error);
}

/* A pass may be rewound before its end, and meet a record again. */
static void merge_once(struct pieces *pieces, const struct log_reader *log,
                       const struct record *record)
{
    size_t left = (size_t)(log->records.end - log->records.at);
    if (log->chunk_offset < pieces->met_offset ||
        (log->chunk_offset == pieces->met_offset && left >= pieces->met_left))
        return;
    pieces->met_offset = log->chunk_offset;
    pieces->met_left = left;
    record_set_add(&pieces->merger->records, record);
}

static void end_first_pass(struct input *input)
{
    struct pieces *pieces = input->pieces;
    struct error error;
    pieces->joined = read_merged(pieces->merger, &error);
    pieces->merger = NULL;
    if (pieces->joined)
        input->reader->job.figures = pieces->joined->job.figures; /* with what the merger lost */
    else
        note_problem(input, input->path, error.text);
}

static const struct record *next_with_pieces(struct input *input)
{
    struct pieces *pieces = input->pieces;
    const struct record *record;
    if (pieces->joined && !input->reader->ended)
        log_reader_rewind(pieces->joined);
    while ((record = log_reader_next(input->reader))) {
        if (!pieces_match(pieces, record))
            return record;
        if (pieces->merger)
            merge_once(pieces, input->reader, record);
    }
    if (pieces->merger)
        end_first_pass(input);
    record = pieces->joined ? log_reader_next(pieces->joined) : NULL;
    if (pieces->joined && pieces->joined->damaged)
        input_note_damage(input, input->path, &pieces->joined->damage);
    return record;
}

static bool has_only_started(const char *path)
{
    return text_ends_with(path, PARTIAL_SUFFIX) ||
           (!exists_beside(path, "") && exists_beside(path, PARTIAL_SUFFIX));
}

bool input_start(struct input *input, const char *path)
{
    struct error error;
    *input = (struct input){.path = path};
    input->has_not_ended = has_only_started(path);
    if (input->has_not_ended && !has_pieces(path))
        error_set(&error, "there is no log yet: the job is still running, or it was killed. Either "
                          "way, run 'iosonde recover' on each of its nodes");
    else if (has_pieces(path))
        input->reader = open_with_pieces(input, &error);
    else if ((input->reader = log_reader_open_any(path, &error)))
        buffer_append(&input->parts, path, strlen(path) + 1);
    if (!input->reader)
        note_problem(input, path, error.text);
    if (input->parts.failed)
        input_note_no_memory(input);
    return input->reader;
}

void input_free(struct input *input)
{
    log_reader_close(input->reader);
    pieces_free(input->pieces);
    buffer_free(&input->parts);
    buffer_free(&input->problems);
    event_names_free(&input->names);
}

void input_note_damage(struct input *input, const char *part, const struct error *damage)
{
    if (!input->has_damaged_part)
        note_problem(input, part, damage->text);
}

bool input_note_no_memory(struct input *input)
{
    input_note_damage(input, input->path, &(struct error){"out of memory"});
    return false;
}

const char *input_problem(struct input *input, size_t index)
{
    const struct buffer *problems = &input->problems;
    if (input->reader && input->reader->damaged)
        input_note_damage(input, input->path, &input->reader->damage);
    for (size_t at = 0; at < problems->size; at += strlen(problems->data + at) + 1)
        if (!index--)
            return problems->data + at;
    return problems->failed && !index ? "out of memory" : NULL;
}

bool input_next(struct input *input, struct item *item)
{
    const struct record *record = item->record =
        input->pieces ? next_with_pieces(input) : log_reader_next(input->reader);
    if (!record)
        return false;
    item->module = &input->reader->schema->modules[record->module];
    item->layer = item->module->layer;
    item->is_rank_totals =
        item->layer == LAYER_COUNT && text_starts_with(record->name, HEATMAP_PREFIX);
    if (item->is_rank_totals)
        item->layer = layer_find(record->name + strlen(HEATMAP_PREFIX),
                                 record->name_size - strlen(HEATMAP_PREFIX));
    else if (item->layer == LAYER_USER &&
             event_names_try_add(&input->names, record->name) == NO_NAME)
        input_note_no_memory(input);
    return true;
}

bool input_decode(struct input *input, struct item *item)
{
    counters_start(&item->counters, item->module);
    bool is_sound = record_unpack(item->record, &item->counters, &item->spread);
    if (item->counters.entries.failed)
        return input_note_no_memory(input);
    return is_sound || log_reader_reject(input->reader, "a record's counters are malformed");
}

bool item_passes(const struct item *item, const struct filter *filter)
{
    return filter_takes_layer(filter, item->layer) &&
           filter_takes_ranks(filter, item->record->rank, item->record->rank) &&
           filter_takes_file(filter, item->record->name, item->record->flags);
}
