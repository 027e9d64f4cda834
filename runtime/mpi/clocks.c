#include "runtime/mpi/clocks.h"

#include <sys/utsname.h>

#include "common/buffer.h"
#include "common/hash.h"
#include "common/sys.h"
#include "runtime/clock.h"
#include "runtime/mpi/library.h"
#include "runtime/mpi/tree.h"
#include "runtime/process.h"

/* Drift is believed only over a span of this many round trips. */
enum { ROUND_TRIPS = 40, SHORTEST_SPAN = 200 };

/* One moment, on this node's clock and on its parent's. */
struct point {
    uint64_t own_ticks, parent_ticks, round_trip;
};

struct alignment {
    struct clock_scale scale;
    uint64_t error_ns;
};

static mpi_handle node, leaders;
static bool is_aligning, is_leader;
static struct point first_point;

static uint64_t clock_identity(void)
{
    struct buffer text = {0};
    struct utsname machine = {0};
    struct stat time_namespace = {0};
    uname(&machine);
    if (!clock_uses_counter)
        SYS(SYS_newfstatat, AT_FDCWD, "/proc/self/ns/time", &time_namespace, 0);
    buffer_append_file(&text, "/proc/sys/kernel/random/boot_id", 64);
    buffer_printf(&text, "%s %d %lu", machine.nodename, clock_uses_counter, time_namespace.st_ino);
    uint64_t identity = hash_bytes(buffer_text(&text), text.size);
    buffer_free(&text);
    return identity;
}

static void send_to(int peer, const void *data, size_t size)
{
    mpi.Send(data, (int)size, mpi.constants[MPI_BYTE_TYPE], peer, 0, leaders);
}

static void receive_from(int peer, void *data, size_t size)
{
    mpi_receive_politely(data, size, peer, 0, leaders);
}

static struct point ask(int parent)
{
    struct point best = {.round_trip = UINT64_MAX};
    for (int trip = 0; trip < ROUND_TRIPS; trip++) {
        uint64_t sent = clock_ticks(), answer = 0;
        send_to(parent, &sent, 0);
        receive_from(parent, &answer, sizeof answer);
        uint64_t round_trip = clock_ticks() - sent;
        if (round_trip < best.round_trip)
            best = (struct point){sent + round_trip / 2, answer, round_trip};
    }
    return best;
}

static void answer(int child, const struct alignment *own)
{
    send_to(child, own, sizeof *own);
    for (int trip = 0; trip < ROUND_TRIPS; trip++) {
        uint64_t now;
        receive_from(child, &now, 0);
        now = clock_ticks();
        send_to(child, &now, sizeof now);
    }
}

static struct alignment through_points(const struct alignment *parent, struct point first,
                                       struct point last)
{
    uint64_t span = last.own_ticks - first.own_ticks;
    uint64_t first_ns = scale_moment(&parent->scale, first.parent_ticks);
    uint64_t span_ns = scale_moment(&parent->scale, last.parent_ticks) - first_ns;
    struct clock_scale scale = {first.own_ticks + span / 2, first_ns + span_ns / 2,
                                clock_calibrate().ns_per_tick};
    if (span / SHORTEST_SPAN > first.round_trip + last.round_trip)
        scale.ns_per_tick = (double)span_ns / (double)span;
    return (struct alignment){
        scale,
        parent->error_ns + scale_duration(&scale, max_u64(first.round_trip, last.round_trip) / 2)};
}

static struct alignment follow_parent(int parent, bool is_end)
{
    struct alignment parents = {0};
    receive_from(parent, &parents, sizeof parents);
    struct point point = ask(parent);
    if (!is_end)
        first_point = point;
    struct alignment own = through_points(&parents, first_point, point);
    own.scale = clock_from_origin(own.scale);
    return own;
}

/* No leader goes on, and takes a processor, while others are still measuring. */
static void await_all(int rank, int ranks)
{
    char nothing;
    TREE_CHILDREN_EACH (child, rank, ranks)
        receive_from(child, &nothing, 0);
    if (rank) {
        send_to(tree_parent(rank), &nothing, 0);
        receive_from(tree_parent(rank), &nothing, 0);
    }
    TREE_CHILDREN_EACH (child, rank, ranks)
        send_to(child, &nothing, 0);
}

static struct alignment align_leaders(bool is_end)
{
    int rank = 0, ranks = 1;
    mpi.Comm_rank(leaders, &rank);
    mpi.Comm_size(leaders, &ranks);
    struct alignment own =
        rank ? follow_parent(tree_parent(rank), is_end) : (struct alignment){clock_calibrate(), 0};
    TREE_CHILDREN_EACH (child, rank, ranks)
        answer(child, &own);
    await_all(rank, ranks);
    return own;
}

static void align(bool is_end)
{
    struct alignment own = is_leader ? align_leaders(is_end) : (struct alignment){0};
    if (mpi.Bcast(&own, sizeof own, mpi.constants[MPI_BYTE_TYPE], 0, node) == MPI_OK)
        process->start_ns += (uint64_t)clock_adopt(own.scale, is_end, own.error_ns);
}

/* A colour has 31 bits, which thousands of nodes would clash in. So it takes two. */
void clocks_align_at_start(mpi_handle comm)
{
    uint64_t identity = clock_identity();
    mpi_handle alike = 0;
    int rank = 0;
    mpi.Comm_split(comm, (int)(identity & INT32_MAX), 0, &alike);
    mpi.Comm_split(alike, (int)(identity >> 33), 0, &node);
    mpi.Comm_free(&alike);
    mpi.Comm_rank(node, &rank);
    is_leader = rank == 0;
    mpi.Comm_split(comm, !is_leader, 0, &leaders);
    is_aligning = true;
    align(false);
}

void clocks_align_at_end(void)
{
    if (!is_aligning)
        return;
    align(true);
    mpi.Comm_free(&leaders);
    mpi.Comm_free(&node);
}
