#include "runtime/mpi/pmi.h"

#include <poll.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/socket.h>
#include <time.h>

#include "common/sys.h"
#include "common/text.h"
#include "runtime/mpi/launcher.h"
#include "runtime/next.h"

#define FENCE "cmd=barrier_in\n"

enum { MAX_LINE = 1024, MAX_STORE_NAME = 256, NO_RANK = -1, POLL_NS = 1000000 };

static int launcher_fd;
static bool is_signed;
static char store[MAX_STORE_NAME + 1], line[MAX_LINE];

static bool send_line(size_t size)
{
    long sent = 0;
    for (size_t done = 0; done < size && (sent >= 0 || sent == -EINTR); done += sent > 0 ? sent : 0)
        sent = SYS(SYS_sendto, launcher_fd, line + done, size - done, MSG_NOSIGNAL);
    return sent > 0;
}

/* The launcher speaks only when spoken to, so nothing follows the line. Its end becomes a space. */
static bool receive_line(void)
{
    size_t size = 0;
    while (!size || line[size - 1] != '\n') {
        long got = SYS(SYS_read, launcher_fd, line + size, sizeof line - 1 - size);
        if (got <= 0 && got != -EINTR)
            return false;
        size += got > 0 ? (size_t)got : 0;
    }
    memcpy(line + size - 1, " ", sizeof " ");
    return true;
}

/* Leaves the answer in `line`. */
__attribute__((format(printf, 1, 2))) static bool ask(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int size = vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    return send_line((size_t)size) && receive_line();
}

static bool was_granted(void)
{
    return !strstr(line, " rc=") || strstr(line, " rc=0 ");
}

static bool has_signed(int rank)
{
    char key[ROLL_KEY_SIZE];
    return ask("cmd=get kvsname=%s key=%s\n", store, roll_key(key, rank)) && was_granted() &&
           strstr(line, " value=yes ");
}

static bool learn_store(void)
{
    static const char label[] = " kvsname=";
    const char *name = ask("cmd=get_my_kvsname\n") ? strstr(line, label) : NULL;
    if (name) {
        name += strlen(label);
        snprintf(store, sizeof store, "%.*s", (int)strcspn(name, " "), name);
    }
    return name;
}

static bool sign(void)
{
    char key[ROLL_KEY_SIZE];
    int rank = (int)LAUNCHER_SAYS(NO_RANK, "PMI_RANK", "PMI_ID");
    return rank != NO_RANK && learn_store() &&
           ask("cmd=put kvsname=%s key=%s value=yes\n", store, roll_key(key, rank)) &&
           was_granted();
}

void pmi_sign_if_fence(int fd, const void *data, size_t size)
{
    if (size != strlen(FENCE) || memcmp(data, FENCE, size) != 0 || !roll_take_fence())
        return;
    launcher_fd = fd;
    is_signed = is_signed || sign(); /* a key may be put only once */
    if (is_signed)
        roll_note_signed(has_signed);
}

bool pmi_parting_is_needed(void)
{
    return is_signed && next_look_up("ucp_worker_progress");
}

static bool has_answer(void)
{
    struct pollfd launcher = {launcher_fd, POLLIN, 0};
    long ready = SYS(SYS_ppoll, &launcher, 1, &(struct timespec){.tv_nsec = POLL_NS}, NULL, 0);
    return ready && ready != -EINTR;
}

/* Nor does a rank wait for a peer that it has only heard from. MPI's collectives leave such pairs
 * at distances that are powers of two. */
static void greet_both_ways(mpi_handle comm, int rank, int ranks)
{
    struct mpi_status status;
    mpi_handle byte = mpi.constants[MPI_BYTE_TYPE];
    char out = 0, in;
    for (int64_t distance = 1; distance < ranks; distance *= 2) {
        int above = (int)((rank + distance) % ranks),
            below = (int)((rank - distance + ranks) % ranks);
        mpi.Sendrecv(&out, 1, byte, above, 0, &in, 1, byte, below, 0, comm, &status);
        mpi.Sendrecv(&out, 1, byte, below, 0, &in, 1, byte, above, 0, comm, &status);
    }
}

/* At the first fence MPI still runs, since a peer may lack the end of our last message. */
void pmi_part(mpi_handle comm, int rank, int ranks)
{
    struct mpi_status status;
    int has_come;
    greet_both_ways(comm, rank, ranks);
    if (!send_line((size_t)(stpcpy(line, FENCE) - line)))
        return;
    while (!has_answer())
        mpi.Iprobe(0, 0, comm, &has_come, &status);
    if (receive_line())
        ask(FENCE);
}
