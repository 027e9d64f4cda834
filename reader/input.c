#include "reader/input.h"

#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/output/place.h"
#include "common/spool/harvest.h"
#include "common/sys.h"
#include "common/text.h"
#include "reader/darshan/darshan.h"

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

void input_join(struct input *input, struct merger *merger)
{
    const char *path = input->path;
    struct error error;
    char pieces[PATH_MAX];
    if ((!has_pieces(path) || exists_beside(path, "")) && !merger_add_log(merger, path, &error))
        note_problem(input, path, error.text);
    place_beside(pieces, path, PIECES_SUFFIX);
    int result =
        has_pieces(path) ? sys_list(pieces, add_piece, &(struct merging){input, merger}) : 0;
    if (result)
        note_problem(input, pieces, strerrordesc_np(-result));
}

static int write_joined(struct input *input, int fd)
{
    struct merger *merger = merger_create();
    if (!merger)
        return -ENOMEM;
    input_join(input, merger);
    trace_sources_list_logs(&merger->traces, &input->parts);
    input->parts.failed |= merger->traces.files.failed;
    trace_sources_free(&merger->traces);
    int result = merger->schema ? merger_write(merger, fd, CODEC_NONE) : -ENODATA;
    merger_destroy(merger);
    return result;
}

static struct log_reader *open_with_pieces(struct input *input, struct error *error)
{
    int fd = (int)SYS(SYS_memfd_create, "iosonde", MFD_CLOEXEC);
    int result = fd < 0 ? fd : write_joined(input, fd);
    if (!result)
        return log_reader_adopt(fd, error);
    sys_close(fd);
    error_set(error, "cannot join its pieces: %s", strerrordesc_np(-result));
    return NULL;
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
    const struct record *record = item->record = log_reader_next(input->reader);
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
