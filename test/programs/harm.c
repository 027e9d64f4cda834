/* What a profiler most easily breaks. Each scenario also passes in a bare run. */
#include <limits.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <ucontext.h>

#include "oracle.h"

static int fd;

static pthread_t start(void *(*work)(void *), size_t stack_size)
{
    pthread_t thread;
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    CHECK(!stack_size || !pthread_attr_setstacksize(&attributes, stack_size));
    CHECK(!pthread_create(&thread, &attributes, work, NULL));
    return thread;
}

static void *write_once(void *nothing)
{
    put(fd, 1);
    return nothing;
}

static void brief_threads(void)
{
    enum { THREADS = 10000, AT_ONCE = 8 };
    pthread_t threads[AT_ONCE];
    fd = create("brief");
    for (int i = 0; i < THREADS; i += AT_ONCE) {
        for (int k = 0; k < AT_ONCE; k++)
            threads[k] = start(write_once, 0);
        for (int k = 0; k < AT_ONCE; k++)
            pthread_join(threads[k], NULL);
    }
    EXPECT("brief", "POSIX_WRITES=%d", THREADS);
}

static void *write_for_ever(void *nothing)
{
    while (pwrite(fd, "a", 1, 0) == 1)
        close(open("busy", O_RDONLY));
    return nothing;
}

static void cancelled(void)
{
    fd = create("busy");
    for (int i = 0; i < 100; i++) {
        void *result;
        pthread_t thread = start(write_for_ever, 0);
        usleep(i);
        CHECK(!pthread_cancel(thread) && !pthread_join(thread, &result));
        CHECK(result == PTHREAD_CANCELED);
        put_in("after", 1);
    }
    fd = create("heir");
    pthread_join(start(write_once, 0), NULL);
    EXPECT("after", "POSIX_WRITES=100");
    EXPECT("heir", "POSIX_WRITES=1");
}

static void exit_while_busy(void)
{
    fd = create("busy");
    for (int i = 0; i < 3; i++)
        pthread_detach(start(write_for_ever, 0));
    for (int i = 0; i < 200; i++)
        put_in("main", 1);
    EXPECT("main", "POSIX_WRITES=200");
}

static sigjmp_buf landing;

static void jump_out(int number)
{
    siglongjmp(landing, number);
}

/* The jumps leave the real call, and the code around it, at any instruction. */
static void jumps(void)
{
    static volatile int jumped;
    fd = create("busy");
    signal(SIGALRM, jump_out);
    if (sigsetjmp(landing, 1))
        put_in("landed", 1);
    if (jumped++ < 500) {
        setitimer(ITIMER_REAL, &(struct itimerval){.it_value.tv_usec = 5 + jumped % 50}, NULL);
        for (;;)
            CHECK(pwrite(fd, "a", 1, 0) == 1);
    }
    EXPECT("landed", "POSIX_WRITES=500");
}

static long mapped_mib(void)
{
    char pages[32] = "";
    int file = open("/proc/self/statm", O_RDONLY);
    CHECK(read(file, pages, sizeof pages - 1) > 0 && !close(file));
    return strtol(pages, NULL, 10) * getpagesize() >> 20;
}

static void jumps_cheaply(void)
{
    put_in("first", 1);
    long before = mapped_mib();
    jumps();
    CHECK(mapped_mib() - before <= 2);
}

static void fork_here(int number)
{
    (void)number;
    fork();
}

/* The kernel raises this signal as the write returns. */
static void write_past_limit(void (*handler)(int))
{
    struct rlimit limit;
    CHECK(!getrlimit(RLIMIT_FSIZE, &limit));
    limit.rlim_cur = 1 << 30;
    CHECK(!setrlimit(RLIMIT_FSIZE, &limit));
    signal(SIGXFSZ, handler);
    CHECK(pwrite(create("full"), "a", 1, 1 << 30) < 0);
}

static void jumps_once(void)
{
    if (!sigsetjmp(landing, 1))
        write_past_limit(jump_out);
    put_in("landed", 1);
    EXPECT("landed", "POSIX_WRITES=1");
}

static void forks_in_handler(void)
{
    pid_t parent = getpid();
    write_past_limit(fork_here);
    put_in("both", 1);
    if (getpid() != parent)
        _exit(0);
    CHECK(wait(NULL) > 0);
    EXPECT("both", "POSIX_WRITES=2");
}

static void write_in_handler(int number)
{
    (void)number;
    put(fd, 1);
}

/* The handler's stack is above the call that it interrupts, and nothing is left by a jump. */
static void other_stack(void)
{
    char stack[1 << 17];
    struct sigaction action = {.sa_handler = write_in_handler, .sa_flags = SA_ONSTACK | SA_RESTART};
    fd = create("handled");
    CHECK(!sigaltstack(&(stack_t){stack, 0, sizeof stack}, NULL));
    CHECK(!sigaction(SIGALRM, &action, NULL));
    setitimer(ITIMER_REAL, &(struct itimerval){{.tv_usec = 200}, {.tv_usec = 200}}, NULL);
    for (int busy = create("busy"); lseek(fd, 0, SEEK_END) < 200;)
        CHECK(pwrite(busy, "a", 1, 0) == 1);
    signal(SIGALRM, SIG_IGN);
    CHECK(!sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, NULL));
    EXPECT("handled", "POSIX_WRITES=%ld", (long)lseek(fd, 0, SEEK_END));
}

static void *work_and_exit(void *nothing)
{
    static const char answer[] = "*/small POSIX_WRITES=10000\n";
    fd = create("small");
    for (int i = 0; i < 10000; i++) /* enough to spill a trace */
        put(fd, 1);
    exit(write(answers_fd, answer, strlen(answer)) < 0);
    return nothing;
}

static void small_stack(void)
{
    pthread_join(start(work_and_exit, PTHREAD_STACK_MIN), NULL);
}

static void work_and_end(void)
{
    fd = create("tiny");
    for (int i = 0; i < 30000; i++)
        put(fd, 1);
    _exit(0);
}

/* About what the kernel leaves to a handler of a stack of SIGSTKSZ. */
static void tiny_stack(void)
{
    enum { GUARD = 1 << 16, SIZE = 6 << 10 };
    static ucontext_t context;
    char *guard = mmap(NULL, GUARD + SIZE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    CHECK(!mprotect(guard + GUARD, SIZE, PROT_READ | PROT_WRITE) && !getcontext(&context));
    context.uc_stack = (stack_t){.ss_sp = guard + GUARD, .ss_size = SIZE};
    makecontext(&context, work_and_end, 0);
    CHECK(!setcontext(&context));
}

static void closes_everything(void)
{
    put_in("first", 1);
    closefrom(3);
    for (int i = 3; i < 40; i++)
        CHECK(open("reused", O_WRONLY | O_CREAT | O_APPEND, 0600) == i);
    for (int i = 0; i < 20000; i++)
        put(3 + i % 37, 1);
    CHECK(lseek(3, 0, SEEK_END) == 20000);
    EXPECT("reused", "POSIX_BYTES_WRITTEN=20000");
}

static void vforks(void)
{
    fd = create("kept");
    int other = create("other");
    pid_t child = vfork(); // NOLINT(clang-analyzer-security.insecureAPI.vfork)
    if (!child)
        _exit(dup2(other, fd) < 0 || close(other)); // NOLINT(clang-analyzer-unix.Vfork)
    await_child(child);
    put(fd, 3);
    put(other, 4);
    EXPECT("kept", "POSIX_BYTES_WRITTEN=3");
    EXPECT("other", "POSIX_BYTES_WRITTEN=4");
}

static void *wait_for_lock(void *nothing)
{
    flock(open("locked", O_RDONLY), LOCK_EX);
    return nothing;
}

/* One thread waits for a lock, and the other for a reader of the FIFO "gate". Then it ends as the
 * variable ENDING says. */
static void hangs(void)
{
    const char *ending = getenv("ENDING");
    CHECK(!flock(create("locked"), LOCK_EX));
    start(wait_for_lock, 0);
    put_in("data", 5);
    put_in("gate", 1);
    put_in("data", 7);
    if (ending && !strcmp(ending, "_exit"))
        _exit(3);
    if (ending)
        raise((int)strtol(ending, NULL, 10));
}

static void waits_and_dies(void)
{
    fd = create("locked");
    CHECK(!flock(fd, LOCK_EX));
    pthread_t waiter = start(wait_for_lock, 0);
    usleep(300000);
    CHECK(!flock(fd, LOCK_UN));
    pthread_join(waiter, NULL);
    raise(SIGKILL);
}

int main(int count, char **words)
{
    static const struct scenario scenarios[] = {
        {"brief", brief_threads},      {"cancelled", cancelled},
        {"exit", exit_while_busy},     {"jumps", jumps},
        {"small", small_stack},        {"vforks", vforks},
        {"closes", closes_everything}, {"hangs", hangs},
        {"jumps-once", jumps_once},    {"jumps-cheaply", jumps_cheaply},
        {"forks", forks_in_handler},   {"other-stack", other_stack},
        {"waits", waits_and_dies},     {"tiny", tiny_stack},
    };
    (void)count;
    return run_scenario(scenarios, COUNT_OF(scenarios), words);
}
