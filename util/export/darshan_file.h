/* Assembles a Darshan log of format 3.41. Its header, mounts and names come before the modules but
 * are known only after them, so the modules wait in a temporary file. */
#ifndef IOSONDE_EXPORT_DARSHAN_FILE_H
#define IOSONDE_EXPORT_DARSHAN_FILE_H

#include "reader/darshan/darshan.h"
#include "reader/event_names.h"
#include "util/base/pair_map.h"

/* The region of the names takes the place of module 0, which Darshan does not use. */
enum { DARSHAN_NAMES };

/* Zero it, and set the two flags and the header's versions and `partial`. */
struct darshan_file {
    struct darshan_header header;
    bool is_swapped, escapes; /* see DARSHAN_EXPORT_MARK */
    uint64_t ranks;           /* the least that its records need */

    struct buffer regions[DARSHAN_KNOWN_MODULES]; /* what is not packed yet */
    struct buffer pieces, packed, escaped;
    struct pair_map ids;
    struct event_names mounts; /* as the job's lines */
    int spill;
    uint64_t spill_size;
    long failure; /* -errno */
};

void darshan_file_add(struct darshan_file *file, unsigned module, const void *data, size_t size);
void darshan_file_add_words(struct darshan_file *file, unsigned module, const uint64_t *words,
                            size_t count);

/* Notes the record's id, name, mount and rank. */
void darshan_file_name(struct darshan_file *file, const struct record *record);

/* Prints the log. Returns false after saying why it failed. */
bool darshan_file_print(struct darshan_file *file, const struct job *job, const char *metadata);

void darshan_file_free(struct darshan_file *file);

#endif
