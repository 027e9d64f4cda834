#include "util/analysis/findings.h"

#include <stdlib.h>

#include "util/analysis/profile.h"
#include "util/encode.h"
#include "util/print.h"

/* A rank's processes may overlap in time, so only one process a rank gives a share of the run. */
static void describe_share(const struct profile *profile, struct buffer *verdict)
{
    const uint64_t *figure = profile->job->figures.value;
    uint64_t run_time = figure[JOB_END] - figure[JOB_START];
    struct distribution busy = layer_distribution(&profile->layers[LAYER_COUNT], rank_busy_time);
    if (!busy.ranks)
        return;
    buffer_printf(verdict, "I/O took %s%s", human_time(busy.most).text,
                  busy.ranks > 1 ? " on the busiest rank" : "");
    if (figure[JOB_PROCESSES] > max_u64(figure[JOB_RANKS], 1))
        buffer_printf(verdict, ", summed over processes; the run took %s.",
                      human_time(run_time).text);
    else
        buffer_printf(verdict, ", %s of the run.", human_share(busy.most, run_time).text);
    if (busy.ranks > 1)
        buffer_printf(verdict, " On the median rank it took %s.", human_time(busy.median).text);
}

void findings_draw(struct profile *profile)
{
    struct buffer verdict = {0};
    describe_share(profile, &verdict);
    profile->findings.verdict = needed(strdup(buffer_text(&verdict)));
    buffer_free(&verdict);
}

void findings_free(struct findings *findings)
{
    for (size_t place = 0; place < findings->count; place++) {
        free(findings->ranked[place].evidence);
        free(findings->ranked[place].advice);
    }
    free(findings->verdict);
}
