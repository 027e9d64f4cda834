/* How time and bytes are spread over the ranks that touched something. A zeroed spread has no
 * ranks. */
#ifndef IOSONDE_SPREAD_H
#define IOSONDE_SPREAD_H

#include "common/buffer.h"
#include "common/log/varint.h"

struct rank_share {
    uint64_t rank, time, bytes;
};

struct moments {
    double mean, squared_deviations;
};

struct spread {
    uint64_t ranks;
    struct rank_share fastest, slowest;
    struct moments time, bytes;
};

struct spread spread_of_rank(struct rank_share share);
void spread_merge(struct spread *into, const struct spread *from);

/* Of the whole population, as Darshan's is. */
double spread_variance(const struct spread *spread, const struct moments *moments);

void spread_encode(const struct spread *spread, struct buffer *out);
bool spread_decode(struct spread *spread, struct cursor *in);

#endif
