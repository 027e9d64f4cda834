#include "common/output/merger.h"

#include "common/spool/calls.h"
#include "common/spool/harvest.h"
#include "common/sys.h"

struct merger *merger_create(void)
{
    return sys_allocate(sizeof(struct merger));
}

void merger_destroy(struct merger *merger)
{
    if (!merger)
        return;
    job_free(&merger->job);
    buffer_free(&merger->folded);
    schema_destroy(merger->schema);
    record_set_free(&merger->records);
    trace_sources_free(&merger->traces);
    sys_release(merger, sizeof *merger);
}

bool merger_use_schema(struct merger *merger, const char *text, size_t size, struct error *error)
{
    if (!merger->schema)
        merger->records.schema = merger->schema = schema_parse(text, size, error);
    return merger->schema;
}

static bool accepts(struct merger *merger, const struct schema *schema, struct error *error)
{
    return merger_use_schema(merger, schema->source.data, schema->source.size, error) &&
           (schema_equal(merger->schema, schema) ||
            error_set(error, "it has other counters: another version of iosonde wrote it"));
}

static bool add_head(struct merger *merger, const struct log_reader *reader, const char *path,
                     struct error *error)
{
    if (!accepts(merger, reader->schema, error))
        return false;
    job_merge(&merger->job, &reader->job);
    if (reader->job.figures.value[JOB_EVENTS])
        trace_sources_add_log(&merger->traces, path);
    return true;
}

bool merger_add_head(struct merger *merger, const struct log_reader *reader, const char *path,
                     struct error *error)
{
    buffer_append(&merger->folded, reader->job.parts.data, reader->job.parts.size);
    return add_head(merger, reader, path, error);
}

static bool add_reader(struct merger *merger, struct log_reader *reader, const char *path,
                       bool is_piece, struct error *error)
{
    if (!(is_piece ? add_head : merger_add_head)(merger, reader, path, error))
        return false;
    for (const struct record *record; (record = log_reader_next(reader));)
        record_set_add(&merger->records, record);
    if (reader->damaged)
        *error = reader->damage;
    return !reader->damaged;
}

static bool add_file(struct merger *merger, const char *path, bool is_piece, struct error *error)
{
    struct log_reader *reader = log_reader_open(path, error);
    bool is_held =
        reader && is_piece && job_parts_hold(&merger->folded, job_own_part(&reader->job));
    bool whole = is_held || (reader && add_reader(merger, reader, path, is_piece, error));
    log_reader_close(reader);
    merger->job.figures.value[JOB_LOST] += !whole;
    return whole;
}

bool merger_add_log(struct merger *merger, const char *path, struct error *error)
{
    return add_file(merger, path, false, error);
}

bool merger_add_piece(struct merger *merger, const char *path, struct error *error)
{
    return add_file(merger, path, true, error);
}

bool merger_add_spool(struct merger *merger, const struct spool *spool, const char *directory,
                      struct error *error)
{
    struct job_figures *figures = &merger->job.figures;
    const struct spool_header *header = spool->view.header;
    if (!accepts(merger, spool->layout, error)) {
        figures->value[JOB_LOST]++;
        return false;
    }
    job_merge(&merger->job, &spool->job);
    spool_harvest(spool->view, spool->layout, !header->continues, &merger->records, figures);
    trace_sources_add_spool(&merger->traces, spool->view, directory, figures);
    if (!header->is_retired)
        spool_add_open_calls(spool->view, &merger->job);
    figures->value[JOB_UNFINISHED] += !header->continues && !header->is_finished;
    figures->value[JOB_LOST] += header->torn;
    return true;
}

static bool is_one_rank(const struct record_set *records)
{
    struct record_walk first = {0};
    record_set_step(records, &first);
    RECORD_SET_EACH (walk, records)
        if (walk.record.rank != first.record.rank)
            return false;
    return true;
}

struct reduction {
    struct record_set shared; /* what an MPI job has reduced already */
    struct record_set rest;
    struct log_writer writer;
};

static void reduce(struct reduction *reduction, const struct record_set *records)
{
    reduction->shared.schema = reduction->rest.schema = records->schema;
    reduction->shared.scope = reduction->rest.scope = ACROSS_RANKS;
    RECORD_SET_EACH (walk, records)
        if (walk.record.rank == SHARED_RANK)
            record_set_add(&reduction->shared, &walk.record);
    RECORD_SET_EACH (walk, records)
        if (walk.record.rank != SHARED_RANK &&
            !record_set_add_to_shared(&reduction->shared, &walk.record))
            record_set_add(&reduction->rest, &walk.record);
}

int merger_write(struct merger *merger, int fd, enum codec codec)
{
    struct reduction *reduction = sys_allocate(sizeof *reduction);
    if (!reduction)
        return -ENOMEM;
    bool is_reduced = is_one_rank(&merger->records);
    if (!is_reduced)
        reduce(reduction, &merger->records);
    struct job job = merger->job;
    job.figures.value[JOB_LOST] +=
        merger->records.lost + reduction->shared.lost + reduction->rest.lost;
    struct log_writer *writer = &reduction->writer;
    writer->codec = codec;
    log_writer_begin(writer, fd, &job, merger->schema);
    log_writer_add_set(writer, &reduction->shared);
    log_writer_add_set(writer, is_reduced ? &merger->records : &reduction->rest);
    trace_sources_write(&merger->traces, writer);
    int result = log_writer_end(writer);
    log_writer_free(writer);
    record_set_free(&reduction->shared);
    record_set_free(&reduction->rest);
    sys_release(reduction, sizeof *reduction);
    return result;
}
