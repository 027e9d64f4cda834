#include "runtime/descriptors.h"

#include "common/ordering.h"
#include "common/sys.h"
#include "runtime/names.h"

struct descriptor first_descriptors[DESCRIPTORS_A_PAGE], *descriptor_pages[DESCRIPTOR_PAGES];

static int end_of_table;

int descriptors_end(void)
{
    return __atomic_load_n(&end_of_table, __ATOMIC_RELAXED);
}

static struct descriptor *descriptor_slot(int fd)
{
    unsigned page = (unsigned)fd / DESCRIPTORS_A_PAGE;
    if (page >= DESCRIPTOR_PAGES)
        return NULL;
    if (!descriptor_at(fd)) {
        size_t size = DESCRIPTORS_A_PAGE * sizeof(struct descriptor);
        struct descriptor *fresh = sys_allocate(size), *none = NULL;
        if (!__atomic_compare_exchange_n(&descriptor_pages[page], &none, fresh, false,
                                         __ATOMIC_RELEASE, __ATOMIC_RELAXED))
            sys_release(fresh, size);
    }
    for (int end = descriptors_end(); end <= fd;)
        if (__atomic_compare_exchange_n(&end_of_table, &end, fd + 1, true, __ATOMIC_RELAXED,
                                        __ATOMIC_RELAXED))
            break;
    return descriptor_at(fd);
}

static void set(struct descriptor *descriptor, enum descriptor_state state,
                const struct spool_file *file, bool asks_kernel, bool appends)
{
    NOTE_ACQUIRED(descriptor); /* the kernel gives a number out only after it has been closed */
    descriptor->file = file;
    descriptor->offset = 0;
    descriptor->generation = 0;
    descriptor->opener = LAYER_COUNT;
    descriptor->asks_kernel = asks_kernel || appends;
    descriptor->appends = appends;
    descriptor->knows_position = false;
    descriptor->stream_file = NULL;
    descriptor->state = state;
}

static enum descriptor_state inspect(int fd)
{
    struct stat status = {0};
    if (SYS(SYS_fstat, fd, &status))
        return DESCRIPTOR_UNKNOWN;
    bool is_file = S_ISREG(status.st_mode) || S_ISDIR(status.st_mode) || S_ISBLK(status.st_mode);
    enum descriptor_state state = is_file ? DESCRIPTOR_FILE : DESCRIPTOR_OTHER;
    struct descriptor *descriptor = descriptor_slot(fd);
    if (descriptor)
        set(descriptor, state, NULL, true, is_file && SYS(SYS_fcntl, fd, F_GETFL) & O_APPEND);
    return state;
}

enum descriptor_state descriptor_classify(int fd)
{
    bool is_in_hook = current_thread && current_thread->updating_at;
    /* Above all, a child of vfork must not change the table. */
    return is_in_hook || thread_get() ? inspect(fd) : DESCRIPTOR_OTHER;
}

const struct spool_file *descriptor_file(const struct call *call, int fd)
{
    struct descriptor *descriptor = descriptor_at(fd);
    const struct spool_file *file = descriptor ? descriptor->file : NULL;
    if (LIKELY(file))
        return file;
    if (fd == AT_FDCWD)
        return file_at(call, AT_FDCWD, ".", KEEP_LINK);
    if (descriptor && descriptor->state == DESCRIPTOR_OTHER)
        return file_unnamed(call);
    file = file_behind(call, fd);
    if (descriptor && descriptor->state == DESCRIPTOR_FILE && !(file->flags & RECORD_UNLOGGED))
        descriptor->file = file;
    return file;
}

struct descriptor *descriptor_open(const struct call *call, int fd, const struct spool_file *file,
                                   bool appends)
{
    struct descriptor *descriptor = descriptor_slot(fd);
    if (!descriptor)
        return NULL;
    if (UNLIKELY(file->flags & RECORD_UNLOGGED)) {
        set(descriptor, DESCRIPTOR_OTHER, NULL, true, false);
        return NULL;
    }
    set(descriptor, DESCRIPTOR_FILE, file, false, appends);
    descriptor->generation = names_directory_generation();
    descriptor->opener = (uint8_t)call->target.thread->frames[call->depth - 1].layer;
    return descriptor;
}

void descriptor_copy(int from, int to)
{
    struct descriptor *source = descriptor_at(from), *copy = descriptor_slot(to);
    if (!copy || from == to)
        return;
    if (!source) {
        set(copy, DESCRIPTOR_UNKNOWN, NULL, true, false);
        return;
    }
    source->asks_kernel = true;
    set(copy, source->state, source->file, true, source->appends);
    copy->generation = __atomic_load_n(&source->generation, __ATOMIC_RELAXED);
}

const struct spool_file *descriptor_forget(int fd)
{
    struct descriptor *descriptor = descriptor_at(fd);
    if (!descriptor || descriptor->state == DESCRIPTOR_UNKNOWN)
        return NULL;
    const struct spool_file *file = descriptor->file;
    set(descriptor, DESCRIPTOR_UNKNOWN, NULL, true, false);
    NOTE_RELEASED(descriptor);
    return file;
}

void descriptors_forget(unsigned first, unsigned last)
{
    for (unsigned fd = first; fd <= last && fd < (unsigned)descriptors_end(); fd++)
        descriptor_forget((int)fd);
}

void descriptors_share(void)
{
    names_have_changed(); /* the child may move directories and make links */
    for (int fd = 0; fd < descriptors_end(); fd++) {
        struct descriptor *descriptor = descriptor_at(fd);
        if (descriptor && descriptor->state == DESCRIPTOR_FILE) {
            descriptor->asks_kernel = true;
            descriptor->knows_position = false;
        }
    }
}

/* daemon and forkpty replace the first three where no wrapper sees it. They cannot wait to be
 * classified: the call in progress may be past that point. */
void descriptors_after_fork(void)
{
    descriptors_share();
    for (int fd = 0; fd <= 2; fd++) {
        if (first_descriptors[fd].state != DESCRIPTOR_UNKNOWN) {
            descriptor_forget(fd);
            inspect(fd);
        }
    }
}
