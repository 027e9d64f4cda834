/* usage: exchange SEED ROUNDS
 * Random messages on derived communicators, with every way to send, receive and wait. No two
 * messages have the same size, so a wrong pairing shows. Prints "SENDER RECEIVER MESSAGES BYTES".
 */
#include "ranks.h"

enum { MOST_RANKS = 16, COMMS = 13, A_ROUND = 48, TAGS = 2, LONGEST = 1 << 16 };

static MPI_Comm comms[COMMS];
static int peer_of[COMMS][MOST_RANKS]; /* by world rank */
static long messages[MOST_RANKS], bytes[MOST_RANKS];
static char out[LONGEST], in[A_ROUND][LONGEST];
static unsigned seed;

/* The same on all ranks. */
static int draw(int limit)
{
    return rand_r(&seed) / 16 % limit;
}

static void make_intercommunicators(void)
{
    int side = rank % 2;
    MUST(MPI_Intercomm_create(comms[3], 0, MPI_COMM_WORLD, ranks - 1 - (ranks + side) % 2, 7,
                              &comms[8]));
    MUST(MPI_Intercomm_create(comms[3], 0, MPI_COMM_WORLD, ranks - 1 - (ranks + side) % 2, 7,
                              &comms[9]));
    MUST(MPI_Comm_dup(comms[8], &comms[10]));
    MUST(MPI_Intercomm_merge(comms[9], side, &comms[11]));
}

static void make_communicators(void)
{
    MPI_Group world, some;
    MPI_Request request;
    int sizes[2] = {0, 0}, chosen[] = {ranks - 1, 0, 2};
    comms[0] = MPI_COMM_WORLD;
    MUST(MPI_Comm_dup(MPI_COMM_WORLD, &comms[1]));
    MUST(MPI_Comm_idup(MPI_COMM_WORLD, &comms[2], &request));
    MUST(MPI_Wait(&request, MPI_STATUS_IGNORE));
    MUST(MPI_Comm_split(MPI_COMM_WORLD, rank % 2, -rank, &comms[3]));
    MUST(MPI_Comm_group(MPI_COMM_WORLD, &world));
    MUST(MPI_Group_incl(world, 3, chosen, &some));
    MUST(MPI_Comm_create(MPI_COMM_WORLD, some, &comms[4]));
    comms[5] = MPI_COMM_NULL;
    if (comms[4] != MPI_COMM_NULL)
        MUST(MPI_Comm_create_group(MPI_COMM_WORLD, some, 1, &comms[5]));
    MUST(MPI_Dims_create(ranks, 2, sizes));
    MUST(MPI_Cart_create(MPI_COMM_WORLD, 2, sizes, (int[]){0, 0}, 1, &comms[6]));
    MUST(MPI_Cart_sub(comms[6], (int[]){1, 0}, &comms[7]));
    make_intercommunicators();
    MUST(MPI_Comm_split(comms[1], 0, rank * 5 % 7, &comms[12]));
}

static void find_peers(int comm)
{
    MPI_Group world, peers = MPI_GROUP_EMPTY;
    int is_inter = 0;
    MUST(MPI_Comm_group(MPI_COMM_WORLD, &world));
    if (comms[comm] != MPI_COMM_NULL) {
        MUST(MPI_Comm_test_inter(comms[comm], &is_inter));
        MUST((is_inter ? MPI_Comm_remote_group : MPI_Comm_group)(comms[comm], &peers));
    }
    for (int other = 0; other < ranks; other++)
        MUST(MPI_Group_translate_ranks(world, 1, &other, peers, &peer_of[comm][other]));
}

struct message {
    MPI_Comm comm;
    int peer, tag;
};

struct requests {
    int count;
    MPI_Request all[2 * A_ROUND + 1];
};

static void send_somehow(struct message message, int size, int way, struct requests *requests)
{
    MPI_Request *request = &requests->all[requests->count++];
    MUST((way == 0   ? MPI_Isend
          : way == 1 ? MPI_Issend
                     : MPI_Send_init)(out, size, MPI_BYTE, message.peer, message.tag, message.comm,
                                      request));
    if (way == 2)
        MUST(MPI_Start(request));
}

static void receive_somehow(struct message from, char *buffer, int way, struct requests *requests)
{
    MPI_Request *request = &requests->all[requests->count];
    MPI_Message matched;
    if (way == 0) {
        MUST(
            MPI_Recv(buffer, LONGEST, MPI_BYTE, from.peer, from.tag, from.comm, MPI_STATUS_IGNORE));
    } else if (way == 1) {
        MUST(MPI_Mprobe(from.peer, from.tag, from.comm, &matched, MPI_STATUS_IGNORE));
        MUST(MPI_Mrecv(buffer, LONGEST, MPI_BYTE, &matched, MPI_STATUS_IGNORE));
    } else if (way == 2) {
        for (int found = 0, polls = 0; !found; polls++) {
            pause_after(polls);
            MUST(MPI_Improbe(from.peer, from.tag, from.comm, &found, &matched, MPI_STATUS_IGNORE));
        }
        MUST(MPI_Imrecv(buffer, LONGEST, MPI_BYTE, &matched, request));
    } else if (way == 3) {
        MUST(MPI_Recv_init(buffer, LONGEST, MPI_BYTE, from.peer, from.tag, from.comm, request));
        MUST(MPI_Startall(1, request));
    } else {
        MUST(MPI_Irecv(buffer, LONGEST, MPI_BYTE, from.peer, from.tag, from.comm, request));
    }
    requests->count += way >= 2;
}

/* Returns whether all have ended. */
static int wait_somehow(struct requests *requests, int way, MPI_Status *statuses)
{
    MPI_Request *all = requests->all;
    MPI_Status *status = statuses == MPI_STATUSES_IGNORE ? MPI_STATUS_IGNORE : statuses;
    int count = requests->count, flag = 1, answer = MPI_UNDEFINED, indices[2 * A_ROUND + 1];
    if (way == 0)
        MUST(MPI_Waitall(count, all, statuses));
    if (way == 1)
        MUST(MPI_Testall(count, all, &flag, statuses));
    if (way == 2)
        MUST(MPI_Waitany(count, all, &answer, status));
    if (way == 3)
        MUST(MPI_Testany(count, all, &answer, &flag, status));
    if (way == 4 || way == 5)
        MUST((way == 4 ? MPI_Waitsome : MPI_Testsome)(count, all, &answer, indices, statuses));
    for (int i = count - 1; way >= 6 && flag && i >= 0; i--)
        MUST(way == 6   ? MPI_Wait(&all[i], status)
             : way == 7 ? MPI_Test(&all[i], &flag, status)
                        : MPI_Request_get_status(all[i], &flag, status));
    return flag && answer == MPI_UNDEFINED;
}

static void finish(struct requests *requests, int way, int ignores)
{
    static MPI_Status statuses[2 * A_ROUND + 1];
    MPI_Request *cancelled = &requests->all[requests->count++];
    MUST(MPI_Irecv(in, 1, MPI_BYTE, MPI_ANY_SOURCE, TAGS, MPI_COMM_WORLD, cancelled));
    MUST(MPI_Cancel(cancelled));
    for (int polls = 1; !wait_somehow(requests, way, ignores ? MPI_STATUSES_IGNORE : statuses);
         polls++)
        pause_after(polls);
    for (int i = 0; i < requests->count; i++)
        if (requests->all[i] != MPI_REQUEST_NULL)
            MUST(MPI_Request_free(&requests->all[i]));
}

/* All of a rank's receives in a round have the same wildcards, so none takes another's message. */
static void play_round(int round)
{
    struct requests requests = {0};
    struct message expected[A_ROUND];
    int count = 0, ways[A_ROUND], wildcards = (draw(4) + rank) % 4, first_comm = draw(COMMS);
    for (int i = 0; i < A_ROUND; i++) {
        int sender = draw(ranks), receiver = (sender + draw(3)) % ranks, tag = draw(TAGS),
            way = draw(30);
        int comm = (first_comm + draw(2)) % COMMS, size = round * A_ROUND + i;
        if (rank == sender && peer_of[comm][receiver] != MPI_UNDEFINED) {
            send_somehow((struct message){comms[comm], peer_of[comm][receiver], tag}, size, way % 3,
                         &requests);
            messages[receiver]++;
            bytes[receiver] += size;
        }
        ways[count] = way / 5;
        if (rank == receiver && peer_of[comm][sender] != MPI_UNDEFINED)
            expected[count++] = (struct message){
                comms[comm], wildcards & 1 ? MPI_ANY_SOURCE : peer_of[comm][sender],
                wildcards & 2 ? MPI_ANY_TAG : tag};
    }
    for (int i = 0; i < count; i++)
        receive_somehow(expected[i], in[i], ways[i], &requests);
    finish(&requests, (round + rank) % 9, draw(2));
    MUST(MPI_Barrier(MPI_COMM_WORLD));
}

int main(int count, char **words)
{
    start_mpi(MPI_THREAD_SINGLE);
    REQUIRE(count == 3 && ranks >= 4 && ranks <= MOST_RANKS);
    seed = (unsigned)strtoul(words[1], NULL, 10);
    int rounds = (int)strtol(words[2], NULL, 10);
    REQUIRE(rounds * A_ROUND <= LONGEST);
    make_communicators();
    for (int comm = 0; comm < COMMS; comm++)
        find_peers(comm);
    for (int round = 0; round < rounds; round++)
        play_round(round);
    for (int peer = 0; peer < ranks; peer++)
        if (messages[peer])
            dprintf(1, "%d %d %ld %ld\n", rank, peer, messages[peer], bytes[peer]);
    return MPI_Finalize();
}
