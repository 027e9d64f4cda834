/* The program's own annotations. */
#ifndef IOSONDE_USER_H
#define IOSONDE_USER_H

#include "runtime/trace.h"

enum { MAX_NAME = 255, MAX_NOTE = 1023, MAX_NAMES = 4096, MAX_NESTING = 128 };

struct user_name {
    uint64_t id;
    const struct spool_file *file; /* stands in for it where records are looked up */
    bool is_bad, is_foreign, is_folded;
};

/* Neither of these fails, and their results last as long as the process. */
struct user_name name_from_text(const char *text, size_t size);
struct user_name name_from_id(uint64_t id);

/* Folds the name if the thread has no record for it, and all threads together have too many. */
struct user_name name_admit(struct thread *thread, struct user_name name);

/* For the record of what has no name. */
struct user_name name_of_the_rest(void);

/* Copies at most `limit` bytes and a NUL, and cuts only between characters. False if it cut. */
bool user_copy_text(char *copy, size_t limit, const char *text, size_t size);

/* Call these during an update, with the name's record as the call's target. A note's name is
 * name_of_the_rest, and a region's `note` is NULL. */
void region_begin(const struct call *call, struct user_name name, const char *note);

/* Whether the call was only the end of a region that the end of the job had closed already. */
bool region_end(const struct call *call, struct user_name name, const char *note);

/* A call that takes no time and has no frame. False if the layer is off. */
bool annotation_begin(struct call *call);
void annotation_end(const struct call *call);

#endif
