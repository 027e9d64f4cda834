/* Annotations, used well and badly. Prints what the log must say of each name. */
#include <pthread.h>
#include <signal.h>
#include <sys/time.h>

#include "include/iosonde/iosonde.h"
#include "test/programs/oracle.h"

#define EXPECT_OF(name, counters) dprintf(answers_fd, "%s\n", name " " counters)

static void region_writing(const char *name, size_t size)
{
    iosonde_begin(name);
    put_in("data", size);
    iosonde_end(name);
}

static void nesting(void)
{
    put_in("data", 1);
    iosonde_begin("outer");
    put_in("data", 10);
    region_writing("inner", 100);
    region_writing("outer", 1000);
    FILE *stream = fopen("stream", "w");
    for (int i = 0; i < 5; i++)
        fputc('x', stream);
    fclose(stream);
    errno = EDOM;
    iosonde_end("outer");
    CHECK(errno == EDOM);
    put_in("data", 10000);
    iosonde_begin("idle");
    usleep(20000);
    iosonde_end("idle");
    char path[4096];
    region_writing(realpath("data", path), 7);
    EXPECT_OF("outer", "USER_ENTRIES=2 USER_BYTES_WRITTEN=1115");
    EXPECT_OF("inner", "USER_ENTRIES=1 USER_BYTES_WRITTEN=100");
    EXPECT_OF("idle", "USER_ENTRIES=1 USER_F_IO_TIME=0.000000");
    EXPECT_OF("data", "USER_BYTES_WRITTEN=7 POSIX_BYTES_WRITTEN=11118");
}

static void long_region(void)
{
    int fd = create("data");
    iosonde_begin("long");
    for (int i = 0; i < 30000; i++)
        put(fd, 1);
    iosonde_flush();
    iosonde_end("long");
    EXPECT_OF("long", "USER_BYTES_WRITTEN=30000");
}

static void misuse_order(void)
{
    EXPECT_OF("never", "USER_UNMATCHED_ENDS=1");
    EXPECT_OF("second", "USER_CUT_SHORT=1 USER_UNMATCHED_ENDS=1 USER_BYTES_WRITTEN=5");
    EXPECT_OF("deep", "USER_ENTRIES=127 USER_TOO_DEEP=873 USER_LEFT_OPEN=0 USER_BYTES_WRITTEN=3");
    EXPECT_OF("open", "USER_LEFT_OPEN=1 USER_BYTES_WRITTEN=3");
    iosonde_end("never");
    iosonde_note_end(NULL);
    iosonde_begin("first");
    iosonde_begin("second");
    put_in("data", 5);
    iosonde_end("first");
    iosonde_end("second");
    iosonde_begin("open");
    for (int i = 0; i < 1000; i++)
        iosonde_begin("deep");
    put_in("data", 3);
    for (int i = 0; i < 1000; i++)
        iosonde_end("deep");
}

static void misuse(void)
{
    static char huge[1 << 20];
    memset(huge, 'h', sizeof huge - 1);
    region_writing(NULL, 1);
    region_writing(huge, 2);
    region_writing("odd\xff\t\n\"\033[2J", 4);
    iosonde_note(huge);
    iosonde_note(NULL);
    iosonde_instant_id(12345);
    iosonde_time now = iosonde_now();
    iosonde_span(iosonde_register("span"), now, now - 1, NULL);
    iosonde_span(iosonde_register("span"), 0, now, NULL);
    iosonde_span(iosonde_register("span"), now, UINT64_MAX, NULL);
    EXPECT_OF("<no?name>", "USER_BAD_TEXTS=2 USER_BYTES_WRITTEN=1");
    EXPECT_OF("hhh*", "USER_BAD_TEXTS=2 USER_BYTES_WRITTEN=2");
    EXPECT_OF("odd*", "USER_BAD_TEXTS=2 USER_BYTES_WRITTEN=4");
    EXPECT_OF("<annotations>", "USER_BAD_TEXTS=2 USER_NOTES=2 USER_UNMATCHED_ENDS=1");
    EXPECT_OF("<id?12345>", "USER_FOREIGN_IDS=1");
    EXPECT_OF("span", "USER_BAD_TIMES=3 USER_SPANS=0");
    misuse_order();
}

static void many_names(void)
{
    for (int i = 0; i < 1000000; i++) {
        char name[32];
        snprintf(name, sizeof name, "name%d", i);
        iosonde_begin(name);
        iosonde_end(name);
    }
    iosonde_memory();
    EXPECT_OF("name*", "USER_ENTRIES=4096");
    EXPECT_OF("<other?names>", "USER_ENTRIES=995904 USER_UNMATCHED_ENDS=0");
}

static pthread_barrier_t barrier;

static void *work(void *stays)
{
    for (int i = 0; i < 100; i++)
        region_writing("work", 2);
    iosonde_end("main");
    iosonde_begin(stays ? "stays" : "exits");
    put_in("data", 3);
    pthread_barrier_wait(&barrier);
    while (stays)
        pause();
    return NULL;
}

static void threads(void)
{
    pthread_t ids[4];
    pthread_barrier_init(&barrier, NULL, COUNT_OF(ids) + 1);
    iosonde_begin("main");
    for (size_t i = 0; i < COUNT_OF(ids); i++)
        CHECK(!pthread_create(&ids[i], NULL, work, i ? NULL : ids));
    put_in("data", 9);
    pthread_barrier_wait(&barrier);
    for (size_t i = 1; i < COUNT_OF(ids); i++)
        pthread_join(ids[i], NULL);
    iosonde_end("main");
    EXPECT_OF("main", "USER_BYTES_WRITTEN=9 USER_UNMATCHED_ENDS=4");
    EXPECT_OF("work", "USER_ENTRIES=400 USER_BYTES_WRITTEN=800");
    EXPECT_OF("exits", "USER_LEFT_OPEN=3 USER_BYTES_WRITTEN=9");
    EXPECT_OF("stays", "USER_LEFT_OPEN=1 USER_BYTES_WRITTEN=3");
}

static void forks(void)
{
    iosonde_begin("parent");
    put_in("data", 1);
    pid_t child = fork();
    if (!child) {
        region_writing("child", 20);
        iosonde_end("parent");
        _exit(0);
    }
    await_child(child);
    iosonde_end("parent");
    EXPECT_OF("parent", "USER_ENTRIES=1 USER_BYTES_WRITTEN=1 USER_UNMATCHED_ENDS=1");
    EXPECT_OF("child", "USER_ENTRIES=1 USER_BYTES_WRITTEN=20");
}

static volatile sig_atomic_t alarms;

static void on_alarm(int signal)
{
    (void)signal;
    iosonde_begin("handler");
    iosonde_end("handler");
    alarms++;
}

static void signals(void)
{
    int entries = 0;
    iosonde_register("loop");
    signal(SIGALRM, on_alarm);
    setitimer(ITIMER_REAL, &(struct itimerval){{0, 200}, {0, 200}}, NULL);
    for (; alarms < 200; entries++)
        iosonde_end_id(iosonde_begin("loop"));
    signal(SIGALRM, SIG_IGN);
    printf("loop USER_ENTRIES=%d USER_KILLED_ENTRIES=0 USER_CUT_SHORT=0\n", entries);
    printf("handler USER_ENTRIES=%d USER_KILLED_ENTRIES=0 USER_CUT_SHORT=0\n", alarms);
}

static void killed(void)
{
    region_writing("done", 6);
    iosonde_begin("fatal");
    raise(SIGKILL);
}

/* Each phase writes one byte more than its number. */
static void phases(void)
{
    int fd = create("data");
    put(fd, 1);
    for (int phase = 1; phase < 13; phase++) {
        iosonde_phase(phase);
        put(fd, (size_t)phase + 1);
        iosonde_pause();
        put(fd, 100);
        iosonde_resume();
    }
}

int main(int count, char **words)
{
    static const struct scenario scenarios[] = {
        {"nesting", nesting}, {"long_region", long_region}, {"misuse", misuse},
        {"threads", threads}, {"many_names", many_names},   {"forks", forks},
        {"signals", signals}, {"killed", killed},           {"phases", phases},
    };
    (void)count;
    return run_scenario(scenarios, COUNT_OF(scenarios), words);
}
