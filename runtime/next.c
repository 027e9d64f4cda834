#include "runtime/next.h"

#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <string.h>

#include "common/buffer.h"

/* Names that glibc keeps only for old programs have no default version. */
static void *next_in_global_scope(const char *name)
{
    void *address = dlsym(RTLD_NEXT, name);
    return address ? address : dlvsym(RTLD_NEXT, name, OLDEST_GLIBC);
}

bool next_is_ours(const void *address)
{
    Dl_info ours, other;
    return dladdr((void *)next_is_ours, &ours) && dladdr(address, &other) &&
           ours.dli_fbase == other.dli_fbase;
}

static int note_library(struct dl_phdr_info *library, size_t size, void *names)
{
    (void)size;
    if (*library->dlpi_name)
        buffer_append(names, library->dlpi_name, strlen(library->dlpi_name) + 1);
    return 0;
}

/* The library that has it is left open, so that the address stays good. */
static void *next_in_any_library(const char *name)
{
    struct buffer names = {0};
    void *address = NULL;
    dl_iterate_phdr(note_library, &names);
    for (size_t at = 0; !address && at < names.size; at += strlen(names.data + at) + 1) {
        void *library = dlopen(names.data + at, RTLD_LAZY | RTLD_NOLOAD);
        address = library ? dlsym(library, name) : NULL;
        if (address && next_is_ours(address))
            address = NULL;
        if (library && !address)
            dlclose(library);
    }
    buffer_free(&names);
    return address;
}

static void *or_any_library(void *address, const char *name, int saved_errno)
{
    if (!address) {
        address = next_in_any_library(name);
        dlerror();
    }
    errno = saved_errno;
    return address;
}

void *next_look_up(const char *name)
{
    int saved_errno = errno;
    return or_any_library(next_in_global_scope(name), name, saved_errno);
}

void *next_look_up_variable(const char *name)
{
    int saved_errno = errno;
    return or_any_library(dlsym(RTLD_DEFAULT, name), name, saved_errno);
}

void *next_look_up_beside(const char *name, const void *neighbour)
{
    Dl_info place;
    void *library =
        dladdr(neighbour, &place) ? dlopen(place.dli_fname, RTLD_LAZY | RTLD_NOLOAD) : NULL;
    void *address = library ? dlsym(library, name) : NULL;
    dlerror();
    return address;
}

bool next_is_superseded(void)
{
    extern const char iosonde_is_linked __attribute__((weak, visibility("default")));
    return &iosonde_is_linked;
}

const char *next_name_at(const char *names, unsigned slot)
{
    for (unsigned i = 0; i < slot; i++)
        names += strlen(names) + 1;
    return names;
}

void *next_fill_slot(const struct function_table *table, unsigned slot)
{
    void *address = next_look_up(next_name_at(table->names, slot));
    __atomic_store_n(&table->addresses[slot], address, __ATOMIC_RELAXED);
    return address;
}

void next_fill_table(const struct function_table *table)
{
    int saved_errno = errno;
    void **address = table->addresses;
    for (const char *name = table->names; *name; name += strlen(name) + 1)
        __atomic_store_n(address++, next_in_global_scope(name), __ATOMIC_RELAXED);
    dlerror();
    errno = saved_errno;
}
