#include "common/spool/calls.h"

static void add_thread(const struct spool_header *header, const struct spool_call *calls,
                       struct job *job)
{
    struct buffer names = {0};
    uint64_t *end_ns = &job->figures.value[JOB_END];
    for (unsigned depth = 1; depth <= MAX_DEPTH && calls[depth].start; depth++) {
        buffer_printf(&names, "%s%.*s", names.size ? " > " : "", CALL_NAME_SIZE, calls[depth].name);
        *end_ns = max_u64(*end_ns, scale_moment(&header->scale, calls[depth].start));
    }
    if (names.size)
        job_add_call(job, &(struct open_call){header->rank < 0 ? 0 : (uint64_t)header->rank,
                                              (uint32_t)header->pid, calls[0].start,
                                              scale_moment(&header->scale, calls[1].start),
                                              buffer_text(&names)});
    buffer_free(&names);
}

void spool_add_open_calls(struct spool_view view, struct job *job)
{
    for (const struct spool_lane *lane = spool_follow(&view, &view.header->lanes, sizeof *lane);
         lane; lane = spool_follow(&view, &lane->next, sizeof *lane)) {
        const struct spool_call *calls =
            spool_follow(&view, &lane->calls, (MAX_DEPTH + 1) * sizeof *calls);
        if (calls)
            add_thread(view.header, calls, job);
    }
}
