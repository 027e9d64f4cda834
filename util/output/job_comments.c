#include "util/output/job_comments.h"

#include <inttypes.h>

#include "reader/darshan/darshan.h"
#include "util/output/encode.h"
#include "util/output/print.h"

void print_comment(const char *key, const char *text)
{
    print("# %s: ", key);
    text_append_escaped(&printed, text);
    print("\n");
}

static void print_open_calls(const struct job *job)
{
    struct open_call call;
    for (size_t at = 0; job_next_call(job, &at, &call); print_pause()) {
        uint64_t since = call.start_ns - min_u64(call.start_ns, job->figures.value[JOB_START]);
        print("# in a call: rank %" PRIu64 ", process %" PRIu64 ", thread %" PRIu64
              ", since %.6f: ",
              call.rank, call.pid, call.thread, (double)since / 1e9);
        text_append_escaped(&printed, call.functions);
        print("\n");
    }
}

void print_job_comments(const struct job *job)
{
    static const char *const facts[][2] = {
        {"iosonde version", "version"},
        {"exe", "command"},
        {"uid", "uid"},
        {"user", "user"},
        {"host", "host"},
        {"jobid", "job_id"},
    };
    const uint64_t *figure = job->figures.value;
    bool is_darshans = job_is_darshans(job);
    if (is_darshans) {
        print_comment("darshan log version", job_fact(job, FACT_DARSHAN_FORMAT));
        print_comment("written by", job_fact(job, "version"));
    }
    for (size_t i = is_darshans; i < COUNT_OF(facts); i++)
        print_comment(facts[i][0], job_fact(job, facts[i][1]));
    print("# start_time: %" PRIu64 "\n# start_time_asci: %s\n", figure[JOB_START] / NS_PER_SECOND,
          human_date(figure[JOB_START]).text);
    print("# end_time: %" PRIu64 "\n# end_time_asci: %s\n", figure[JOB_END] / NS_PER_SECOND,
          human_date(figure[JOB_END]).text);
    print("# nprocs: %" PRIu64 "\n# processes: %" PRIu64 "\n# run time: %.4f\n",
          max_u64(figure[JOB_RANKS], 1), figure[JOB_PROCESSES],
          (double)(figure[JOB_END] - figure[JOB_START]) / 1e9);
    print_open_calls(job);
}
