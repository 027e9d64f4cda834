/* What the generated counter structs are built on. */
#ifndef IOSONDE_GROUPS_H
#define IOSONDE_GROUPS_H

#include "runtime/thread.h"

/* A thread's own record for one file and module. */
struct target {
    struct thread *thread;
    struct spool_record *record;
};

/* An extreme, and the value that came with it. */
struct owned {
    uint64_t value, owner;
};

void *record_add_group(struct target target, unsigned index, size_t size);

/* Never fails. Past the budget it gives the group of the mount point's folded record. */
ALWAYS_INLINE void *record_group(struct target target, unsigned index, size_t size)
{
    const spool_ref *ref = &target.record->groups[index];
    return LIKELY(*ref) ? ref_target(ref) : record_add_group(target, index, size);
}

void tally_change(struct target target, struct tally *tally, uint64_t value);

/* `tally` must be in one of the target's groups. */
ALWAYS_INLINE void tally_add(struct target target, struct tally *tally, uint64_t value)
{
    if (LIKELY(tally->value == value))
        tally->count++;
    else
        tally_change(target, tally, value);
}

void tally_add_lossy(struct tally *tally, uint64_t value, uint64_t count);

/* Where values are random, the condition may be too, so it is then not a branch. */
ALWAYS_INLINE void tally_add_if(struct target target, struct tally *tally, uint64_t value,
                                bool condition)
{
    if (tally->is_lossy)
        tally_add_lossy(tally, value & -(uint64_t)condition, condition);
    else if (condition)
        tally_add(target, tally, value);
}

#endif
