/* The table of counters that a log carries: its modules, and one row for each counter. */
#ifndef IOSONDE_SCHEMA_H
#define IOSONDE_SCHEMA_H

#include "common/buffer.h"
#include "common/error.h"
#include "common/layers.h"

enum { MAX_MODULES = 16, MAX_ROWS = 128, MAX_TERMS = 12, MAX_FIELDS = 192, NO_ROW = MAX_ROWS };

enum row_kind {
    /* Stored. The kind says how two values merge. */
    ROW_SUM,
    ROW_MIN,
    ROW_MAX,
    ROW_HISTOGRAM,
    ROW_SHAPES,
    ROW_TOP,
    /* Computed from earlier rows. */
    ROW_FORMULA,
    ROW_RATIO,
    ROW_UNALIGNED,
    ROW_ALIGNMENT,
};

/* Durations are nanoseconds. Timestamps are microseconds since 1970. */
enum row_unit { UNIT_COUNT, UNIT_BYTES, UNIT_DURATION, UNIT_TIMESTAMP, UNIT_NUMBER };

/* What a histogram is keyed by. */
enum row_keys { KEYS_SIZE, KEYS_ERRNO, KEYS_NUMBER, KEYS_ALIGNMENT, KEYS_TIME };

struct term {
    uint8_t row;
    bool negative;
};

struct row {
    const char *name;  /* without the module's prefix; in a histogram `%` stands for the key */
    const char *owner; /* of a min or max: the counter whose value comes with the extreme */
    const char *description;
    uint8_t kind, unit, keys, term_count;
    bool hidden;
    struct term terms[MAX_TERMS];
};

/* Where a running process keeps a row. Only spools have these. */
struct field {
    uint8_t group, word, row;
};

/* A histogram by row, of the records in which another tool could not measure that row. */
#define ABSENT_ROW "ABSENT_%"

/* The rows that analysis needs from every module. */
enum role {
    ROLE_TIME,
    ROLE_OWN_TIME,
    ROLE_BYTES_READ,
    ROLE_BYTES_WRITTEN,
    ROLE_READS,
    ROLE_WRITES,
    ROLE_BLOCK_SIZE,
    ROLE_FILE_ID,
    ROLE_ABSENT,
    ROLE_COUNT
};

struct module {
    const char *label;  /* MPI-IO */
    const char *prefix; /* MPIIO */
    enum layer layer;   /* LAYER_COUNT for a module that is no layer's own */
    unsigned row_count, field_count;
    uint8_t roles[ROLE_COUNT];
    uint8_t by_name[2 * MAX_ROWS]; /* a hash table of each row's number plus one */
    struct field fields[MAX_FIELDS];
    struct row rows[MAX_ROWS];
};

struct schema {
    struct buffer source; /* the text that a log stores */
    struct buffer words;  /* the strings that rows point into */
    struct buffer origin; /* see schema_remember */
    unsigned module_count;
    struct module modules[MAX_MODULES];
};

/* The text is untrusted. Free the result with schema_destroy. */
struct schema *schema_parse(const char *text, size_t size, struct error *error);
void schema_destroy(struct schema *schema);

/* This version's own, without descriptions, for writing a log. NULL if there is no memory. */
struct schema *schema_parse_builtin(void);

/* Most logs have the same table, and unpacking it is most of the cost of reading a small one.
 * schema_remember names the bytes that a schema was made from. Once it has been destroyed,
 * schema_recall may return it for the same bytes, to any thread. Otherwise that returns NULL. */
void schema_remember(struct schema *schema, const void *origin, size_t size);
struct schema *schema_recall(const void *origin, size_t size);

bool schema_equal(const struct schema *a, const struct schema *b);

/* NULL, or NO_ROW, if there is none of that name. */
const struct module *schema_module(const struct schema *schema, const char *label);
unsigned module_row(const struct module *module, const char *name);

static inline bool row_is_keyed(const struct row *row)
{
    return row->kind == ROW_HISTOGRAM || row->kind == ROW_SHAPES || row->kind == ROW_TOP;
}

enum { SIZE_BUCKETS = 10 };
extern const char *const size_bucket_names[SIZE_BUCKETS];

/* Darshan's request size ranges. Each includes its upper end. */
static inline unsigned size_bucket(uint64_t size)
{
    static const uint64_t ends[SIZE_BUCKETS] = {100,     1 << 10,   10 << 10, 100 << 10,
                                                1 << 20, 4 << 20,   10 << 20, 100 << 20,
                                                1 << 30, UINT64_MAX};
    /* By the highest bit of the size: the first range that it can be in. */
    static const char first[] = "0000000111122233344445567778888999999999999999999999999999999999";
    unsigned bucket = (unsigned)(first[63 - __builtin_clzll(size | 1)] - '0');
    return bucket + (size > ends[bucket]);
}

#endif
