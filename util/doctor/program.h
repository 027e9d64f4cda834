/* What a program's file says about it. */
#ifndef IOSONDE_PROGRAM_H
#define IOSONDE_PROGRAM_H

#include <limits.h>
#include <stdbool.h>

struct program {
    char path[PATH_MAX]; /* without links */
    bool is_elf, is_static;
    bool is_privileged; /* setuid, setgid or with capabilities: the loader ignores LD_PRELOAD */
    bool has_runtime;   /* linked, in either way */
    bool has_own_mpi;   /* linked statically */
    bool has_darshan;
};

/* False if the word names no program. */
bool program_inspect(struct program *program, const char *word);

#endif
