/* Finding the user's program, and the library to preload into it. */
#ifndef IOSONDE_LAUNCH_H
#define IOSONDE_LAUNCH_H

#include <limits.h>

#include "common/log/job.h"

#define LIBRARY_NAME "libiosonde.so"

/* If one of these two fails, it has said why. The second adds the library to LD_PRELOAD. */
bool launch_find_library(char library[PATH_MAX]);
bool launch_preload(void);

const char *launch_program_name(const char *path);
bool launch_is_program(const char *path);

/* Without its directory, and not the launcher. Valid until the next call. */
const char *launch_program_of(const struct job *job);

/* The command line from that program on. */
const char *launch_command_of(const struct job *job);

/* The file that execvp would run. */
bool launch_find_program(const char *word, char path[PATH_MAX]);

#endif
