/* What a runtime inside the program does differently. link/build-archive puts each of these in the
 * place of the function that it is named after. */
#include "link/linked.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#include "runtime/callback.h"
#include "runtime/copies.h"

#define INSTEAD_OF(name) __asm__("__wrap_" #name)

void *linked_dlsym(void *handle, const char *name) INSTEAD_OF(dlsym);
void *linked_dlvsym(void *handle, const char *name) INSTEAD_OF(dlvsym);
void *linked_dlopen(const char *path, int flags) INSTEAD_OF(dlopen);
int linked_dlclose(void) INSTEAD_OF(dlclose);
void *linked_look_up_beside(const char *name) INSTEAD_OF(next_look_up_beside);
bool linked_is_superseded(void) INSTEAD_OF(next_is_superseded);
void linked_correct_probes(void) INSTEAD_OF(probes_correct);
int linked_on_exit(void (*handler)(int, void *), void *argument) INSTEAD_OF(on_exit);
int real_on_exit(void (*handler)(int, void *), void *argument) __asm__("__real_on_exit");
struct binding linked_bind(struct library *library) INSTEAD_OF(library_bind_slowly);

#pragma weak iosonde_find_shared
extern struct linked_symbol first_symbol[] __asm__("__start_iosonde_symbols") __attribute__((weak));
extern struct linked_symbol symbols_end[] __asm__("__stop_iosonde_symbols") __attribute__((weak));

void *linked_dlsym(void *handle, const char *name)
{
    (void)handle;
    for (const struct linked_symbol *symbol = first_symbol; symbol != symbols_end; symbol++)
        if (symbol->address && *symbol->name == *name && !strcmp(symbol->name, name))
            return symbol->address;
    return iosonde_find_shared ? iosonde_find_shared(name) : NULL;
}

void *linked_dlvsym(void *handle, const char *name)
{
    return linked_dlsym(handle, name);
}

/* It loads nothing, so bzip2 is never found and zlib serves. Any handle will do for dlsym. */
void *linked_dlopen(const char *path, int flags)
{
    (void)path;
    return flags & RTLD_NOLOAD ? (void *)linked_dlopen : NULL;
}

int linked_dlclose(void)
{
    return 0;
}

void *linked_look_up_beside(const char *name)
{
    return linked_dlsym(NULL, name);
}

bool linked_is_superseded(void)
{
    return false;
}

/* The program exports no wrapper of MPI, so no probe can have found one. */
void linked_correct_probes(void)
{
}

static void (*exit_handler)(int, void *);

int linked_on_exit(void (*handler)(int, void *), void *argument)
{
    (void)argument;
    exit_handler = handler;
    return 0;
}

/* A program's constructor is too late to set a handler that follows the destructors, in which
 * Fortran flushes its files. One that a destructor sets does follow them. */
__attribute__((destructor)) static void set_exit_handler(void)
{
    if (exit_handler && real_on_exit(exit_handler, NULL))
        exit_handler(0, NULL);
}

static struct library_copy *only_copy(struct library *library)
{
    struct library_copy *copy = __atomic_load_n(&library->copies, __ATOMIC_ACQUIRE);
    return copy ? copy : library_any_copy(library);
}

/* The library and its callers are one object, so only the nesting tells its own calls. */
struct binding linked_bind(struct library *library)
{
    struct call here;
    return (struct binding){only_copy(library),
                            call_is_inside(&here, library->layer) && !callback_is_innermost()};
}
