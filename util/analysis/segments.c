/* A first pass over a rank counts its segments, which gives each its line. A second puts them in
 * that order. If they are many, each goes to its batch's place in a temporary file, and finds its
 * line when the batch is read back. */
#include "util/analysis/segments.h"

#include <errno.h>

#include "common/hash.h"
#include "common/index.h"
#include "common/sys.h"
#include "util/output/print.h"

enum { BATCH = 1 << 18, STEP = 512 };

/* The segments of one batch that are on their way to the temporary file. */
struct outbox {
    size_t waiting, stored;
    struct dxt_segment segments[STEP];
};

struct group {
    uint64_t id, counts[DIRECTIONS], next_line[DIRECTIONS];
    size_t name_at, fs_type_at, host_at; /* in the texts */
    uint16_t mount_size;
};

struct sorter {
    struct stream *stream;
    const struct segment_sink *sink;
    enum layer layer;
    int32_t rank;
    struct buffer groups, texts, batch, outboxes;
    struct index index;
    uint64_t lines;
    int overflow; /* the temporary file, or -1 */
    unsigned layers_seen;
};

static const struct event *next_transfer(struct sorter *sorter)
{
    for (const struct event *event; (event = stream_next(sorter->stream));) {
        if (event->file->flags & RECORD_SYSTEM ||
            (event->movement != MOVED_READ && event->movement != MOVED_WRITTEN))
            continue;
        sorter->layers_seen |= BIT(event->function->layer);
        if (event->function->layer == sorter->layer)
            return event;
    }
    return NULL;
}

static size_t keep_text(struct sorter *sorter, const char *text)
{
    size_t at = sorter->texts.size, size = strlen(text) + 1;
    memcpy(array_add(&sorter->texts, size), text, size);
    return at;
}

static struct group *find_group(struct sorter *sorter, const struct event *event)
{
    const char *name = event_file_name(event);
    uint64_t id = hash_bytes(name, event->file->name_size);
    struct index_search search = index_search(&sorter->index, id);
    for (uint32_t number; (number = index_next(&search));) {
        struct group *group = (struct group *)sorter->groups.data + number - 1;
        if (group->id == id && !strcmp(sorter->texts.data + group->name_at, name))
            return group;
    }
    struct group *group = array_add(&sorter->groups, sizeof *group);
    group->id = id;
    group->name_at = keep_text(sorter, name);
    group->fs_type_at = keep_text(sorter, event->file->fs_type);
    group->host_at = keep_text(sorter, event->decoder->host);
    group->mount_size = event->file->mount_size;
    if (!index_insert(&sorter->index, id, sorter->index.count + 1))
        needed(NULL);
    return group;
}

static struct group *group_of(struct sorter *sorter, const struct event *event)
{
    if (!event->file->note) {
        const struct group *group = find_group(sorter, event);
        event->file->note = 1 + (uint32_t)(group - (struct group *)sorter->groups.data);
    }
    return (struct group *)sorter->groups.data + event->file->note - 1;
}

static void count_lines(struct sorter *sorter)
{
    sorter->groups.size = sorter->texts.size = sorter->lines = 0;
    index_clear(&sorter->index);
    stream_restart(sorter->stream, sorter->rank);
    for (const struct event *event; (event = next_transfer(sorter));)
        group_of(sorter, event)->counts[event->movement - MOVED_READ]++;
    for (size_t i = 0; i < sorter->index.count; i++) {
        struct group *group = (struct group *)sorter->groups.data + i;
        group->next_line[WRITING] = sorter->lines;
        group->next_line[READING] = sorter->lines + group->counts[WRITING];
        sorter->lines += group->counts[WRITING] + group->counts[READING];
    }
}

static bool fail_with_file(long result)
{
    complain("cannot use a temporary file in TMPDIR: %s", strerror((int)-result));
    return false;
}

static bool empty_outbox(struct sorter *sorter, size_t batch)
{
    struct outbox *outbox = (struct outbox *)sorter->outboxes.data + batch;
    if (sorter->overflow < 0)
        sorter->overflow = sys_open_temporary();
    if (sorter->overflow < 0)
        return fail_with_file(sorter->overflow);
    int result = sys_write_at(sorter->overflow, outbox->segments,
                              outbox->waiting * sizeof(struct dxt_segment),
                              (batch * BATCH + outbox->stored) * sizeof(struct dxt_segment));
    outbox->stored += outbox->waiting;
    outbox->waiting = 0;
    return !result || fail_with_file(result);
}

/* The first batch stays in memory. */
static bool place_segment(struct sorter *sorter, const struct dxt_segment *segment)
{
    if (segment->line >= sorter->lines) /* the log has changed under us */
        return fail_with_file(-ESTALE);
    if (segment->line < BATCH) {
        ((struct dxt_segment *)sorter->batch.data)[segment->line] = *segment;
        return true;
    }
    struct outbox *outbox = (struct outbox *)sorter->outboxes.data + segment->line / BATCH;
    outbox->segments[outbox->waiting++] = *segment;
    return outbox->waiting < STEP || empty_outbox(sorter, segment->line / BATCH);
}

static bool place_segments(struct sorter *sorter)
{
    size_t batches = (sorter->lines + BATCH - 1) / BATCH;
    sorter->batch.size = sorter->outboxes.size = 0;
    array_add(&sorter->batch, min_u64(sorter->lines, BATCH) * sizeof(struct dxt_segment));
    if (batches > 1)
        array_add(&sorter->outboxes, batches * sizeof(struct outbox));
    stream_restart(sorter->stream, sorter->rank);
    for (const struct event *event; (event = next_transfer(sorter));) {
        uint64_t line = group_of(sorter, event)->next_line[event->movement - MOVED_READ]++;
        if (!place_segment(sorter, &(struct dxt_segment){line, event->offset, event->bytes,
                                                         event->start_ns, event->end_ns}))
            return false;
    }
    for (size_t batch = 1; batch < batches; batch++)
        if (!empty_outbox(sorter, batch))
            return false;
    return true;
}

static bool load_batch(struct sorter *sorter, uint64_t first_line)
{
    struct dxt_segment segments[STEP];
    uint64_t end = min_u64(first_line + BATCH, sorter->lines);
    for (uint64_t line = first_line; line < end; line += STEP) {
        size_t count = min_u64(STEP, end - line), size = count * sizeof *segments;
        long got = sys_read_at(sorter->overflow, segments, size, line * sizeof *segments);
        if (got != (long)size)
            return fail_with_file(got < 0 ? got : -EIO);
        for (size_t i = 0; i < count; i++)
            ((struct dxt_segment *)sorter->batch.data)[segments[i].line % BATCH] = segments[i];
    }
    return true;
}

static const struct dxt_segment *take_segment(struct sorter *sorter, uint64_t line)
{
    if (line && line % BATCH == 0 && !load_batch(sorter, line))
        return NULL;
    return (const struct dxt_segment *)sorter->batch.data + line % BATCH;
}

static bool give_group(struct sorter *sorter, const struct group *group, uint64_t *line)
{
    const struct segment_sink *sink = sorter->sink;
    const char *texts = sorter->texts.data;
    sink->start_group(sink->context,
                      &(struct segment_group){texts + group->name_at,
                                              texts + group->fs_type_at,
                                              texts + group->host_at,
                                              group->mount_size,
                                              sorter->layer,
                                              sorter->rank,
                                              {group->counts[READING], group->counts[WRITING]}});
    for (enum direction way = DIRECTIONS; way--;) {
        for (uint64_t number = 0; number < group->counts[way]; number++) {
            const struct dxt_segment *segment = take_segment(sorter, (*line)++);
            if (!segment)
                return false;
            sink->take(sink->context, way, number, segment);
        }
    }
    return true;
}

static bool give_rank(struct sorter *sorter)
{
    uint64_t line = 0;
    count_lines(sorter);
    bool is_whole = !sorter->lines || place_segments(sorter);
    for (size_t i = 0; is_whole && i < sorter->index.count; i++)
        is_whole = give_group(sorter, (const struct group *)sorter->groups.data + i, &line);
    return is_whole;
}

bool segments_give(struct stream *stream, const struct segment_sink *sink)
{
    static const enum layer modules[] = {LAYER_POSIX, LAYER_MPIIO};
    struct sorter sorter = {stream, sink, .overflow = -1, .layers_seen = BIT(LAYER_POSIX)};
    bool is_whole = true;
    for (size_t i = 0; i < COUNT_OF(modules) && sorter.layers_seen & BIT(modules[i]); i++) {
        sorter.layer = modules[i];
        sorter.rank = -1;
        while (is_whole && (sorter.rank = stream_rank_after(stream, sorter.rank)) != EVERY_RANK)
            is_whole = give_rank(&sorter);
    }
    sys_close(sorter.overflow);
    buffer_free(&sorter.groups);
    buffer_free(&sorter.texts);
    buffer_free(&sorter.batch);
    buffer_free(&sorter.outboxes);
    index_free(&sorter.index);
    return is_whole;
}
