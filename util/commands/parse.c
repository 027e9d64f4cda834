/* iosonde parse: every counter of every record. */
#include <inttypes.h>

#include "reader/values.h"
#include "util/analysis/profile.h"
#include "util/command.h"
#include "util/encode.h"
#include "util/job_comments.h"
#include "util/json.h"
#include "util/print.h"

enum format { TEXT, CSV, JSON };

struct parser {
    enum format format;
    struct input input;
    struct gaps gaps;
    struct item item;
    struct value_sink sink;

    /* A line is `before`, the counter's name, `between`, its number, and `after`. */
    struct buffer before, after;
    const char *between;
    size_t skipped; /* of `before`, in the next line only */

    struct counters totals[MAX_MODULES];
    struct spread over_ranks[LAYER_COUNT + 1];
};

static void print_value(void *context, struct value value)
{
    struct parser *parser = context;
    const struct buffer *before = &parser->before, *after = &parser->after;
    char *out = needed(buffer_reserve(&printed, before->size + value.name_size + value.number_size +
                                                    after->size + 8));
    out = mempcpy(out, before->data + parser->skipped, before->size - parser->skipped);
    out = mempcpy(out, value.name, value.name_size);
    for (const char *between = parser->between; *between; between++)
        *out++ = *between;
    out = mempcpy(out, value.number, value.number_size);
    buffer_commit(&printed, mempcpy(out, after->data, after->size));
    parser->skipped = 0;
}

static void start_lines(struct parser *parser, const char *before, const char *between,
                        const char *after)
{
    parser->before.size = parser->after.size = 0;
    buffer_printf(&parser->before, "%s", before);
    buffer_printf(&parser->after, "%s", after);
    parser->between = between;
}

static void start_json_counters(struct parser *parser, const char *key)
{
    json_open(key, '{');
    start_lines(parser, ", \"", "\": ", "");
    parser->skipped = strlen(", ");
}

struct place {
    char mount[MAX_NAME_SIZE + 1];
    const char *fs_type;
};

static void find_place(struct place *place, const struct record *record)
{
    if (record->mount_size)
        *(char *)mempcpy(place->mount, record->name, record->mount_size) = '\0';
    else
        stpcpy(place->mount, "UNKNOWN");
    place->fs_type = record->fs_type_size ? record->fs_type : "UNKNOWN";
}

static void start_json_record(struct parser *parser, const struct place *place)
{
    const struct record *record = parser->item.record;
    json_open(NULL, '{');
    json_text("module", parser->item.module->label);
    json_key("rank");
    print("%d, \"id\": \"%" PRIu64 "\"", record->rank, record->id);
    json_text("name", record->name);
    json_text("mount", place->mount);
    json_text("fs_type", place->fs_type);
    start_json_counters(parser, "counters");
}

static void start_columns(struct parser *parser, const struct place *place)
{
    const struct record *record = parser->item.record;
    const char *gap = parser->format == CSV ? "," : "\t";
    const char *texts[] = {record->name, place->mount, place->fs_type};
    start_lines(parser, "", gap, "");
    buffer_printf(&parser->before, "%s%s%d%s%" PRIu64 "%s", parser->item.module->label, gap,
                  record->rank, gap, record->id, gap);
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        buffer_append_text(&parser->after, gap);
        (parser->format == CSV ? append_csv_field : text_append_escaped)(&parser->after, texts[i]);
    }
    buffer_append_text(&parser->after, "\n");
}

static void print_record(struct parser *parser)
{
    struct item *item = &parser->item;
    struct place place;
    find_place(&place, item->record);
    if (parser->format == JSON)
        start_json_record(parser, &place);
    else
        start_columns(parser, &place);
    values_of_counters(&parser->sink, &item->counters);
    if (!item->is_rank_totals)
        values_of_spread(&parser->sink, item->module, &item->spread);
    if (parser->format == JSON) {
        json_close('}');
        json_close('}');
    }
    print_pause();
}

/* Returns a bit for each module that the log has records of. */
static unsigned print_module(struct parser *parser, unsigned module)
{
    struct item *item = &parser->item;
    unsigned modules = 0;
    log_reader_rewind(parser->input.reader);
    for (bool is_first = true; input_next(&parser->input, item);) {
        modules |= BIT(item->record->module);
        if (item->record->module != module || !gaps_admit(&parser->gaps, &parser->input, item))
            continue;
        if (is_first && parser->format == TEXT)
            print("#\n# %s module data\n#<module>\t<rank>\t<record id>\t<counter>\t<value>\t"
                  "<file name>\t<mount pt>\t<fs type>\n",
                  item->module->label);
        is_first = false;
        print_record(parser);
    }
    return modules;
}

static void print_records(struct parser *parser)
{
    if (parser->format == CSV)
        print("module,rank,record_id,counter,value,name,mount,fs_type\n");
    if (parser->format == JSON)
        json_open("records", '[');
    for (unsigned module = 0, present = 1; present >> module; module++)
        if (present & BIT(module))
            present = print_module(parser, module);
    if (parser->format == JSON)
        json_close(']');
}

static void add_to_totals(struct parser *parser)
{
    struct item *item = &parser->item;
    struct counters *total = &parser->totals[item->record->module];
    if (item->is_rank_totals) {
        struct rank_cost cost = rank_cost_of(item);
        struct spread own =
            spread_of_rank((struct rank_share){(uint64_t)cost.rank, cost.time, rank_bytes(&cost)});
        spread_merge(&parser->over_ranks[item->layer], &own);
        return;
    }
    if (!total->module)
        counters_start(total, item->module);
    record_unpack(item->record, total, &item->spread);
}

static void print_total(struct parser *parser, struct counters *total)
{
    const struct module *module = total->module;
    if (parser->format == JSON) {
        start_json_counters(parser, module->label);
    } else if (parser->format == CSV) {
        start_lines(parser, module->label, ",", "\n");
        buffer_append_text(&parser->before, ",");
    } else {
        print("#\n# %s module data\n", module->label);
        start_lines(parser, "total_", ": ", "\n");
    }
    values_of_counters(&parser->sink, total);
    if (parser->over_ranks[module->layer].ranks)
        values_of_spread(&parser->sink, module, &parser->over_ranks[module->layer]);
    if (parser->format == JSON)
        json_close('}');
    counters_free(total);
}

static void print_totals(struct parser *parser)
{
    while (input_next(&parser->input, &parser->item))
        if (gaps_admit(&parser->gaps, &parser->input, &parser->item))
            add_to_totals(parser);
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
    struct buffer notices = {0};
    gaps_describe(&parser->gaps, &notices);
    if (parser->format == JSON)
        json_notices(&notices);
    NOTICES_EACH (id, text, &notices) {
        if (parser->format == TEXT)
            print_comment("notice", text);
        else if (parser->format == CSV)
            complain("%s", text);
    }
    buffer_free(&notices);
}

static int parse(const struct request *request)
{
    static struct parser parser;
    if (!input_open(&parser.input, request->operands[0]))
        return STATUS_FAILED;
    const struct job *job = &parser.input.reader->job;
    parser.format = request->format;
    parser.sink = (struct value_sink){time_grid_of(job),
                                      request->mem_align ? request->mem_align
                                                         : job->figures.value[JOB_MEM_ALIGN],
                                      print_value, &parser};
    gaps_start(&parser.gaps, &parser.input, &request->filter);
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
    return input_close(&parser.input);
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
