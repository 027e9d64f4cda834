/* How counters pass from a spool to a log exactly once, wherever a kill falls.
 *
 * Each writing of a log or piece has a random number, its part. The writer first seals its spools
 * with that number, then gives the file its name, then removes the spools. A log lists the parts
 * that it holds, so a spool or piece that is left over can be told from one that was never taken.
 */
#ifndef IOSONDE_PARTS_H
#define IOSONDE_PARTS_H

#include "common/log/codec.h"

#define SNAPSHOT_SUFFIX ".snapshot"

/* Also removes the spool's snapshot from the pieces of `log`. */
void part_seal_spool(const char *spool, uint64_t part, const char *log);

/* Whether the log or its pieces hold the part. If not they never will, since its draft is gone. */
bool part_settle(const char *log, uint64_t part);

/* Writes what a running process has counted so far as a piece of `log`, in place of any earlier
 * snapshot of this spool. Returns 0, -ENODATA if the spool is sealed or gone, or -errno. */
int part_take_snapshot(const char *spool, const char *log, enum codec codec);

#endif
