/* The table of options, which all subcommands draw on. */
#include "util/command.h"

#include <ctype.h>
#include <getopt.h>
#include <strings.h>

#include "common/settings/settings.h"
#include "util/output/print.h"

enum { FIRST_OPTION_CODE = 256 };

typedef bool option_parser(struct request *request, const char *value, struct error *error);

static bool parse_output(struct request *request, const char *value, struct error *error)
{
    request->output = value;
    return *value || error_set(error, "give a path");
}

static bool parse_job(struct request *request, const char *value, struct error *error)
{
    request->job_id = value;
    return *value || error_set(error, "give the scheduler's id of a job");
}

static const char *format_names(const struct command *command)
{
    static struct buffer names;
    names.size = 0;
    for (const char *const *name = command->formats; *name; name++)
        buffer_printf(&names, "%s%s", !names.size ? "" : name[1] ? ", " : " or ", *name);
    return buffer_text(&names);
}

static bool parse_format(struct request *request, const char *value, struct error *error)
{
    const char *const *formats = request->command->formats;
    for (request->format = 0; formats[request->format]; request->format++)
        if (!strcasecmp(formats[request->format], value))
            return true;
    return error_set(error, "use %s", format_names(request->command));
}

static bool parse_mem_align(struct request *request, const char *value, struct error *error)
{
    return setting_table[SET_MEM_ALIGN].parse(value, &request->mem_align, error);
}

static bool parse_compress(struct request *request, const char *value, struct error *error)
{
    return setting_table[SET_COMPRESS].parse(value, &request->codec, error);
}

static bool parse_semantics(struct request *request, const char *value, struct error *error)
{
    for (request->semantics = 0; request->semantics < SEMANTICS_COUNT; request->semantics++)
        if (!strcasecmp(semantics_name(request->semantics), value))
            return true;
    return error_set(error, "use commit, session or none");
}

static bool parse_to(struct request *request, const char *value, struct error *error)
{
    if (!request->command->converts || !isalpha((unsigned char)*value))
        return filter_add(&request->filter, "to", value, error);
    request->given |= BIT(OPTION_FORMAT);
    return parse_format(request, value, error);
}

static const struct {
    const char *name;
    char letter;
    const char *value;    /* NULL for a switch */
    option_parser *parse; /* NULL also for filters and selections, which go by name */
    const char *help;
} option_table[OPTION_COUNT] = {
    [OPTION_OUTPUT] = {"output", 'o', "PATH", parse_output, "where to write"},
    [OPTION_FORMAT] = {"format", 0, "FORMAT", parse_format, NULL},
    [OPTION_TOTAL] = {"total", 0, NULL, NULL, "only each module's totals over all files"},
    [OPTION_JSON] = {"json", 0, NULL, NULL, "print JSON"},
    [OPTION_MEM_ALIGN] = {"mem-align", 0, "N", parse_mem_align,
                          "count buffers as unaligned against N bytes, not the job's setting"},
    [OPTION_COMPRESS] = {"compress", 0, "CODEC", parse_compress, "zlib or bzip2"},
    [OPTION_ANONYMIZE] = {"anonymize", 0, NULL, NULL,
                          "replace paths, names, users, hosts and other text, for good"},
    [OPTION_SEMANTICS] = {"semantics", 0, "MODEL", parse_semantics,
                          "what orders two accesses: commit (the default), session or none"},
    [OPTION_LAYER] = {"layer", 0, "LIST", NULL, "only these layers, such as posix,mpiio"},
    [OPTION_RANK] = {"rank", 0, "LIST", NULL,
                     "only these ranks, such as 0-3,7; -1 is the records that ranks share"},
    [OPTION_FILE] = {"file", 0, "GLOB", NULL,
                     "only files whose path, or the end of it, matches; may be repeated"},
    [OPTION_FUNCTION] = {"function", 0, "LIST", NULL,
                         "only these functions or patterns, such as open,'pwrite*'"},
    [OPTION_FROM] = {"from", 0, "SECONDS", NULL, "only calls that ended then or later"},
    [OPTION_TO] = {"to", 0, "SECONDS", parse_to, "only calls that began then or earlier"},
    [OPTION_TRACE] = {"trace", 0, NULL, NULL, "also record every call, as IOSONDE_TRACE=1 does"},
    [OPTION_MPI] = {"mpi", 0, NULL, NULL, "also count MPI's communication calls"},
    [OPTION_JOB] = {"job", 0, "ID", parse_job, "only the job that has this id in the scheduler"},
    [OPTION_USER] = {"user", 0, "LIST", NULL, "only these users, by name, number or pattern"},
    [OPTION_PROGRAM] = {"program", 0, "LIST", NULL,
                        "only these programs or patterns, such as 'wrf*'"},
    [OPTION_DATE] = {"date", 0, "DATE", NULL, "only jobs that started in that year, month or day"},
    [OPTION_SINCE] = {"since", 0, "DATE", NULL, "only jobs that started then or later"},
    [OPTION_UNTIL] = {"until", 0, "DATE", NULL, "only jobs that started then or earlier"},
    [OPTION_MIN_IO] = {"min-io", 0, "TIME", NULL,
                       "only jobs with this much I/O time, such as 30s, 5min or 20%"},
    [OPTION_FINDING] = {"finding", 0, "LIST", NULL,
                        "only jobs with one of these findings, such as small-requests, or any"},
    [OPTION_SORT] = {"sort", 0, "KEY", NULL, "the order of the rows"},
    [OPTION_REVERSE] = {"reverse", 0, NULL, NULL, "the opposite order"},
    [OPTION_HELP] = {"help", 'h', NULL, NULL, "print this help"},
};

/* Other names. Where the option takes a value, the name is that value. */
static const struct {
    const char *name;
    enum option_id id;
} spellings[] = {{"anonymise", OPTION_ANONYMIZE},
                 {"obfuscate", OPTION_ANONYMIZE},
                 {"zlib", OPTION_COMPRESS},
                 {"bzip2", OPTION_COMPRESS}};

static bool offers(const struct command *command, enum option_id id)
{
    return id == OPTION_HELP || command->options & BIT(id);
}

struct getopt_tables {
    char letters[2 * OPTION_COUNT + 3];
    struct option names[OPTION_COUNT + COUNT_OF(spellings) + 1];
};

static void fill_tables(struct getopt_tables *tables, const struct command *command)
{
    char *letter = stpcpy(tables->letters, command->runs_operands ? "+:" : ":");
    struct option *name = tables->names;
    for (enum option_id id = 0; id < OPTION_COUNT; id++) {
        if (!offers(command, id))
            continue;
        bool has_value = option_table[id].value;
        *name++ = (struct option){option_table[id].name, has_value, NULL, FIRST_OPTION_CODE + id};
        if (option_table[id].letter) {
            *letter++ = option_table[id].letter;
            letter = stpcpy(letter, has_value ? ":" : "");
        }
    }
    for (size_t i = 0; i < COUNT_OF(spellings); i++)
        if (offers(command, spellings[i].id))
            *name++ = (struct option){spellings[i].name, no_argument, NULL,
                                      FIRST_OPTION_CODE + spellings[i].id};
}

static bool take_value(struct request *request, enum option_id id, struct error *error)
{
    if (option_table[id].parse)
        return option_table[id].parse(request, optarg, error);
    if (id >= OPTION_USER && id <= OPTION_SORT)
        return selection_add(&request->selection, option_table[id].name, optarg, error);
    return !option_table[id].value ||
           filter_add(&request->filter, option_table[id].name, optarg, error);
}

static bool take_option(struct request *request, int code, const char *word, struct error *error)
{
    enum option_id id = 0;
    while (id < OPTION_COUNT && code != option_table[id].letter &&
           code != FIRST_OPTION_CODE + (int)id)
        id++;
    if (code == ':')
        return error_set(error, "%s needs a value", word);
    if (id == OPTION_COUNT && optopt >= FIRST_OPTION_CODE)
        return error_set(error, "--%s takes no value",
                         option_table[optopt - FIRST_OPTION_CODE].name);
    if (id == OPTION_COUNT && optopt)
        return error_set(error, "unknown option '-%c'", optopt);
    if (id == OPTION_COUNT)
        return error_set(error, "unknown option '%.100s'", word);
    struct error why;
    request->given |= BIT(id);
    return take_value(request, id, &why) ||
           error_set(error, "--%s '%.100s': %.300s", option_table[id].name, optarg, why.text);
}

bool request_parse(struct request *request, int count, char **words, struct error *error)
{
    const struct command *command = request->command;
    struct getopt_tables tables = {0};
    fill_tables(&tables, command);
    for (int code, found = 0;
         (code = getopt_long(count, words, tables.letters, tables.names, &found)) != -1;) {
        if (code >= FIRST_OPTION_CODE && !optarg)
            optarg = (char *)tables.names[found].name;
        if (!take_option(request, code, words[optind - 1], error))
            return false;
    }
    request->operands = words + optind;
    request->operand_count = count - optind;
    if (request_has(request, OPTION_HELP))
        return true;
    if (request->filter.has_end && request->filter.to_ns < request->filter.from_ns)
        return error_set(error, "--to is before --from");
    if (request_has(request, OPTION_UNTIL) &&
        request->selection.before_ns <= request->selection.since_ns)
        return error_set(error, "--until is before --since");
    if (command->converts && !request_has(request, OPTION_FORMAT))
        return error_set(error, "--to FORMAT is missing: use %s", format_names(command));
    if (command->converts && !request->output)
        return error_set(error, "-o PATH is missing");
    if (request->operand_count < command->least_operands)
        return error_set(error, "%s is missing", command->operands);
    return request->operand_count <= command->most_operands ||
           error_set(error, "'%.100s' is one argument too many",
                     request->operands[command->most_operands]);
}

static void print_option(const struct command *command, enum option_id id)
{
    char letter[] = {'-', option_table[id].letter, ',', '\0'};
    const char *value = option_table[id].value ? option_table[id].value : "";
    print("  %3s --%s %-*s %s\n", letter[1] ? letter : "", option_table[id].name,
          (int)(16 - strlen(option_table[id].name)), value,
          id == OPTION_FORMAT ? format_names(command) : option_table[id].help);
}

void command_print_help(const struct command *command)
{
    print("Usage: iosonde %s%s%s%s%s%s\n\n%s\n\nOptions:\n", command->name,
          command->converts ? " --to FORMAT -o PATH" : "", command->options ? " [OPTION...]" : "",
          command->runs_operands ? " --" : "", *command->operands ? " " : "", command->operands,
          command->details);
    if (command->converts)
        print("      --to FORMAT         %s\n", format_names(command));
    for (enum option_id id = 0; id < OPTION_COUNT; id++)
        if (offers(command, id))
            print_option(command, id);
    print("\nExamples:\n%s\nSee also: man iosonde-%s\n", command->examples, command->name);
}
