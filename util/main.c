/* The iosonde command: finds the subcommand and runs it. */
#include "util/command.h"
#include "util/output/print.h"

static const struct command *const commands[] = {
#define COMMAND(name) &name##_command,
#include "util/commands.def"
#undef COMMAND
};

static void print_help(void)
{
    print("Usage: iosonde COMMAND [OPTION...] [ARGUMENT...]\n\n"
          "Shows where the I/O time of an MPI or serial job went.\n\nCommands:\n");
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        print("  %-9s %s\n", commands[i]->name, commands[i]->purpose);
    print("\nExamples:\n"
          "  iosonde run -o job.iosonde -- mpiexec -n 4 ./app\n"
          "  iosonde summary job.iosonde\n\n"
          "'iosonde COMMAND --help' and 'man iosonde' tell more. 'iosonde --version' prints the "
          "version.\n");
}

static const struct command *find_command(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        if (!strcmp(commands[i]->name, name))
            return commands[i];
    return NULL;
}

static int run_subcommand(int count, char **words, bool wants_help)
{
    static struct request request;
    struct error error;
    if (!(request.command = find_command(words[0]))) {
        complain("'%s' is not a command; 'iosonde --help' lists them", words[0]);
        return STATUS_USAGE;
    }
    if (!wants_help && !request_parse(&request, count, words, &error)) {
        complain("%s; see 'iosonde %s --help'", error.text, words[0]);
        return STATUS_USAGE;
    }
    if (!wants_help && !request_has(&request, OPTION_HELP))
        return request.command->run(&request);
    command_print_help(request.command);
    return STATUS_DONE;
}

static int dispatch(int count, char **words)
{
    if (count < 2) {
        complain("a command is missing; 'iosonde --help' lists them");
        return STATUS_USAGE;
    }
    const char *first = words[1];
    bool wants_help = !strcmp(first, "--help") || !strcmp(first, "-h") || !strcmp(first, "help");
    if (wants_help && count == 2)
        print_help();
    else if (!strcmp(first, "--version"))
        print("iosonde %s\n", PACKAGE_VERSION);
    else
        return run_subcommand(count - 1 - wants_help, words + 1 + wants_help, wants_help);
    return STATUS_DONE;
}

int main(int count, char **words)
{
    int status = dispatch(count, words);
    print_flush();
    return status;
}
