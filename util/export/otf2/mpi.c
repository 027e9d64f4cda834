#include "util/export/otf2/mpi.h"

#include <fnmatch.h>
#include <stdio.h>

#include "reader/arguments.h"
#include "util/analysis/messages.h"

#define COLLECTIVE(name, role)                                    \
    {                                                             \
#name, OTF2_COLLECTIVE_OP_##name, OTF2_REGION_ROLE_##role \
    }

static const struct {
    const char *name;
    OTF2_CollectiveOp operation;
    OTF2_RegionRole role;
} collectives[] = {
    COLLECTIVE(BARRIER, BARRIER),
    COLLECTIVE(BCAST, COLL_ONE2ALL),
    COLLECTIVE(SCATTER, COLL_ONE2ALL),
    COLLECTIVE(SCATTERV, COLL_ONE2ALL),
    COLLECTIVE(GATHER, COLL_ALL2ONE),
    COLLECTIVE(GATHERV, COLL_ALL2ONE),
    COLLECTIVE(REDUCE, COLL_ALL2ONE),
    COLLECTIVE(ALLGATHER, COLL_ALL2ALL),
    COLLECTIVE(ALLGATHERV, COLL_ALL2ALL),
    COLLECTIVE(ALLTOALL, COLL_ALL2ALL),
    COLLECTIVE(ALLTOALLV, COLL_ALL2ALL),
    COLLECTIVE(ALLTOALLW, COLL_ALL2ALL),
    COLLECTIVE(ALLREDUCE, COLL_ALL2ALL),
    COLLECTIVE(REDUCE_SCATTER, COLL_ALL2ALL),
    COLLECTIVE(REDUCE_SCATTER_BLOCK, COLL_ALL2ALL),
    COLLECTIVE(SCAN, COLL_OTHER),
    COLLECTIVE(EXSCAN, COLL_OTHER),
};

static bool matches(const char *pattern, const char *name)
{
    return !fnmatch(pattern, name, FNM_EXTMATCH | FNM_CASEFOLD);
}

struct mpi_function mpi_function_of(const char *name)
{
    static const struct {
        const char *pattern;
        enum mpi_action action;
    } transfers[] = {
        {"@(MPI_?([bsr])send|MPI_?(m)recv|MPI_Sendrecv*|*_receive)?(_c)", COMM_TRANSFER},
        {"@(MPI_I?([bsr])send*|started_send)", COMM_START_SEND},
        {"@(MPI_I?(m)recv*|started_receive)", COMM_START_RECEIVE},
        {"completed_request", COMM_COMPLETE},
        {"cancelled_request", COMM_CANCEL},
    };
    for (size_t i = COUNT_OF(transfers); i-- > 0;)
        if (matches(transfers[i].pattern, name))
            return (struct mpi_function){transfers[i].action, 0, OTF2_REGION_ROLE_POINT2POINT};
    for (size_t i = 0; i < COUNT_OF(collectives); i++) {
        char pattern[MAX_IDENTIFIER_SIZE];
        snprintf(pattern, sizeof pattern, "MPI_?(I)?(neighbor_)%s?(_c)", collectives[i].name);
        if (matches(pattern, name))
            return (struct mpi_function){matches("MPI_I*", name) ? COMM_START_COLLECTIVE
                                                                 : COMM_COLLECTIVE,
                                         collectives[i].operation, collectives[i].role};
    }
    return (struct mpi_function){.role = OTF2_REGION_ROLE_FUNCTION};
}

/* False if the event has no such end, or its peer is outside the job. */
static bool read_end(const struct mpi_records *mpi, const struct communicator *communicator,
                     const struct event *event, enum side side, struct mpi_call *call)
{
    uint64_t key[KEYS];
    if (!message_read_end(event, side, key))
        return false;
    call->peer = communicator_place(&mpi->communicators, communicator,
                                    key[side == SENDING ? RECEIVER : SENDER]);
    call->tag = (uint32_t)key[TAG];
    return call->peer != OTF2_UNDEFINED_UINT32;
}

static uint32_t root_of(const struct communicator *communicator, const struct event *event)
{
    uint64_t root = UINT64_MAX;
    event_find(event, "root", &root);
    if (!communicator->is_in_order)
        return communicator->members == 1 && !root ? 0 : OTF2_COLLECTIVE_ROOT_NONE;
    return root <= INT32_MAX ? (uint32_t)root : OTF2_COLLECTIVE_ROOT_NONE;
}

static struct mpi_request *slot_of(struct mpi_records *mpi, uint64_t request)
{
    return &mpi->requests[request % REQUEST_SLOTS];
}

static void keep_request(struct mpi_records *mpi, struct mpi_call *call, const struct event *event)
{
    *slot_of(mpi, call->request) = (struct mpi_request){event->rank, *call};
    call->action = COMM_NOTHING;
}

/* Its action is COMM_NOTHING if its start is not in the export. */
static struct mpi_call take_request(struct mpi_records *mpi, uint64_t request,
                                    const struct event *event)
{
    struct mpi_request *slot = slot_of(mpi, request);
    struct mpi_call call = slot->call;
    if (slot->rank != event->rank || call.request != request)
        return (struct mpi_call){0};
    slot->call.action = COMM_NOTHING;
    return call;
}

/* The request of an MPI_Isendrecv is a send's, and ends with the receive. */
static void transfer(struct mpi_records *mpi, const struct communicator *communicator,
                     struct mpi_call *call, const struct event *event, OTF2_EvtWriter *out,
                     uint64_t ns)
{
    enum mpi_action started = take_request(mpi, call->request, event).action;
    if (read_end(mpi, communicator, event, SENDING, call))
        OTF2_EvtWriter_MpiSend(out, NULL, ns, call->peer, call->communicator, call->tag,
                               call->sent);
    if (started == COMM_START_SEND)
        OTF2_EvtWriter_MpiIsendComplete(out, NULL, ns, call->request);
    if (read_end(mpi, communicator, event, RECEIVING, call))
        call->action = started == COMM_START_RECEIVE ? COMM_START_RECEIVE : COMM_TRANSFER;
    else
        call->action = started == COMM_START_RECEIVE ? COMM_CANCEL : COMM_NOTHING;
}

/* A receive that ends in this way has got no message. */
static void end_request(struct mpi_records *mpi, struct mpi_call *call, const struct event *event)
{
    bool is_cancelled = call->action == COMM_CANCEL;
    *call = take_request(mpi, call->request, event);
    if (call->action == COMM_START_RECEIVE || (call->action && is_cancelled))
        call->action = COMM_CANCEL;
}

void mpi_call_enter(struct mpi_records *mpi, struct mpi_call *call,
                    const struct mpi_function *function, const struct event *event,
                    OTF2_EvtWriter *out, uint64_t ns)
{
    const struct communicator *communicator =
        function->action ? communicator_of(&mpi->communicators, event) : NULL;
    if (!communicator ||
        (event->error && function->action < COMM_COMPLETE && function->action != COMM_TRANSFER))
        return;
    *call = (struct mpi_call){function->action, function->operation, communicator->id,
                              .received = event_received(event)};
    call->sent = event->bytes - call->received;
    event_find(event, "order", &call->request);
    if (call->action == COMM_TRANSFER) {
        transfer(mpi, communicator, call, event, out, ns);
    } else if (call->action == COMM_COMPLETE || call->action == COMM_CANCEL) {
        end_request(mpi, call, event);
    } else if (call->action == COMM_COLLECTIVE) {
        call->peer = root_of(communicator, event);
        OTF2_EvtWriter_MpiCollectiveBegin(out, NULL, ns);
    } else if (call->action == COMM_START_COLLECTIVE) {
        call->peer = root_of(communicator, event);
        OTF2_EvtWriter_NonBlockingCollectiveRequest(out, NULL, ns, call->request);
        keep_request(mpi, call, event);
    } else if (call->action == COMM_START_RECEIVE && !event_has_constant(event, "MPI_PROC_NULL")) {
        OTF2_EvtWriter_MpiIrecvRequest(out, NULL, ns, call->request);
        keep_request(mpi, call, event);
    } else if (call->action == COMM_START_SEND &&
               read_end(mpi, communicator, event, SENDING, call)) {
        OTF2_EvtWriter_MpiIsend(out, NULL, ns, call->peer, call->communicator, call->tag,
                                call->sent, call->request);
        keep_request(mpi, call, event);
    } else {
        call->action = COMM_NOTHING;
    }
}

/* Here an action that starts a request stands for that request's end. */
void mpi_call_leave(const struct mpi_call *call, OTF2_EvtWriter *out, uint64_t ns)
{
    if (call->action == COMM_TRANSFER)
        OTF2_EvtWriter_MpiRecv(out, NULL, ns, call->peer, call->communicator, call->tag,
                               call->received);
    else if (call->action == COMM_START_RECEIVE)
        OTF2_EvtWriter_MpiIrecv(out, NULL, ns, call->peer, call->communicator, call->tag,
                                call->received, call->request);
    else if (call->action == COMM_START_SEND)
        OTF2_EvtWriter_MpiIsendComplete(out, NULL, ns, call->request);
    else if (call->action == COMM_CANCEL)
        OTF2_EvtWriter_MpiRequestCancelled(out, NULL, ns, call->request);
    else if (call->action == COMM_COLLECTIVE)
        OTF2_EvtWriter_MpiCollectiveEnd(out, NULL, ns, call->operation, call->communicator,
                                        call->peer, call->sent, call->received);
    else if (call->action == COMM_START_COLLECTIVE)
        OTF2_EvtWriter_NonBlockingCollectiveComplete(out, NULL, ns, call->operation,
                                                     call->communicator, call->peer, call->sent,
                                                     call->received, call->request);
}
