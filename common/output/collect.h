/* Makes the one log of a session, from its pieces and the spools of its dead processes. */
#ifndef IOSONDE_COLLECT_H
#define IOSONDE_COLLECT_H

#include "common/output/merger.h"
#include "common/output/place.h"

struct collect_order {
    struct log_place *place;     /* changes if the log has to go elsewhere */
    const char *spool_directory; /* NULL: only the pieces */
    uint64_t session;
    enum codec codec;
    bool makes_piece; /* takes only the spools, and leaves the log and its other pieces alone */
    bool may_fall_back;
};

/* Adds the inputs to `merger`, writes the log, and only then removes them. Wherever a kill stops
 * this, a reader or a second try finds each input once. Several processes may do it at once for one
 * log. If there is nothing to write, returns -ENODATA; else 0 or -errno. */
int collect_log(struct merger *merger, const struct collect_order *order);

#endif
