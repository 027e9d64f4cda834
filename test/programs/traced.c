/* Work whose trace is known. The first argument names the scenario. */
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include "include/iosonde/iosonde.h"

#define CHECK(ok) ((ok) ? (void)0 : (perror(#ok), exit(1)))

static long count;

static int create(const char *name)
{
    int fd = open(name, O_CREAT | O_RDWR | O_TRUNC, 0640);
    CHECK(fd >= 0);
    return fd;
}

/* Write i is at offset i, so that a lost, repeated or misplaced event shows. */
static void *write_in_order(void *name)
{
    int fd = create(name);
    for (long i = 0; i < count; i++)
        CHECK(pwrite(fd, "x", 1, i) == 1);
    close(fd);
    return NULL;
}

static void plain(void)
{
    write_in_order("data");
}

static void calls(void)
{
    char buffer[16];
    int fd = create("data");
    CHECK(write(fd, "secret", 6) == 6);
    CHECK(lseek(fd, -2, SEEK_END) == 4);
    CHECK(read(fd, buffer, sizeof buffer) == 2);
    CHECK(open("absent", O_RDONLY | O_CLOEXEC) < 0);
    close(fd);
    FILE *stream = fopen("text", "w+");
    CHECK(stream && fputs("secret", stream) >= 0 && fputc('~', stream) == '~');
    CHECK(fprintf(stream, "secret %d", fd) > 0 && !fseek(stream, 6, SEEK_SET) &&
          fgetc(stream) == '~');
    fclose(stream);
}

static void threads(void)
{
    static char names[4][8] = {"data0", "data1", "data2", "data3"};
    pthread_t ids[4];
    for (int i = 0; i < 4; i++)
        CHECK(!pthread_create(&ids[i], NULL, write_in_order, names[i]));
    for (int i = 0; i < 4; i++)
        pthread_join(ids[i], NULL);
}

static void forks(void)
{
    write_in_order("data0");
    if (!fork()) {
        write_in_order("data1");
        _exit(0);
    }
    wait(NULL);
    write_in_order("data2");
}

static void killed(void)
{
    write_in_order("data");
    raise(SIGKILL);
}

static int handler_fd;
static volatile long handler_writes;

static void write_in_handler(int number)
{
    (void)number;
    handler_writes += pwrite(handler_fd, "x", 1, handler_writes) == 1;
}

/* 0 microseconds stop it. */
static void set_alarms(void (*handler)(int), long microseconds)
{
    struct timeval period = {0, microseconds};
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = handler, .sa_flags = SA_RESTART}, NULL);
    setitimer(ITIMER_REAL, &(struct itimerval){period, period}, NULL);
}

static void signals(void)
{
    handler_fd = create("data1");
    set_alarms(write_in_handler, 200);
    write_in_order("data0");
    set_alarms(SIG_IGN, 0);
}

static volatile sig_atomic_t is_child, children;

static void fork_in_handler(int number)
{
    (void)number;
    if (!is_child && children++ < 40)
        is_child = !fork();
}

/* Each child goes back to whatever the signal interrupted. */
static void forks_in_handler(void)
{
    int fd = create("data"), status;
    set_alarms(fork_in_handler, 1500);
    for (long i = 0; i < count && !is_child; i++)
        CHECK(pwrite(fd, "x", 1, i) == 1);
    set_alarms(SIG_IGN, 0);
    while (wait(&status) > 0)
        CHECK(!status);
}

static void flushed(void)
{
    write_in_order("data0");
    iosonde_flush();
    write_in_order("data1");
}

/* Random reads make a trace that is far larger than the limit, which the program then lifts. */
static void no_room(void)
{
    char byte;
    struct rlimit limit;
    int fd = create("data");
    CHECK(!ftruncate(fd, 1 << 20) && !getrlimit(RLIMIT_FSIZE, &limit));
    CHECK(!setrlimit(RLIMIT_FSIZE, &(struct rlimit){100000, limit.rlim_max}));
    for (long i = 0; i < count; i++)
        CHECK(pread(fd, &byte, 1, random() % (1 << 20)) == 1);
    CHECK(!setrlimit(RLIMIT_FSIZE, &limit));
}

int main(int word_count, char **words)
{
    static const struct {
        const char *name;
        void (*run)(void);
    } scenarios[] = {
        {"plain", plain},     {"calls", calls},     {"threads", threads},
        {"forks", forks},     {"killed", killed},   {"signals", signals},
        {"no-room", no_room}, {"flushed", flushed}, {"forks-in-handler", forks_in_handler}};
    count = word_count > 2 ? strtol(words[2], NULL, 10) : 0;
    for (size_t i = 0; word_count > 1 && i < sizeof scenarios / sizeof *scenarios; i++)
        if (!strcmp(words[1], scenarios[i].name))
            return scenarios[i].run(), 0;
    return 2;
}
