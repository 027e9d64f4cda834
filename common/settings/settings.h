/* The settings: their table, and their values for this process. */
#ifndef IOSONDE_SETTINGS_H
#define IOSONDE_SETTINGS_H

#include "common/buffer.h"
#include "common/error.h"

enum setting_id {
    SET_LOG_FILE,
    SET_LOG_DIR,
    SET_LOG_TREE,
    SET_TRACE,
    SET_TRACE_RANKS,
    SET_TRACE_PHASES,
    SET_TRACE_TICK,
    SET_ENABLE,
    SET_DISABLE,
    SET_NON_MPI,
    SET_MEM_ALIGN,
    SET_KEEP_RANKS,
    SET_MEMORY,
    SET_INCLUDE,
    SET_EXCLUDE,
    SET_APP_EXCLUDE,
    SET_REDUCE,
    SET_SPOOL_DIR,
    SET_COMPRESS,
    SET_CYCLE_COUNTER,
    SET_QUIET,
    SET_VERBOSE,
    SETTING_COUNT
};

enum reduce_mode { REDUCE_NEVER, REDUCE_IF_SAFE, REDUCE_ALWAYS };
enum trace_mode { TRACE_OFF, TRACE_ALL, TRACE_LAST };

/* Checks a value, and gives its number if it has one. */
typedef bool setting_parser(const char *text, uint64_t *number, struct error *error);

struct setting {
    const char *name; /* without IOSONDE_ */
    setting_parser *parse;
    bool is_list;
    const char *fallback;
    const char *help;
};

extern const struct setting setting_table[SETTING_COUNT];

/* Another tool's variable for one of ours. */
struct spelling {
    const char *variable;
    enum setting_id id;
    enum { SPELT_AS_VALUE, SPELT_AS_PRESENCE, SPELT_AS_PREFIX_FILE, SPELT_AS_LAYER_SWITCH } how;
    const char *layers;
};

extern const struct spelling other_spellings[]; /* ends with a NULL variable */

enum origin { FROM_DEFAULT, FROM_SITE_FILE, FROM_USER_FILE, FROM_ENVIRONMENT };

struct setting_value {
    const char *text; /* a list's items are trimmed and joined by commas */
    uint64_t number;
    enum origin origin;
    const char *source; /* the file or variable that set it */
};

struct settings {
    struct setting_value value[SETTING_COUNT];
    unsigned layers;        /* one bit for each layer that is on */
    struct buffer warnings; /* one line for each setting that was ignored */
    bool had_relative_spool_directory;
    size_t storage_used;
    char storage[256 << 10];
};

/* Fills a zeroed struct from the defaults, the two files and the environment. Calls no malloc. */
void settings_load(struct settings *settings);

/* Appends each setting with its origin, in the form of a settings file. */
void settings_describe(const struct settings *settings, bool with_help, struct buffer *out);

/* Ignores case and the IOSONDE_ prefix. SETTING_COUNT if there is no such setting. */
enum setting_id setting_find(const char *name, size_t size);

bool setting_parse_flag(const char *text, uint64_t *number, struct error *error);

/* Copies the next item of a list into `item`, and moves `list` past it. False at the end. */
bool setting_next_item(const char **list, char *item, size_t size);

#endif
