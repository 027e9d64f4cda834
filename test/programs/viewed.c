/* usage: viewed PART [COUNT]
 * What other tools' formats find hard: odd text, overlaps, many threads, and a file's handles. */
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "include/iosonde/iosonde.h"

#define ODD "a \"b\"\n<EP 0>\\ \xc3\xa9 \xff"

static int count, data = -1;

static void must(long is_well)
{
    if (!is_well)
        abort();
}

static void *write_some(void *calls)
{
    iosonde_begin("writing");
    for (long i = 0; i < *(int *)calls; i++)
        must(pwrite(data, "abcdefg", (size_t)i % 7 + 1, i * 8) > 0);
    iosonde_end("writing");
    return NULL;
}

static void annotate(void)
{
    for (int phase = 1; phase <= 2; phase++) {
        iosonde_phase(phase);
        iosonde_begin(ODD);
        iosonde_note_begin(ODD);
        write_some(&(int){3});
        iosonde_note_end(NULL);
        iosonde_end(ODD);
        iosonde_instant(ODD);
        iosonde_note(ODD);
        iosonde_data(phase == 1 ? -7 : 1L << 40);
        iosonde_memory();
    }
    must(!close(creat(ODD, 0600)));
}

/* Each span overlaps all of the others, and holds none. */
static void overlap(void)
{
    uint64_t id = iosonde_register("request");
    __typeof__(iosonde_now()) starts[1000] = {0};
    for (int i = 0; i < count; i++) {
        starts[i] = iosonde_now();
        write_some(&(int){2});
    }
    for (int i = 0; i < count; i++) {
        write_some(&(int){2});
        iosonde_span(id, starts[i], iosonde_now(), i % 2 ? NULL : "even");
    }
}

static void run_threads(int rounds, int together, int calls)
{
    pthread_t threads[4];
    for (int round = 0; round < rounds; round++) {
        for (int i = 0; i < together; i++)
            must(!pthread_create(&threads[i], NULL, write_some, &calls));
        for (int i = 0; i < together; i++)
            pthread_join(threads[i], NULL);
    }
}

static void use_handles(void)
{
    char text[100];
    int out = open("file", O_WRONLY | O_CREAT | O_EXCL | O_APPEND, 0600);
    int in = open("file", O_RDONLY), copy = dup(in);
    must(write(out, "abcde", 5) == 5 && !fsync(out) && !flock(out, LOCK_SH) && !close(out));
    must(lseek(in, -3, SEEK_END) == 2 && !close(in) && read(copy, text, sizeof text) == 3);
    FILE *stream = fopen("file", "r+");
    must(stream && fwrite("xy", 1, 2, stream) == 2 && !fclose(stream) && !close(copy));
    must(!unlink("file") && open("file", O_RDONLY) < 0);
}

int main(int words, char **word)
{
    count = words > 2 ? (int)strtol(word[2], NULL, 10) : 0;
    must(words > 1 && (data = creat("data", 0600)) >= 0);
    if (!strcmp(word[1], "annotations"))
        annotate();
    else if (!strcmp(word[1], "overlaps"))
        overlap();
    else if (!strcmp(word[1], "together"))
        run_threads(1, 4, count);
    else if (!strcmp(word[1], "in_turn"))
        run_threads(count, 1, 3);
    else
        use_handles();
    return 0;
}
