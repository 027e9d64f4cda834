#include "runtime/mpi/roll.h"

#include <stdio.h>

#include "common/log/builtin.h"
#include "runtime/mpi/library.h"
#include "runtime/mpi/marks.h"
#include "runtime/mpi/tree.h"

/* Each message is the first from its sender, so no tag of the program's could be confused with it.
 * This one is the largest that every MPI allows. */
enum { TAG = 32767 };

bool roll_awaits_fence;

static bool has_met_fence;
static bool (*is_on_roll)(int rank);
static int parent = -1, children[ROLL_MAX_NEIGHBOURS], child_count; /* those that have signed */

void roll_sign_by_mark(void)
{
    if (!has_met_fence && marks_sign())
        is_on_roll = marks_has_signed;
}

/* A rank whose library cannot see the fence goes on by the marks, and must find none of ours. */
bool roll_take_fence(void)
{
    if (!__atomic_exchange_n(&roll_awaits_fence, false, __ATOMIC_RELAXED))
        return false;
    has_met_fence = true;
    marks_remove_own();
    is_on_roll = NULL;
    return true;
}

const char *roll_key(char key[ROLL_KEY_SIZE], int rank)
{
    snprintf(key, ROLL_KEY_SIZE, "iosonde-" PACKAGE_VERSION "-%zx-%d", builtin_logged_size, rank);
    return key;
}

void roll_note_signed(bool (*has_signed)(int rank))
{
    is_on_roll = has_signed;
}

static bool is_anybody(int rank)
{
    (void)rank;
    return true;
}

void roll_trust_unless_signed(void)
{
    if (!is_on_roll)
        is_on_roll = is_anybody;
}

bool roll_is_signed(void)
{
    return is_on_roll;
}

static void send_to(int peer, const void *data, size_t size)
{
    mpi.Send(data, (int)size, mpi.constants[MPI_BYTE_TYPE], peer, TAG, mpi.constants[MPI_WORLD]);
}

static void receive_from(int peer, void *data, size_t size)
{
    mpi_receive_politely(data, size, peer, TAG, mpi.constants[MPI_WORLD]);
}

bool roll_gather(int rank, int ranks)
{
    bool is_complete = true;
    if (rank && is_on_roll(tree_parent(rank)))
        parent = tree_parent(rank);
    TREE_CHILDREN_EACH (child, rank, ranks) {
        bool has_all = false;
        if (is_on_roll(child)) {
            children[child_count++] = child;
            receive_from(child, &has_all, sizeof has_all);
        }
        is_complete &= has_all;
    }
    if (parent >= 0)
        send_to(parent, &is_complete, sizeof is_complete);
    return is_complete && !rank;
}

void roll_spread(void *news, size_t size)
{
    if (parent >= 0)
        receive_from(parent, news, size);
    for (int i = child_count; i-- > 0;)
        send_to(children[i], news, size);
}
