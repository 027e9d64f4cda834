/* iosonde parse: every counter of every record. */
#include <inttypes.h>

#include "reader/public/objects.h"
#include "util/analysis/profile.h"
#include "util/command.h"
#include "util/output/encode.h"
#include "util/output/job_comments.h"
#include "util/output/json.h"
#include "util/output/print.h"

enum format { TEXT, CSV, JSON };

struct parser {
    enum format format;
    struct iosonde_log *log;

    /* A line is `before`, the counter's name, `between`, its number, and `after`. */
    struct buffer before, after;
    const char *between;
    size_t skipped; /* of `before`, in the next line only */

    struct counters totals[MAX_MODULES];
    struct spread over_ranks[LAYER_COUNT + 1];
};

ALWAYS_INLINE void print_number(void *context, const struct iosonde_counter *value)
{
    struct parser *parser = context;
    const struct buffer *before = &parser->before, *after = &parser->after;
    char *out = print_room(before->size + value->name_size + value->number_size + after->size + 8);
    out = put_bytes(out, before->data + parser->skipped, before->size - parser->skipped);
    out = put_bytes(out, value->name, value->name_size);
    for (const char *between = parser->between; *between; between++)
        *out++ = *between;
    out = put_bytes(out, value->number, value->number_size);
    buffer_commit(&printed, put_bytes(out, after->data, after->size));
    parser->skipped = 0;
}

static void print_value(void *context, const struct iosonde_counter *value)
{
    static void (*const append[])(struct buffer *, const char *) = {
        [TEXT] = text_append_escaped, [CSV] = append_csv_field, [JSON] = append_json_string};
    struct parser *parser = context;
    if (LIKELY(!value->is_text)) {
        print_number(parser, value);
        return;
    }
    struct buffer text = {0};
    append[parser->format](&text, value->number);
    print_number(parser, &(struct iosonde_counter){value->name, buffer_text(&text),
                                                   value->name_size, text.size, true});
    buffer_free(&text);
}

static void start_lines(struct parser *parser, const char *before, const char *between,
                        const char *after)
{
    parser->before.size = parser->after.size = 0;
    buffer_append_text(&parser->before, before);
    buffer_append_text(&parser->after, after);
    parser->between = between;
}

static void start_json_counters(struct parser *parser, const char *key)
{
    json_open(key, '{');
    start_lines(parser, ", \"", "\": ", "");
    parser->skipped = strlen(", ");
}

static const char *or_unknown(const char *text)
{
    return *text ? text : "UNKNOWN";
}

static void start_json_record(struct parser *parser, const struct iosonde_record *record)
{
    json_open(NULL, '{');
    json_text("module", iosonde_record_module(record));
    json_key("rank");
    print("%d, \"id\": \"%" PRIu64 "\"", iosonde_record_rank(record), iosonde_record_id(record));
    json_text("name", iosonde_record_name(record));
    json_text("mount", or_unknown(iosonde_record_mount(record)));
    json_text("fs_type", or_unknown(iosonde_record_fs_type(record)));
    start_json_counters(parser, "counters");
}

static void start_columns(struct parser *parser, const struct iosonde_record *record)
{
    const char *gap = parser->format == CSV ? "," : "\t";
    const char *texts[] = {iosonde_record_name(record), or_unknown(iosonde_record_mount(record)),
                           or_unknown(iosonde_record_fs_type(record))};
    start_lines(parser, "", gap, "");
    buffer_printf(&parser->before, "%s%s%d%s%" PRIu64 "%s", iosonde_record_module(record), gap,
                  iosonde_record_rank(record), gap, iosonde_record_id(record), gap);
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        buffer_append_text(&parser->after, gap);
        (parser->format == CSV ? append_csv_field : text_append_escaped)(&parser->after, texts[i]);
    }
    buffer_append_text(&parser->after, "\n");
}

static void print_record(struct parser *parser, const struct iosonde_record *record)
{
    (parser->format == JSON ? start_json_record : start_columns)(parser, record);
    iosonde_record_each_counter(record, print_value, parser);
    if (parser->format == JSON) {
        json_close('}');
        json_close('}');
    }
    print_pause();
}

static void print_modules(struct parser *parser)
{
    const char *module = NULL;
    for (const struct iosonde_record *record; (record = iosonde_log_next_record(parser->log));) {
        if (parser->format == TEXT && module != iosonde_record_module(record))
            print("#\n# %s module data\n#<module>\t<rank>\t<record id>\t<counter>\t<value>\t"
                  "<file name>\t<mount pt>\t<fs type>\n",
                  module = iosonde_record_module(record));
        print_record(parser, record);
    }
}

static void print_records(struct parser *parser)
{
    if (parser->format == CSV)
        print("module,rank,record_id,counter,value,name,mount,fs_type\n");
    if (parser->format == JSON)
        json_open("records", '[');
    print_modules(parser);
    if (parser->format == JSON)
        json_close(']');
}

static void add_to_totals(void *context, struct item *item)
{
    struct parser *parser = context;
    struct counters *total = &parser->totals[item->record->module];
    if (item->is_rank_totals && job_is_darshans(&parser->log->input.reader->job))
        return; /* it has no times to spread */
    if (item->is_rank_totals) {
        struct rank_cost cost = rank_cost_of(item);
        struct spread own =
            spread_of_rank((struct rank_share){(uint64_t)cost.rank, cost.time, rank_bytes(&cost)});
        spread_merge(&parser->over_ranks[item->layer], &own);
        return;
    }
    if (!total->module)
        counters_start(total, item->module);
    counters_add_all(total, &item->counters);
}

static void print_total(struct parser *parser, struct counters *total)
{
    const struct module *module = total->module;
    struct value_sink sink = parser->log->sink;
    sink.take = print_value;
    sink.context = parser;
    if (parser->format == JSON) {
        start_json_counters(parser, module->label);
    } else if (parser->format == CSV) {
        start_lines(parser, module->label, ",", "\n");
        buffer_append_text(&parser->before, ",");
    } else {
        print("#\n# %s module data\n", module->label);
        start_lines(parser, "total_", ": ", "\n");
    }
    values_of_counters(&sink, total);
    if (parser->over_ranks[module->layer].ranks)
        values_of_spread(&sink, module, &parser->over_ranks[module->layer]);
    if (parser->format == JSON)
        json_close('}');
    counters_free(total);
}

static void print_totals(struct parser *parser)
{
    log_survey(parser->log, add_to_totals, parser);
    if (parser->format == CSV)
        print("module,counter,value\n");
    if (parser->format == JSON)
        json_open("totals", '{');
    for (unsigned module = 0; module < MAX_MODULES; module++)
        if (parser->totals[module].module)
            print_total(parser, &parser->totals[module]);
    if (parser->format == JSON)
        json_close('}');
}

static void print_notices(struct parser *parser)
{
    const char *text;
    for (size_t i = 0; (text = iosonde_log_notice(parser->log, i, NULL)); i++) {
        if (parser->format == TEXT)
            print_comment("notice", text);
        else if (parser->format == CSV)
            complain("%s", text);
    }
    if (parser->format == JSON)
        json_notices(&parser->log->notices);
}

static int parse(const struct request *request)
{
    static struct parser parser;
    if (!(parser.log = log_open(request->operands[0])))
        return STATUS_FAILED;
    const struct job *job = &parser.log->input.reader->job;
    parser.format = request->format;
    if (request->mem_align && job_is_darshans(job))
        complain("--mem-align has no effect on a Darshan log, which has only the count for its own "
                 "MEM_ALIGNMENT");
    if (request->mem_align)
        parser.log->sink.mem_align = request->mem_align;
    log_use_filter(parser.log, &request->filter);
    if (parser.format == TEXT)
        print_job_comments(job);
    if (parser.format == JSON) {
        json_open(NULL, '{');
        json_job(job);
    }
    (request_has(request, OPTION_TOTAL) ? print_totals : print_records)(&parser);
    print_notices(&parser);
    if (parser.format == JSON)
        json_close('}');
    return log_close(parser.log);
}

const struct command parse_command = {
    .name = "parse",
    .purpose = "print every counter of every record",
    .operands = "LOG",
    .least_operands = 1,
    .most_operands = 1,
    .options = BIT(OPTION_FORMAT) | BIT(OPTION_TOTAL) | BIT(OPTION_MEM_ALIGN) | FILTER_OPTIONS,
    .formats = (const char *const[]){"text", "csv", "json", NULL},
    .details = "Prints every counter of every record. As text, it has darshan-parser's eight\n"
               "columns: module, rank, record id, counter, value, name, mount point, file system.\n"
               "Rank -1 is a record that was reduced over several ranks.",
    .examples = "  iosonde parse job.iosonde | grep POSIX_BYTES_WRITTEN\n"
                "  iosonde parse --total --layer mpiio job.iosonde\n"
                "  iosonde parse --format csv --file '*.h5' job.iosonde > counters.csv\n"
                "  iosonde parse --mem-align 4096 job.iosonde | grep MEM_NOT_ALIGNED\n",
    .run = parse,
};
