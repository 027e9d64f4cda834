/* What stands for users' text in an anonymised log. Words are numbered as they first come, so an
 * alias says nothing of its word but that it is, or is not, the same as another. */
#ifndef IOSONDE_ALIASES_H
#define IOSONDE_ALIASES_H

#include "reader/event_names.h"
#include "util/base/pair_map.h"

/* Each has a numbering of its own. */
enum alias_kind {
    ALIAS_OF_PATH,
    ALIAS_OF_USER,
    ALIAS_OF_HOST,
    ALIAS_OF_TYPE,
    ALIAS_OF_CALL,
    ALIAS_KINDS
};

struct aliases {
    struct event_names words[ALIAS_KINDS];
    const struct event_names *annotations; /* the log's table of them */
    struct pair_map owner_sizes;           /* by a variable's id: the size of its file's name */
    struct pair_map communicators;
    struct pair_map directories; /* that the trace has listed so far */
    struct buffer word;
};

void aliases_start(struct aliases *aliases, const struct event_names *annotations);
void aliases_free(struct aliases *aliases);

/* All of these append to `out`. */
void alias_word(struct aliases *aliases, enum alias_kind kind, const char *word, size_t size,
                struct buffer *out);

/* Word by word, so that a relative path still matches the end of an absolute one. */
void alias_path(struct aliases *aliases, const char *path, size_t size, struct buffer *out);

/* For the name of a region, or a note. */
void alias_annotation(struct aliases *aliases, const char *text, struct buffer *out);

/* Says where FILE ends in the record FILE:NAME, since both may hold colons. */
void aliases_note_owner(struct aliases *aliases, const struct record *record, size_t size);

/* Replaces the name, mount point and file system type, which then lie in `room`. */
void alias_file(struct aliases *aliases, struct record *file, struct buffer *room);

/* Some communicators' ids are hashed from a text. */
uint64_t alias_communicator(struct aliases *aliases, uint64_t id);

#endif
