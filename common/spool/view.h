/* Follows references in a spool without trusting them. */
#ifndef IOSONDE_SPOOL_VIEW_H
#define IOSONDE_SPOOL_VIEW_H

#include <string.h>

#include "common/log/record.h"
#include "common/spool/layout.h"

struct spool_view {
    const struct spool_header *header;
    size_t size;
    size_t steps_left; /* ends a list that loops */
    bool broken;       /* a reference led outside */
};

static inline struct spool_view spool_view_of(const struct spool_header *header, size_t size)
{
    return (struct spool_view){header, size, size / 4, false};
}

/* `start` if that many bytes lie inside the spool, or else NULL. */
static inline const void *spool_span(struct spool_view *view, const void *start, size_t size)
{
    uintptr_t offset = (uintptr_t)start - (uintptr_t)view->header;
    if (offset % 8 == 0 && offset <= view->size && size <= view->size - offset)
        return start;
    view->broken = true;
    return NULL;
}

static inline const void *spool_follow(struct spool_view *view, const spool_ref *ref, size_t size)
{
    if (!__atomic_load_n(ref, __ATOMIC_ACQUIRE))
        return NULL;
    if (!view->steps_left) {
        view->broken = true;
        return NULL;
    }
    view->steps_left--;
    return spool_span(view, ref_target(ref), size);
}

static inline bool spool_file_is_sound(struct spool_view *view, const struct spool_file *file)
{
    size_t before_type = offsetof(struct spool_file, name) + file->name_size + 1;
    if (file->name_size > MAX_NAME_SIZE || file->mount_size > file->name_size ||
        !spool_span(view, file, before_type + 1))
        return false;
    const char *type = spool_file_fs_type(file);
    size_t room = view->size - (size_t)(type - (const char *)view->header);
    return strnlen(file->name, (size_t)file->name_size + 1) == file->name_size &&
           memchr(type, '\0', min_u64(room, MAX_FS_TYPE_SIZE + 1));
}

#endif
