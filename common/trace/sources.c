#include "common/trace/sources.h"

#include <limits.h>
#include <stdio.h>
#include <unistd.h>

#include "common/log/reader.h"
#include "common/spool/spool.h"
#include "common/sys.h"
#include "common/trace/encoder.h"

struct trace_file {
    struct clock_scale scale;
    uint64_t spill_size; /* 0 for a log */
    int32_t rank;
    uint32_t size; /* of this struct with its path */
    char path[];
};

#define TRACE_FILES_EACH(file, sources)                                         \
    for (const struct trace_file *file = (const void *)(sources)->files.data;   \
         (const char *)(file) != (sources)->files.data + (sources)->files.size; \
         (file) = (const void *)((const char *)(file) + (file)->size))

static const struct trace_file *add_file(struct trace_sources *sources, struct trace_file file,
                                         const char *directory, const char *name)
{
    file.size = (uint32_t)round_up(sizeof file + strlen(directory) + strlen(name) + 2, 8);
    struct trace_file *room = buffer_reserve(&sources->files, file.size);
    if (!room)
        return NULL;
    *room = file;
    stpcpy(stpcpy(stpcpy(room->path, directory), *directory ? "/" : ""), name);
    sources->files.size += file.size;
    return room;
}

void trace_sources_add_log(struct trace_sources *sources, const char *path)
{
    add_file(sources, (struct trace_file){0}, "", path);
}

void trace_sources_list_logs(const struct trace_sources *sources, struct buffer *paths)
{
    TRACE_FILES_EACH (file, sources)
        if (!file->spill_size)
            buffer_append(paths, file->path, strlen(file->path) + 1);
}

/* Gives the chunk its rank, and its times in nanoseconds. */
static void place_chunk(char *chunk, int32_t rank, const struct clock_scale *scale)
{
    struct chunk_header header;
    memcpy(&header, chunk, sizeof header);
    header.lowest_rank = header.highest_rank = rank < 0 ? 0 : rank;
    header.earliest_ns = scale_moment(scale, header.earliest_ns);
    header.latest_ns = scale_moment(scale, header.latest_ns);
    header.checksum = chunk_header_checksum(&header);
    memcpy(chunk, &header, sizeof header);
}

static void add_spill(struct trace_sources *sources, const struct spool_header *header,
                      uint64_t size, const char *directory, struct job_figures *figures)
{
    struct trace_file spill = {header->scale, size, header->rank, 0};
    const struct trace_file *file =
        spool_names_spill(header) ? add_file(sources, spill, directory, header->spill_name) : NULL;
    struct stat status = {0};
    if (file && !sys_lstat(file->path, &status) && S_ISREG(status.st_mode) &&
        status.st_uid == geteuid() && (uint64_t)status.st_size >= size) {
        figures->value[JOB_EVENTS] += header->spilled_events;
        return;
    }
    sources->files.size -= file ? file->size : 0;
    figures->value[JOB_DROPPED_EVENTS] += header->spilled_events;
}

struct unspilled {
    struct trace_sources *sources;
    struct trace_encoder *encoder;
    struct spool_view view;
    uint64_t spill_size;
    struct job_figures *figures;
};

static void add_block(struct unspilled *from, const struct trace_block *block)
{
    struct buffer *chunks = &from->sources->chunks;
    uint64_t *figure = from->figures->value;
    if (!block || !block->used ||
        (block->spilled_until && block->spilled_until <= from->spill_size))
        return;
    if (!from->encoder)
        from->encoder = trace_encoder_create();
    const struct buffer *chunk =
        from->encoder ? trace_encode(from->encoder, from->view, block) : NULL;
    if (!chunk || !buffer_append(chunks, chunk->data, chunk->size)) {
        figure[JOB_DROPPED_EVENTS] += block->count;
        return;
    }
    char *added = chunks->data + chunks->size - chunk->size;
    uint64_t end_ns;
    place_chunk(added, from->view.header->rank, &from->view.header->scale);
    memcpy(&end_ns, added + offsetof(struct chunk_header, latest_ns), sizeof end_ns);
    figure[JOB_END] = max_u64(figure[JOB_END], end_ns);
    figure[JOB_EVENTS] += block->count;
}

/* The older goes first, since a reader takes events of one tick in the order of their chunks. */
static void add_lane(struct unspilled *from, struct spool_view *view, const struct spool_lane *lane)
{
    const struct trace_block *first = spool_follow(view, &lane->blocks[0], sizeof *first);
    const struct trace_block *second = spool_follow(view, &lane->blocks[1], sizeof *second);
    bool is_reversed = first && second && second->turn < first->turn;
    add_block(from, is_reversed ? second : first);
    add_block(from, is_reversed ? first : second);
}

void trace_sources_add_spool(struct trace_sources *sources, struct spool_view view,
                             const char *directory, struct job_figures *figures)
{
    const struct spool_header *header = view.header;
    struct unspilled from = {sources, NULL, view, header->spill_size, figures};
    if (!header->is_traced)
        return;
    if (from.spill_size)
        add_spill(sources, header, from.spill_size, directory, figures);
    for (const struct spool_lane *lane = spool_follow(&view, &header->lanes, sizeof *lane); lane;
         lane = spool_follow(&view, &lane->next, sizeof *lane))
        add_lane(&from, &view, lane);
    figures->value[JOB_DROPPED_EVENTS] += header->dropped_events;
    figures->value[JOB_OVERWRITTEN_EVENTS] += header->overwritten_events;
    trace_encoder_destroy(from.encoder);
}

static int read_spilled_chunk(int fd, uint64_t offset, struct buffer *chunk)
{
    struct chunk_header header;
    if (sys_read_at(fd, &header, sizeof header, offset) != sizeof header ||
        header.checksum != chunk_header_checksum(&header) || header.stored_size > MAX_CHUNK_SIZE)
        return -EIO;
    size_t size = sizeof header + header.stored_size;
    chunk->size = 0;
    if (!buffer_reserve(chunk, size))
        return -ENOMEM;
    chunk->size = size;
    return sys_read_at(fd, chunk->data, size, offset) == (long)size ? 0 : -EIO;
}

static int write_spill(const struct trace_file *file, struct log_writer *writer)
{
    struct buffer chunk = {0};
    int fd = sys_open(file->path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK, 0), result = fd < 0 ? fd : 0;
    for (uint64_t offset = 0; !result && !writer->failure && offset < file->spill_size;
         offset += chunk.size) {
        if ((result = read_spilled_chunk(fd, offset, &chunk)))
            break;
        place_chunk(chunk.data, file->rank, &file->scale);
        log_writer_forward(writer, &chunk);
    }
    sys_close(fd);
    buffer_free(&chunk);
    return result;
}

/* Damage was noted when the log was added. */
static int write_log(const struct trace_file *file, struct log_writer *writer)
{
    struct error error;
    struct log_reader *reader = log_reader_open(file->path, &error);
    if (!reader)
        return -EIO;
    while (!writer->failure && log_reader_next_chunk(reader))
        if (reader->chunk.kind == CHUNK_EVENTS && log_reader_fetch(reader))
            log_writer_forward(writer, &reader->stored);
    log_reader_close(reader);
    return 0;
}

void trace_sources_write(const struct trace_sources *sources, struct log_writer *writer)
{
    int result = sources->files.failed ? -ENOMEM : 0;
    TRACE_FILES_EACH (file, sources)
        if (!result)
            result = file->spill_size ? write_spill(file, writer) : write_log(file, writer);
    if (sources->chunks.size)
        log_writer_forward(
            writer, &(struct buffer){.data = sources->chunks.data, .size = sources->chunks.size});
    if (!writer->failure)
        writer->failure = result;
}

void trace_sources_free(struct trace_sources *sources)
{
    buffer_free(&sources->files);
    buffer_free(&sources->chunks);
}
