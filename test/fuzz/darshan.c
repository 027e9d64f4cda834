/* The Darshan reader, through the library's functions. Darshan's format allows a log without
 * compression, and so without checksums: seeds of that kind get past them. */
#include "fuzz.h"
#include "reader/public.h"

static void check_counter(void *context, const struct iosonde_counter *counter)
{
    (void)context;
    if (strlen(counter->name) != counter->name_size ||
        strlen(counter->number) != counter->number_size)
        abort();
}

/* Whatever the log holds, the chunks of events that are made from it must be sound. */
static void check_damage(struct iosonde_log *log)
{
    const char *damage = iosonde_log_damage(log, 0);
    if (damage && (strstr(damage, "chunk") || strstr(damage, "counters are malformed")))
        abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static int fd;
    char path[32];
    if (size < 16 || !log_is_darshans(data))
        return 0;
    renew_file(&fd, path);
    sys_write_at(fd, data, size, 0);
    struct iosonde_log *log = iosonde_log_open(path, NULL);
    if (!log)
        return 0;
    for (const struct iosonde_record *record; (record = iosonde_log_next_record(log));) {
        if (strlen(iosonde_record_name(record)) > MAX_NAME_SIZE ||
            strlen(iosonde_record_mount(record)) > MAX_NAME_SIZE)
            abort();
        iosonde_record_each_counter(record, check_counter, NULL);
    }
    while (iosonde_log_next_event(log))
        continue;
    iosonde_log_notice(log, 0, NULL);
    check_damage(log);
    iosonde_log_close(log);
    return 0;
}
