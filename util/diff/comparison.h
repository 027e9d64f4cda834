/* Two runs side by side. */
#ifndef IOSONDE_COMPARISON_H
#define IOSONDE_COMPARISON_H

#include "util/analysis/outline.h"

enum side { SIDE_A, SIDE_B, SIDES };

#define SIDES_EACH(side) for (enum side side = SIDE_A; (side) < SIDES; (side)++)

struct run {
    struct input input;
    struct profile profile;
    struct outline outline;
    bool is_incomplete;
};

/* How far apart the two sides are. */
struct distance {
    uint64_t time, bytes, calls;
};

/* A file, or files that were summed, in both runs. */
struct change {
    const struct file_cost *of[SIDES]; /* NULL in a run that does not have it */
    struct distance distance;
    uint32_t group; /* counted from 1; 0 if it is in none */
};

/* Files whose names differ only in numbers, as those of ranks or steps do. */
struct file_group {
    struct change change; /* of the sums */
    struct file_cost sums[SIDES];
    uint64_t files[SIDES];
    struct change leader;     /* the file that changed most */
    uint64_t time_changed;    /* summed over the files, whichever way each changed */
    const char *model[SIDES]; /* the name of one of them */
    uint64_t varying;         /* a bit for each number in the names, from their end */
};

struct comparison {
    struct run runs[SIDES];
    bool is_filtered;
    struct buffer files;  /* a change for each file, the largest first */
    struct buffer groups; /* a file_group for each, likewise */
};

/* Fills `files`, in no order. Files pair up by the longest end of their paths that both runs
 * have, so the directory of a run does not matter. */
void pair_files(struct comparison *comparison);

/* Fills `groups`, in no order. The files must have their distances. */
void group_files(struct comparison *comparison);

/* Appends the name of a group's files, with `*` for each number that varies. */
void group_append_name(struct buffer *out, const struct file_group *group, enum side side);

/* The runs must have been read. */
void comparison_make(struct comparison *comparison);

struct distance distance_between(const struct file_cost *const of[SIDES]);

/* Negative if the first is the larger. */
int distance_order(const struct distance *a, const struct distance *b);

enum fate { FATE_GONE, FATE_NEW, FATE_REMAINS, FATE_UNKNOWN, FATES };

extern const char *const fate_names[FATES];

struct finding_change {
    enum fate fate;
    const struct finding *of[SIDES], *latest;
};

/* Fills `changes`, by fate and then by time. Returns their number. */
size_t compare_findings(const struct comparison *comparison,
                        struct finding_change changes[MOST_FINDINGS]);

static inline size_t comparison_file_count(const struct comparison *comparison)
{
    return comparison->files.size / sizeof(struct change);
}

static inline struct change *comparison_file(const struct comparison *comparison, size_t place)
{
    return (struct change *)comparison->files.data + place;
}

static inline size_t comparison_group_count(const struct comparison *comparison)
{
    return comparison->groups.size / sizeof(struct file_group);
}

static inline struct file_group *comparison_group(const struct comparison *comparison, size_t place)
{
    return (struct file_group *)comparison->groups.data + place;
}

/* NULL if that run does not have the file. */
static inline const char *comparison_name(const struct comparison *comparison,
                                          const struct change *file, enum side side)
{
    return file->of[side] ? profile_name(&comparison->runs[side].profile, file->of[side]) : NULL;
}

static inline bool comparison_has_layer(const struct comparison *comparison, enum layer layer)
{
    return comparison->runs[SIDE_A].profile.layers[layer].is_used ||
           comparison->runs[SIDE_B].profile.layers[layer].is_used;
}

/* How many files that run has, and the other does not. */
uint64_t comparison_files_only_in(const struct comparison *comparison, enum side side);

void comparison_print_text(const struct comparison *comparison);
void comparison_print_json(const struct comparison *comparison);

#endif
