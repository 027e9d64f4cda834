/* From the path or descriptor that a program uses to the one file that it means. Call these during
 * an update. None of them fails: what cannot be named gets a record that says so. */
#ifndef IOSONDE_NAMES_H
#define IOSONDE_NAMES_H

#include "runtime/call.h"

/* What to do if a path ends in a symlink. NO_LINK: the call's success shows that it does not. */
enum last_link { KEEP_LINK, FOLLOW_LINK, NO_LINK };

/* `path` is relative to `directory`, a descriptor or AT_FDCWD. If it is empty or NULL, the file is
 * `directory` itself. */
const struct spool_file *file_at(const struct call *call, int directory, const char *path,
                                 enum last_link last);

/* For the path that a library above POSIX was given, perhaps with the prefix of an MPI driver. */
const struct spool_file *file_of_library(const struct call *call, const char *path,
                                         enum last_link last);

/* Whether such a file has ever been a system file, as /dev/null and the maps in /usr/share are. */
bool names_have_system_data(void);

/* False if the call was given a bad pointer, and `path` must be left alone. */
bool path_is_readable(const struct call *call, const char *path);

/* Asks the kernel that. */
bool path_is_mapped(const char *path);

/* Asks the kernel what an open descriptor is. */
const struct spool_file *file_behind(const struct call *call, int fd);

/* For calls such as sync, and calls on a descriptor that is not open. */
const struct spool_file *file_unnamed(const struct call *call);

/* After a symlink has been made or moved, no earlier answer can be trusted. */
void names_have_changed(void);

/* After this, the working directory and the open ones may have other names. */
void names_note_directory_change(void);

/* Does as much of those two as it must for a directory that is now `file`. */
void names_note_moved_directory(const struct call *call, const struct spool_file *file);

/* Changes with either. */
uint32_t names_directory_generation(void);

/* For a library call that may change directory where no wrapper sees it. */
void names_distrust_working_directory(void);

#endif
