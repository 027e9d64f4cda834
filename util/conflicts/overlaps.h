/* Finds the conflicts among accesses. */
#ifndef IOSONDE_OVERLAPS_H
#define IOSONDE_OVERLAPS_H

#include "util/conflicts/accesses.h"

enum conflict_kind { READ_AFTER_WRITE, WRITE_AFTER_WRITE, WRITE_AFTER_READ, CONFLICT_KINDS };

/* Bytes that one party accessed while another's accesses to them were not settled. For each kind
 * and later party the bytes are exact. Where several parties came before, one stands for them. */
struct conflict {
    uint64_t offset, end;
    uint32_t first, second; /* the numbers of two such accesses */
    enum conflict_kind kind;
};

/* Appends the widest such ranges to `conflicts`, if that is not NULL, by the file's name and the
 * offset. Returns how many accesses conflict with an earlier one. */
uint64_t overlaps_find(const struct accesses *accesses, struct buffer *conflicts);

#endif
