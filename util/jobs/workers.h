/* Runs numbered tasks on all the cores that this process may use. The workers are processes: they
 * share no address space to contend for, and a task that dies takes no other with it. */
#ifndef IOSONDE_WORKERS_H
#define IOSONDE_WORKERS_H

#include "common/buffer.h"

/* Appends its result. Of pointers in that, only those to constants stay valid. */
typedef void task_fn(size_t number, struct buffer *result, const void *context);

struct workers {
    size_t count;
    struct board *board;
    const char *results;
};

/* Returns when all tasks have ended. If it fails, it has said why. */
bool workers_run(struct workers *workers, size_t count, task_fn *task, const void *context);

/* Aligned to 8 bytes. NULL if the task died. */
const void *workers_result(const struct workers *workers, size_t number);

void workers_free(struct workers *workers);

#endif
