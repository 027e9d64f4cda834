/* iosonde conflicts: bytes that ranks share with no sync or close between. */
#include <inttypes.h>

#include "reader/gaps.h"
#include "util/command.h"
#include "util/conflicts/doubts.h"
#include "util/conflicts/overlaps.h"
#include "util/output/encode.h"
#include "util/output/json.h"
#include "util/output/print.h"
#include "util/output/table.h"

enum format { TEXT, CSV, JSON };

static const struct {
    const char *name, *key;
} kinds[CONFLICT_KINDS] = {
    {"read-after-write", "read_after_write_bytes"},
    {"write-after-write", "write_after_write_bytes"},
    {"write-after-read", "write_after_read_bytes"},
};

struct result {
    const struct request *request;
    struct accesses accesses;
    struct buffer conflicts, notices;
    uint64_t accesses_in_conflict;
};

/* One file's conflicts. A byte counts once for each kind, however many ranks met there. */
struct file_sum {
    const char *name;
    const struct conflict *first, *end;
    uint64_t bytes[CONFLICT_KINDS];
};

struct side {
    struct party party;
    const char *function;
    uint64_t start_ns;
};

static const char *name_of(const struct result *result, const struct conflict *conflict)
{
    const struct accesses *accesses = &result->accesses;
    return event_names_at(&accesses->texts,
                          accesses_name_of(accesses, accesses_at(accesses, conflict->first)->file));
}

/* Start with a zeroed sum. */
static bool next_file(const struct result *result, struct file_sum *sum)
{
    const struct conflict *at = sum->end ? sum->end : (const void *)result->conflicts.data;
    if (!result->conflicts.size)
        return false;
    const struct conflict *end = (const void *)(result->conflicts.data + result->conflicts.size);
    uint64_t reached[CONFLICT_KINDS] = {0};
    *sum = (struct file_sum){at == end ? NULL : name_of(result, at), .first = at};
    for (; at != end && name_of(result, at) == sum->name; at++) {
        uint64_t from = max_u64(at->offset, reached[at->kind]);
        reached[at->kind] = max_u64(at->end, reached[at->kind]);
        sum->bytes[at->kind] += reached[at->kind] - from;
    }
    sum->end = at;
    return sum->name;
}

#define FILES_EACH(sum, result) for (struct file_sum sum = {0}; next_file(result, &(sum));)

static struct side side_of(const struct result *result, uint32_t number)
{
    const struct access *access = accesses_at(&result->accesses, number);
    return (struct side){
        *(const struct party *)pair_map_at(&result->accesses.parties, access->party),
        event_names_at(&result->accesses.functions, access->function), access->start_ns};
}

static void print_seconds(uint64_t ns)
{
    buffer_commit(&printed, put_seconds(needed(buffer_reserve(&printed, MAX_NUMBER_SIZE)), ns, 7));
}

static void print_verdict(const struct result *result)
{
    const char *semantics = semantics_name(result->request->semantics);
    size_t ranges = result->conflicts.size / sizeof(struct conflict);
    if (ranges)
        print("%" PRIu64 " of %zu accesses %s with an earlier one, in %zu %s (semantics: %s).\n",
              result->accesses_in_conflict, accesses_count(&result->accesses),
              plural(result->accesses_in_conflict, "conflicts", "conflict"), ranges,
              plural(ranges, "range", "ranges"), semantics);
    else
        print("No conflicts among %zu accesses (semantics: %s).%s\n",
              accesses_count(&result->accesses), semantics,
              result->notices.size ? " That does not prove that the job had none:" : "");
    if (result->request->given & (FILTER_OPTIONS | TRACE_FILTER_OPTIONS))
        print("Note: Only what passes the filters is shown.\n");
    NOTICES_EACH (id, text, &result->notices)
        print_paragraph("Note: ", text);
}

static void print_file_table(const struct result *result)
{
    struct table table = {.left_aligned = BIT(1 + CONFLICT_KINDS), .ends_in_path = true};
    table_add(&table, "ranges\t%s\t%s\t%s\tfile\n", kinds[0].name, kinds[1].name, kinds[2].name);
    FILES_EACH(sum, result)
    {
        table_add(&table, "%td\t", sum.end - sum.first);
        for (enum conflict_kind kind = 0; kind < CONFLICT_KINDS; kind++)
            table_add(&table, "%s\t", sum.bytes[kind] ? human_bytes(sum.bytes[kind]).text : "-");
        text_append_escaped(&table.text, sum.name);
        table_add(&table, "\n");
    }
    print("\n");
    table_print(&table);
}

static void print_side(struct side side)
{
    if (side.party.process)
        print("process %" PRIu32 " %s at ", side.party.process, side.function);
    else
        print("rank %" PRId32 " %s at ", side.party.rank, side.function);
    print_seconds(side.start_ns);
}

static void print_text(const struct result *result)
{
    print_verdict(result);
    if (result->conflicts.size)
        print_file_table(result);
    FILES_EACH(sum, result)
    {
        print("\n");
        text_append_escaped(&printed, sum.name);
        print("\n%12s %11s  %-17s  first, then second (times in s)\n", "offset", "bytes", "kind");
        for (const struct conflict *at = sum.first; at != sum.end; at++, print_pause()) {
            print("%12" PRIu64 " %11" PRIu64 "  %-17s  ", at->offset, at->end - at->offset,
                  kinds[at->kind].name);
            print_side(side_of(result, at->first));
            print(", ");
            print_side(side_of(result, at->second));
            print("\n");
        }
    }
}

static void print_csv_side(struct side side)
{
    print(",%" PRId32 ",%.0" PRIu32 ",%s,", side.party.rank, side.party.process, side.function);
    print_seconds(side.start_ns);
}

static void print_csv(const struct result *result)
{
    NOTICES_EACH (id, text, &result->notices)
        complain("%s", text);
    print("file,kind,offset,bytes,first_rank,first_process,first_function,first_start,"
          "second_rank,second_process,second_function,second_start\n");
    FILES_EACH(sum, result)
    {
        for (const struct conflict *at = sum.first; at != sum.end; at++, print_pause()) {
            append_csv_field(&printed, sum.name);
            print(",%s,%" PRIu64 ",%" PRIu64, kinds[at->kind].name, at->offset,
                  at->end - at->offset);
            print_csv_side(side_of(result, at->first));
            print_csv_side(side_of(result, at->second));
            print("\n");
        }
    }
}

static void print_json_side(const char *key, struct side side)
{
    json_open(key, '{');
    json_count("rank", (uint64_t)side.party.rank);
    if (side.party.process)
        json_count("process", side.party.process);
    json_text("function", side.function);
    json_seconds("start", side.start_ns);
    json_close('}');
}

static void print_json_files(const struct result *result)
{
    json_open("files", '[');
    FILES_EACH(sum, result)
    {
        json_open(NULL, '{');
        json_text("name", sum.name);
        json_count("ranges", (uint64_t)(sum.end - sum.first));
        for (enum conflict_kind kind = 0; kind < CONFLICT_KINDS; kind++)
            json_count(kinds[kind].key, sum.bytes[kind]);
        json_close('}');
    }
    json_close(']');
}

static void print_json(const struct result *result, const struct job *job)
{
    json_open(NULL, '{');
    json_job(job);
    json_notices(&result->notices);
    json_text("semantics", semantics_name(result->request->semantics));
    json_count("accesses", accesses_count(&result->accesses));
    json_count("accesses_in_conflict", result->accesses_in_conflict);
    print_json_files(result);
    json_open("conflicts", '[');
    FILES_EACH(sum, result)
    {
        for (const struct conflict *at = sum.first; at != sum.end; at++) {
            json_open(NULL, '{');
            json_text("file", sum.name);
            json_text("kind", kinds[at->kind].name);
            json_count("offset", at->offset);
            json_count("bytes", at->end - at->offset);
            print_json_side("first", side_of(result, at->first));
            print_json_side("second", side_of(result, at->second));
            json_close('}');
        }
    }
    json_close(']');
    json_close('}');
}

static void print_conflicts(struct input *input, const struct request *request)
{
    struct result result = {.request = request};
    accesses_read(&result.accesses, input, &request->filter, request->semantics);
    struct overlaps found = overlaps_find(&result.accesses, &result.conflicts);
    result.accesses_in_conflict = found.count;
    if (found.is_abridged)
        add_notice(&result.notices, "abridged", "%s",
                   "There are too many pairs of ranks to list. Where several came earlier on the "
                   "same bytes, only one may be named. --rank R lists all that came after R");
    doubts_describe(&result.accesses, input, result.accesses_in_conflict, &result.notices);
    if (request->format == JSON || request_has(request, OPTION_JSON))
        print_json(&result, &input->reader->job);
    else if (request->format == CSV)
        print_csv(&result);
    else
        print_text(&result);
    accesses_free(&result.accesses);
    buffer_free(&result.conflicts);
    buffer_free(&result.notices);
}

static int conflicts(const struct request *request)
{
    struct input input;
    if (!input_open(&input, request->operands[0]))
        return STATUS_FAILED;
    bool has_trace = trace_is_there(&input);
    if (has_trace)
        print_conflicts(&input, request);
    return input_close(&input) || !has_trace ? STATUS_FAILED : STATUS_DONE;
}

const struct command conflicts_command = {
    .name = "conflicts",
    .purpose = "find bytes that ranks share with no sync or close between",
    .operands = "LOG",
    .least_operands = 1,
    .most_operands = 1,
    .options = BIT(OPTION_FORMAT) | BIT(OPTION_JSON) | BIT(OPTION_SEMANTICS) | FILTER_OPTIONS |
               TRACE_FILTER_OPTIONS,
    .formats = (const char *const[]){"text", "csv", "json", NULL},
    .details =
        "From a trace, lists the byte ranges that one rank wrote and another read or wrote,\n"
        "where the earlier of the two had not yet synced or closed the file. A job that has\n"
        "none does not need POSIX's strict consistency for its data.",
    .examples = "  iosonde conflicts job.iosonde\n"
                "  iosonde conflicts --semantics session --file '*.h5' --format csv job.iosonde\n",
    .run = conflicts,
};
