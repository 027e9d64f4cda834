/* Threads, signals, children and many files. */
#include <err.h>
#include <error.h>
#include <pthread.h>
#include <signal.h>
#include <spawn.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/time.h>

#include "oracle.h"

enum { THREADS = 4, ROUNDS = 5000 };

static int shared_fd;
static FILE *shared_stream;

static void in_threads(void *(*work)(void *), void (*meanwhile)(void))
{
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++)
        CHECK(!pthread_create(&threads[i], NULL, work, NULL));
    if (meanwhile)
        meanwhile();
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
}

static void *write_everywhere(void *nothing)
{
    for (int i = 0; i < ROUNDS; i++) {
        put(shared_fd, 3);
        fputs("four", shared_stream);
        fprintf(shared_stream, "%d", i % 10);
        if (i % 10 == 0)
            put_in("reopened", 1);
    }
    return nothing;
}

static void threads(void)
{
    int calls = 2 * THREADS * ROUNDS;
    shared_fd = create("descriptor");
    shared_stream = fopen("stream", "w");
    in_threads(write_everywhere, NULL);
    in_threads(write_everywhere, NULL);
    EXPECT("descriptor", "POSIX_WRITES=%d POSIX_BYTES_WRITTEN=%d POSIX_MAX_BYTE_WRITTEN=%d", calls,
           3 * calls, 3 * calls - 1);
    EXPECT("stream", "STDIO_WRITES=%d STDIO_BYTES_WRITTEN=%d", 2 * calls, 5 * calls);
    EXPECT("reopened", "POSIX_OPENS=%d POSIX_CLOSES=%d POSIX_WRITES=%d", calls / 10, calls / 10,
           calls / 10);
}

static pthread_barrier_t all_started;

static void *wait_for_lock(void *nothing)
{
    int fd = open("locked", O_RDONLY);
    pthread_barrier_wait(&all_started);
    CHECK(!flock(fd, LOCK_SH));
    return nothing;
}

static void release_lock_later(void)
{
    pthread_barrier_wait(&all_started);
    usleep(400000);
    close(shared_fd);
}

static void waiting(void)
{
    CHECK(!flock(shared_fd = create("locked"), LOCK_EX));
    pthread_barrier_init(&all_started, NULL, THREADS + 1);
    in_threads(wait_for_lock, release_lock_later);
    EXPECT("locked", "POSIX_LOCKS=%d", THREADS + 1);
}

static volatile sig_atomic_t signals;

static void write_in_handler(int number)
{
    (void)number;
    int fd = open("handler", O_WRONLY | O_CREAT | O_APPEND, 0644);
    signals += write(fd, "ab", 2) == 2 && !close(fd) && write(shared_fd, "c", 1) == 1;
}

static void handler(void)
{
    int calls = 0;
    shared_fd = create("interrupted");
    signal(SIGALRM, write_in_handler);
    for (; signals < 500; calls++) {
        if (calls % 20 == 0)
            setitimer(ITIMER_REAL, &(struct itimerval){.it_value.tv_usec = 1 + calls / 20 % 9},
                      NULL);
        put(shared_fd, 1);
        close(open("interrupted", O_RDONLY));
    }
    signal(SIGALRM, SIG_IGN);
    EXPECT("handler", "POSIX_OPENS=%d POSIX_BYTES_WRITTEN=%d", signals, 2 * signals);
    EXPECT("interrupted", "POSIX_WRITES=%d POSIX_OPENS=%d", calls + signals, calls + 1);
}

static void children(void)
{
    char *words[] = {"sh", "-c", "printf 1234 >>family", NULL};
    put_in("family", 1);
    pid_t child = fork();
    if (!child) {
        put_in("family", 2);
        execvp("sh", words);
        _exit(1);
    }
    await_child(child);
    CHECK(!posix_spawnp(&child, "sh", NULL, NULL, words, environ));
    await_child(child);
    CHECK(!system("printf 12345678 | cat | cat >>family"));
    FILE *pipe = popen("cat >>family", "w");
    CHECK(fputs("123", pipe) >= 0 && !pclose(pipe));
    CHECK(execl("/nowhere", "nowhere", NULL) == -1);
    put_in("family", 10);
    execvp("sh", words);
}

/* FILES of them, in 20 directories. */
static void many_files(void)
{
    const char *wanted = getenv("FILES");
    long files = wanted ? strtol(wanted, NULL, 10) : 0, bytes = 0;
    char path[99];
    for (long i = 0; i < files; i++) {
        snprintf(path, sizeof path, "many%ld", i % 20);
        CHECK(i >= 20 || !mkdir(path, 0700));
        snprintf(path, sizeof path, "many%ld/file%ld", i % 20, i);
        int fd = create(path);
        put(fd, 1 + i % 100);
        put(fd, 101);
        CHECK(pread(fd, path + 90, 5, 0) == 5 && !close(fd));
        FILE *stream = fopen(path, "a");
        CHECK(fputs("abc", stream) >= 0 && !fclose(stream) && !unlink(path));
        bytes += 102 + i % 100;
    }
    EXPECT("*",
           "POSIX_WRITES=%ld POSIX_BYTES_WRITTEN=%ld POSIX_SIZE_WRITE_0_100=%ld "
           "POSIX_SIZE_WRITE_100_1K=%ld POSIX_BYTES_READ=%ld POSIX_OPENS=%ld POSIX_UNLINKS=%ld "
           "STDIO_BYTES_WRITTEN=%ld",
           2 * files, bytes, files, files, 5 * files, files, files, 3 * files);
}

#define SHOW(call) \
    (errno = EDOM, result = (long)(call), printf("%s %ld %d\n", #call, result, errno))

/* Prints what a program can observe. */
static void observations(void)
{
    char text[9];
    long result;
    FILE *stream;
    printf("at the start %d\n", errno);
    SHOW(shared_fd = create("seen"));
    SHOW(write(shared_fd, "abc\n", 4));
    SHOW(read(99, text, 1));
    SHOW(open("missing/file", O_RDONLY));
    SHOW(dup(shared_fd));
    SHOW(lseek(shared_fd, 0, SEEK_CUR));
    SHOW(fileno(stream = fopen("seen", "r+")));
    SHOW(fscanf(stream, "%2s", text));
    SHOW(ftell(stream));
    SHOW(lseek(fileno(stream), 0, SEEK_CUR));
    SHOW(fread(text, 4, 2, stream));
    SHOW(fclose(stream));
    SHOW(getchar());
    SHOW(close(99));
    for (int i = 0; i < 4; i++)
        SHOW(open("seen", O_RDONLY));
}

static void messages(void)
{
    printf("before");
    error(0, ENOENT, "%300d %s", 1, "long");
    error_one_per_line = 1;
    error_at_line(0, 0, "file", 7, "%.1f", 2.5);
    error_at_line(0, 0, "file", 7, "repeated");
    errno = EPERM;
    warn("%d", 3);
    warnx("%d", 4);
    perror("five");
    if (!fork())
        error(6, 0, "%u before", error_message_count);
    int status;
    wait(&status);
    errx(0, "status %d", WEXITSTATUS(status));
}

int main(int count, char **words)
{
    static const struct scenario scenarios[] = {
        {"threads", threads},   {"waiting", waiting},  {"handler", handler},
        {"children", children}, {"files", many_files}, {"observations", observations},
        {"messages", messages},
    };
    (void)count;
    return run_scenario(scenarios, COUNT_OF(scenarios), words);
}
