/* The filters, as they apply to a trace. Times in chunks and decoded events are since 1970. */
#ifndef IOSONDE_EVENT_FILTER_H
#define IOSONDE_EVENT_FILTER_H

#include "common/trace/decoder.h"
#include "reader/filter.h"

static inline bool span_passes(uint64_t start_ns, uint64_t end_ns, const struct filter *filter,
                               uint64_t job_start_ns)
{
    return filter_takes_span(filter, start_ns - min_u64(start_ns, job_start_ns),
                             end_ns - min_u64(end_ns, job_start_ns));
}

/* Whether it is a chunk of events, and some of them may pass. */
static inline bool chunk_passes(const struct chunk_header *header, const struct filter *filter,
                                uint64_t job_start_ns)
{
    return header->kind == CHUNK_EVENTS &&
           filter_takes_ranks(filter, header->lowest_rank, header->lowest_rank) &&
           span_passes(header->earliest_ns, header->latest_ns, filter, job_start_ns);
}

static inline int8_t mark_for(bool passes)
{
    return passes ? 1 : -1;
}

/* For an event of such a chunk. The verdicts on its function and file are kept in their marks. */
static inline bool event_passes(const struct event *event, const struct filter *filter,
                                uint64_t job_start_ns)
{
    struct traced_function *function = event->function;
    if (!function->mark)
        function->mark = mark_for(filter_takes_layer(filter, function->layer) &&
                                  filter_takes_function(filter, function->name));
    if (!event->file->mark)
        event->file->mark =
            mark_for(filter_takes_file(filter, event_file_name(event), event->file->flags));
    return function->mark > 0 && event->file->mark > 0 &&
           span_passes(event->start_ns, event->end_ns, filter, job_start_ns);
}

#endif
