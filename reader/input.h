/* A log as the user names it: the file, and any pieces beside it. */
#ifndef IOSONDE_INPUT_H
#define IOSONDE_INPUT_H

#include "common/log/reader.h"
#include "common/output/merger.h"
#include "reader/filter.h"

struct input {
    const char *path;
    struct log_reader *reader;
    struct buffer parts; /* the paths of the files that hold its trace, each ending in NUL */
    bool has_damaged_part, has_not_ended;
};

/* If it fails, it has said why. */
bool input_open(struct input *input, const char *path);

/* For a path that is about to be written. If it is the log, this has said so. */
bool input_is_not(const struct input *input, const char *path);

/* For damage in one of the parts. Only the first is reported. */
void input_note_damage(struct input *input, const char *part, const struct error *damage);

/* Says what damage was met, and returns the exit status. */
int input_close(struct input *input);

/* Adds the log and its pieces. False if any was unreadable, after saying why. */
bool input_merge(struct merger *merger, const char *path);

/* A record with its body decoded. */
struct item {
    const struct record *record;
    const struct module *module;
    enum layer layer;    /* also of a rank's totals; LAYER_COUNT for those of all its layers */
    bool is_rank_totals; /* a HEATMAP record */
    struct counters counters;
    struct spread spread;
};

/* Moves to the next record, but does not decode its body yet. Start with a zeroed item. */
bool input_next(struct input *input, struct item *item);

/* False if the body is malformed, which is noted as damage. */
bool input_decode(struct input *input, struct item *item);

bool item_passes(const struct item *item, const struct filter *filter);

#endif
