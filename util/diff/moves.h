/* One name for a file that has another path in each run. */
#ifndef IOSONDE_MOVES_H
#define IOSONDE_MOVES_H

#include "util/diff/comparison.h"

/* The directory that each run had for the same files: so much of a path, or NULL. */
struct move {
    const char *path[SIDES];
    size_t size[SIDES];
};

/* That of the largest change that has one. */
struct move move_of(const struct comparison *comparison);

/* Either path may be NULL. The move's directories become ".", and other differences {A => B}. */
void move_append_name(struct buffer *out, const struct move *move, const char *a, const char *b);

#endif
