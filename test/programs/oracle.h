/* For programs that print what their own log must say, in the form that expect_listed reads. */
#ifndef IOSONDE_TEST_ORACLE_H
#define IOSONDE_TEST_ORACLE_H

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))
#define CHECK(condition) check_at(condition, #condition, __LINE__)

static inline void check_at(int holds, const char *text, int line)
{
    if (!holds) {
        fprintf(stderr, "line %d: %s does not hold (%s)\n", line, text, strerror(errno));
        exit(1);
    }
}

static int answers_fd __attribute__((unused)) = 1;

#define EXPECT(name, format, ...) dprintf(answers_fd, "*/%s " format "\n", name, ##__VA_ARGS__)

static inline int create(const char *path)
{
    int fd = open(path, O_RDWR | O_CREAT | O_TRUNC, 0644);
    CHECK(fd >= 0);
    return fd;
}

static inline void put(int fd, size_t size)
{
    static const char zeroes[1 << 16];
    CHECK(write(fd, zeroes, size) == (ssize_t)size);
}

static inline void put_in(const char *path, size_t size)
{
    int fd = open(path, O_WRONLY | O_CREAT | O_APPEND, 0644);
    put(fd, size);
    close(fd);
}

static inline void await_child(pid_t child)
{
    int status;
    CHECK(waitpid(child, &status, 0) == child && status == 0);
}

struct scenario {
    const char *name;
    void (*run)(void);
};

/* Runs the scenario that the first argument names. */
static inline int run_scenario(const struct scenario *scenarios, size_t count, char **words)
{
    for (size_t i = 0; words[1] && i < count; i++) {
        if (!strcmp(scenarios[i].name, words[1])) {
            scenarios[i].run();
            return 0;
        }
    }
    return 2;
}

#endif
