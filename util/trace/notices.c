#include "util/trace/notices.h"

#include "util/print.h"

bool trace_is_there(const struct input *input)
{
    if (input->reader->job.figures.value[JOB_TRACE_TICK])
        return true;
    complain("%s has counters but no trace: run the job with --trace or IOSONDE_TRACE=1",
             input->path);
    return false;
}

void trace_say_what_is_missing(struct iosonde_log *log)
{
    const char *id, *text;
    for (size_t i = 0; (text = iosonde_log_notice(log, i, &id)); i++)
        if (strcmp(id, "damaged") != 0)
            complain("%s", text);
}
