/* Calls on streams, whose counters are known. */
#include <aio.h>
#include <locale.h>
#include <pwd.h>
#include <sys/syscall.h>
#include <wchar.h>

#include "oracle.h"

static char block[1 << 16];

static void put_inline(FILE *stream, int count)
{
    for (int i = 0; i < count; i++)
        putc_unlocked(i % 50 == 49 ? '\n' : 'x', stream);
}

static void inlined(void)
{
    FILE *stream = fopen("inlined", "w+");
    put_inline(stream, 10000);
    fputs("middle", stream);
    put_inline(stream, 100);
    fflush(NULL);
    put_inline(stream, 200);
    rewind(stream);
    while (getc_unlocked(stream) != EOF)
        continue;
    fclose(stream);
    EXPECT("inlined", "STDIO_BYTES_WRITTEN=10306 STDIO_BYTES_READ=10306 POSIX_BYTES_WRITTEN=0 "
                      "STDIO_MAX_BYTE_WRITTEN=10305 STDIO_MAX_BYTE_READ=10305");
    put_inline(fopen("unclosed", "w"), 5000);
    EXPECT("unclosed", "STDIO_BYTES_WRITTEN=5000");

    stream = fopen("forked", "w");
    put_inline(stream, 100);
    pid_t child = fork();
    if (!child)
        _exit(0);
    await_child(child);
    fclose(stream);
    EXPECT("forked", "STDIO_BYTES_WRITTEN=100");
}

static void lines(void)
{
    FILE *stream = fopen("lines", "w+");
    char *line = NULL;
    size_t capacity = 0;
    put_inline(stream, 10020);
    rewind(stream);
    while (getline(&line, &capacity, stream) > 0)
        continue;
    free(line);
    EXPECT("lines", "STDIO_READS=201 STDIO_BYTES_READ=10020 STDIO_FAILED_CALLS=0");

    stream = fopen("zeroes", "w+");
    fwrite("a\0b\nlast", 1, 8, stream);
    rewind(stream);
    while (fgets(block, 99, stream))
        continue;
    rewind(stream);
    CHECK(fread(block, 5, 9, stream) == 1);
    EXPECT("zeroes", "STDIO_READS=3 STDIO_BYTES_READ=16");

    stream = fopen("numbers", "w+");
    for (int i = 1000; i < 4000; i++)
        fprintf(stream, "%d\n", i);
    rewind(stream);
    for (int byte; (byte = getc(stream)) != EOF;)
        CHECK(ungetc(byte, stream) == byte && fscanf(stream, "%9s ", block) == 1);
    EXPECT("numbers", "STDIO_WRITES=3000 STDIO_BYTES_WRITTEN=15000 STDIO_BYTES_READ=15000");
}

static void moved_streams(void)
{
    answers_fd = dup(1);
    CHECK(freopen("reopened", "w", stdout) != NULL);
    printf("five\n");
    fflush(stdout);
    dup2(create("beneath"), 1);
    printf("%d", 123);
    fflush(stdout);
    EXPECT("reopened", "STDIO_OPENS=1 STDIO_BYTES_WRITTEN=5");
    EXPECT("beneath", "STDIO_BYTES_WRITTEN=3 STDIO_MAX_BYTE_WRITTEN=2");

    FILE *stream = fopen("first", "w");
    put_inline(stream, 70);
    fputs("abc", freopen("second", "w", stream));
    CHECK(fgets(block, 9, freopen(NULL, "r", stream)) != NULL);
    EXPECT("first", "STDIO_BYTES_WRITTEN=70");
    EXPECT("second", "STDIO_OPENS=2 STDIO_BYTES_WRITTEN=3 STDIO_BYTES_READ=3");

    put_in("appended", 100);
    fputs("abc", stream = fopen("appended", "a"));
    fclose(stream);
    EXPECT("appended", "STDIO_BYTES_WRITTEN=3 STDIO_MAX_BYTE_WRITTEN=102");

    put_in("extended", 100);
    dup2(open("extended", O_WRONLY | O_APPEND), 1);
    printf("%d", 123);
    EXPECT("extended", "STDIO_BYTES_WRITTEN=3 STDIO_MAX_BYTE_WRITTEN=102");

    put_in("wide", 100);
    stream = fopen("wide", "a+");
    CHECK(fputws(L"ab", stream) >= 0 && fputws(L"c", stream) >= 0 && !fclose(stream));
    EXPECT("wide", "STDIO_BYTES_WRITTEN=3 STDIO_MAX_BYTE_WRITTEN=102");
}

/* As NumPy does. */
static void both_layers(void)
{
    FILE *stream = fopen("both", "w");
    fwrite(block, 1, 100, stream);
    fflush(stream);
    put(fileno(stream), 20);
    FILE *copy = fdopen(fcntl(fileno(stream), F_DUPFD_CLOEXEC, 0), "w");
    fwrite(block, 1, 5000, copy);
    fclose(copy);
    put(fileno(stream), 20);
    fclose(stream);
    EXPECT("both", "POSIX_BYTES_WRITTEN=40 POSIX_MAX_BYTE_WRITTEN=5139");
    EXPECT("both", "STDIO_BYTES_WRITTEN=5100 STDIO_MAX_BYTE_WRITTEN=5119");

    put(fileno(stream = fopen("descriptor-first", "w")), 20);
    fputs("abc", stream);
    fflush(stream);
    put(fileno(stream), 20);
    fputs("abc", stream);
    fclose(stream);
    EXPECT("descriptor-first", "STDIO_MAX_BYTE_WRITTEN=45");

    fputs("abc", stream = fopen("shared", "w"));
    fflush(stream);
    pid_t child = fork();
    if (!child) {
        put(fileno(stream), 20);
        _exit(0);
    }
    await_child(child);
    fputs("abc", stream);
    EXPECT("shared", "STDIO_MAX_BYTE_WRITTEN=25");
}

static void oddities(void)
{
    FILE *stream = tmpfile();
    char link[32], path[256] = "";
    fwrite(block, 1, 777, stream);
    snprintf(link, sizeof link, "/proc/self/fd/%d", fileno(stream));
    CHECK(readlink(link, path, sizeof path - 1) > 0);
    EXPECT(strtok(path + 1, " "), "STDIO_OPENS=1 STDIO_BYTES_WRITTEN=777");

    put_in("read-only", 10);
    stream = fopen("read-only", "r");
    CHECK(!fwrite(block, 1, 5, stream) && fputc('x', stream) == EOF);
    EXPECT("read-only", "STDIO_WRITES=0 STDIO_BYTES_WRITTEN=0 STDIO_FAILED_EBADF=2");

    CHECK(setlocale(LC_ALL, "C.UTF-8") != NULL);
    fputws(L"\u00e9\u20ac", fopen("wide", "w"));
    EXPECT("wide", "STDIO_BYTES_WRITTEN=5");

    stream = fopen("table", "w+");
    for (int i = 0; i < 1000; i++)
        putpwent(&(struct passwd){"n", "x", 1, 2, "g", "d", "s"}, stream);
    rewind(stream);
    while (fgetpwent(stream))
        continue;
    EXPECT("table", "STDIO_BYTES_WRITTEN=14000 STDIO_BYTES_READ=14000");

    fputs("in memory", stream = fmemopen(block, 99, "w"));
    fclose(stream);
}

/* Such a stream's descriptor field is whatever malloc left there. */
static void in_memory(void)
{
    char *text;
    size_t size;
    FILE *file = fopen("bystander", "w"), *memory = open_memstream(&text, &size);
    memory->_fileno = fileno(file);
    put_inline(file, 10);
    fprintf(memory, "%d", 12345);
    CHECK(fileno(memory) < 0);
    fclose(memory);
    free(text);
    put_inline(file, 10);
    fclose(file);
    EXPECT("bystander", "STDIO_BYTES_WRITTEN=20 STDIO_CLOSES=1 POSIX_FILENOS=1");
}

/* As under `command >>file`, the stream does not know that its descriptor appends. */
static void appending_unawares(void)
{
    put_in("appended", 1000);
    FILE *stream = fdopen(open("appended", O_WRONLY | O_APPEND), "w");
    fputs("first", stream);
    fputs("second", stream);
    fclose(stream);
    EXPECT("appended", "STDIO_MAX_BYTE_WRITTEN=1010");
}

static void other_ways_to_a_descriptor(void)
{
    int fd = open("copied", O_CREAT | O_RDWR, 0600);
    put((int)syscall(SYS_fcntl, fd, F_DUPFD, 0), 7);
    put(fd, 7);
    EXPECT("copied", "POSIX_DUPS=1 POSIX_MAX_BYTE_WRITTEN=13");

    char link[32];
    snprintf(link, sizeof link, "/proc/self/fd/%d", fd);
    CHECK(!unlink("copied") && fread(block, 1, 99, fopen(link, "r")) == 14);
    EXPECT("copied", "STDIO_BYTES_READ=14");

    put_in("queued", 50);
    struct aiocb request = {
        .aio_fildes = open("queued", O_WRONLY | O_APPEND), .aio_buf = block, .aio_nbytes = 10};
    CHECK(!aio_write(&request));
    while (aio_error(&request) == EINPROGRESS)
        aio_suspend((const struct aiocb *[]){&request}, 1, NULL);
    EXPECT("queued", "POSIX_MAX_BYTE_WRITTEN=59");
}

int main(int count, char **words)
{
    static const struct scenario scenarios[] = {
        {"inlined", inlined},           {"lines", lines},
        {"moved", moved_streams},       {"both", both_layers},
        {"oddities", oddities},         {"memory", in_memory},
        {"append", appending_unawares}, {"ways", other_ways_to_a_descriptor},
    };
    (void)count;
    return run_scenario(scenarios, COUNT_OF(scenarios), words);
}
