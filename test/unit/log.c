/* Records come back as they went in: through the coder, and through a log with each codec. */
#include <sys/mman.h>

#include "common/log/reader.h"
#include "common/log/writer.h"
#include "model.h"

enum { RECORDS = 3000 };

static struct record records[RECORDS];

/* Part of the text before it, and then any bytes. */
static char *random_text(const char *last, size_t limit)
{
    size_t size = random_below(random_below(20) ? min_u64(limit, 80) + 1 : limit + 1);
    size_t kept = min_u64(random_below(strlen(last) + 1), size);
    char *text = memcpy(calloc(size + 1, 1), last, kept);
    for (size_t i = kept; i < size; i++)
        text[i] = (char)(1 + random_below(255));
    return text;
}

static void make_record(struct record *record, const struct record *last)
{
    static struct counters counters;
    static struct model ignored;
    struct buffer body = {0};
    struct spread spread = spread_of_rank((struct rank_share){1, 2, 3});
    *record =
        record_named(random_text(last->name, MAX_NAME_SIZE), (int)(random_magnitude() >> 33) - 1,
                     random_below(the_schema()->module_count));
    record->fs_type = random_text(last->fs_type, MAX_FS_TYPE_SIZE);
    record->fs_type_size = strlen(record->fs_type);
    record->mount_size = random_below(record->name_size + 1);
    record->flags = random_below(RECORD_INCOMPLETE << 1);
    counters_start(&counters, &the_schema()->modules[record->module]);
    add_random(&counters, &ignored, random_below(60));
    record_pack(record, &counters, &spread, &body);
}

static bool are_equal(const struct record *a, const struct record *b)
{
    return a && a->id == b->id && a->time_base == b->time_base && a->rank == b->rank &&
           a->module == b->module && a->flags == b->flags && a->mount_size == b->mount_size &&
           !strcmp(a->name, b->name) && !strcmp(a->fs_type, b->fs_type) &&
           a->body_size == b->body_size && !memcmp(a->body, b->body, b->body_size);
}

static bool survive_the_coder(void)
{
    static struct record_coder encoder, decoder;
    struct buffer bytes = {0};
    bool survive = true;
    for (size_t i = 0; i < RECORDS; i++)
        record_encode(&encoder, &records[i], &bytes);
    struct cursor in = cursor_over(bytes.data, bytes.size);
    for (size_t i = 0; i < RECORDS; i++)
        survive &= are_equal(record_decode(&decoder, &in, the_schema()), &records[i]);
    survive &= !record_decode(&decoder, &in, the_schema()) && !in.failed;
    buffer_free(&bytes);
    return survive;
}

static int write_log(enum codec codec, const struct job *job)
{
    struct log_writer writer = {.codec = codec};
    log_writer_begin(&writer, memfd_create("log", 0), job, the_schema());
    for (size_t i = 0; i < RECORDS; i++)
        log_writer_add(&writer, &records[i]);
    int failure = log_writer_end(&writer);
    log_writer_free(&writer);
    return failure ? -1 : writer.fd;
}

static bool survive_a_log(enum codec codec)
{
    struct job job = {.figures.value = {[JOB_START] = 5, [JOB_END] = 9, [JOB_RANKS] = 3}};
    struct error error;
    job_set_fact(&job, "command", "a=b \t\xff");
    struct log_reader *reader = log_reader_adopt(write_log(codec, &job), &error);
    bool survive = reader && schema_equal(reader->schema, the_schema()) &&
                   !memcmp(&reader->job.figures, &job.figures, sizeof job.figures) &&
                   !strcmp(job_fact(&reader->job, "command"), job_fact(&job, "command"));
    for (size_t i = 0; survive && i < RECORDS; i++)
        survive =
            are_equal(log_reader_next(reader), &records[i]) && (i || reader->chunk.codec == codec);
    survive = survive && !log_reader_next(reader) && !reader->damaged;
    log_reader_close(reader);
    job_free(&job);
    return survive;
}

static bool is_a_table(const char *text)
{
    struct error error;
    struct schema *schema = schema_parse(text, strlen(text), &error);
    schema_destroy(schema);
    return schema;
}

/* A log would get the records of such a module, but not its rows. */
static bool refuses_a_module_after_fields(void)
{
    static char text[1 << 17];
    snprintf(text, sizeof text, "%.*s\nmodule\tLATE\tLATE\t\n", (int)builtin_schema_size,
             builtin_schema);
    return is_a_table(strstr(text, "module\tLATE")) && !is_a_table(text);
}

int main(void)
{
    const struct record first = record_named("", 0, 0);
    for (size_t i = 0; i < RECORDS; i++)
        make_record(&records[i], i ? &records[i - 1] : &first);
    ok(survive_the_coder(), "records survive the coder");
    ok(survive_a_log(CODEC_NONE), "and a log that is not compressed");
    ok(survive_a_log(CODEC_ZLIB), "and zlib");
    ok(survive_a_log(CODEC_BZIP2), "and bzip2");
    ok(refuses_a_module_after_fields(), "a spool's table declares nothing after its fields");
    return done_testing();
}
