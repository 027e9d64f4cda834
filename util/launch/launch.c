#include "util/launch/launch.h"

#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "util/output/print.h"

/* The one beside this program comes first, so that a build tree or a moved installation works. */
bool launch_find_library(char library[PATH_MAX])
{
    char own[PATH_MAX], beside[PATH_MAX + 32] = "";
    if (realpath("/proc/self/exe", own))
        snprintf(beside, sizeof beside, "%s/../lib/" LIBRARY_NAME, dirname(own));
    if (!realpath(beside, library) && !realpath(LIBDIR "/" LIBRARY_NAME, library))
        complain("cannot find %s", LIBDIR "/" LIBRARY_NAME);
    else if (strpbrk(library, " :"))
        complain("%s cannot be preloaded, since its path has a space or a colon", library);
    else
        return true;
    return false;
}

/* After the user's own: a sanitizer's runtime must come first. */
bool launch_preload(void)
{
    char library[PATH_MAX];
    const char *others = getenv("LD_PRELOAD");
    struct buffer list = {0};
    if (!launch_find_library(library))
        return false;
    if (others && strstr(others, LIBRARY_NAME))
        return true;
    buffer_printf(&list, "%s%s%s", others ? others : "", others && *others ? ":" : "", library);
    setenv("LD_PRELOAD", buffer_text(&list), true);
    buffer_free(&list);
    return true;
}

const char *launch_program_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

bool launch_is_program(const char *path)
{
    struct stat status;
    return !stat(path, &status) && S_ISREG(status.st_mode) && !access(path, X_OK);
}

bool launch_find_program(const char *word, char path[PATH_MAX])
{
    const char *list = getenv("PATH");
    if (strchr(word, '/'))
        list = "";
    else if (!list)
        list = "/bin:/usr/bin";
    for (size_t size;; list += size + 1) {
        size = strcspn(list, ":");
        snprintf(path, PATH_MAX, "%.*s%s%s", (int)size, list, size ? "/" : "", word);
        if (launch_is_program(path))
            return true;
        if (!list[size])
            return false;
    }
}

/* Only a job that was started through a launcher needs a fact besides its command. */
const char *launch_program_of(const struct job *job)
{
    static char word[PATH_MAX];
    const char *command = job_fact(job, "command"), *program = job_fact(job, "program");
    bool is_quoted = *command == '\'';
    size_t size = min_u64(strcspn(command + is_quoted, is_quoted ? "'" : " "), sizeof word - 1);
    *(char *)mempcpy(word, command + is_quoted, size) = '\0';
    return *program ? program : launch_program_name(word);
}

const char *launch_command_of(const struct job *job)
{
    const char *command = job_fact(job, "command"), *program = job_fact(job, "program");
    size_t program_size = strlen(program);
    for (const char *word = command; program_size && *word; word += strspn(word, " ")) {
        const char *end = strchrnul(word, ' '), *slash = memrchr(word, '/', (size_t)(end - word));
        const char *name = slash ? slash + 1 : word;
        if (name + program_size == end && !memcmp(name, program, program_size))
            return word;
        word = end;
    }
    return command;
}
