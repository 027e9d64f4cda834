/* OTF2's records of MPI's communication. */
#ifndef IOSONDE_OTF2_MPI_H
#define IOSONDE_OTF2_MPI_H

#include "util/export/otf2/communicators.h"

enum mpi_action {
    COMM_NOTHING,
    COMM_TRANSFER,   /* sends, receives, or both */
    COMM_START_SEND, /* the ends of these two come later */
    COMM_START_RECEIVE,
    COMM_COLLECTIVE,
    COMM_START_COLLECTIVE,
    COMM_COMPLETE,
    COMM_CANCEL,
};

struct mpi_function {
    enum mpi_action action;
    OTF2_CollectiveOp operation;
    OTF2_RegionRole role;
};

/* A call's part that is written later: when it ends, or when its request does. */
struct mpi_call {
    enum mpi_action action;
    OTF2_CollectiveOp operation;
    OTF2_CommRef communicator;
    uint32_t peer, tag; /* a collective's peer is its root */
    uint64_t sent, received, request;
};

enum { REQUEST_SLOTS = 1 << 16 };

struct mpi_records {
    struct communicators communicators;
    /* By their order. One that is still open so many operations later loses its place. */
    struct mpi_request {
        int32_t rank;
        struct mpi_call call;
    } requests[REQUEST_SLOTS];
};

struct mpi_function mpi_function_of(const char *name);

void mpi_call_enter(struct mpi_records *mpi, struct mpi_call *call,
                    const struct mpi_function *function, const struct event *event,
                    OTF2_EvtWriter *out, uint64_t ns);
void mpi_call_leave(const struct mpi_call *call, OTF2_EvtWriter *out, uint64_t ns);

#endif
