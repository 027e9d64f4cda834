/* Processes that take turns at the steps of a script. Usage: turns SCRIPT PROCESSES
 * A step is "PROCESS CALL SLOT A B"; A and B are numbers, or paths and modes. For each step it
 * prints the step's number, the process's id or rank, and the offset and size of what moved. */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef WITH_MPI
#include <mpi.h>
#endif

enum { MOST_PROCESSES = 8, SLOTS = 8, MOST_STEPS = 50000 };

static struct step {
    char process[4], call[16], slot[4], a[64], b[64];
} steps[MOST_STEPS];
static int step_count, gates[MOST_PROCESSES], fds[SLOTS];
static FILE *streams[SLOTS];
static char data[1 << 16];

struct moved {
    long offset, size;
};

static long number(const char *text)
{
    return strtol(text, NULL, 10);
}

static void check(int holds)
{
    if (!holds)
        abort();
}

#define IS(name) (!strcmp(step->call, name))

static struct moved on_stream(const struct step *step, FILE **stream)
{
    long a = number(step->a),
         offset = IS("fwrite") || IS("fread") || IS("putc") ? ftell(*stream) : 0;
    if (IS("fwrite"))
        return (struct moved){offset, (long)fwrite(data, 1, (size_t)a, *stream)};
    if (IS("fread"))
        return (struct moved){offset, (long)fread(data, 1, (size_t)a, *stream)};
    for (long i = 0; IS("putc") && i < a; i++)
        putc_unlocked('x', *stream);
    check(IS("putc") || (IS("fseek") && !fseek(*stream, a, SEEK_SET)) ||
          (IS("fflush") && !fflush(*stream)) || (IS("fflushall") && !fflush(NULL)) ||
          (IS("fclose") && !fclose(*stream)) ||
          (IS("unbuffer") && !setvbuf(*stream, NULL, _IONBF, 0)));
    return (struct moved){offset, IS("putc") ? a : 0};
}

static int flags_of(const char *letters)
{
    return O_RDWR | O_CREAT | (strchr(letters, 'a') ? O_APPEND : 0) |
           (strchr(letters, 't') ? O_TRUNC : 0) | (strchr(letters, 's') ? O_DSYNC : 0);
}

static struct moved take(const struct step *step)
{
    long slot = number(step->slot), a = number(step->a), b = number(step->b);
    int fd = fds[slot];
    if (IS("pwrite"))
        return (struct moved){a, pwrite(fd, data, (size_t)b, a)};
    if (IS("pread"))
        return (struct moved){a, pread(fd, data, (size_t)b, a)};
    if (IS("append")) {
        check(write(fd, data, (size_t)a) == a);
        return (struct moved){lseek(fd, 0, SEEK_CUR) - a, a};
    }
    if (IS("open"))
        check((fds[slot] = open(step->a, flags_of(step->b), 0600)) >= 0);
    else if (IS("fopen"))
        check((streams[slot] = fopen(step->a, step->b)) &&
              (fds[slot] = fileno(streams[slot])) >= 0);
    else if (!((IS("fsync") && !fsync(fd)) || (IS("close") && !close(fd)) ||
               (IS("sys_fsync") && !syscall(SYS_fsync, fd)) ||
               (IS("dup2") && dup2(fds[a], fd) == fd) || (IS("ftruncate") && !ftruncate(fd, a)) ||
               (IS("close_range") && !close_range((unsigned)fd, (unsigned)fd, 0)) ||
               (IS("unlink") && !unlink(step->a)) || (IS("rename") && !rename(step->a, step->b))))
        return on_stream(step, &streams[slot]);
    return (struct moved){0, 0};
}

static void take_turns(int process, long name)
{
    char token = 0;
    for (int i = 0; i < step_count; i++) {
        if (number(steps[i].process) != process)
            continue;
        check(!i || read(gates[process], &token, 1) == 1);
        struct moved moved = take(&steps[i]);
        dprintf(STDOUT_FILENO, "%d %ld %ld %ld\n", i, name, moved.offset, moved.size);
        check(i + 1 == step_count || write(gates[number(steps[i + 1].process)], &token, 1) == 1);
    }
}

int main(int count, char **words)
{
    check(count == 3);
    FILE *script = fopen(words[1], "r");
    for (struct step *step = steps;
         step_count < MOST_STEPS && fscanf(script, "%3s %15s %3s %63s %63s", step->process,
                                           step->call, step->slot, step->a, step->b) == 5;
         step++)
        step_count++;
    fclose(script);
    int processes = (int)number(words[2]), own = 0;
    for (int i = 0; i < processes; i++) {
        char gate[] = {'g', 'a', 't', 'e', (char)('0' + i), '\0'};
        mkfifo(gate, 0600);
        check((gates[i] = open(gate, O_RDWR)) >= 0);
    }
#ifdef WITH_MPI
    MPI_Init(NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &own);
    MPI_Barrier(MPI_COMM_WORLD);
    take_turns(own, own);
    MPI_Finalize();
#else
    while (own + 1 < processes && !fork())
        own++;
    take_turns(own, getpid());
    wait(NULL);
#endif
    return 0;
}
