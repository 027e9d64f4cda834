/* The text of Recorder's recorder2text: one file for each rank. */
#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>

#include "reader/arguments.h"
#include "util/output/destination.h"
#include "util/output/encode.h"
#include "util/output/print.h"
#include "util/trace/formats.h"

enum { DECIMALS = 7 };

/* To Recorder's readers, a layer that it does not have is the user's own functions. */
static const char layer_digits[LAYER_COUNT] = {
    [LAYER_POSIX] = '0', [LAYER_STDIO] = '0', [LAYER_MPIIO] = '1',   [LAYER_MPI] = '2',
    [LAYER_HDF5] = '3',  [LAYER_USER] = '4',  [LAYER_PNETCDF] = '5', [LAYER_NETCDF] = '6',
};

static void print_event(const struct event *event)
{
    char *at = print_room(3 * MAX_NUMBER_SIZE + MAX_IDENTIFIER_SIZE);
    at = PUT(put_seconds(at, event->start_ns, DECIMALS), " ");
    at = PUT(put_seconds(at, event->end_ns, DECIMALS), " ");
    at =
        PUT(put_unsigned(PUT(put_bytes(at, event->function->name, event->function->name_size), " "),
                         event->depth),
            " ");
    char digit = layer_digits[event->function->layer];
    *at++ = layer_digits[digit ? event->function->layer : LAYER_USER];
    buffer_commit(&printed, PUT(at, " ( "));
    size_t size = printed.size;
    append_arguments(&printed, event, " ", AS_RECORDER, NULL);
    buffer_append(&printed, " ", printed.size != size);
    buffer_append_text(&printed, ")\n");
}

static bool make_directory(const char *path)
{
    if (!mkdir(path, 0777) || errno == EEXIST)
        return true;
    complain("cannot make %s: %s", path, strerror(errno));
    return false;
}

static bool print_to_file_of(const struct trace_output *output, int32_t rank)
{
    char digits[MAX_NUMBER_SIZE], path[PATH_MAX + MAX_NUMBER_SIZE];
    int width = (int)(put_unsigned(digits, output->job->figures.value[JOB_RANKS]) - digits);
    snprintf(path, sizeof path, "%s/_text/%0*d.txt", output->directory, width, rank);
    return print_to(path);
}

bool trace_print_recorder(const struct trace_output *output)
{
    char path[PATH_MAX + MAX_NUMBER_SIZE];
    snprintf(path, sizeof path, "%s/_text", output->directory ? output->directory : "");
    destination_make_private();
    if (output->directory && !(make_directory(output->directory) && make_directory(path)))
        return false;
    for (int32_t rank = -1; (rank = stream_rank_after(output->stream, rank)) != EVERY_RANK;) {
        if (output->directory && !print_to_file_of(output, rank))
            return false;
        stream_restart(output->stream, rank);
        for (const struct event *event; (event = stream_next(output->stream)); print_pause())
            print_event(event);
    }
    return true;
}
