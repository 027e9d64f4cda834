/* A log as Darshan 3.5 writes it. Each counter of Darshan's gets the value that `parse` prints
 * under its name. The records of a Darshan log are copied as they are, in their version and byte
 * order. */
#include <stdlib.h>

#include "common/hash.h"
#include "reader/gaps.h"
#include "reader/values.h"
#include "util/analysis/segments.h"
#include "util/export/darshan_file.h"
#include "util/export/export.h"
#include "util/output/print.h"

/* PyDarshan knows the heat maps by these ids alone. */
static const uint64_t heat_ids[LAYER_COUNT] = {
    [LAYER_POSIX] = UINT64_C(16592106915301738621),
    [LAYER_STDIO] = UINT64_C(3989511027826779520),
    [LAYER_MPIIO] = UINT64_C(3668870418325792824),
};

struct exporter {
    const struct export *export;
    struct darshan_file file;
    struct value_sink sink;
    struct index word_index;         /* by name: the module and the place, a byte each */
    uint8_t module_ids[MAX_MODULES]; /* 0 where Darshan has no such module */
    unsigned module;                 /* that is being written */
    uint64_t words[MOST_DARSHAN_WORDS];
    unsigned left_out; /* a bit for each of our modules */
    bool has_partly_shared, has_folded;
};

/* Just above the number, so that where it is halfway printf rounds it up, as we do. */
static uint64_t word_of_seconds(double seconds)
{
    return seconds > 0 ? word_of_real(seconds) + 1 : word_of_real(seconds);
}

static uint64_t word_of_ns(uint64_t ns)
{
    return word_of_seconds((double)ns / 1e9);
}

static void index_words(struct exporter *exporter, unsigned id)
{
    const struct darshan_layout *layout = darshan_layout(id);
    for (unsigned place = 0; place < layout->word_count; place++)
        if (!index_insert(&exporter->word_index,
                          hash_bytes(layout->words[place].name, layout->words[place].name_size),
                          id << 8 | place))
            needed(NULL);
}

static void match_modules(struct exporter *exporter, const struct schema *schema)
{
    const struct darshan_preamble *source = darshan_preamble_of(exporter->export->input->reader);
    struct darshan_header *header = &exporter->file.header;
    needed(darshan_schema());
    for (unsigned id = 0; id < DARSHAN_KNOWN_MODULES; id++) {
        const struct darshan_layout *layout = darshan_layout(id);
        const struct module *own = layout->module ? schema_module(schema, layout->label) : NULL;
        header->versions[id] = source ? source->header.versions[id] : layout->version;
        if (own && (source || own->layer < LAYER_COUNT || id == DARSHAN_HEATMAP)) {
            exporter->module_ids[own - schema->modules] = (uint8_t)id;
            index_words(exporter, id);
        }
    }
    exporter->file.is_swapped = source && source->is_swapped;
    exporter->file.escapes = !source || source->is_our_export;
}

static void take_counter(void *context, const struct iosonde_counter *counter)
{
    struct exporter *exporter = context;
    const struct darshan_word *words = darshan_layout(exporter->module)->words;
    struct index_search search =
        index_search(&exporter->word_index, hash_bytes(counter->name, counter->name_size));
    for (uint32_t found; (found = index_next(&search));) {
        unsigned place = found & UINT8_MAX;
        if (found >> 8 != exporter->module || strcmp(words[place].name, counter->name) != 0)
            continue;
        bool is_variance = words[place].kind == WORD_RANK_TIMES && words[place].place >= 2;
        exporter->words[place] =
            word_is_real(&words[place])
                ? (is_variance ? word_of_real : word_of_seconds)(read_real(counter->number, NULL))
                : strtoull(counter->number, NULL, 10);
    }
}

static void start_record(struct exporter *exporter, const struct record *record)
{
    uint64_t words[RECORD_WORDS] = {record->id, (uint64_t)(int64_t)record->rank};
    darshan_file_name(&exporter->file, record);
    darshan_file_add_words(&exporter->file, exporter->module, words, RECORD_WORDS);
}

static void add_counters(struct exporter *exporter, struct item *item)
{
    const struct darshan_layout *layout = darshan_layout(exporter->module);
    for (unsigned place = 0; place < layout->word_count; place++)
        exporter->words[place] = darshan_absent_word(&layout->words[place]);
    values_of_counters(&exporter->sink, &item->counters);
    values_of_spread(&exporter->sink, item->module, &item->spread);
    start_record(exporter, item->record);
    darshan_file_add_words(&exporter->file, exporter->module, exporter->words, layout->word_count);
    exporter->has_folded |= item->record->flags & RECORD_FOLDED;
    exporter->has_partly_shared |=
        item->record->rank == SHARED_RANK &&
        item->spread.ranks < exporter->export->job->figures.value[JOB_RANKS];
}

static void add_heat(struct exporter *exporter, struct item *item)
{
    const struct time_grid *grid = &exporter->sink.grid;
    uint64_t head[HEAT_WORDS] = {word_of_real((double)grid->width_ns / 1e9), grid->spans};
    struct record record = *item->record;
    if (item->layer == LAYER_COUNT || !heat_ids[item->layer] || record.rank == SHARED_RANK ||
        !(counters_has(&item->counters, READING) || counters_has(&item->counters, WRITING)))
        return;
    record.id = heat_ids[item->layer];
    start_record(exporter, &record);
    darshan_file_add_words(&exporter->file, DARSHAN_HEATMAP, head, HEAT_WORDS);
    for (enum direction way = DIRECTIONS; way--;) {
        uint64_t bytes[MOST_SPANS] = {0};
        heat_regrid(grid, counters_entries(&item->counters, way), bytes);
        darshan_file_add_words(&exporter->file, DARSHAN_HEATMAP, bytes, grid->spans);
    }
}

static void add_record(struct exporter *exporter, struct item *item)
{
    struct input *input = exporter->export->input;
    const struct darshan_record *original = darshan_record_of(input->reader);
    exporter->module = exporter->module_ids[item->record->module];
    if (!exporter->module) {
        exporter->left_out |= BIT(item->record->module);
    } else if (original) {
        darshan_file_name(&exporter->file, item->record);
        darshan_file_add(&exporter->file, exporter->module, original->stored,
                         original->stored_size);
    } else if (input_decode(input, item)) {
        (exporter->module == DARSHAN_HEATMAP ? add_heat : add_counters)(exporter, item);
    }
}

static void add_records(struct exporter *exporter)
{
    struct item item = {0};
    while (input_next(exporter->export->input, &item))
        if (item_passes(&item, exporter->export->filter))
            add_record(exporter, &item);
    counters_free(&item.counters);
}

static void start_group(void *context, const struct segment_group *group)
{
    struct exporter *exporter = context;
    char host[DARSHAN_HOST_SIZE] = "";
    exporter->module = group->layer == LAYER_POSIX ? DARSHAN_DXT_POSIX : DARSHAN_DXT_MPIIO;
    exporter->file.header.versions[exporter->module] = darshan_dxt_version(exporter->module);
    start_record(exporter,
                 &(struct record){.id = log_reader_id_of(exporter->export->input->reader,
                                                         group->name, strlen(group->name)),
                                  .rank = group->rank,
                                  .name = group->name,
                                  .mount_size = group->mount_size,
                                  .fs_type = group->fs_type,
                                  .fs_type_size = (uint8_t)strnlen(group->fs_type, 1)});
    memcpy(host, group->host, strnlen(group->host, sizeof host - 1));
    darshan_file_add_words(&exporter->file, exporter->module, &(uint64_t){0}, 1);
    darshan_file_add(&exporter->file, exporter->module, host, sizeof host);
    darshan_file_add_words(&exporter->file, exporter->module,
                           (uint64_t[]){group->counts[WRITING], group->counts[READING]},
                           DIRECTIONS);
}

static void add_segment(void *context, enum direction way, uint64_t number,
                        const struct dxt_segment *segment)
{
    struct exporter *exporter = context;
    uint64_t words[SEGMENT_THREAD] = {segment->offset, segment->bytes,
                                      word_of_ns(segment->start_ns), word_of_ns(segment->end_ns)};
    (void)way;
    (void)number;
    darshan_file_add_words(&exporter->file, exporter->module, words, COUNT_OF(words));
}

static bool add_trace(struct exporter *exporter)
{
    struct stream *stream = needed(stream_open(exporter->export->input, exporter->export->filter));
    bool is_whole =
        segments_give(stream, &(struct segment_sink){start_group, add_segment, exporter});
    stream_close(stream);
    return is_whole;
}

static void say_what_is_left_out(const struct exporter *exporter, const struct schema *schema)
{
    const struct job *job = exporter->export->job;
    struct buffer list = {0};
    for (unsigned module = 0; module < schema->module_count; module++)
        if (exporter->left_out & BIT(module))
            buffer_printf(&list, "%s%s", list.size ? ", " : "", schema->modules[module].label);
    if (list.size)
        complain("Darshan's format cannot hold these modules: %s", buffer_text(&list));
    buffer_free(&list);
    if (job_is_darshans(job))
        return;
    complain(
        "Darshan's format cannot hold own times, failed calls and the other counters that only "
        "iosonde has, nor the notices of the log");
    if (job_is_traced(job))
        complain("DXT holds only the reads and writes of POSIX and MPI-IO, without their threads, "
                 "functions and arguments, and none of system files");
    if (exporter->has_partly_shared)
        complain("Darshan's tools take a shared file to be used by all ranks, but some were not: "
                 "run with IOSONDE_KEEP_RANKS=1 to tell the ranks apart");
    if (exporter->has_folded)
        complain("Files that are folded together, such as system files, appear as one");
}

/* Tools compare lib_ver with Darshan's releases. */
static void describe(const struct job *job, struct buffer *metadata)
{
    static const char *const facts[] = {"user", "host", "job_id"};
    buffer_append_text(metadata, "lib_ver=3.5.0\n" DARSHAN_EXPORT_MARK PACKAGE_VERSION "\n");
    for (size_t i = 0; i < COUNT_OF(facts); i++) {
        size_t before = metadata->size;
        buffer_printf(metadata, "%s=", facts[i]);
        darshan_append_escaped(metadata, job_fact(job, facts[i]));
        buffer_append_text(metadata, "\n");
        if (metadata->size >= DARSHAN_METADATA_SIZE)
            metadata->size = before;
    }
}

static bool has_notice(const struct export *export, const char *ids)
{
    NOTICES_EACH (id, text, &export->notices)
        if (text_is_among(id, strlen(id), ids))
            return true;
    return false;
}

/* Darshan's only way to say that totals are too low, or that events are missing. */
static void mark_what_is_incomplete(struct darshan_file *file, const struct export *export)
{
    bool lacks_records = input_met_damage(export->input) ||
                         has_notice(export, "|cut|missing-ranks|lost|still-running|");
    bool lacks_events = has_notice(export, "|trace-cut|dropped-events|overwritten-events|");
    for (unsigned id = DARSHAN_POSIX; id < DARSHAN_KNOWN_MODULES; id++) {
        bool is_trace = id == DARSHAN_DXT_POSIX || id == DARSHAN_DXT_MPIIO;
        bool is_there = file->header.modules[id].size || file->regions[id].size;
        if ((is_there && (lacks_records || (is_trace && lacks_events))) ||
            darshan_fact_lists(export->job, FACT_DARSHAN_PARTIAL, id) ||
            darshan_fact_lists(export->job, FACT_DARSHAN_NEWER, id))
            file->header.partial |= UINT64_C(1) << id;
    }
    if (file->header.partial)
        complain("The export is marked as incomplete: Darshan's parsers need --show-incomplete");
}

static bool write_darshan(const struct export *export)
{
    const struct log_reader *reader = export->input->reader;
    const struct darshan_preamble *source = darshan_preamble_of(reader);
    struct exporter exporter = {.export = export};
    struct buffer metadata = {0};
    exporter.sink =
        (struct value_sink){time_grid_of(export->job), export->job->figures.value[JOB_MEM_ALIGN],
                            take_counter, &exporter, .is_precise = true};
    match_modules(&exporter, reader->schema);
    add_records(&exporter);
    describe(export->job, &metadata);
    bool has_all = !job_is_traced(export->job) || add_trace(&exporter);
    mark_what_is_incomplete(&exporter.file, export);
    bool is_written =
        has_all && darshan_file_print(&exporter.file, export->job,
                                      source ? source->metadata : buffer_text(&metadata));
    say_what_is_left_out(&exporter, reader->schema);
    darshan_file_free(&exporter.file);
    index_free(&exporter.word_index);
    buffer_free(&metadata);
    return is_written;
}

const struct export_format darshan_format = {.write = write_darshan};
