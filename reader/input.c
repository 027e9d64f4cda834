#include "reader/input.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/output/place.h"
#include "common/spool/harvest.h"
#include "common/sys.h"
#include "util/print.h"

static bool exists_beside(const char *log, const char *suffix)
{
    char path[PATH_MAX];
    return !access(place_beside(path, log, suffix), F_OK);
}

struct merging {
    struct merger *merger;
    bool is_whole;
};

static void note_failure(struct merging *merging, const char *path, const struct error *error)
{
    complain("%s: %s", path, error->text);
    merging->is_whole = false;
}

static void add_piece(const char *path, const char *name, void *context)
{
    struct merging *merging = context;
    struct error error;
    (void)name;
    if (!merger_add_piece(merging->merger, path, &error))
        note_failure(merging, path, &error);
}

/* In a shared directory, anybody could put pieces beside a log. */
static bool has_pieces(const char *log)
{
    char path[PATH_MAX];
    struct stat pieces, own;
    return !lstat(place_beside(path, log, PIECES_SUFFIX), &pieces) && S_ISDIR(pieces.st_mode) &&
           (stat(log, &own) || own.st_uid == pieces.st_uid);
}

bool input_merge(struct merger *merger, const char *path)
{
    struct merging merging = {merger, true};
    struct error error;
    char pieces[PATH_MAX];
    if ((!has_pieces(path) || exists_beside(path, "")) && !merger_add_log(merger, path, &error))
        note_failure(&merging, path, &error);
    place_beside(pieces, path, PIECES_SUFFIX);
    int result = has_pieces(path) ? sys_list(pieces, add_piece, &merging) : 0;
    if (result)
        complain("%s: %s", pieces, strerror(-result));
    return merging.is_whole && !result;
}

static struct log_reader *open_with_pieces(struct input *input, struct error *error)
{
    struct merger *merger = needed(merger_create());
    input->has_damaged_part = !input_merge(merger, input->path);
    trace_sources_list_logs(&merger->traces, &input->parts);
    trace_sources_free(&merger->traces);
    int fd = (int)SYS(SYS_memfd_create, "iosonde", 0);
    int result = merger->schema ? merger_write(merger, fd, CODEC_NONE) : -ENODATA;
    merger_destroy(merger);
    if (!result)
        return log_reader_adopt(fd, error);
    sys_close(fd);
    error_set(error, "cannot join its pieces: %s", strerror(-result));
    return NULL;
}

static bool has_only_started(const char *path)
{
    return text_ends_with(path, PARTIAL_SUFFIX) ||
           (!exists_beside(path, "") && exists_beside(path, PARTIAL_SUFFIX));
}

bool input_open(struct input *input, const char *path)
{
    struct error error;
    *input = (struct input){.path = path};
    input->has_not_ended = has_only_started(path);
    if (input->has_not_ended && !has_pieces(path))
        error_set(&error, "there is no log yet: the job is still running, or it was killed. Either "
                          "way, run 'iosonde recover' on each of its nodes");
    else if (has_pieces(path))
        input->reader = open_with_pieces(input, &error);
    else if ((input->reader = log_reader_open(path, &error)))
        buffer_append(&input->parts, path, strlen(path) + 1);
    if (!input->reader)
        complain("%s: %s", path, error.text);
    return input->reader;
}

bool input_is_not(const struct input *input, const char *path)
{
    struct stat a, b;
    if (stat(input->path, &a) || stat(path, &b) || a.st_dev != b.st_dev || a.st_ino != b.st_ino)
        return true;
    complain("%s is the log itself", path);
    return false;
}

void input_note_damage(struct input *input, const char *part, const struct error *damage)
{
    if (!input->has_damaged_part)
        complain("%s: %s; the output lacks what could not be read", part, damage->text);
    input->has_damaged_part = true;
}

int input_close(struct input *input)
{
    print_flush();
    if (input->reader->damaged)
        input_note_damage(input, input->path, &input->reader->damage);
    log_reader_close(input->reader);
    buffer_free(&input->parts);
    return input->has_damaged_part ? EXIT_FAILURE : EXIT_SUCCESS;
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
    return true;
}

bool input_decode(struct input *input, struct item *item)
{
    counters_start(&item->counters, item->module);
    return record_unpack(item->record, &item->counters, &item->spread) ||
           log_reader_reject(input->reader, "a record's counters are malformed");
}

bool item_passes(const struct item *item, const struct filter *filter)
{
    return filter_takes_layer(filter, item->layer) &&
           filter_takes_ranks(filter, item->record->rank, item->record->rank) &&
           filter_takes_file(filter, item->record->name, item->record->flags);
}
