/* iosonde convert: a copy of a log that is recompressed, cut or anonymised. */
#include "common/output/place.h"
#include "reader/gaps.h"
#include "util/command.h"
#include "util/convert/chunks.h"
#include "util/input/own_settings.h"
#include "util/output/print.h"

struct conversion {
    const struct request *request;
    const char *output;
    struct input input;
    struct gaps gaps;
    struct job job;
    struct log_writer writer;
    bool loses_lists;
};

static uint64_t cut_of(const struct filter *filter)
{
    return (filter->layers ? CUT_BY_LAYER : 0) | (filter->ranks.size ? CUT_BY_RANK : 0) |
           (filter->files.size ? CUT_BY_FILE : 0) |
           (filter->from_ns || filter->has_end ? CUT_BY_TIME : 0) |
           (filter->functions.size ? CUT_BY_FUNCTION : 0);
}

/* A log that is cut again lists both sets of filters. */
static void note_filters(struct job *job, const struct job *old, const struct filter *filter)
{
    struct buffer text = {0};
    buffer_printf(&text, *job_fact(old, "cut_by") ? " %s, then" : "%s", job_fact(old, "cut_by"));
    filter_describe_records(filter, &text);
    filter_describe_functions(filter, &text);
    if (filter->from_ns)
        buffer_printf(&text, " --from %.12g", (double)filter->from_ns / 1e9);
    if (filter->has_end)
        buffer_printf(&text, " --to %.12g", (double)filter->to_ns / 1e9);
    job_set_fact(job, "cut_by", buffer_text(&text) + 1);
    buffer_free(&text);
}

/* Darshan's records of these end in lists, for which ours have no counters. */
static bool has_lists(const struct module *module)
{
    return text_is_among(module->label, strlen(module->label), "|LUSTRE|MDHIM|");
}

/* The job comes first in a log, so one pass must find what it has to say. */
static void describe_job(struct conversion *conversion)
{
    const struct filter *filter = &conversion->request->filter;
    struct input *input = &conversion->input;
    const struct job *old = &input->reader->job;
    struct job *job = &conversion->job;
    uint64_t *figure = job->figures.value;
    struct item item = {0};
    gaps_start(&conversion->gaps, input, filter);
    while (input_next(input, &item))
        if (gaps_admit(&conversion->gaps, input, &item) && input->reader->foreign)
            conversion->loses_lists |= has_lists(item.module);
    counters_free(&item.counters);
    log_reader_rewind(input->reader);

    job_merge(job, old);
    if (cut_of(filter)) { /* of two facts with one key, the first counts */
        job->facts.size = 0;
        note_filters(job, old, filter);
        buffer_append(&job->facts, old->facts.data, old->facts.size);
    }
    figure[JOB_CUT] |= cut_of(filter) | gaps_hidden_by_cut(&conversion->gaps);
    figure[JOB_EVENTS] = chunks_count_events(input, filter);
    if (input_met_damage(input))
        figure[JOB_LOST] = max_u64(figure[JOB_LOST], 1);
}

static void write_anonymous(struct conversion *conversion, int fd)
{
    const struct filter *filter = &conversion->request->filter;
    struct schema *schema = anonymous_schema(&conversion->input);
    struct aliases aliases;
    struct job job = {0};
    aliases_start(&aliases, &conversion->input.names);
    anonymize_job(&job, &conversion->job, &aliases);
    log_writer_begin(&conversion->writer, fd, &job, schema);
    anonymize_records(&conversion->input, filter, &aliases, schema, &conversion->writer);
    struct recoder *recoder = recoder_create(&conversion->writer, &aliases, NULL);
    chunks_write(&conversion->input, filter, recoder, &conversion->writer);
    recoder_destroy(recoder);
    job_free(&job);
    aliases_free(&aliases);
    schema_destroy(schema);
}

/* The rank that gave an annotation's id its name may have been cut out. */
static void copy_records(struct conversion *conversion)
{
    const struct filter *filter = &conversion->request->filter;
    struct item item = {0};
    while (input_next(&conversion->input, &item)) {
        if (!item_passes(&item, filter) || !input_decode(&conversion->input, &item))
            continue;
        struct record record = *item.record;
        if (item.layer == LAYER_USER && filter_is_set(filter)) {
            record.name = event_names_resolve(&conversion->input.names, record.name);
            record.name_size = (uint16_t)strlen(record.name);
        }
        log_writer_add(&conversion->writer, &record);
    }
    counters_free(&item.counters);
}

static void write_copy(struct conversion *conversion, int fd)
{
    const struct filter *filter = &conversion->request->filter;
    struct input *input = &conversion->input;
    struct recoder *recoder = recoder_create(&conversion->writer, NULL, &conversion->input.names);
    bool keeps_chunks = !cut_of(filter) && !input->has_damaged_part;
    log_writer_begin(&conversion->writer, fd, &conversion->job, input->reader->schema);
    copy_records(conversion);
    chunks_write(input, filter, keeps_chunks ? NULL : recoder, &conversion->writer);
    recoder_destroy(recoder);
}

static bool write_log(struct conversion *conversion)
{
    static struct draft draft;
    const char *path = conversion->output;
    describe_job(conversion);
    draft_open(&draft, path, job_new_part());
    if (draft.fd >= 0 && request_has(conversion->request, OPTION_ANONYMIZE))
        write_anonymous(conversion, draft.fd);
    else if (draft.fd >= 0)
        write_copy(conversion, draft.fd);
    int result = draft.fd < 0 ? draft.fd : log_writer_end(&conversion->writer);
    if ((result = draft_finish(&draft, result, path, DRAFT_AS_NEW_LOG)))
        complain("could not write %s: %s", path, strerror(-result));
    else if (conversion->loses_lists)
        complain("%s lacks Lustre's layouts and targets, or MDHIM's servers. Keep %s for those",
                 path, conversion->input.path);
    log_writer_free(&conversion->writer);
    job_free(&conversion->job);
    gaps_free(&conversion->gaps);
    return !result;
}

/* Readers would add an earlier log's pieces to the new one. */
static bool is_free(const char *log, const char *suffix)
{
    char path[PATH_MAX];
    struct stat status;
    if (lstat(place_beside(path, log, suffix), &status))
        return true;
    complain("%s exists already", path);
    return false;
}

static bool can_convert(const struct conversion *conversion)
{
    const struct request *request = conversion->request;
    if (!codec_is_available(conversion->writer.codec)) {
        complain("this installation lacks bzip2");
        return false;
    }
    if (cut_of(&request->filter) & CUT_ONLY_EVENTS &&
        !job_is_traced(&conversion->input.reader->job)) {
        complain("%s has no trace, and its counters cannot be cut by time or function",
                 conversion->input.path);
        return false;
    }
    return input_is_not(&conversion->input, conversion->output) &&
           is_free(conversion->output, "") && is_free(conversion->output, PIECES_SUFFIX);
}

static int convert(const struct request *request)
{
    static struct conversion conversion;
    conversion.output = request->output ? request->output : request->operands[1];
    if (!conversion.output || (request->output && request->operands[1])) {
        complain("give one LOG and -o PATH; see 'iosonde convert --help'");
        return STATUS_USAGE;
    }
    conversion.request = request;
    conversion.writer.codec = request_has(request, OPTION_COMPRESS)
                                  ? request->codec
                                  : own_settings(false)->value[SET_COMPRESS].number;
    if (!input_open(&conversion.input, request->operands[0]))
        return STATUS_FAILED;
    bool is_written = can_convert(&conversion) && write_log(&conversion);
    return input_close(&conversion.input) || !is_written ? STATUS_FAILED : STATUS_DONE;
}

const struct command convert_command = {
    .name = "convert",
    .purpose = "copy a log: recompressed, cut or anonymised",
    .operands = "LOG",
    .least_operands = 1,
    .most_operands = 2,
    .options = BIT(OPTION_OUTPUT) | BIT(OPTION_COMPRESS) | BIT(OPTION_ANONYMIZE) | FILTER_OPTIONS |
               TRACE_FILTER_OPTIONS,
    .details = "Writes LOG and its pieces as one new log, at the path that -o gives. A log that\n"
               "was cut says so to every reader. --function, --from and --to cut only the trace.",
    .examples = "  iosonde convert --anonymize -o public.iosonde job.iosonde\n"
                "  iosonde convert --compress bzip2 -o small.iosonde job.iosonde\n"
                "  iosonde convert --file '*.h5' --from 60 --to 90 -o part.iosonde job.iosonde\n",
    .run = convert,
};
