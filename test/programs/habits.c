/* The habits of one process. See habits.h. */
#include "habits.h"

#include <linux/io_uring.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>

static int open_input(void)
{
    return (int)checked(open("input", O_RDONLY));
}

static void read_input(int fd, long size)
{
    for (long done = 0; done < size; done += MIB)
        checked(pread(fd, data, MIB, done % INPUT_SIZE));
}

static void small_requests(void)
{
    write_range(create("out", 0), 0, scale * MIB / 4, is_bad ? 256 : MIB);
}

static void small_reads(void)
{
    int fd = open_input();
    for (long done = 0, piece = is_bad ? 128 : MIB; done < scale * MIB / 4; done += piece)
        checked(pread(fd, data, (size_t)piece, done % INPUT_SIZE));
}

static void misaligned(void)
{
    write_range(create("out", 0), is_bad ? 100 : 0, scale * 4 * MIB, 8L * KIB);
}

static void random_access(void)
{
    enum { PIECE = 2 * KIB };
    int fd = open_input();
    if (!is_bad)
        read_input(fd, scale * 2 * MIB);
    for (long done = 0; is_bad && done < scale * 2 * MIB; done += PIECE)
        checked(pread(fd, data, PIECE, random() % (INPUT_SIZE / PIECE) * PIECE));
}

static void reread(void)
{
    read_input(open_input(), (is_bad ? 4 * scale : 1) * INPUT_SIZE);
}

static void metadata(void)
{
    struct stat status;
    int fd = open_input();
    for (long step = 0; step < 250 * scale; step++) {
        if (is_bad) {
            close(fd);
            checked(stat("input", &status));
            fd = open_input();
        }
        checked(pread(fd, data, 64, step * 64));
    }
}

static void many_names(void)
{
    char name[32];
    struct stat status;
    for (long file = 0; file < 50 * scale; file++) {
        snprintf(name, sizeof name, "out.%ld", file);
        close(create(name, 0));
        checked(stat(name, &status));
    }
}

static void stream_seeks(void)
{
    FILE *stream = fopen("input", "r");
    for (long step = 0; step < 500 * scale; step++)
        checked(stream ? fseek(stream, random() % INPUT_SIZE, SEEK_SET) : -1);
    checked(fread(data, 64, 1, stream) ? 0 : -1);
}

/* Beside the habit, a file with next to nothing at stake. */
static void bystander(void)
{
    small_requests();
    write_range(create("out.0", 0), 0, 3, 1);
}

static void many_files(void)
{
    char name[32];
    if (!is_bad)
        write_range(create("out", 0), 0, 200 * scale * KIB, MIB);
    for (long file = 0; is_bad && file < 200 * scale; file++) {
        snprintf(name, sizeof name, "out.%ld", file);
        int fd = create(name, 0);
        write_range(fd, 0, KIB, KIB);
        close(fd);
    }
}

static void frequent_sync(void)
{
    int fd = create("out", 0);
    for (long step = 1; step <= 20 * scale; step++) {
        checked(pwrite(fd, data, 4L * KIB, (step - 1) * 4 * KIB));
        if (is_bad || step == 20 * scale)
            checked(fsync(fd));
    }
}

static void stdio_bulk(void)
{
    FILE *stream = fopen("out", "w");
    for (long done = 0, piece = is_bad ? 512 : MIB; done < scale * 2 * MIB; done += piece)
        checked(stream && fwrite(data, (size_t)piece, 1, stream) ? 0 : -1);
    checked(fclose(stream));
}

/* The search for a file along a path that lacks it. */
static void failed_calls(void)
{
    struct stat status;
    int fd = open_input();
    for (long step = 0; step < 500 * scale; step++) {
        if ((is_bad || !step) && !stat("missing", &status))
            exit(1);
        checked(pread(fd, data, 64, step * 64));
    }
}

static void unseen_io(void)
{
    int fd = open_input();
    for (long pass = 0; pass < scale; pass++) {
        if (!is_bad) {
            read_input(fd, INPUT_SIZE);
            continue;
        }
        char *mapped = mmap(NULL, INPUT_SIZE, PROT_READ, MAP_SHARED, fd, 0);
        checked(mapped == MAP_FAILED ? -1 : 0);
        for (long done = 0; done < INPUT_SIZE; done += MIB)
            memcpy(data, mapped + done, MIB);
        munmap(mapped, INPUT_SIZE);
    }
    usleep(50000);
}

/* Nothing shows what a ring does, so it need do nothing. The twin's file is read in plain sight. */
static void ring(void)
{
    struct io_uring_params parameters = {0};
    checked(syscall(SYS_io_uring_setup, 4, &parameters));
    read_input(open_input(), is_bad ? 0 : INPUT_SIZE);
    usleep(50000);
}

static pthread_barrier_t both_have_opened;

static void *write_own_file(void *name)
{
    int fd = create(name, O_DSYNC);
    pthread_barrier_wait(&both_have_opened);
    write_range(fd, 0, 10L * KIB, 256);
    return NULL;
}

static void threads(void)
{
    pthread_t other;
    pthread_barrier_init(&both_have_opened, NULL, 2);
    checked(-pthread_create(&other, NULL, write_own_file, "out.1"));
    write_own_file("out.0");
    pthread_join(other, NULL);
}

static void mostly_computing(void)
{
    small_requests();
    usleep(10000000);
}

static void system_files(void)
{
    int fd = (int)checked(open("/etc/passwd", O_RDONLY));
    for (long step = 0; step < 1000; step++)
        checked(pread(fd, data, 8, 0));
}

static void several(void)
{
    failed_calls();
    frequent_sync();
    metadata();
    many_files();
    reread();
}

int main(int argc, char **argv)
{
    static const struct habit habits[] = {
        {"small-requests", small_requests},
        {"small-reads", small_reads},
        {"misaligned", misaligned},
        {"random-access", random_access},
        {"reread", reread},
        {"metadata", metadata},
        {"many-files", many_files},
        {"frequent-sync", frequent_sync},
        {"stdio-bulk", stdio_bulk},
        {"failed-calls", failed_calls},
        {"unseen-io", unseen_io},
        {"ring", ring},
        {"many-names", many_names},
        {"stream-seeks", stream_seeks},
        {"bystander", bystander},
        {"threads", threads},
        {"mostly-computing", mostly_computing},
        {"system-files", system_files},
        {"several", several},
        {NULL, NULL},
    };
    printf("ms=%f\n", run_habit(habits, argc, argv));
    return 0;
}
