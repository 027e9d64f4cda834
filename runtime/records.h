/* Each thread's table of files, and its records for them. */
#ifndef IOSONDE_RECORDS_H
#define IOSONDE_RECORDS_H

#include "common/log/record.h"
#include "generated/counters.h"
#include "runtime/lane.h"

#define FOLDED_OVERFLOW "<other files>"

/* What a file is called, and where it is. */
struct file_name {
    uint64_t id;
    const char *name, *fs_type;
    size_t size, mount_size;
    uint32_t block_size;
    uint8_t flags;
    uint16_t owner_size;
};

struct file_name file_name_of(const struct spool_file *file);

/* Stands for any file when there is no memory at all. */
extern const struct spool_file *const void_file;

/* These are about this thread's own table. Adding gives NULL if the claim is refused. */
struct spool_file *file_find(struct thread *thread, uint64_t id, const char *name, size_t size);
struct spool_file *file_add(struct thread *thread, const struct file_name *name, enum claim claim);
struct spool_file *file_find_or_add(struct thread *thread, const struct file_name *name,
                                    enum claim claim);

/* Finds or adds the record that stands for many files: "DIRECTORY/LABEL", where the directory is
 * the first `directory_size` bytes of `like`'s name. NULL if the claim is refused. */
struct spool_file *file_fold(struct thread *thread, const struct file_name *like,
                             size_t directory_size, const char *label, enum claim claim);

/* For a file that the budget has no room for: its directory's record, or else its mount's. */
const struct spool_file *file_overflow(struct thread *thread, struct file_name name);

/* For something with no path, such as "<STDOUT>". */
const struct spool_file *file_pseudo(struct thread *thread, const char *name, uint8_t flags);

struct spool_record *record_look_up(struct thread *thread, enum module_id module,
                                    const struct spool_file *file);

ALWAYS_INLINE struct cached_record *record_cache_slot(struct thread *thread, enum module_id module,
                                                      const struct spool_file *file)
{
    uintptr_t word = (uintptr_t)file / 8; /* files come at any stride, so higher bits take part */
    return &thread->held.cache[((word ^ word / RECORD_CACHE_SIZE) + module) % RECORD_CACHE_SIZE];
}

/* `file` may be any thread's, from any store. Mostly it is this one's, and has one record. */
ALWAYS_INLINE struct target target_for(struct thread *thread, enum module_id module,
                                       const struct spool_file *file)
{
    if (LIKELY(file->holder == thread->held.number && file->records)) {
        struct spool_record *first = ref_target(&file->records);
        if (LIKELY(first->module == module))
            return (struct target){thread, first};
    }
    const struct cached_record *slot = record_cache_slot(thread, module, file);
    return (struct target){
        thread, LIKELY(slot->file == file) ? slot->record : record_look_up(thread, module, file)};
}

/* The same module's record for the overflow of the mount point. */
struct target target_overflow(struct target target);

/* What the record may claim in order to grow. */
enum claim target_claim(struct target target);

#endif
