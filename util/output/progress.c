#include "util/output/progress.h"

#include <stdio.h>
#include <unistd.h>

#include "common/log/job.h"

static uint64_t due_ns;
static int shown_width;

void progress_show(const char *what, uint64_t done, uint64_t whole)
{
    uint64_t now = job_now();
    if (!due_ns)
        due_ns = isatty(STDERR_FILENO) ? now + NS_PER_SECOND / 2 : UINT64_MAX;
    if (now < due_ns)
        return;
    due_ns = now + NS_PER_SECOND / 5;
    progress_clear();
    shown_width = fprintf(stderr, "iosonde: %s, %.0f%%", what,
                          100 * (double)min_u64(done, whole) / (double)max_u64(whole, 1));
}

void progress_clear(void)
{
    if (shown_width > 0)
        fprintf(stderr, "\r%*s\r", shown_width, "");
    shown_width = 0;
}
