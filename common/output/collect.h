/* Makes the one log of a session, from its pieces and the spools of its dead processes. */
#ifndef IOSONDE_COLLECT_H
#define IOSONDE_COLLECT_H

#include "common/output/merger.h"
#include "common/output/place.h"

/* Adds them all to `merger`, writes the log, and only then removes them. Several processes may do
 * this at once for one log: each input is claimed by one of them. If there is nothing to write,
 * returns -ENODATA; else 0 or -errno. Without a `spool_directory` it takes only the pieces. */
int collect_log(struct merger *merger, const char *log, const char *spool_directory,
                uint64_t session, enum codec codec);

#endif
