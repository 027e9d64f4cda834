/* A Darshan log's job: its figures, its metadata, its command line and its mounts. */
#include <inttypes.h>

#include "reader/darshan/log.h"

/* Before format 3.41 the times are whole seconds, and the run includes the last of them. */
static size_t read_words(const struct darshan_log *log, const char *stored, uint64_t *words)
{
    size_t place = 0;
    for (enum darshan_job_word word = 0; word < DARSHAN_JOB_WORDS; word++)
        if (log->format >= 41 || (word != DARSHAN_START_NS && word != DARSHAN_END_NS))
            words[word] = darshan_word(log, stored, place++);
    words[DARSHAN_END] += log->format < 41;
    return place * WORD;
}

static bool set_figures(uint64_t *figure, const uint64_t *words)
{
    if ((words[DARSHAN_START] | words[DARSHAN_END]) >> 32 || words[DARSHAN_RANKS] > INT32_MAX ||
        max_u64(words[DARSHAN_START_NS], words[DARSHAN_END_NS]) > NS_PER_SECOND)
        return false;
    /* The counters' timestamps are whole microseconds, which must come out as they went in. */
    figure[JOB_START] =
        words[DARSHAN_START] * NS_PER_SECOND + words[DARSHAN_START_NS] / 1000 * 1000;
    figure[JOB_END] =
        max_u64(words[DARSHAN_END] * NS_PER_SECOND + words[DARSHAN_END_NS], figure[JOB_START]);
    figure[JOB_RANKS] = figure[JOB_PROCESSES] = words[DARSHAN_RANKS];
    return true;
}

/* The metadata is lines of KEY=VALUE. False if it has no such key. */
static bool copy_metadata(struct darshan_log *log, const char *key, const char *fact,
                          const char *before)
{
    for (const char *line = log->preamble.metadata; *line; line += *line == '\n') {
        size_t size = strcspn(line, "\n"), skipped = strlen(key) + 1;
        if (size >= skipped && !strncmp(line, key, skipped - 1) && line[skipped - 1] == '=') {
            char value[DARSHAN_METADATA_SIZE];
            *(char *)mempcpy(value, line + skipped, size - skipped) = '\0';
            darshan_unescape(log, value);
            buffer_printf(&log->reader.job.facts, "%s=%s%s%c", fact, before, value, 0);
            return true;
        }
        line += size;
    }
    return false;
}

/* Darshan knows a user only by number. Our own export adds the name, the host and the job's id. */
static void set_facts(struct darshan_log *log, const uint64_t *words, char *command)
{
    struct buffer *facts = &log->reader.job.facts;
    for (size_t size = darshan_unescape(log, command); size && command[size - 1] == ' ';)
        command[--size] = '\0';
    job_set_fact(&log->reader.job, "command", command);
    copy_metadata(log, "lib_ver", "version", "Darshan ");
    copy_metadata(log, "host", "host", "");
    buffer_printf(facts, "uid=%" PRId64 "%c", (int64_t)words[DARSHAN_UID], 0);
    if (!copy_metadata(log, "user", "user", ""))
        buffer_printf(facts, "user=%" PRId64 "%c", (int64_t)words[DARSHAN_UID], 0);
    if (!copy_metadata(log, "job_id", "job_id", ""))
        buffer_printf(facts, "job_id=%" PRId64 "%c", (int64_t)words[DARSHAN_JOB_ID], 0);
}

/* Each line is a file system's type, a tab and the path. */
static void find_mounts(struct darshan_log *log, char *lines)
{
    for (char *path; (path = strsep(&lines, "\n")) && log->mount_count < MOST_MOUNTS_LISTED;) {
        const char *type = strsep(&path, "\t");
        if (path && *path && strlen(type) <= MAX_FS_TYPE_SIZE)
            log->mounts[log->mount_count++] = (struct darshan_mount){
                (uint16_t)(path - log->job_text), (uint16_t)darshan_unescape(log, path),
                (uint16_t)(type - log->job_text)};
    }
}

bool darshan_read_job(struct darshan_log *log, struct darshan_extent extent, struct error *error)
{
    struct region *region = &log->region;
    uint64_t words[DARSHAN_JOB_WORDS] = {0};
    region_start(region, extent);
    size_t size = min_u64(region_fill(region, DARSHAN_JOB_SIZE), DARSHAN_JOB_SIZE);
    if (region->failure ||
        size < (DARSHAN_JOB_WORDS - 2 * (log->format < 41)) * (size_t)WORD + DARSHAN_METADATA_SIZE)
        return error_set(error, "damaged in its job description: %s",
                         region->failure ? region->failure : "it is too short");
    const char *stored = region_next(region);
    size_t used = read_words(log, stored, words);
    if (!set_figures(log->reader.job.figures.value, words))
        return error_set(error, "damaged: its job description is malformed");
    memcpy(log->preamble.metadata, stored + used, DARSHAN_METADATA_SIZE);
    log->preamble.is_our_export = strstr(log->preamble.metadata, DARSHAN_EXPORT_MARK) != NULL;
    used += DARSHAN_METADATA_SIZE;
    char *lines = memcpy(log->job_text + 1, stored + used, size - used);
    set_facts(log, words, strsep(&lines, "\n"));
    find_mounts(log, lines);
    return true;
}
