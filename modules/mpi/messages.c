/* Point-to-point calls. */
#include "common/hash.h"
#include "modules/mpi/comm.h"

static struct handle_map matched_messages;

/* What was asked for stays where the status adds nothing. */
void comm_read_status(struct operation *operation, const void *status)
{
    if (operation->from == ANY_PEER)
        operation->from = members_peer(operation->sources, mpi_status_source(status));
    bool has_message = operation->from != NO_PEER;
    operation->received_tag = has_message ? mpi_status_tag(status) : 0;
    operation->received =
        has_message ? min_u64(mpi.abi->status_bytes(status), operation->received) : 0;
}

/* Partitioned requests match once, in the order that they were made, and never match other
 * messages. So each pair of them gets an id of its own. */
static void give_own_channel(struct operation *operation, const struct communicator *communicator,
                             bool sends)
{
    uint64_t own = (uint32_t)members_peer(communicator->local, communicator->rank);
    uint64_t ends =
        sends ? own << 32 | (uint32_t)operation->to : (uint64_t)operation->from << 32 | own;
    uint64_t tag = (uint64_t)(sends ? operation->sent_tag : operation->received_tag);
    uint64_t key = hash_mix(hash_mix(communicator->id + hash_mix(ends)) + tag);
    operation->comm_id = communicator_next_id(key, sends);
}

static void address(struct operation *operation, const struct communicator *communicator,
                    const struct envelope *out, const struct envelope *in)
{
    operation->comm_id = communicator->id;
    operation->sources = communicator->peers;
    if (out && (operation->to = members_peer(communicator->peers, out->rank)) != NO_PEER) {
        operation->sent_tag = out->tag;
        operation->sent = mpi_bytes(out->count, out->type);
    }
    if (in && (operation->from = members_peer(communicator->peers, in->rank)) != NO_PEER) {
        operation->received_tag = in->tag;
        operation->received = mpi_bytes(in->count, in->type);
    }
}

static void finish(struct call *call, struct operation *operation, const void *status,
                   const void *request, unsigned flags)
{
    if (request) {
        comm_post(call, operation, flags, request);
        return;
    }
    comm_count_send(call, operation);
    if (status)
        comm_read_status(operation, status);
    comm_count_receive(call, operation);
}

void comm_exchange(struct call *call, struct operation *operation, mpi_handle comm,
                   const struct envelope *out, const struct envelope *in, const void *status,
                   const void *request, unsigned flags)
{
    if (!comm_has_moved(call->error))
        return;
    const struct communicator *communicator = communicator_of(comm);
    address(operation, communicator, out, in);
    if (flags & PARTITIONED)
        give_own_channel(operation, communicator, out);
    finish(call, operation, status, request, flags | (out ? SENDS : 0) | (in ? RECEIVES : 0));
}

void comm_probe(struct call *call, struct operation *operation, mpi_handle comm, const int *flag,
                const void *message, const void *status)
{
    if (call->error)
        return;
    const struct communicator *communicator = communicator_of(comm);
    operation->comm_id = communicator->id;
    if (!message || (flag && !*flag))
        return;
    struct pending matched = {.order = max_u64(operation->order, 1),
                              .comm_id = communicator->id,
                              .peer = members_peer(communicator->peers, mpi_status_source(status)),
                              .tag = mpi_status_tag(status)};
    comm_keep(&matched_messages, mpi_handle_at(message, 0), &matched);
}

/* The receive takes the probe's place in the order, since that is when it matched. */
void comm_before_matched(struct operation *operation, const void *message)
{
    const struct pending *matched =
        message ? handle_find(&matched_messages, mpi_handle_at(message, 0)) : NULL;
    if (!matched)
        return;
    operation->order = matched->order;
    operation->comm_id = matched->comm_id;
    operation->from = matched->peer;
    operation->received_tag = matched->tag;
}

void comm_receive_matched(struct call *call, struct operation *operation, int64_t count,
                          mpi_handle type, const void *status, const void *request)
{
    if (!comm_has_moved(call->error)) {
        operation->from = NO_PEER;
        return;
    }
    if (operation->from != NO_PEER)
        operation->received = mpi_bytes(count, type);
    finish(call, operation, status, request, RECEIVES);
}
