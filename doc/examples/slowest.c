/* Reads a log with libiosonde-log: what each file moved, and the slowest traced call.
 *   cc slowest.c $(pkg-config --cflags --libs iosonde-log) -o slowest && ./slowest job.iosonde */
#include <inttypes.h>
#include <iosonde/log.h>
#include <stdio.h>

static uint64_t count_of(const struct iosonde_record *record, const char *name)
{
    return iosonde_counter_integer(iosonde_record_find(record, name));
}

static void print_files(struct iosonde_log *log)
{
    for (const struct iosonde_record *record; (record = iosonde_log_next_record(log));)
        if (iosonde_record_kind(record) == IOSONDE_RECORD_FILE)
            printf("%s: read %" PRIu64 ", wrote %" PRIu64 "\n", iosonde_record_name(record),
                   count_of(record, "POSIX_BYTES_READ"), count_of(record, "POSIX_BYTES_WRITTEN"));
}

static void print_slowest_call(struct iosonde_log *log)
{
    char call[1000] = "";
    uint64_t longest = 0;
    for (const struct iosonde_event *event; (event = iosonde_log_next_event(log));) {
        uint64_t lasted = iosonde_event_end(event) - iosonde_event_start(event);
        if (lasted < longest)
            continue;
        longest = lasted;
        /* The next event replaces this one, so copy what is wanted of it. */
        size_t size = (size_t)snprintf(call, sizeof call, "%s", iosonde_event_function(event));
        const struct iosonde_value *value;
        for (size_t i = 0; size < sizeof call && (value = iosonde_event_argument(event, i)); i++)
            size += snprintf(call + size, sizeof call - size, " %s=%s", value->name, value->text);
    }
    if (*call)
        printf("slowest call, %" PRIu64 " ns: %s\n", longest, call);
}

int main(int count, char **words)
{
    struct iosonde_error error = {"usage: slowest LOG"};
    struct iosonde_log *log = count == 2 ? iosonde_log_open(words[1], &error) : NULL;
    if (!log || !iosonde_log_select(log, "layer", "posix", &error)) {
        fprintf(stderr, "%s\n", error.text);
        iosonde_log_close(log);
        return 1;
    }
    print_files(log);
    print_slowest_call(log);

    const char *text;
    for (size_t i = 0; (text = iosonde_log_notice(log, i, NULL)); i++)
        fprintf(stderr, "notice: %s\n", text);
    const char *damage = iosonde_log_damage(log, 0);
    if (damage)
        fprintf(stderr, "%s\n", damage);
    iosonde_log_close(log);
    return damage != NULL;
}
