/* Finds the definitions that our wrappers stand in front of. */
#ifndef IOSONDE_NEXT_H
#define IOSONDE_NEXT_H

#include "common/base.h"

#ifdef __x86_64__
#define OLDEST_GLIBC "GLIBC_2.2.5"
#else
#define OLDEST_GLIBC "GLIBC_2.17"
#endif

/* The next definition of a name after ours, also in a library that was opened privately. NULL if
 * there is none. Keeps errno. */
void *next_look_up(const char *name);

/* A name in the library that holds `neighbour`, or NULL. */
void *next_look_up_beside(const char *name, const void *neighbour);

/* A variable as the program sees it: its own copy, if the linker made one. */
void *next_look_up_variable(const char *name);

/* Whether the address is in this library. */
bool next_is_ours(const void *address);

/* Whether the program holds a runtime of its own, from libiosonde.a. This one then stays idle. */
bool next_is_superseded(void);

struct function_table {
    const char *names; /* each ends in NUL, and an empty one ends them all */
    void **addresses;
};

const char *next_name_at(const char *names, unsigned slot);
void *next_fill_slot(const struct function_table *table, unsigned slot);

/* dlsym is not safe in a signal handler, and frees the program's last dlerror text. So libc's
 * functions, which are called there, are all found at load. */
void next_fill_table(const struct function_table *table);

ALWAYS_INLINE void *next_function(const struct function_table *table, void **addresses,
                                  unsigned slot)
{
    void *address = __atomic_load_n(&addresses[slot], __ATOMIC_RELAXED);
    return LIKELY(address) ? address : next_fill_slot(table, slot);
}

#endif
