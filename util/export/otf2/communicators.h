/* A job's communicators and their members, as far as its trace shows them. */
#ifndef IOSONDE_OTF2_COMMUNICATORS_H
#define IOSONDE_OTF2_COMMUNICATORS_H

#include "util/base/map.h"
#include "util/export/otf2/archive.h"

struct communicators {
    uint64_t ranks; /* of MPI_COMM_WORLD; 0 if the export has no communication */
    struct map list, members;
};

struct communicator {
    uint64_t key; /* its comm_id */
    uint64_t size, members;
    OTF2_CommRef id;
    bool is_in_order; /* the members' places are their ranks in it */
};

/* Reads the trace. */
void communicators_find(struct communicators *all, const struct export *export);

/* After the ranks' locations. */
void communicators_define(const struct communicators *all, struct archive *archive);

void communicators_free(struct communicators *all);

/* NULL if the event has none. */
const struct communicator *communicator_of(const struct communicators *all,
                                           const struct event *event);

/* Of a world rank. OTF2_UNDEFINED_UINT32 if it is no member. */
uint32_t communicator_place(const struct communicators *all,
                            const struct communicator *communicator, uint64_t rank);

#endif
