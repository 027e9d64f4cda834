#include "util/input/opening.h"

#include <stdlib.h>
#include <sys/stat.h>

#include "common/output/place.h"
#include "reader/darshan/darshan.h"
#include "reader/public/objects.h"
#include "util/output/print.h"

/* Returns the exit status. */
static int say_problems(struct input *input, const char *consequence)
{
    size_t count = 0;
    print_flush();
    for (const char *problem; (problem = input_problem(input, count)); count++)
        complain("%s%s", problem, consequence);
    return count ? EXIT_FAILURE : EXIT_SUCCESS;
}

static int say_damage(struct input *input)
{
    return say_problems(input, "; the output lacks what could not be read");
}

bool input_open(struct input *input, const char *path)
{
    if (input_start(input, path))
        return true;
    say_problems(input, "");
    input_free(input);
    return false;
}

struct iosonde_log *log_open(const char *path)
{
    struct iosonde_error error;
    struct iosonde_log *log = iosonde_log_open(path, &error);
    if (!log)
        complain("%s", error.text);
    return log;
}

int input_close(struct input *input)
{
    int status = say_damage(input);
    input_free(input);
    return status;
}

int log_close(struct iosonde_log *log)
{
    int status = say_damage(&log->input);
    iosonde_log_close(log);
    return status;
}

struct overwritten {
    struct stat file;
    bool is_found;
};

static void look_for(const char *path, const char *name, void *context)
{
    struct overwritten *target = context;
    struct stat file;
    (void)name;
    target->is_found |= !stat(path, &file) && file.st_dev == target->file.st_dev &&
                        file.st_ino == target->file.st_ino;
}

bool input_is_not(const struct input *input, const char *path)
{
    char pieces[PATH_MAX];
    struct overwritten target = {0};
    if (stat(path, &target.file))
        return true;
    look_for(input->path, NULL, &target);
    sys_list(place_beside(pieces, input->path, PIECES_SUFFIX), look_for, &target);
    if (target.is_found)
        complain("%s is the log itself", path);
    return !target.is_found;
}

bool input_merge(struct merger *merger, const char *path)
{
    struct input input = {.path = path};
    input_join(&input, merger);
    int status = say_problems(&input, "");
    input_free(&input);
    return status == EXIT_SUCCESS;
}

bool trace_is_there(const struct input *input)
{
    if (job_is_traced(&input->reader->job))
        return true;
    complain("%s has counters but no trace: %s", input->path,
             job_is_darshans(&input->reader->job)
                 ? "Darshan records one only under DXT_ENABLE_IO_TRACE"
                 : "run the job with --trace or IOSONDE_TRACE=1");
    return false;
}

void trace_say_what_is_missing(struct iosonde_log *log)
{
    const char *id, *text;
    for (size_t i = 0; (text = iosonde_log_notice(log, i, &id)); i++)
        if (strcmp(id, "damaged") != 0)
            complain("%s", text);
}
