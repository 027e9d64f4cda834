/* The words of each Darshan module's records, and the counter table that shows them as rows of
 * ours. Reading and exporting both follow these. */
#ifndef IOSONDE_DARSHAN_LAYOUTS_H
#define IOSONDE_DARSHAN_LAYOUTS_H

#include "common/log/schema.h"
#include "reader/darshan/format.h"

enum { MOST_DARSHAN_WORDS = 144, DARSHAN_TOP = 4 };

/* Hidden rows, for notices. */
#define DARSHAN_WAITS_ROW "LONG_WAITS"       /* records that may be pipes */
#define DARSHAN_NEGATIVE_ROW "NEGATIVE_SUMS" /* times and bytes below 0 */
#define DARSHAN_UNSPLIT_ROW "F_UNSPLIT_TIME" /* that of reads and writes together */

enum word_kind {
    WORD_COUNT,
    WORD_BYTES,
    WORD_FACT,        /* merges to the greatest */
    WORD_ID,          /* of another record */
    WORD_OWNER,       /* the size of the slowest call */
    WORD_SIZES,       /* `place` is the range of sizes */
    WORD_TOP,         /* the values, then their counts */
    WORD_SHAPES,      /* the shapes' words, then their counts */
    WORD_RANK_SHARES, /* the fastest rank and its bytes, then the slowest */
    /* These are doubles. */
    WORD_TIME,
    WORD_FIRST,
    WORD_LAST,
    WORD_SLOWEST,    /* `place` is the word of its owner */
    WORD_RANK_TIMES, /* the fastest and the slowest time, then the variances of time and bytes */
};

struct darshan_word {
    char name[48];     /* as darshan-parser prints it */
    char row_name[32]; /* the row that holds it, here and in our own logs; empty for the spread */
    uint8_t name_size, kind;
    uint8_t row;   /* in the module below */
    uint8_t place; /* among the words that share its row */
    uint8_t since; /* the first version of the module that has it */
};

struct darshan_layout {
    const char *label;
    uint32_t version;            /* the newest that we know; 0 if we know none */
    const struct module *module; /* in darshan_schema; NULL for DXT */
    unsigned word_count;         /* after the id and the rank */
    struct darshan_word words[MOST_DARSHAN_WORDS];
};

/* The same for every log, and never freed. NULL if there is no memory. */
struct schema *darshan_schema(void);

/* For any id, once darshan_schema has succeeded. Its label is NULL if Darshan 3.5 has none. */
const struct darshan_layout *darshan_layout(unsigned id);

static inline bool word_is_real(const struct darshan_word *word)
{
    return word->kind >= WORD_TIME;
}

static inline uint64_t darshan_absent_word(const struct darshan_word *word)
{
    return word_is_real(word) ? word_of_real(-1) : word->kind == WORD_ID ? 0 : UINT64_MAX;
}

#endif
