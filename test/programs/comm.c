/* Communication whose counters are known. Rank 0 prints them, summed over the four ranks. */
#include <pthread.h>
#include <string.h>

#include "ranks.h"

#define SAYS(name, format, ...) (rank ? 0 : printf("%s " format "\n", name, ##__VA_ARGS__))
#define WORLD MPI_COMM_WORLD

static int out[1000], in[1000], next, previous;
static MPI_Request request;

static void expect(const char *function, int calls, int sent_ints, int received_ints)
{
    SAYS(function, "MPI_CALLS=%d MPI_BYTES_SENT=%d MPI_BYTES_RECEIVED=%d", calls, 4 * sent_ints,
         4 * received_ints);
}

static void await(void)
{
    MUST(MPI_Wait(&request, MPI_STATUS_IGNORE));
}

static void point_to_point(void)
{
    MUST(MPI_Irecv(in, 1000, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, &request));
    MUST(PMPI_Send(out, 100, MPI_INT, next, 5, WORLD));
    await();
    MUST(MPI_Send(out, 100, MPI_INT, MPI_PROC_NULL, 5, WORLD));
    MUST(MPI_Irecv(in, 1000, MPI_INT, MPI_PROC_NULL, 0, WORLD, &request));
    await();
    SAYS("MPI_Send", "MPI_SENDS=4 MPI_SIZE_SENT_100_1K=4");
    SAYS("MPI_Irecv", "MPI_RECEIVES=4 MPI_SIZE_RECEIVED_100_1K=4");
    expect("MPI_Send", 8, 400, 0);
    expect("MPI_Irecv", 8, 0, 400);
    MUST(MPI_Sendrecv(out, rank, MPI_INT, next, 1, in, 9, MPI_INT, MPI_ANY_SOURCE, 1, WORLD,
                      MPI_STATUS_IGNORE));
    expect("MPI_Sendrecv", 4, 6, 6);
    MUST(MPI_Sendrecv_replace(in, 3, MPI_INT, previous, 2, next, MPI_ANY_TAG, WORLD,
                              MPI_STATUS_IGNORE));
    expect("MPI_Sendrecv_replace", 4, 12, 12);
    SAYS("*peers*", "MPI_MESSAGES_TO_1=3 MPI_BYTES_TO_1=412 MPI_BYTES_TO_0=424");
}

static void one_sided(void)
{
    MPI_Win win;
    MPI_Comm reversed;
    int *memory;
    MUST(MPI_Comm_split(WORLD, 0, -rank, &reversed));
    MUST(MPI_Win_allocate(400, 4, MPI_INFO_NULL, reversed, &memory, &win));
    MUST(MPI_Comm_free(&reversed));
    MUST(MPI_Win_fence(MPI_MODE_NOPRECEDE, win));
    MUST(MPI_Put(out, 2, MPI_INT, 0, 2L * rank, 2, MPI_INT, win));
    MUST(MPI_Get(in, 5, MPI_INT, 1, 0, 5, MPI_INT, win));
    MUST(MPI_Win_fence(MPI_MODE_NOSUCCEED, win));
    MUST(MPI_Barrier(WORLD));
    MUST(MPI_Win_lock(MPI_LOCK_SHARED, 0, 0, win));
    MUST(MPI_Fetch_and_op(out, in, MPI_INT, 0, 0, MPI_NO_OP, win));
    MUST(MPI_Rget_accumulate(out, 3, MPI_INT, in + 1, 3, MPI_INT, 0, 9, 3, MPI_INT, MPI_SUM, win,
                             &request));
    await();
    MUST(MPI_Win_unlock(0, win));
    MUST(MPI_Win_free(&win));
    expect("MPI_Put", 4, 8, 0);
    expect("MPI_Get", 4, 0, 20);
    expect("MPI_Fetch_and_op", 4, 0, 4);
    expect("MPI_Rget_accumulate", 4, 12, 12);
    expect("MPI_Win_fence", 8, 0, 0);
    SAYS("*peers*", "MPI_RMA_CALLS_TO_3=12 MPI_RMA_BYTES_TO_3=80 MPI_RMA_BYTES_FROM_2=80");
}

#if MPI_VERSION >= 4
static int started_sent, started_received;

#define NEWER_FORMS(name, sent, received, ...)                     \
    MUST(MPI_##name##_init(__VA_ARGS__, MPI_INFO_NULL, &request)); \
    expect("MPI_" #name "_init", 4, 0, 0);                         \
    start_twice(sent, received)

static void start_twice(int sent, int received)
{
    for (int i = 0; i < 2; i++) {
        MUST(MPI_Start(&request));
        await();
    }
    MUST(MPI_Request_free(&request));
    started_sent += 2 * sent;
    started_received += 2 * received;
}
#else
#define NEWER_FORMS(...)
#endif

#define OLDER_FORMS(name, immediate, sent, received, ...) \
    MUST(MPI_##name(__VA_ARGS__));                        \
    expect("MPI_" #name, 4, sent, received);              \
    MUST(MPI_##immediate(__VA_ARGS__, &request));         \
    await();                                              \
    expect("MPI_" #immediate, 4, sent, received)

#define EACH_FORM(name, immediate, ...)        \
    OLDER_FORMS(name, immediate, __VA_ARGS__); \
    NEWER_FORMS(name, __VA_ARGS__)

static const int counts[] = {1, 2, 3, 4}, places[] = {0, 10, 20, 30};

/* What does not matter on a rank is something that MPI would refuse to answer about. */
static void rooted(void)
{
    MPI_Datatype at_root = rank == 1 ? MPI_INT : MPI_DATATYPE_NULL;
    MPI_Datatype elsewhere = rank == 1 ? MPI_DATATYPE_NULL : MPI_INT;
    const int *root_counts = rank == 1 ? counts : NULL;
    void *own = rank == 1 ? MPI_IN_PLACE : out;
    EACH_FORM(Bcast, Ibcast, 7, 21, in, 7, MPI_INT, 1, WORLD);
    EACH_FORM(Reduce, Ireduce, 12, 3, own, in, 3, MPI_INT, MPI_SUM, 1, WORLD);
    EACH_FORM(Gather, Igather, 8, 8, own, 2, elsewhere, in, 2, at_root, 1, WORLD);
    EACH_FORM(Gatherv, Igatherv, 10, 10, own, rank + 1, elsewhere, in, root_counts, places, at_root,
              1, WORLD);
    /* MPICH 4.0 cannot start an MPI_Scatter_init twice. */
    OLDER_FORMS(Scatter, Iscatter, 8, 8, in, 2, at_root, own, 2, elsewhere, 1, WORLD);
    EACH_FORM(Scatterv, Iscatterv, 10, 10, in, root_counts, places, at_root, own, rank + 1,
              elsewhere, 1, WORLD);
}

static void rootless(void)
{
    const int own[] = {rank + 1, rank + 1, rank + 1, rank + 1}, offsets[] = {0, 40, 80, 120};
    const MPI_Datatype types[] = {MPI_INT, MPI_INT, MPI_INT, MPI_INT};
    EACH_FORM(Allreduce, Iallreduce, 20, 20, MPI_IN_PLACE, in, 5, MPI_INT, MPI_MAX, WORLD);
    EACH_FORM(Scan, Iscan, 4, 4, out, in, 1, MPI_INT, MPI_SUM, WORLD);
    EACH_FORM(Exscan, Iexscan, 4, 3, out, in, 1, MPI_INT, MPI_SUM, WORLD);
    EACH_FORM(Allgather, Iallgather, 8, 32, MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, in, 2, MPI_INT,
              WORLD);
    EACH_FORM(Allgatherv, Iallgatherv, 10, 40, out, rank + 1, MPI_INT, in, counts, places, MPI_INT,
              WORLD);
    EACH_FORM(Alltoall, Ialltoall, 48, 48, MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, in, 3, MPI_INT,
              WORLD);
    EACH_FORM(Alltoallv, Ialltoallv, 40, 40, out, counts, places, MPI_INT, in, own, places, MPI_INT,
              WORLD);
    EACH_FORM(Alltoallw, Ialltoallw, 40, 40, out, counts, offsets, types, in, own, offsets, types,
              WORLD);
    EACH_FORM(Reduce_scatter, Ireduce_scatter, 40, 10, out, in, counts, MPI_INT, MPI_SUM, WORLD);
    EACH_FORM(Reduce_scatter_block, Ireduce_scatter_block, 32, 8, out, in, 2, MPI_INT, MPI_SUM,
              WORLD);
}

static void neighborhoods(void)
{
    MPI_Comm line, ring;
    MUST(MPI_Cart_create(WORLD, 1, &ranks, (int[]){0}, 0, &line));
    MUST(MPI_Dist_graph_create_adjacent(WORLD, 1, &previous, counts, 1, &next, counts,
                                        MPI_INFO_NULL, 0, &ring));
    EACH_FORM(Neighbor_allgather, Ineighbor_allgather, 8, 12, out, 2, MPI_INT, in, 2, MPI_INT,
              line);
    EACH_FORM(Neighbor_alltoall, Ineighbor_alltoall, 18, 18, out, 3, MPI_INT, in, 3, MPI_INT, line);
    EACH_FORM(Neighbor_alltoallv, Ineighbor_alltoallv, 10, 10, out, counts + rank, places, MPI_INT,
              in, counts + previous, places, MPI_INT, ring);
}

static void known(void)
{
    point_to_point();
    one_sided();
    rooted();
    rootless();
    neighborhoods();
    expect("MPI_Comm_dup", 0, 0, 0);
#if MPI_VERSION >= 4
    expect("MPI_Start", 18 * 2 * 4, started_sent, started_received);
#endif
}

static void across_groups(void)
{
    MPI_Comm side, both;
    MUST(MPI_Comm_split(WORLD, rank == 3, rank, &side));
    MUST(MPI_Intercomm_create(side, 0, WORLD, rank == 3 ? 0 : 3, 0, &both));
    int root = rank == 3 ? 1 : rank == 1 ? MPI_ROOT : MPI_PROC_NULL;
    MUST(MPI_Bcast(in, 7, MPI_INT, root, both));
    expect("MPI_Bcast", 4, 7, 7);
    MUST(MPI_Gather(out, 2, MPI_INT, in, 2, MPI_INT, rank == 3 ? MPI_ROOT : 0, both));
    expect("MPI_Gather", 4, 6, 6);
    MUST(MPI_Allgather(out, 1, MPI_INT, in, 1, MPI_INT, both));
    expect("MPI_Allgather", 4, 4, 6);
}

#if MPI_VERSION >= 4
/* The rounds start in another order than the requests were made in. */
static void partitioned(void)
{
    MPI_Request all[4];
    for (size_t i = 0; i < 2; i++) {
        MUST(MPI_Psend_init(out, 2, 5 + i, MPI_INT, next, 0, WORLD, MPI_INFO_NULL, &all[1 - i]));
        MUST(MPI_Precv_init(in + 100 * i, 2, 5 + i, MPI_INT, previous, 0, WORLD, MPI_INFO_NULL,
                            &all[2 + i]));
    }
    for (int round = 0; round < 2; round++) {
        MUST(MPI_Startall(4, all));
        MUST(MPI_Pready_range(0, 1, all[0]));
        MUST(MPI_Pready_range(0, 1, all[1]));
        MUST(MPI_Waitall(4, all, (MPI_Status[4]){0}));
    }
    for (int i = 0; i < 4; i++)
        MUST(MPI_Request_free(&all[i]));
    expect("MPI_Startall", 8, 176, 176);
}

static void newer(void)
{
    MUST(MPI_Irecv_c(in, 1000, MPI_INT, previous, 0, WORLD, &request));
    MUST(MPI_Ssend_c(out, 6, MPI_INT, next, 0, WORLD));
    await();
    expect("MPI_Ssend_c", 4, 24, 0);
    expect("MPI_Irecv_c", 4, 0, 24);
    MUST(MPI_Allgatherv_c(out, rank + 1, MPI_INT, in, (MPI_Count[]){1, 2, 3, 4},
                          (MPI_Aint[]){0, 10, 20, 30}, MPI_INT, WORLD));
    expect("MPI_Allgatherv_c", 4, 10, 40);
    MUST(MPI_Isendrecv(out, 3, MPI_INT, next, 4, in, 3, MPI_INT, previous, 4, WORLD, &request));
    await();
    expect("MPI_Isendrecv", 4, 12, 12);
    partitioned();
}

static int in_session(void)
{
    MPI_Session session;
    MPI_Group group;
    MPI_Comm comm;
    MUST(MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &session));
    MUST(MPI_Group_from_session_pset(session, "mpi://WORLD", &group));
    MUST(MPI_Comm_create_from_group(group, "all", MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &comm));
    MUST(MPI_Comm_rank(comm, &rank));
    MUST(MPI_Sendrecv_replace(in, 3, MPI_INT, rank ^ 1, 0, rank ^ 1, 0, comm, MPI_STATUS_IGNORE));
    SAYS("*peers*", "MPI_BYTES_TO_0=12 MPI_BYTES_TO_3=12");
    MUST(MPI_Group_free(&group));
    MUST(MPI_Comm_free(&comm));
    return MPI_Session_finalize(&session);
}
#endif

static void report(const char *call, int result)
{
    int class;
    MUST(MPI_Error_class(result, &class));
    fprintf(stderr, "%s: %d\n", call, class);
}

#define TRY(call) report(#call, call)

/* On one rank. */
static void errors(void)
{
    MPI_Request two[2];
    MPI_Comm comm = WORLD;
    MPI_Status *volatile ignored = MPI_STATUSES_IGNORE;
    MUST(MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_RETURN));
    MUST(MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN));
    TRY(MPI_Send(out, 1, MPI_DATATYPE_NULL, 0, 0, WORLD));
    TRY(MPI_Send(out, -1, MPI_INT, 0, 0, WORLD));
    TRY(MPI_Send(out, 1, MPI_INT, 99, 0, WORLD));
    TRY(MPI_Send(out, 1, MPI_INT, 0, 0, MPI_COMM_NULL));
    TRY(MPI_Irecv(in, 1, MPI_INT, 0, -7, WORLD, &request));
    TRY(MPI_Bcast(in, 1, MPI_INT, 99, WORLD));
    TRY(MPI_Allgather(out, 1, MPI_INT, in, 1, MPI_DATATYPE_NULL, WORLD));
    TRY(MPI_Put(out, 1, MPI_INT, 0, 0, 1, MPI_INT, MPI_WIN_NULL));
    TRY(MPI_Wait(NULL, MPI_STATUS_IGNORE));
    TRY(MPI_Waitall(-1, two, ignored));
    TRY(MPI_Comm_dup(MPI_COMM_NULL, &comm));
    TRY(MPI_Comm_free(&(MPI_Comm){WORLD}));
    TRY(MPI_Request_free(&(MPI_Request){MPI_REQUEST_NULL}));
    TRY(MPI_Start(&(MPI_Request){MPI_REQUEST_NULL}));
    MUST(MPI_Isend(out, 5, MPI_INT, 0, 0, WORLD, &two[0]));
    MUST(MPI_Irecv(in, 2, MPI_INT, 0, 0, WORLD, &two[1]));
    TRY(MPI_Waitall(2, two, ignored));
    MUST(MPI_Isend(out, 5, MPI_INT, 0, 0, WORLD, &request));
    TRY(MPI_Recv(in, 2, MPI_INT, 0, 0, WORLD, MPI_STATUS_IGNORE));
    await();
    SAYS("MPI_Send", "MPI_CALLS=4 MPI_FAILED_CALLS=4 MPI_SENDS=0");
    SAYS("MPI_Irecv", "MPI_FAILED_CALLS=1 MPI_RECEIVES=1");
    SAYS("MPI_Recv", "MPI_RECEIVES=1");
}

/* A view with holes, an empty one, and one wait for both a write and a message. */
static void with_files(void)
{
    MPI_File file;
    MPI_Datatype spaced, empty;
    MPI_Request both[2];
    MUST(MPI_Type_create_resized(MPI_INT, 0, 16, &spaced));
    MUST(MPI_Type_contiguous(0, MPI_INT, &empty));
    MUST(MPI_Type_commit(&spaced));
    MUST(MPI_Type_commit(&empty));
    MUST(MPI_File_open(WORLD, "data", MPI_MODE_CREATE | MPI_MODE_RDWR, MPI_INFO_NULL, &file));
    MUST(MPI_File_set_view(file, 1000 + 4 * rank, MPI_INT, spaced, "native", MPI_INFO_NULL));
    MUST(MPI_File_write_all(file, out, 10, MPI_INT, MPI_STATUS_IGNORE));
    MUST(MPI_File_write_all_begin(file, out, 5, MPI_INT));
    MUST(MPI_File_write_all_end(file, out, MPI_STATUS_IGNORE));
    MUST(MPI_File_read_at(file, 3, in, 1, MPI_INT, MPI_STATUS_IGNORE));
    MUST(MPI_File_seek(file, 20, MPI_SEEK_SET));
    MUST(MPI_File_iwrite(file, out, 1, MPI_INT, &both[0]));
    MUST(MPI_Irecv(in, 9, MPI_INT, previous, 0, WORLD, &both[1]));
    MUST(MPI_Send(out, 2, MPI_INT, next, 0, WORLD));
    MUST(MPI_Waitall(2, both, (MPI_Status[2]){0}));
    MUST(MPI_File_set_view(file, 0, MPI_INT, empty, "native", MPI_INFO_NULL));
    MUST(MPI_File_write(file, out, 0, MPI_INT, MPI_STATUS_IGNORE));
    MUST(MPI_File_close(&file));
    if (!rank)
        usleep(1000000);
    MUST(MPI_Barrier(WORLD));
    SAYS("*/data", "MPIIO_BYTES_WRITTEN=256 MPIIO_NB_WRITES=4 MPIIO_UNCONFIRMED=0");
    SAYS("MPI_*", "MPI_CALLS=16 MPI_BYTES_SENT=32 MPI_BYTES_RECEIVED=32");
}

/* Each thread has its own tag, and MPI hands the same request handles to all of them. */
static void *talk(void *argument)
{
    int tag = *(const int *)argument, buffer[100];
    for (int i = 0; i < 300; i++) {
        MPI_Request both[2];
        MUST(MPI_Irecv(buffer, 100, MPI_INT, MPI_ANY_SOURCE, tag, WORLD, &both[0]));
        MUST(MPI_Isend(out, i % 100, MPI_INT, rank, tag, WORLD, &both[1]));
        MUST(MPI_Waitall(2, both, (MPI_Status[2]){0}));
    }
    return NULL;
}

static void threads(void)
{
    pthread_t talkers[4];
    for (int i = 0; i < 4; i++)
        REQUIRE(!pthread_create(&talkers[i], NULL, talk, (void *)&counts[i]));
    for (int i = 0; i < 4; i++)
        pthread_join(talkers[i], NULL);
    expect("MPI_Isend", 1200, 12 * 4950, 0);
    expect("MPI_Irecv", 1200, 0, 12 * 4950);
}

/* On one rank, with far_ranks.c. */
static void many_peers(void)
{
    for (int peer = 0; peer < 300; peer++) {
        MPI_Comm comm;
        MUST(MPI_Comm_split(WORLD, 0, 0, &comm));
        for (int i = 0; i <= peer % 3; i++)
            MUST(MPI_Sendrecv_replace(in, peer + 1, MPI_INT, 0, 0, 0, 0, comm, MPI_STATUS_IGNORE));
        MUST(MPI_Comm_free(&comm));
        printf("0 %d %d %d\n", FAR_RANK(peer + 1), peer % 3 + 1, (peer % 3 + 1) * 4 * (peer + 1));
    }
}

int main(int count, char **words)
{
    static const struct {
        const char *name;
        void (*run)(void);
    } parts[] = {
        {"known", known},
        {"threads", threads},
        {"across_groups", across_groups},
        {"errors", errors},
        {"with_files", with_files},
        {"many_peers", many_peers},
#if MPI_VERSION >= 4
        {"newer", newer},
#endif
    };
    REQUIRE(count == 2);
#if MPI_VERSION >= 4
    if (!strcmp(words[1], "in_session"))
        return in_session();
#endif
    start_mpi(strcmp(words[1], "threads") ? MPI_THREAD_SINGLE : MPI_THREAD_MULTIPLE);
    next = (rank + 1) % ranks;
    previous = (rank + ranks - 1) % ranks;
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++)
        if (!strcmp(parts[i].name, words[1]))
            parts[i].run();
    return MPI_Finalize();
}
