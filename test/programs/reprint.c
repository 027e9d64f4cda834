/* Prints a log through libiosonde-log, in forms that the command's output can be compared with.
 * Usage: reprint records|events|types|mixed|threads|starved LOG [FILTER VALUE]...
 * It is also valid C++. */
#include <inttypes.h>
#include <iosonde/log.h>
#include <locale.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#define CHECK(condition) ((condition) ? (void)0 : fail(#condition))

enum { THREADS = 4 };

static char **operands;

static void fail(const char *what)
{
    fprintf(stderr, "reprint: not so: %s\n", what);
    exit(3);
}

static struct iosonde_log *open_log(void)
{
    struct iosonde_error error;
    struct iosonde_log *log = iosonde_log_open(operands[0], &error);
    if (!log) {
        fprintf(stderr, "refused: %s\n", error.text);
        exit(1);
    }
    for (char **filter = operands + 1; *filter; filter += 2)
        if (!iosonde_log_select(log, filter[0], filter[1], &error))
            fprintf(stderr, "refused: %s\n", error.text);
    return log;
}

static const char *or_unknown(const char *text)
{
    return *text ? text : "UNKNOWN";
}

struct row {
    FILE *out;
    const struct iosonde_record *record;
};

static void print_counter(void *context, const struct iosonde_counter *counter)
{
    const struct row *row = (const struct row *)context;
    const struct iosonde_record *record = row->record;
    CHECK(strlen(counter->name) == counter->name_size);
    CHECK(strlen(counter->number) == counter->number_size);
    CHECK(!strstr(counter->number, ".5") ||
          iosonde_counter_real(counter) > (double)iosonde_counter_integer(counter) ||
          counter->number_size > 20);
    fprintf(row->out, "%s\t%d\t%" PRIu64 "\t%s\t%s\t%s\t%s\t%s\n", iosonde_record_module(record),
            iosonde_record_rank(record), iosonde_record_id(record), counter->name, counter->number,
            iosonde_record_name(record), or_unknown(iosonde_record_mount(record)),
            or_unknown(iosonde_record_fs_type(record)));
}

static void print_record(FILE *out, const struct iosonde_record *record)
{
    struct row row = {out, record};
    CHECK(!iosonde_record_find(record, "NO_SUCH_COUNTER"));
    iosonde_record_each_counter(record, print_counter, &row);
}

static void print_event(FILE *out, const struct iosonde_event *event)
{
    fprintf(out, "%d\t%u\t%" PRIu64 "\t%" PRIu64 "\t%u\t%s\t%s\t%s\t", iosonde_event_rank(event),
            iosonde_event_thread(event), iosonde_event_start(event), iosonde_event_end(event),
            iosonde_event_depth(event), iosonde_event_layer(event), iosonde_event_function(event),
            iosonde_event_file(event));
    if (iosonde_event_offset(event) != IOSONDE_NO_OFFSET)
        fprintf(out, "%" PRIu64, iosonde_event_offset(event));
    fprintf(out, "\t%" PRIu64 "\t%s\t%d\t", iosonde_event_bytes(event),
            iosonde_event_result(event)->text, iosonde_event_errno(event));
    const struct iosonde_value *value;
    for (size_t i = 0; (value = iosonde_event_argument(event, i)); i++)
        fprintf(out, "%s%s=%s", i ? " " : "", value->name, value->text);
    fputc('\n', out);
}

static void print_typed(const struct iosonde_value *value)
{
    printf(" %s=", value->name);
    if (value->kind == IOSONDE_VALUE_SIGNED || value->kind == IOSONDE_VALUE_UNSIGNED)
        printf("%" PRId64, value->integer);
    if (value->kind == IOSONDE_VALUE_REAL)
        printf("%g", value->real);
    if (value->kind == IOSONDE_VALUE_STRING)
        printf("<%s>", value->string);
    for (size_t i = 0; i < value->item_count; i++)
        printf("[%" PRId64 "]", value->items[i]);
}

static void print_types(struct iosonde_log *log)
{
    const struct iosonde_value *value;
    printf("%s %s %" PRIu64 " %" PRIu64 "\n", iosonde_log_fact(log, "uid"),
           iosonde_log_fact(log, "host"), iosonde_log_figure(log, IOSONDE_JOB_PROCESSES),
           iosonde_log_figure(log, IOSONDE_JOB_EVENTS));
    for (const struct iosonde_event *event; (event = iosonde_log_next_event(log));) {
        printf("%s %c %s", iosonde_event_host(event), "-rw"[iosonde_event_access(event)],
               iosonde_event_function(event));
        for (size_t i = 0; (value = iosonde_event_argument(event, i)); i++)
            print_typed(value);
        print_typed(iosonde_event_result(event));
        putchar('\n');
    }
}

static void print_records(FILE *out, struct iosonde_log *log)
{
    const char *text;
    for (const struct iosonde_record *record; (record = iosonde_log_next_record(log));)
        print_record(out, record);
    CHECK(!iosonde_log_next_record(log));
    for (size_t i = 0; (text = iosonde_log_notice(log, i, NULL)); i++)
        fprintf(out, "# notice: %s\n", text);
}

static void print_events(FILE *out, struct iosonde_log *log)
{
    for (const struct iosonde_event *event; (event = iosonde_log_next_event(log));)
        print_event(out, event);
    CHECK(!iosonde_log_next_event(log));
}

/* The records, after a false start, and with other things asked while each is held. */
static void print_mixed(struct iosonde_log *log)
{
    const struct iosonde_record *record;
    for (int i = 0; i < 3; i++)
        iosonde_log_next_record(log);
    iosonde_log_rewind(log);
    for (unsigned count = 0; (record = iosonde_log_next_record(log)); count++) {
        if (count >= 2) {
            iosonde_log_next_event(log);
            iosonde_log_notice(log, 0, NULL);
        }
        print_record(stdout, record);
    }
    print_records(stdout, log);
}

static void *whole_text(void *unused)
{
    char *text = NULL;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    struct iosonde_log *log = open_log();
    (void)unused;
    print_records(out, log);
    print_events(out, log);
    iosonde_log_close(log);
    fclose(out);
    return text;
}

static void compare_threads(void)
{
    pthread_t threads[THREADS];
    char *texts[THREADS];
    for (int i = 0; i < THREADS; i++)
        CHECK(!pthread_create(&threads[i], NULL, whole_text, NULL));
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], (void **)&texts[i]);
    char *alone = (char *)whole_text(NULL);
    for (int i = 0; i < THREADS; i++) {
        CHECK(!strcmp(texts[i], alone));
        free(texts[i]);
    }
    free(alone);
}

/* How many records, events and notices there are, or 0 if the library says that it failed. */
static uint64_t count_all(void)
{
    uint64_t count = 0;
    struct iosonde_log *log = iosonde_log_open(operands[0], NULL);
    if (!log)
        return 0;
    while (iosonde_log_next_record(log))
        count++;
    for (const struct iosonde_event *event; (event = iosonde_log_next_event(log)); count++)
        for (size_t i = 0; iosonde_event_argument(event, i); i++)
            continue;
    for (size_t i = 0; iosonde_log_notice(log, i, NULL); i++)
        count++;
    count = iosonde_log_damage(log, 0) ? 0 : count;
    iosonde_log_close(log);
    return count;
}

static uint64_t count_within(rlim_t bytes)
{
    uint64_t count = 0;
    int ends[2], status;
    CHECK(!pipe(ends));
    if (!fork()) {
        struct rlimit limit = {bytes, bytes};
        setrlimit(RLIMIT_DATA, &limit);
        count = count_all();
        _exit(write(ends[1], &count, sizeof count) < 0);
    }
    close(ends[1]);
    CHECK(wait(&status) > 0 && !status && read(ends[0], &count, sizeof count) == sizeof count);
    close(ends[0]);
    return count;
}

/* With ever more memory, the first reading that claims to be whole must be so. */
static void starve(void)
{
    uint64_t count;
    rlim_t bytes = 16 << 10;
    while (!(count = count_within(bytes)))
        bytes += 16 << 10;
    CHECK(bytes > 256 << 10 && count == count_all());
}

static int print_log(const char *way)
{
    struct iosonde_log *log = open_log();
    size_t count = 0;
    if (!strcmp(way, "records"))
        print_records(stdout, log);
    else if (!strcmp(way, "events"))
        print_events(stdout, log);
    else
        (!strcmp(way, "types") ? print_types : print_mixed)(log);
    for (const char *text; (text = iosonde_log_damage(log, count)); count++)
        fprintf(stderr, "damage: %s\n", text);
    iosonde_log_close(log);
    iosonde_log_close(NULL);
    return count != 0;
}

int main(int count, char **words)
{
    CHECK(count > 2 && count % 2 &&
          (!getenv("REPRINT_LOCALE") || setlocale(LC_NUMERIC, getenv("REPRINT_LOCALE"))));
    operands = words + 2;
    if (!strcmp(words[1], "threads"))
        compare_threads();
    else if (!strcmp(words[1], "starved"))
        starve();
    else
        return print_log(words[1]);
    return 0;
}
