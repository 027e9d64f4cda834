/* Workloads that come in two forms: one with a bad habit, and its corrected twin.
 *
 *     habits NAME bad|good SCALE
 *
 * It works in the current directory, where `input` must have 16 MiB, and prints how long it took.
 */
#ifndef IOSONDE_TEST_HABITS_H
#define IOSONDE_TEST_HABITS_H

#include <fcntl.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { KIB = 1 << 10, MIB = 1 << 20, INPUT_SIZE = 16 * MIB };

struct habit {
    const char *name;
    void (*run)(void);
};

static bool is_bad;
static long scale;
static _Alignas(64) char data[MIB];

static inline long checked(long result)
{
    if (result < 0) {
        perror("habits");
        exit(1);
    }
    return result;
}

static inline int create(const char *name, int flags)
{
    return (int)checked(open(name, O_WRONLY | O_CREAT | flags, 0600));
}

static inline void write_range(int fd, long start, long size, long piece)
{
    for (long done = 0; done < size; done += piece)
        checked(
            pwrite(fd, data, (size_t)(size - done < piece ? size - done : piece), start + done));
}

static inline double now_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

/* `habits` ends with an entry that has no name. Returns the milliseconds that it took. */
static inline double run_habit(const struct habit *habits, int argc, char **argv)
{
    while (argc == 4 && habits->name && strcmp(habits->name, argv[1]) != 0)
        habits++;
    if (argc != 4 || !habits->name) {
        fprintf(stderr, "usage: %s NAME bad|good SCALE\n", argv[0]);
        exit(2);
    }
    is_bad = !strcmp(argv[2], "bad");
    scale = strtol(argv[3], NULL, 10);
    memset(data, 'x', sizeof data);
    double start = now_ms();
    habits->run();
    return now_ms() - start;
}

#endif
