/* Finds the conflicts among accesses. */
#ifndef IOSONDE_OVERLAPS_H
#define IOSONDE_OVERLAPS_H

#include "util/conflicts/accesses.h"

enum conflict_kind { READ_AFTER_WRITE, WRITE_AFTER_WRITE, WRITE_AFTER_READ, CONFLICT_KINDS };

/* Bytes that one party accessed while another's accesses to them were not settled. */
struct conflict {
    uint64_t offset, end;
    uint32_t first, second; /* the numbers of two such accesses */
    enum conflict_kind kind;
};

struct overlaps {
    uint64_t count;   /* of accesses that conflict with an earlier one */
    bool is_abridged; /* somewhere, one earlier party may stand for several on the same bytes */
};

/* Appends the widest such ranges to `conflicts`, by the file's name and the offset. For each kind
 * and later party the bytes are exact, even if abridged. */
struct overlaps overlaps_find(const struct accesses *accesses, struct buffer *conflicts);

/* The count alone. It leaves out an access that settles within `margin_ns` of its rival's start,
 * since with that error in the clocks it may have come first. */
uint64_t overlaps_count(const struct accesses *accesses, uint64_t margin_ns);

#endif
