/* What the parts of the Darshan reader share. */
#ifndef IOSONDE_DARSHAN_LOG_H
#define IOSONDE_DARSHAN_LOG_H

#include "common/index.h"
#include "reader/darshan/darshan.h"
#include "reader/darshan/region.h"

enum { MOST_MOUNTS_LISTED = DARSHAN_JOB_SIZE / 4 };

struct darshan_mount {
    uint16_t path_at, path_size, type_at; /* in the job's text */
};

struct darshan_name {
    uint64_t id;
    uint16_t size, mount_size, type_at;
    char text[];
};

struct darshan_log {
    struct log_reader reader; /* first, so that each is the other */
    struct darshan_preamble preamble;
    unsigned format; /* 0 for 3.00, 41 for 3.41 */
    struct region region;
    char job_text[DARSHAN_JOB_SIZE + 2]; /* starts with an empty string */
    unsigned mount_count;
    struct darshan_mount mounts[MOST_MOUNTS_LISTED];
    struct buffer names; /* darshan_name after darshan_name, each padded to words */
    struct index by_id, by_text;

    struct darshan_record original;
    struct record record;
    struct counters counters;
    struct buffer body;
    char made_name[48], made_mount[80];
    uint64_t first_heat[HEAT_WORDS];
    bool has_chunks;
};

static inline uint64_t darshan_word(const struct darshan_log *log, const char *words, size_t place)
{
    return word_at(words, place, log->preamble.is_swapped);
}

/* Whether the log has the module in a version that we know. */
bool darshan_is_readable(const struct darshan_log *log, unsigned id);

/* Notes damage if the region has a failure. `id` is its module, or 0 for the names. */
bool darshan_check_region(struct darshan_log *log, const struct region *region, unsigned id);

/* Reads the job, the mounts and the names. */
bool darshan_read_job(struct darshan_log *log, struct darshan_extent extent, struct error *error);
void darshan_read_names(struct darshan_log *log);

/* Undoes darshan_append_escaped in place, if the log is our export. Returns the new size. */
size_t darshan_unescape(const struct darshan_log *log, char *text);

/* NULL if the log has none. */
const struct darshan_name *darshan_name_of(const struct darshan_log *log, uint64_t id);

/* Sets the record's id, name, mount, file system and flags. A name that it makes up lasts until
 * the next call. */
void darshan_name_record(struct darshan_log *log, struct record *record, uint64_t id);

const struct record *darshan_next_record(struct log_reader *reader);

/* Packs `original` into the body of `record`. False if there is no memory. */
bool darshan_translate(struct darshan_log *log);

/* Writes DXT as chunks of events into a temporary file, which becomes the reader's. */
void darshan_make_chunks(struct darshan_log *log);

/* A Lustre record's tail: the components, and then the storage targets of them all. */
enum {
    STRIPE_SIZE,
    STRIPE_COUNT,
    STRIPE_PATTERN,
    COMPONENT_FLAGS,
    EXTENT_START,
    EXTENT_END,
    MIRROR_ID,
    POOL_NAME,
    COMPONENT_WORDS = POOL_NAME + 2
};

struct darshan_component {
    int64_t words[POOL_NAME];
    char pool[(COMPONENT_WORDS - POOL_NAME) * WORD + 1];
};

struct darshan_component darshan_component(const struct darshan_record *record, uint64_t number);
const char *darshan_targets(const struct darshan_record *record);

#endif
