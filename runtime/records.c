#include "runtime/records.h"

#include "common/hash.h"
#include "runtime/store.h"

static const union {
    struct spool_file file;
    char with_empty_names[sizeof(struct spool_file) + 2];
} nothing = {.file.flags = RECORD_OVERFLOW};

const struct spool_file *const void_file = &nothing.file;

struct spool_file *file_find(struct thread *thread, uint64_t id, const char *name, size_t size)
{
    struct index_search search = index_search(&thread->held.files, id);
    for (uint32_t word; (word = index_next(&search));) {
        struct spool_file *file = (void *)((uint64_t *)thread->held.store->header + word);
        if (file->id == id && file->name_size == size && !memcmp(file->name, name, size))
            return file;
    }
    return NULL;
}

static bool index_file(struct holdings *held, const struct spool_file *file)
{
    size_t before = index_bytes(&held->files);
    uint32_t word = (uint32_t)((const uint64_t *)file - (const uint64_t *)held->store->header);
    bool indexed = index_insert(&held->files, file->id, word);
    if (before && index_bytes(&held->files) != before)
        lane_charge((int64_t)(index_bytes(&held->files) - before));
    return indexed;
}

static struct spool_file *allocate_file(struct thread *thread, const struct file_name *name,
                                        enum claim claim)
{
    size_t type_size = strlen(name->fs_type);
    struct spool_file *file = lane_allocate(
        thread, offsetof(struct spool_file, name) + name->size + type_size + 2, claim);
    if (!file)
        return NULL;
    file->id = name->id;
    file->holder = thread->held.number;
    file->block_size = name->block_size;
    file->name_size = (uint16_t)name->size;
    file->mount_size = (uint16_t)name->mount_size;
    file->owner_size = name->owner_size;
    file->flags = name->flags;
    memcpy(file->name, name->name, name->size);
    memcpy(file->name + name->size + 1, name->fs_type, type_size);
    return file;
}

struct spool_file *file_add(struct thread *thread, const struct file_name *name, enum claim claim)
{
    struct holdings *held = &thread->held;
    struct spool_file *file = allocate_file(thread, name, claim);
    if (!file || !index_file(held, file))
        return NULL;
    ref_set(held->last_file ? &held->last_file->next : &held->lane->files, file);
    held->last_file = file;
    return file;
}

struct spool_file *file_find_or_add(struct thread *thread, const struct file_name *name,
                                    enum claim claim)
{
    struct spool_file *file = file_find(thread, name->id, name->name, name->size);
    return file ? file : file_add(thread, name, claim);
}

struct spool_file *file_fold(struct thread *thread, const struct file_name *like,
                             size_t directory_size, const char *label, enum claim claim)
{
    char *text = thread->paths.link;
    directory_size = min_u64(directory_size, sizeof thread->paths.link - strlen(label) - 2);
    char *end = mempcpy(text, like->name, directory_size);
    if (*like->name == '/' && (end == text || end[-1] != '/'))
        *end++ = '/';
    struct file_name name = *like;
    name.name = text;
    name.owner_size = 0;
    name.size = (size_t)(stpcpy(end, label) - text);
    name.mount_size = min_u64(name.mount_size, name.size);
    name.id = hash_bytes(text, name.size);
    return file_find_or_add(thread, &name, claim);
}

static struct spool_file *fold_into_mount(struct thread *thread, struct file_name name)
{
    name.flags = RECORD_OVERFLOW;
    return file_fold(thread, &name, name.mount_size, FOLDED_OVERFLOW, FOR_TOTALS);
}

const struct spool_file *file_overflow(struct thread *thread, struct file_name name)
{
    const char *slash = memrchr(name.name, '/', name.size);
    size_t directory_size = slash ? (size_t)(slash - name.name) : 0;
    const struct spool_file *file = NULL;
    name.flags = RECORD_OVERFLOW;
    if (directory_size > name.mount_size)
        file = file_fold(thread, &name, directory_size, FOLDED_OVERFLOW, FOR_DIRECTORY);
    if (!file)
        file = fold_into_mount(thread, name);
    return file ? file : void_file;
}

const struct spool_file *file_pseudo(struct thread *thread, const char *name, uint8_t flags)
{
    size_t size = strlen(name);
    struct file_name pseudo = {hash_bytes(name, size), name, "", size, .flags = flags};
    const struct spool_file *file = file_find_or_add(thread, &pseudo, FOR_TOTALS);
    return file ? file : void_file;
}

struct file_name file_name_of(const struct spool_file *file)
{
    return (struct file_name){
        file->id,         file->name,       spool_file_fs_type(file),         file->name_size,
        file->mount_size, file->block_size, file->flags & ~RECORD_INCOMPLETE, file->owner_size};
}

/* There are few enough of these to stay outside the budget. */
static bool is_last_resort(const struct spool_file *file)
{
    return file->flags & (RECORD_SYSTEM | RECORD_NOT_A_FILE) ||
           (file->flags & RECORD_OVERFLOW &&
            file->name_size <= file->mount_size + sizeof FOLDED_OVERFLOW);
}

static enum claim claim_of(const struct spool_file *file)
{
    return is_last_resort(file) ? FOR_TOTALS : FOR_GROWTH;
}

static struct spool_record *record_in(struct thread *thread, struct spool_file *file,
                                      enum module_id module)
{
    spool_ref *link = &file->records;
    for (struct spool_record *record; (record = ref_get(link)); link = &record->next)
        if (record->module == module)
            return record;
    size_t size = sizeof(struct spool_record) + module_group_counts[module] * sizeof(spool_ref);
    struct spool_record *record = lane_allocate(thread, size, claim_of(file));
    if (!record)
        return NULL;
    record->module = (uint8_t)module;
    ref_set(&record->file, file);
    ref_set(link, record);
    return record;
}

static struct spool_record *overflow_record(struct thread *thread, enum module_id module,
                                            const struct spool_file *file)
{
    struct spool_file *fold =
        file == void_file ? NULL : fold_into_mount(thread, file_name_of(file));
    struct spool_record *record = fold ? record_in(thread, fold, module) : NULL;
    return record ? record : (struct spool_record *)thread->void_record;
}

static struct spool_file *own_file(struct thread *thread, const struct spool_file *file)
{
    if (file == void_file)
        return NULL;
    if (file->holder && file->holder == thread->held.number) /* a region's name is in no lane */
        return (struct spool_file *)file;
    struct file_name name = file_name_of(file);
    return file_find_or_add(thread, &name, claim_of(file));
}

struct spool_record *record_look_up(struct thread *thread, enum module_id module,
                                    const struct spool_file *file)
{
    struct spool_file *own = own_file(thread, file);
    struct spool_record *record = own ? record_in(thread, own, module) : NULL;
    if (own && !record)
        own->flags |= RECORD_INCOMPLETE;
    if (!record)
        record = overflow_record(thread, module, file);
    if (thread->held.store)
        *record_cache_slot(thread, module, file) = (struct cached_record){file, record};
    return record;
}

struct target target_overflow(struct target target)
{
    struct spool_file *file = ref_get(&target.record->file);
    if (!file || is_last_resort(file))
        return (struct target){target.thread, (struct spool_record *)target.thread->void_record};
    file->flags |= RECORD_INCOMPLETE;
    target.record = overflow_record(target.thread, target.record->module, file);
    return target;
}

enum claim target_claim(struct target target)
{
    const struct spool_file *file = ref_get(&target.record->file);
    return file ? claim_of(file) : FOR_GROWTH;
}

/* Libraries flush the standard output at exit, whether or not it holds anything. */
static bool is_only_a_flush(struct target target, unsigned index)
{
    return target.record->module == MODULE_STDIO &&
           (index == GROUP_WAITS || index == GROUP_STREAMS);
}

static void note_activity(struct target target, const struct spool_file *file, unsigned index)
{
    struct store *store = target.thread->held.store;
    if (file->flags & (RECORD_SYSTEM | RECORD_NOT_A_FILE) || is_only_a_flush(target, index))
        return;
    __atomic_store_n(&store->has_files, true, __ATOMIC_RELAXED);
    if (index - GROUP_TRANSFERS < DIRECTIONS)
        __atomic_store_n(&store->has_file_bytes, true, __ATOMIC_RELAXED);
}

/* A hook may hold several groups at once, and would take one's numbers for another's references. */
static void *void_group(struct void_groups *groups, unsigned index, size_t size)
{
    uint32_t kind = (uint32_t)size << 8 | index;
    unsigned slot = 0;
    while (slot < VOID_GROUPS && groups->kinds[slot] != kind)
        slot++;
    if (slot == VOID_GROUPS)
        slot = groups->oldest++ % VOID_GROUPS;
    groups->kinds[slot] = kind;
    return memset(groups->words[slot], 0, sizeof groups->words[slot]);
}

void *record_add_group(struct target target, unsigned index, size_t size)
{
    for (const struct spool_file *file; (file = ref_get(&target.record->file));
         target = target_overflow(target)) {
        spool_ref *ref = &target.record->groups[index];
        /* Whatever overflows into a last resort, a whole group of any kind must fit. */
        void *group =
            *ref ? ref_target(ref)
                 : lane_allocate(target.thread, is_last_resort(file) ? MAX_GROUP_SIZE : size,
                                 claim_of(file));
        if (group) {
            ref_set(ref, group);
            note_activity(target, file, index);
            return group;
        }
    }
    lane_note_loss();
    return void_group(&target.thread->void_groups, index, size);
}
