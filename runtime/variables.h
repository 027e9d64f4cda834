/* Records for the datasets and variables in a file. Call these during an update. */
#ifndef IOSONDE_VARIABLES_H
#define IOSONDE_VARIABLES_H

#include "runtime/records.h"

/* What "FILE:NAME" is counted under; give it to call_on like any file. It never fails: past the
 * budget it is "FILE:<other variables>", or the mount's record. The variables of a file that is
 * itself folded go with it. A module's row FILE_REC_ID gets the file's id, and tells readers whose
 * variable this is. */
const struct spool_file *file_variable(struct thread *thread, const struct spool_file *file,
                                       const char *name);

/* For a variable that has got another name. Its records move only if both are this thread's own,
 * and the new name has none yet. */
void variable_rename(struct thread *thread, const struct spool_file *from,
                     const struct spool_file *to);

void shapes_change(struct target target, struct shapes *shapes, const struct shape *shape);

/* Counts one access in a row of the kind `shapes`, which must be in one of the target's groups. */
ALWAYS_INLINE void shapes_add(struct target target, struct shapes *shapes,
                              const struct shape *shape)
{
    struct counted_shape *latest = ref_get(&shapes->latest);
    if (LIKELY(latest && shape_equals(&latest->shape, shape)))
        latest->count++;
    else
        shapes_change(target, shapes, shape);
}

/* The same for an access that has no lengths or strides, in a row whose others end at D5. */
ALWAYS_INLINE void shapes_add_size(struct target target, struct shapes *shapes, uint64_t bytes)
{
    struct counted_shape *latest = ref_get(&shapes->latest);
    if (LIKELY(latest && latest->shape.bytes == bytes &&
               !latest->shape.lengths[SHAPE_DIMENSIONS - 1]))
        latest->count++;
    else
        shapes_change(target, shapes, &(struct shape){.bytes = bytes});
}

#endif
