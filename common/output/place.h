/* The files that make up a log on disk:
 *
 *     LOG           appears whole, and is only ever replaced by one that holds more
 *     LOG.partial   marks a job that has started
 *     LOG.lock      is there while a process merges the pieces
 *     LOG.pieces/   small logs of processes that could not join LOG; readers include them
 */
#ifndef IOSONDE_PLACE_H
#define IOSONDE_PLACE_H

#include <limits.h>

#include "common/error.h"
#include "common/settings/settings.h"
#include "common/sys.h"

#define LOG_SUFFIX ".iosonde"
#define PARTIAL_SUFFIX ".partial"
#define PIECES_SUFFIX ".pieces"

struct log_place {
    char path[PATH_MAX]; /* absolute */
    bool is_site;        /* the site chose it, so the user is not told */
    bool is_second_best; /* the user has been told of it, and why */
    int failure;         /* the -errno that made place_fall_back change the path */
};

enum earlier_log { EARLIER_LOG_GOES, EARLIER_LOG_STAYS };

/* Chooses the path, from `wanted` or else the settings. If the log cannot go there it falls back to
 * the working directory and then to /tmp, and says why in `warning`, which is otherwise empty. */
bool place_choose(struct log_place *place, const struct settings *settings, const char *wanted,
                  const char *program, enum earlier_log earlier, struct error *warning);

/* Removes this user's earlier log where the settings name a file. Says nothing if it cannot. */
void place_remove_earlier_log(const struct settings *settings);

/* For a log whose writing has ended in `failure`: tries `write` in those two directories. Returns 0
 * and changes the place, or returns `failure`. */
int place_fall_back(struct log_place *place, int failure, int (*write)(const char *log, void *),
                    void *context);

#define FELL_BACK_WARNING "could not write %s: %s; wrote %s instead"

/* Whether it is this user's, and of that S_IF type. A link is not followed. */
bool place_is_ours(const char *path, mode_t type);

/* Writes `log` and `suffix` to `path`, and returns it. */
char *place_beside(char path[PATH_MAX], const char *log, const char *suffix);

/* Appends "/YEAR/MONTH/DAY", in local time. */
void place_append_day(struct buffer *out, int64_t seconds);

/* A new file beside the log, under a name of its own. */
struct draft {
    int fd; /* or -errno */
    char path[PATH_MAX], scratch[PATH_MAX];
};

void draft_open(struct draft *draft, const char *log, uint64_t part);

/* Removes the draft of that part, if there is one. Its writer can then no longer finish it. */
void draft_abandon(const char *log, uint64_t part);

enum draft_goal {
    DRAFT_AS_LOG, /* or as a piece, if another process of this user has made the log first */
    DRAFT_AS_NEW_LOG,
    DRAFT_OVER_LOG,
    DRAFT_AS_PIECE
};

/* Closes the draft. If `result`, that of writing it, is 0, gives it its name, or else removes it.
 * Returns 0 or -errno. */
int draft_finish(struct draft *draft, int result, const char *log, enum draft_goal goal);

/* Makes sure that the log's pieces have a directory of this user's, and writes its path. */
int place_make_pieces(const char *log, char path[PATH_MAX]);

/* Moves a file into the log's pieces, under a new name. */
int place_add_piece(const char *log, const char *file, char scratch[PATH_MAX]);

/* Visits the log's pieces, if their directory is this user's. */
void place_list_pieces(const char *log, sys_entry_fn *visit, void *context);

#endif
