/* Running the user's command. */
#ifndef IOSONDE_CHILD_H
#define IOSONDE_CHILD_H

enum { CANNOT_EXECUTE = 126, NOT_FOUND = 127 };

/* Replaces this process. If that fails, says why and returns the status that a shell would give. */
int child_exec(char **words);

/* Runs it, passes signals on to it, and returns its status: 128 plus the signal, if one ended it.
 * Those signals stay blocked, so that the caller can finish its work. */
int child_run(char **words);

#endif
