/* For a program that is wholly static: the entries for libc's functions. libc.a, libstdc++.a and
 * libgfortran.a come after our archive, so these cannot wait until they are asked for. */
#include <string.h>

#include "link/linked.h"

/* --wrap also redirects libc's calls to itself, which the shared runtime never sees. libc comes
 * last in the program and starts with this function; the runtime's code follows it. */
#define FUNCTION(name)                                                              \
    FRAMELESS(".globl", "__wrap_" #name,                                            \
              JUMP_IF_CALLED_BELOW("__libc_start_main", "iosonde_wrap_" #name) JUMP \
              "__real_" #name)                                                      \
    NEEDED_SYMBOL(name, "__real_" #name)

#ifdef FUNCTION_LIST /* which build-archive writes */
#include FUNCTION_LIST
#endif

const char iosonde_libc_is_static = 1;

/* The Fortran module finds the runtime by name. */
extern char iosonde_annotate[] __attribute__((weak));
void *real_dlsym(void *handle, const char *name) __asm__("__real_dlsym");
void *wrap_dlsym(void *handle, const char *name) __asm__("__wrap_dlsym");

void *wrap_dlsym(void *handle, const char *name)
{
    return strcmp(name, "iosonde_annotate") ? real_dlsym(handle, name) : iosonde_annotate;
}
