#include "runtime/mpi/pmi.h"

#include <stdarg.h>
#include <stdio.h>
#include <sys/socket.h>

#include "common/sys.h"
#include "common/text.h"
#include "runtime/mpi/launcher.h"

enum { MAX_LINE = 1024, MAX_STORE_NAME = 256, NO_RANK = -1 };

static int launcher_fd;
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
    static const char fence[] = "cmd=barrier_in\n";
    static bool is_signed; /* a key may be put only once */
    if (size != strlen(fence) || memcmp(data, fence, size) != 0 || !roll_take_fence())
        return;
    launcher_fd = fd;
    is_signed = is_signed || sign();
    if (is_signed)
        roll_note_signed(has_signed);
}
