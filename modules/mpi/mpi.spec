# Every communication call. Fortran bindings enter at either name, so both are wrapped.
# doc/mpi-layer.md explains the values that the trace adds.
layer mpi
usually off
missing MPI_GENERAL_ERROR
include "modules/mpi/comm.h"
traced_prefix PMPI MPI

show mpi_handle handle mpi_handles = mpi_clean(@)
show source,dest,root,rank named mpi_ranks
show tag,sendtag,recvtag named mpi_tags
show color named mpi_colors
show split_type named mpi_split_types
show lock_type named mpi_lock_types
show assertion named mpi_assertions

# Each call with int counts, and with MPI-4's large ones.
family C, COUNT = , int | _c, int64_t

# ---- The start and the end. They are events, but not communication.

kind init
    stack upper
    mode  unmeasured
    after comm_note_threading(result, false)
    int {,P}MPI_Init(int *count, char ***words);
    int {,P}MPI_Init_thread(int *count, char ***words, int required, int *provided);

kind session_init like init
    after comm_note_threading(result, true), members_note_session(result, session)
    show  mpi_handle pointer = mpi.handle_mask & @
    int {,P}MPI_Session_init(mpi_handle info, mpi_handle errhandler, void *session);

kind session_finalize
    mode   unmeasured
    before members_forget_session(session)
    int {,P}MPI_Session_finalize(void *session);

kind finalize like init
    mode   untraced
    before comm_note_finalize()
    after
    int {,P}MPI_Finalize(void);

kind counted
    only_if comm_is_outermost(call)
    error   UNLIKELY(result) ? mpi_error_class(result) : 0
    end     comm_call_end(call)
    let     request = NULL; status = NULL; flag = NULL; flags = 0

kind operation like counted
    state  struct operation
    before comm_begin(call, state)
    show   +comm_id unsigned = state->comm_id
    show   +order unsigned = state->order

# ---- Point to point

kind exchange like operation
    frame inline
    after comm_exchange(COUNTED(OWN_NAME), state, comm, out, in, status, request, flags)
    let   out = NULL; in = NULL

kind send like exchange
    let  out = ENVELOPE(count, type, dest, tag)
    show +to named comm_peer_names = state->to
    show +sent_tag signed = state->sent_tag
    int {,P}MPI_{S,Bs,Rs,Ss}end${C}(const void *buffer, ${COUNT} count, mpi_handle type, int dest, int tag, mpi_handle comm);
    int {,P}MPI_I{,b,r,s}send${C}(const void *buffer, ${COUNT} count, mpi_handle type, int dest, int tag, mpi_handle comm, void *request);

kind post like exchange
    let in = ENVELOPE(count, type, source, tag)
    int {,P}MPI_Irecv${C}(void *buffer, ${COUNT} count, mpi_handle type, int source, int tag, mpi_handle comm, void *request);

kind receive like post
    before comm_begin(call, state), status = comm_own_status(status, state)
    show   +from named comm_peer_names = state->from
    show   +received_tag signed = state->received_tag
    show   +received unsigned = state->received
    int {,P}MPI_Recv${C}(void *buffer, ${COUNT} count, mpi_handle type, int source, int tag, mpi_handle comm, void *status);

# An event has no room for sent_tag here. It is the argument sendtag.
kind send_and_receive like receive
    let  out = ENVELOPE(sendcount, sendtype, dest, sendtag); in = ENVELOPE(recvcount, recvtype, source, recvtag)
    show +to named comm_peer_names = state->to
    int {,P}MPI_Sendrecv${C}(const void *sendbuf, ${COUNT} sendcount, mpi_handle sendtype, int dest, int sendtag, \
        void *recvbuf, ${COUNT} recvcount, mpi_handle recvtype, int source, int recvtag, mpi_handle comm, void *status);
    int {,P}MPI_Sendrecv_replace${C}(void *buffer, ${COUNT} count, mpi_handle type, int dest, int sendtag, \
        int source, int recvtag, mpi_handle comm, void *status); \
        out = ENVELOPE(count, type, dest, sendtag); in = ENVELOPE(count, type, source, recvtag)

# The status that MPICH gives for these is left over from another request.
kind send_and_post like send
    let out = ENVELOPE(sendcount, sendtype, dest, sendtag); in = ENVELOPE(recvcount, recvtype, source, recvtag)
    let flags = mpi.abi == &open_mpi_abi ? 0 : LACKS_STATUS
    int {,P}MPI_Isendrecv${C}(const void *sendbuf, ${COUNT} sendcount, mpi_handle sendtype, int dest, int sendtag, \
        void *recvbuf, ${COUNT} recvcount, mpi_handle recvtype, int source, int recvtag, mpi_handle comm, void *request);
    int {,P}MPI_Isendrecv_replace${C}(void *buffer, ${COUNT} count, mpi_handle type, int dest, int sendtag, \
        int source, int recvtag, mpi_handle comm, void *request); \
        out = ENVELOPE(count, type, dest, sendtag); in = ENVELOPE(count, type, source, recvtag)

kind persistent like exchange
    let flags = PERSISTENT
    int {,P}MPI_{S,Bs,Rs,Ss}end_init${C}(const void *buffer, ${COUNT} count, mpi_handle type, int dest, int tag, mpi_handle comm, void *request); \
        out = ENVELOPE(count, type, dest, tag)
    int {,P}MPI_Recv_init${C}(void *buffer, ${COUNT} count, mpi_handle type, int source, int tag, mpi_handle comm, void *request); \
        in = ENVELOPE(count, type, source, tag)

kind partitioned like exchange
    let flags = PERSISTENT | PARTITIONED
    int {,P}MPI_Psend_init(const void *buffer, int partitions, int64_t count, mpi_handle type, int dest, int tag, \
        mpi_handle comm, mpi_handle info, void *request); out = ENVELOPE(partitions * count, type, dest, tag)
    int {,P}MPI_Precv_init(void *buffer, int partitions, int64_t count, mpi_handle type, int source, int tag, \
        mpi_handle comm, mpi_handle info, void *request); in = ENVELOPE(partitions * count, type, source, tag)

kind probe like operation
    after comm_probe(COUNTED(OWN_NAME), state, comm, flag, message, status)
    let   message = NULL
    int {,P}MPI_Probe(int source, int tag, mpi_handle comm, void *status);
    int {,P}MPI_Iprobe(int source, int tag, mpi_handle comm, int *flag, void *status);

kind matching_probe like probe
    before comm_begin(call, state), status = comm_own_status(status, state)
    int {,P}MPI_Mprobe(int source, int tag, mpi_handle comm, void *message, void *status);
    int {,P}MPI_Improbe(int source, int tag, mpi_handle comm, int *flag, void *message, void *status);

kind post_matched like operation
    before comm_begin(call, state), comm_before_matched(state, message)
    after  comm_receive_matched(COUNTED(OWN_NAME), state, count, type, status, request)
    int {,P}MPI_Imrecv${C}(void *buffer, ${COUNT} count, mpi_handle type, void *message, void *request);

kind receive_matched like receive
    before comm_begin(call, state), comm_before_matched(state, message), status = comm_own_status(status, state)
    after  comm_receive_matched(COUNTED(OWN_NAME), state, count, type, status, request)
    int {,P}MPI_Mrecv${C}(void *buffer, ${COUNT} count, mpi_handle type, void *message, void *status);

# ---- Requests. Beneath the waits and tests are the wrappers of the MPI-IO layer.

kind start like counted
    after comm_start(COUNTED(OWN_NAME), requests, count)
    int {,P}MPI_Start(void *requests); count = 1
    int {,P}MPI_Startall(int count, void *requests);

kind on_request like operation
    after comm_on_request(COUNTED(OWN_NAME), state, request)
    int {,P}MPI_Pready(int partition, mpi_handle request);
    int {,P}MPI_Pready_range(int first, int last, mpi_handle request);
    int {,P}MPI_Pready_list(int count, const int *partitions, mpi_handle request);
    int {,P}MPI_Parrived(mpi_handle request, int partition, int *flag);

kind cancel like operation
    after comm_cancel(COUNTED(OWN_NAME), state, request)
    int {,P}MPI_Cancel(void *request);

kind look like counted
    state  struct waiting
    before statuses = comm_before_wait(state, requests, count, statuses, shape)
    after  comm_wait(COUNTED(OWN_NAME), state, shape, (struct wait_answers){requests, statuses, flag, done, indices})
    let    count = 1; shape = FOR_ONE; done = NULL; indices = NULL
    int {,P}MPI_Request_get_status(mpi_handle request, int *flag, void *statuses); requests = &request

kind wait like look
    stack upper
    int {,P}MPI_Wait(void *requests, void *statuses);
    int {,P}MPI_Test(void *requests, int *flag, void *statuses);
    int {,P}MPI_Waitany(int count, void *requests, int *index, void *statuses); shape = FOR_ANY; indices = index
    int {,P}MPI_Testany(int count, void *requests, int *index, int *flag, void *statuses); shape = FOR_ANY; indices = index
    int {,P}MPI_Waitall(int count, void *requests, void *statuses); shape = FOR_ALL
    int {,P}MPI_Testall(int count, void *requests, int *flag, void *statuses); shape = FOR_ALL
    int {,P}MPI_{Wait,Test}some(int count, void *requests, int *done, int *indices, void *statuses); shape = FOR_SOME

kind abandon like counted
    stack  upper
    state  struct awaited
    before comm_before_request_free(state, request)
    after  comm_request_free(COUNTED(OWN_NAME), state)
    int {,P}MPI_Request_free(void *request);

# ---- Collectives: blocking, non-blocking and persistent. Open MPI 4 has the last under MPIX_.
# A, B, E, G, N, R and S are the first letter of the name.

family X, A, B, E, G, N, R, S, FORM, NUMBER, MORE, FLAGS = \
    , A, B, E, G, N, R, S, , int, , 0 | \
    , A, B, E, G, N, R, S, _c, int64_t, , 0 | \
    , Ia, Ib, Ie, Ig, In, Ir, Is, , int, + void *request, 0 | \
    , Ia, Ib, Ie, Ig, In, Ir, Is, _c, int64_t, + void *request, 0 | \
    , A, B, E, G, N, R, S, _init, int, + mpi_handle info + void *request, PERSISTENT | \
    , A, B, E, G, N, R, S, _init_c, int64_t, + mpi_handle info + void *request, PERSISTENT | \
    X, A, B, E, G, N, R, S, _init, int, + mpi_handle info + void *request, PERSISTENT

kind collective like operation
    after comm_collective(COUNTED(OWN_NAME), state, (struct collective){pattern, comm, root, sendbuf, recvbuf, out, in}, request, flags)
    show  +received unsigned = state->received
    let   pattern = BARRIER; root = 0; sendbuf = NULL; recvbuf = NULL; out = NULL; in = NULL
    int {,P}MPI_Barrier(mpi_handle comm);
    int {,P}MPI_Ibarrier(mpi_handle comm, void *request);
    int {,P}MPI{,X}_Barrier_init(mpi_handle comm, mpi_handle info, void *request); flags = PERSISTENT

kind of_one_size like collective
    let out = EQUAL(count, type); in = EQUAL(count, type)
    int {,P}MPI${X}_${B}cast${FORM}(void *buffer, ${NUMBER} count, mpi_handle type, int root, mpi_handle comm${MORE}); \
        flags = ${FLAGS}; pattern = BROADCAST
    int {,P}MPI${X}_${R}educe${FORM}(const void *sendbuf, void *recvbuf, ${NUMBER} count, mpi_handle type, mpi_handle op, \
        int root, mpi_handle comm${MORE}); flags = ${FLAGS}; pattern = REDUCE
    int {,P}MPI${X}_{${A}llreduce,${S}can}${FORM}(const void *sendbuf, void *recvbuf, ${NUMBER} count, mpi_handle type, \
        mpi_handle op, mpi_handle comm${MORE}); flags = ${FLAGS}; pattern = ALL_REDUCE
    int {,P}MPI${X}_${E}xscan${FORM}(const void *sendbuf, void *recvbuf, ${NUMBER} count, mpi_handle type, \
        mpi_handle op, mpi_handle comm${MORE}); flags = ${FLAGS}; pattern = EXCLUSIVE_SCAN
    int {,P}MPI${X}_${R}educe_scatter_block${FORM}(const void *sendbuf, void *recvbuf, ${NUMBER} count, mpi_handle type, \
        mpi_handle op, mpi_handle comm${MORE}); flags = ${FLAGS}; pattern = REDUCE_SCATTER
    int {,P}MPI${X}_${R}educe_scatter${FORM}(const void *sendbuf, void *recvbuf, const ${NUMBER} *counts, mpi_handle type, \
        mpi_handle op, mpi_handle comm${MORE}); flags = ${FLAGS}; pattern = REDUCE_SCATTER; out = NULL; in = VARIED(counts, type)

kind of_two_sizes like collective
    let out = EQUAL(sendcount, sendtype); in = EQUAL(recvcount, recvtype)
    int {,P}MPI${X}_${G}ather${FORM}(const void *sendbuf, ${NUMBER} sendcount, mpi_handle sendtype, \
        void *recvbuf, ${NUMBER} recvcount, mpi_handle recvtype, int root, mpi_handle comm${MORE}); \
        flags = ${FLAGS}; pattern = GATHER
    int {,P}MPI${X}_${S}catter${FORM}(const void *sendbuf, ${NUMBER} sendcount, mpi_handle sendtype, \
        void *recvbuf, ${NUMBER} recvcount, mpi_handle recvtype, int root, mpi_handle comm${MORE}); \
        flags = ${FLAGS}; pattern = SCATTER
    int {,P}MPI${X}_${A}llgather${FORM}(const void *sendbuf, ${NUMBER} sendcount, mpi_handle sendtype, \
        void *recvbuf, ${NUMBER} recvcount, mpi_handle recvtype, mpi_handle comm${MORE}); \
        flags = ${FLAGS}; pattern = ALL_GATHER
    int {,P}MPI${X}_${A}lltoall${FORM}(const void *sendbuf, ${NUMBER} sendcount, mpi_handle sendtype, \
        void *recvbuf, ${NUMBER} recvcount, mpi_handle recvtype, mpi_handle comm${MORE}); \
        flags = ${FLAGS}; pattern = ALL_TO_ALL
    int {,P}MPI${X}_${N}eighbor_allgather${FORM}(const void *sendbuf, ${NUMBER} sendcount, mpi_handle sendtype, \
        void *recvbuf, ${NUMBER} recvcount, mpi_handle recvtype, mpi_handle comm${MORE}); \
        flags = ${FLAGS}; pattern = NEIGHBOR_GATHER
    int {,P}MPI${X}_${N}eighbor_alltoall${FORM}(const void *sendbuf, ${NUMBER} sendcount, mpi_handle sendtype, \
        void *recvbuf, ${NUMBER} recvcount, mpi_handle recvtype, mpi_handle comm${MORE}); \
        flags = ${FLAGS}; pattern = NEIGHBOR_TO_ALL

kind varied_out like of_two_sizes
    let out = VARIED(sendcounts, sendtype)
    int {,P}MPI${X}_${S}catterv${FORM}(const void *sendbuf, const ${NUMBER} *sendcounts, const void *sdispls, mpi_handle sendtype, \
        void *recvbuf, ${NUMBER} recvcount, mpi_handle recvtype, int root, mpi_handle comm${MORE}); \
        flags = ${FLAGS}; pattern = SCATTER

kind varied_in like of_two_sizes
    let in = VARIED(recvcounts, recvtype)
    int {,P}MPI${X}_${G}atherv${FORM}(const void *sendbuf, ${NUMBER} sendcount, mpi_handle sendtype, \
        void *recvbuf, const ${NUMBER} *recvcounts, const void *rdispls, mpi_handle recvtype, int root, mpi_handle comm${MORE}); \
        flags = ${FLAGS}; pattern = GATHER
    int {,P}MPI${X}_${A}llgatherv${FORM}(const void *sendbuf, ${NUMBER} sendcount, mpi_handle sendtype, \
        void *recvbuf, const ${NUMBER} *recvcounts, const void *rdispls, mpi_handle recvtype, mpi_handle comm${MORE}); \
        flags = ${FLAGS}; pattern = ALL_GATHER
    int {,P}MPI${X}_${N}eighbor_allgatherv${FORM}(const void *sendbuf, ${NUMBER} sendcount, mpi_handle sendtype, \
        void *recvbuf, const ${NUMBER} *recvcounts, const void *rdispls, mpi_handle recvtype, mpi_handle comm${MORE}); \
        flags = ${FLAGS}; pattern = NEIGHBOR_GATHER

kind varied like varied_in
    let out = VARIED(sendcounts, sendtype)
    int {,P}MPI${X}_${A}lltoallv${FORM}(const void *sendbuf, const ${NUMBER} *sendcounts, const void *sdispls, mpi_handle sendtype, \
        void *recvbuf, const ${NUMBER} *recvcounts, const void *rdispls, mpi_handle recvtype, mpi_handle comm${MORE}); \
        flags = ${FLAGS}; pattern = ALL_TO_ALL
    int {,P}MPI${X}_${N}eighbor_alltoallv${FORM}(const void *sendbuf, const ${NUMBER} *sendcounts, const void *sdispls, mpi_handle sendtype, \
        void *recvbuf, const ${NUMBER} *recvcounts, const void *rdispls, mpi_handle recvtype, mpi_handle comm${MORE}); \
        flags = ${FLAGS}; pattern = NEIGHBOR_TO_ALL

kind typed like collective
    let out = TYPED(sendcounts, sendtypes); in = TYPED(recvcounts, recvtypes)
    int {,P}MPI${X}_${A}lltoallw${FORM}(const void *sendbuf, const ${NUMBER} *sendcounts, const void *sdispls, const void *sendtypes, \
        void *recvbuf, const ${NUMBER} *recvcounts, const void *rdispls, const void *recvtypes, mpi_handle comm${MORE}); \
        flags = ${FLAGS}; pattern = ALL_TO_ALL
    int {,P}MPI${X}_${N}eighbor_alltoallw${FORM}(const void *sendbuf, const ${NUMBER} *sendcounts, const void *sdispls, const void *sendtypes, \
        void *recvbuf, const ${NUMBER} *recvcounts, const void *rdispls, const void *recvtypes, mpi_handle comm${MORE}); \
        flags = ${FLAGS}; pattern = NEIGHBOR_TO_ALL

# ---- One-sided

family PUT, GET, ACCUMULATE, REQUEST = Put, Get, Accumulate, | Rput, Rget, Raccumulate, + void *request

kind access like operation
    after comm_access(COUNTED(OWN_NAME), state, win, rank, out, in, request)
    show  +target named comm_peer_names = state->to
    show  +received unsigned = state->received
    let   out = EQUAL(count, type); in = EQUAL(count, type)
    int {,P}MPI_${PUT}${C}(const void *buffer, ${COUNT} count, mpi_handle type, int rank, int64_t displacement, \
        ${COUNT} target_count, mpi_handle target_type, mpi_handle win${REQUEST}); in = NULL
    int {,P}MPI_${GET}${C}(void *buffer, ${COUNT} count, mpi_handle type, int rank, int64_t displacement, \
        ${COUNT} target_count, mpi_handle target_type, mpi_handle win${REQUEST}); out = NULL
    int {,P}MPI_${ACCUMULATE}${C}(const void *buffer, ${COUNT} count, mpi_handle type, int rank, int64_t displacement, \
        ${COUNT} target_count, mpi_handle target_type, mpi_handle op, mpi_handle win${REQUEST}); in = NULL
    int {,P}MPI_${GET}_accumulate${C}(const void *buffer, ${COUNT} count, mpi_handle type, void *result_buffer, \
        ${COUNT} result_count, mpi_handle result_type, int rank, int64_t displacement, ${COUNT} target_count, \
        mpi_handle target_type, mpi_handle op, mpi_handle win${REQUEST}); \
        out = EQUAL(comm_is_no_op(op) ? 0 : count, type); in = EQUAL(result_count, result_type)
    int {,P}MPI_Fetch_and_op(const void *buffer, void *result_buffer, mpi_handle type, int rank, int64_t displacement, \
        mpi_handle op, mpi_handle win); out = EQUAL(!comm_is_no_op(op), type); in = EQUAL(1, type)
    int {,P}MPI_Compare_and_swap(const void *buffer, const void *compared, void *result_buffer, mpi_handle type, \
        int rank, int64_t displacement, mpi_handle win); out = EQUAL(2, type); in = EQUAL(1, type)

kind synchronise like operation
    after comm_synchronise(COUNTED(OWN_NAME), state, win, rank)
    let   rank = mpi.abi->no_process
    int {,P}MPI_Win_{fence,lock_all}(int assertion, mpi_handle win);
    int {,P}MPI_Win_{post,start}(mpi_handle group, int assertion, mpi_handle win);
    int {,P}MPI_Win_{complete,wait,unlock_all,flush_all,flush_local_all,sync}(mpi_handle win);
    int {,P}MPI_Win_test(mpi_handle win, int *flag);
    int {,P}MPI_Win_attach(mpi_handle win, void *base, int64_t size);
    int {,P}MPI_Win_detach(mpi_handle win, const void *base);

kind synchronise_with_one like synchronise
    show +target named comm_peer_names = state->to
    int {,P}MPI_Win_lock(int lock_type, int rank, int assertion, mpi_handle win);
    int {,P}MPI_Win_{unlock,flush,flush_local}(int rank, mpi_handle win);

# ---- Communicators and windows

kind copy like counted
    state struct communicator
    after comm_create(COUNTED(OWN_NAME), state, comm, birth, label, created, request)
    show  +order unsigned = state->order
    show  +new_comm_id unsigned = state->id
    show  +new_rank signed = state->rank
    show  +new_size signed = state->local->size
    let   birth = COPY_OF_PARENT; label = 0; comm = 0
    int {,P}MPI_Comm_dup(mpi_handle comm, void *created);
    int {,P}MPI_Comm_dup_with_info(mpi_handle comm, mpi_handle info, void *created);
    int {,P}MPI_Comm_idup(mpi_handle comm, void *created, void *request);
    int {,P}MPI_Comm_idup_with_info(mpi_handle comm, mpi_handle info, void *created, void *request);
    int {,P}MPI_Win_create${C}(void *base, int64_t size, ${COUNT} unit, mpi_handle info, mpi_handle comm, void *created);
    int {,P}MPI_Win_allocate{,_shared}${C}(int64_t size, ${COUNT} unit, mpi_handle info, mpi_handle comm, void *base, void *created);
    int {,P}MPI_Win_create_dynamic(mpi_handle info, mpi_handle comm, void *created);

kind part like copy
    let birth = PART_OF_PARENT
    int {,P}MPI_Comm_create(mpi_handle comm, mpi_handle group, void *created);
    int {,P}MPI_Comm_split(mpi_handle comm, int color, int key, void *created);
    int {,P}MPI_Comm_split_type(mpi_handle comm, int split_type, int key, mpi_handle info, void *created);
    int {,P}MPI_Cart_create(mpi_handle comm, int dimensions, const int *sizes, const int *periods, int reorder, void *created);
    int {,P}MPI_Cart_sub(mpi_handle comm, const int *remaining, void *created);
    int {,P}MPI_Graph_create(mpi_handle comm, int nodes, const int *index, const int *edges, int reorder, void *created);
    int {,P}MPI_Dist_graph_create(mpi_handle comm, int count, const int *sources, const int *degrees, const int *destinations, \
        const int *weights, mpi_handle info, int reorder, void *created);
    int {,P}MPI_Dist_graph_create_adjacent(mpi_handle comm, int in_degree, const int *sources, const int *source_weights, \
        int out_degree, const int *destinations, const int *weights, mpi_handle info, int reorder, void *created);
    int {,P}MPI_Intercomm_merge(mpi_handle comm, int high, void *created);

# What matters only at the root may be anything elsewhere, so those texts show as pointers.
kind gathering like copy
    let birth = OF_MEMBERS
    int {,P}MPI_Comm_create_group(mpi_handle comm, mpi_handle group, int tag, void *created); \
        label = call->error ? 0 : communicator_of(comm)->id + (uint64_t)tag
    int {,P}MPI_Intercomm_create(mpi_handle comm, int leader, mpi_handle peer_comm, int remote_leader, int tag, void *created);
    int {,P}MPI_Intercomm_create_from_groups(mpi_handle group, int leader, mpi_handle remote_group, int remote_leader, \
        const void *text_tag, mpi_handle info, mpi_handle errhandler, void *created); label = comm_label(call, text_tag)
    int {,P}MPI_Comm_{accept,connect}(const void *port, mpi_handle info, int root, mpi_handle comm, void *created);
    int {,P}MPI_Comm_join(int fd, void *created);
    int {,P}MPI_Comm_spawn(const void *command, void *words, int count, mpi_handle info, int root, mpi_handle comm, \
        void *created, int *errors);
    int {,P}MPI_Comm_spawn_multiple(int count, void *commands, void *words, const int *counts, const void *infos, int root, \
        mpi_handle comm, void *created, int *errors);

kind from_session like gathering
    stack upper
    int {,P}MPI_Comm_create_from_group(mpi_handle group, const void *text_tag, mpi_handle info, mpi_handle errhandler, void *created); \
        label = comm_label(call, text_tag)

kind free like counted
    state  struct freeing
    before comm_before_free(state, freed)
    after  comm_free(COUNTED(OWN_NAME), state)
    show   +comm_id unsigned = state->communicator.id
    int {,P}MPI_{Comm_free,Comm_disconnect,Win_free}(void *freed);
