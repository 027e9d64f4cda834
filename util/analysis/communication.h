/* What the mpi layer saw. It is kept apart from all figures of I/O. */
#ifndef IOSONDE_COMMUNICATION_H
#define IOSONDE_COMMUNICATION_H

#include "reader/input.h"

struct function_cost {
    char name[64];
    uint64_t calls, time, sent, received; /* summed over ranks and threads */
};

struct communication {
    struct buffer functions; /* a function_cost for each */
    struct function_cost total;
    uint64_t pairs; /* of a sender and a receiver of point-to-point messages */
};

/* `item` is a record of the module MPI. */
void communication_add(struct communication *communication, struct item *item);

/* Puts the costliest function first. */
void communication_sort(struct communication *communication);

static inline size_t communication_count(const struct communication *communication)
{
    return communication->functions.size / sizeof(struct function_cost);
}

static inline struct function_cost *
communication_function(const struct communication *communication, size_t place)
{
    return (struct function_cost *)communication->functions.data + place;
}

#endif
