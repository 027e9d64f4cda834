#include "runtime/copies.h"

#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <string.h>

#include "common/sys.h"
#include "runtime/callback.h"

static struct library_caller *callers;

struct object {
    uintptr_t inside, start, size;
    const char *name;
    const ElfW(Dyn) * dynamic;
    uintptr_t base;
    unsigned place; /* in the order of loading */
};

static int match_object(struct dl_phdr_info *info, size_t size, void *context)
{
    (void)size;
    struct object *object = context;
    uintptr_t low = UINTPTR_MAX, high = 0, dynamic = 0;
    for (const ElfW(Phdr) *part = info->dlpi_phdr; part < info->dlpi_phdr + info->dlpi_phnum;
         part++) {
        uintptr_t start = info->dlpi_addr + part->p_vaddr;
        if (part->p_type == PT_DYNAMIC)
            dynamic = start;
        if (part->p_type == PT_LOAD) {
            low = min_u64(low, start);
            high = max_u64(high, start + part->p_memsz);
        }
    }
    object->place++;
    if (object->inside < low || object->inside >= high)
        return 0;
    *object = (struct object){
        object->inside,  low,          high - low, info->dlpi_name, (const void *)dynamic,
        info->dlpi_addr, object->place};
    return 1;
}

/* Its size is 0 if the address is in none. */
static struct object object_at(uintptr_t address)
{
    struct object object = {.inside = address};
    dl_iterate_phdr(match_object, &object);
    return object;
}

/* The loader has made some of these addresses absolute, and left others. */
static const char *dynamic_entry(const struct object *object, ElfW(Sxword) tag)
{
    for (const ElfW(Dyn) *entry = object->dynamic; entry && entry->d_tag != DT_NULL; entry++) {
        uintptr_t address = entry->d_un.d_ptr;
        if (entry->d_tag == tag)
            return (const char *)(address < object->start ? address + object->base : address);
    }
    return NULL;
}

/* The oldest symbol version that it defines, such as HDF5_SERIAL_1.8.7, or NULL. */
static const char *first_version(const struct object *object)
{
    const char *at = dynamic_entry(object, DT_VERDEF);
    const ElfW(Verdef) *base = (const void *)at;
    if (!base || !base->vd_next)
        return NULL;
    at += base->vd_next;
    at += ((const ElfW(Verdef) *)(const void *)at)->vd_aux;
    return dynamic_entry(object, DT_STRTAB) + ((const ElfW(Verdaux) *)(const void *)at)->vda_name;
}

/* The loader looks in the global scope first, but only at what was loaded by then, and it passes
 * over definitions of another version than the caller was linked with. */
static bool global_copy_wins(const struct object *caller, const void *own, const void *global)
{
    struct object mine = object_at((uintptr_t)own), other = object_at((uintptr_t)global);
    const char *wanted = first_version(&mine), *offered = first_version(&other);
    return other.place < max_u64(caller->place, mine.place) &&
           (!wanted || !offered || !strcmp(wanted, offered));
}

static void *in_dependencies(const struct object *object, const char *name)
{
    void *handle =
        object->size && *object->name ? dlopen(object->name, RTLD_LAZY | RTLD_NOLOAD) : 0;
    void *address = handle ? dlsym(handle, name) : NULL;
    if (handle)
        dlclose(handle);
    return address;
}

static struct library_copy *copy_with(struct library *library, const void *anchor)
{
    struct library_copy *first = __atomic_load_n(&library->copies, __ATOMIC_ACQUIRE), *copy;
    for (copy = first; copy; copy = copy->next)
        if (copy->anchor == anchor)
            return copy;
    size_t size = sizeof *copy + library->count * sizeof *copy->addresses;
    if (!anchor || !(copy = sys_allocate(size)))
        return NULL;
    *copy = (struct library_copy){
        .next = first,
        .handle = dlopen(object_at((uintptr_t)anchor).name, RTLD_LAZY | RTLD_NOLOAD),
        .anchor = anchor,
        .is_global = anchor == dlsym(RTLD_NEXT, library->anchor),
        .number = first ? first->number + 1 : 0};
    if (__atomic_compare_exchange_n(&library->copies, &first, copy, false, __ATOMIC_RELEASE,
                                    __ATOMIC_RELAXED))
        return copy;
    sys_release(copy, size);
    return copy_with(library, anchor);
}

static struct library_caller describe_caller(struct library *library, uintptr_t from)
{
    struct object object = object_at(from);
    struct library_caller caller = {object.start, object.size, .library = library};
    if (!object.size) /* code that was made at run time */
        caller = (struct library_caller){from, 1, .library = library};
    if ((uintptr_t)describe_caller - caller.start < caller.size) {
        caller.is_library = true; /* it ended in a jump to its own API, and so returns to us */
        return caller;
    }
    void *own = in_dependencies(&object, library->anchor);
    void *global = dlsym(RTLD_NEXT, library->anchor);
    bool is_global = global && (!own || global_copy_wins(&object, own, global));
    caller.copy = copy_with(library, is_global ? global : own);
    caller.is_library = own && (uintptr_t)own - caller.start < caller.size;
    return caller;
}

static const struct library_caller *add_caller(struct library *library, uintptr_t from)
{
    int saved_errno = errno;
    struct library_caller *caller = sys_allocate(sizeof *caller);
    if (caller) {
        *caller = describe_caller(library, from);
        caller->next = __atomic_load_n(&callers, __ATOMIC_RELAXED);
        while (!__atomic_compare_exchange_n(&callers, &caller->next, caller, true, __ATOMIC_RELEASE,
                                            __ATOMIC_RELAXED))
            continue;
    }
    dlerror();
    errno = saved_errno;
    return caller;
}

#define CALLERS_EACH(caller)                                                                  \
    for (struct library_caller *caller = __atomic_load_n(&callers, __ATOMIC_ACQUIRE); caller; \
         (caller) = (caller)->next)

static const struct library_caller *caller_at(struct library *library, uintptr_t from)
{
    CALLERS_EACH (caller)
        if (from - caller->start < __atomic_load_n(&caller->size, __ATOMIC_RELAXED) &&
            caller->library == library)
            return caller;
    return add_caller(library, from);
}

struct library_copy *library_any_copy(struct library *library)
{
    int saved_errno = errno;
    struct library_copy *copy = __atomic_load_n(&library->copies, __ATOMIC_ACQUIRE);
    if (!copy)
        copy = copy_with(library, next_look_up(library->anchor));
    errno = saved_errno;
    return copy;
}

/* A caller with no copy of its own relies on whoever loaded it, or is only where a tail call
 * returns to. It gets the copy that this thread used last. */
struct binding library_bind_slowly(struct library *library, const struct library_caller **last,
                                   uintptr_t from)
{
    const struct library_caller *caller = caller_at(library, from);
    if (caller && caller->copy)
        *last = caller;
    return (struct binding){*last ? (*last)->copy : library_any_copy(library),
                            caller && caller->is_library && !callback_returns_to(from)};
}

static void *look_up(void *handle, const char *name)
{
    int saved_errno = errno;
    void *address = dlsym(handle, name);
    dlerror();
    errno = saved_errno;
    return address;
}

void *library_symbol(const struct library_copy *copy, const char *name)
{
    return copy->handle ? look_up(copy->handle, name) : NULL;
}

/* Without a copy, the name may still be somebody's own function. */
void *library_fill_slot(const struct library *library, struct library_copy *copy, unsigned slot)
{
    const char *name = next_name_at(library->names, slot);
    if (!copy)
        return next_look_up(name);
    void *address = copy->is_global ? look_up(RTLD_NEXT, name) : library_symbol(copy, name);
    if (!address)
        address = next_look_up(name);
    __atomic_store_n(&copy->addresses[slot], address, __ATOMIC_RELAXED);
    return address;
}

void *library_make_data(struct library_copy *copy, size_t size,
                        void fill(void *data, const struct library_copy *copy))
{
    int saved_errno = errno;
    void *data = sys_allocate(size), *earlier = NULL;
    if (data)
        fill(data, copy);
    if (data && !__atomic_compare_exchange_n(&copy->data, &earlier, data, false, __ATOMIC_ACQ_REL,
                                             __ATOMIC_ACQUIRE))
        sys_release(data, size);
    errno = saved_errno;
    return earlier ? earlier : data;
}

void library_forget_unloaded(void)
{
    CALLERS_EACH (caller)
        if (caller->size > 1 && object_at(caller->start).start != caller->start)
            __atomic_store_n(&caller->size, 0, __ATOMIC_RELAXED);
}
