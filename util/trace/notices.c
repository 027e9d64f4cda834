#include "util/trace/notices.h"

#include "reader/arguments.h"
#include "reader/gaps.h"
#include "util/print.h"

bool trace_is_there(const struct input *input)
{
    if (input->reader->job.figures.value[JOB_TRACE_TICK])
        return true;
    complain("%s has counters but no trace: run the job with --trace or IOSONDE_TRACE=1",
             input->path);
    return false;
}

void trace_say_what_is_missing(struct input *input, struct buffer *kept)
{
    static const struct filter everything;
    struct gaps gaps = {0};
    struct item item = {0};
    struct buffer notices = {0};
    gaps_start(&gaps, input, &everything);
    while (input_next(input, &item))
        gaps_admit(&gaps, input, &item);
    gaps_describe(&gaps, &notices);
    NOTICES_EACH (id, text, &notices)
        if (strcmp(id, "damaged") != 0)
            complain("%s", text);
    if (kept && notices.size)
        buffer_append(kept, notices.data, notices.size);
    buffer_free(&notices);
    counters_free(&item.counters);
    annotation_names = gaps.names;
    gaps.names = (struct event_names){0};
    gaps_free(&gaps);
}
