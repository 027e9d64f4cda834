/* What a subcommand is: a description, from which its options and its help follow, and a function.
 */
#ifndef IOSONDE_COMMAND_H
#define IOSONDE_COMMAND_H

#include "util/conflicts/semantics.h"
#include "util/input/opening.h"
#include "util/jobs/selection.h"

enum status { STATUS_DONE, STATUS_FAILED, STATUS_USAGE };

enum option_id {
    OPTION_OUTPUT,
    OPTION_FORMAT,
    OPTION_TOTAL,
    OPTION_JSON,
    OPTION_MEM_ALIGN,
    OPTION_COMPRESS,
    OPTION_ANONYMIZE,
    OPTION_SEMANTICS,
    OPTION_LAYER,
    OPTION_RANK,
    OPTION_FILE,
    OPTION_FUNCTION,
    OPTION_FROM,
    OPTION_TO,
    OPTION_TRACE,
    OPTION_MPI,
    OPTION_JOB,
    OPTION_USER,
    OPTION_PROGRAM,
    OPTION_DATE,
    OPTION_SINCE,
    OPTION_UNTIL,
    OPTION_MIN_IO,
    OPTION_FINDING,
    OPTION_SORT,
    OPTION_REVERSE,
    OPTION_HELP,
    OPTION_COUNT
};

#define FILTER_OPTIONS (BIT(OPTION_LAYER) | BIT(OPTION_RANK) | BIT(OPTION_FILE))
#define TRACE_FILTER_OPTIONS (BIT(OPTION_FUNCTION) | BIT(OPTION_FROM) | BIT(OPTION_TO))

struct request {
    const struct command *command;
    unsigned given; /* one bit for each option */
    const char *output, *job_id;
    unsigned format; /* an index into the command's formats */
    uint64_t mem_align, codec;
    enum semantics semantics;
    struct filter filter;
    struct selection selection;
    char **operands; /* ends with NULL */
    int operand_count;
};

static inline bool request_has(const struct request *request, enum option_id option)
{
    return request->given & BIT(option);
}

struct command {
    const char *name, *purpose;
    const char *operands; /* as the usage line shows them */
    int least_operands, most_operands;
    bool runs_operands; /* options end at the first operand */
    bool converts;      /* it needs -o, and --to with a format; --to with a number is the filter */
    unsigned options;
    const char *const *formats; /* the default first, and NULL last */
    const char *details, *examples;
    int (*run)(const struct request *request);
};

#define COMMAND(name) extern const struct command name##_command;
#include "util/commands.def"
#undef COMMAND

/* `words` starts with the command's name. */
bool request_parse(struct request *request, int count, char **words, struct error *error);

void command_print_help(const struct command *command);

#endif
