/* Where -o sends the output. It is as private as a log, and is written under another name, so it
 * appears whole or not at all. There is one at a time. Each function says why it failed. */
#ifndef IOSONDE_DESTINATION_H
#define IOSONDE_DESTINATION_H

#include "common/base.h"

/* Redirects the standard output. "-", a pipe and a device are written to as they are. */
bool destination_open_file(const char *path);

/* Returns an empty directory, whose contents will move into `path`. They replace nothing there. */
const char *destination_open_directory(const char *path, const char *main_file);

/* For files that are written in place: from now on, new ones are as private as a log. */
void destination_make_private(void);

/* Says why the output cannot be written, and ends the command. */
_Noreturn void destination_give_up(const char *reason);

/* Gives what was written its place. */
bool destination_finish(void);

#endif
