/* The # lines at the top of text output. */
#ifndef IOSONDE_JOB_COMMENTS_H
#define IOSONDE_JOB_COMMENTS_H

#include "common/log/job.h"

void print_comment(const char *key, const char *text);

/* With Darshan's keys, where it has them. */
void print_job_comments(const struct job *job);

#endif
