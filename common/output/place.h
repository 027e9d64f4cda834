/* The files that make up a log on disk:
 *
 *     LOG           appears whole, and is never written again
 *     LOG.partial   marks a job that has started
 *     LOG.pieces/   small logs of processes that could not join LOG; readers include them
 */
#ifndef IOSONDE_PLACE_H
#define IOSONDE_PLACE_H

#include <limits.h>

#include "common/error.h"
#include "common/settings/settings.h"

#define LOG_SUFFIX ".iosonde"
#define PARTIAL_SUFFIX ".partial"
#define PIECES_SUFFIX ".pieces"

struct log_place {
    char path[PATH_MAX]; /* absolute */
    bool is_site;        /* the site chose it, so the user is not told */
};

/* Chooses the path, from `wanted` or else the settings, and removes an earlier log that has it. If
 * the log cannot go there it falls back to the working directory and then to /tmp, and says why in
 * `warning`, which is otherwise empty. `may_fall_back` false makes that a failure. */
bool place_choose(struct log_place *place, const struct settings *settings, const char *wanted,
                  const char *program, bool may_fall_back, struct error *warning);

/* Writes `log` and `suffix` to `path`, and returns it. */
char *place_beside(char path[PATH_MAX], const char *log, const char *suffix);

/* A new file beside the log, under a name of its own. */
struct draft {
    int fd; /* or -errno */
    char path[PATH_MAX], scratch[PATH_MAX];
};

void draft_open(struct draft *draft, const char *log);

enum draft_goal { DRAFT_AS_LOG, DRAFT_AS_PIECE };

/* Closes the draft. If `result`, that of writing it, is 0, gives it its name, or else removes it.
 * Where another process has made the log first, it becomes a piece. Returns 0 or -errno. */
int draft_finish(struct draft *draft, int result, const char *log, enum draft_goal goal);

/* Moves a file into the log's pieces, under a new name that ends in `suffix`. */
int place_add_piece(const char *log, const char *file, const char *suffix, char scratch[PATH_MAX]);

/* A name beside the log that no other process will choose. */
void place_unique_path(char path[PATH_MAX], const char *log);

#endif
