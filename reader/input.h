/* A log as the user names it: the file, and any pieces beside it. */
#ifndef IOSONDE_INPUT_H
#define IOSONDE_INPUT_H

#include "common/log/reader.h"
#include "common/output/merger.h"
#include "reader/event_names.h"
#include "reader/filter.h"

struct input {
    const char *path;
    struct log_reader *reader; /* has the whole job; take records through input_next */
    struct pieces *pieces;     /* NULL if it has none */
    struct buffer parts;       /* the paths of the files that hold its trace, each ending in NUL */
    struct buffer problems;    /* see input_problem; each ends in NUL */
    struct event_names names;  /* of annotations, from the records that were passed so far */
    bool has_damaged_part, has_not_ended;
};

/* If it fails, input_problem says why. Either way, input_free must follow. */
bool input_start(struct input *input, const char *path);
void input_free(struct input *input);

/* Adds the log and its pieces. It needs only the input's path, and notes what is unreadable. */
void input_join(struct input *input, struct merger *merger);

/* For damage in one of the parts. Only the first is kept. */
void input_note_damage(struct input *input, const char *part, const struct error *damage);

/* Counts as damage, since something is left out. Returns false. */
bool input_note_no_memory(struct input *input);

/* What could not be read so far, as "PATH: why". NULL past the last. */
const char *input_problem(struct input *input, size_t index);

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

/* So far: damage in the trace shows only when that part is read. */
static inline bool input_met_damage(const struct input *input)
{
    return input->has_damaged_part || input->reader->damaged;
}

#endif
