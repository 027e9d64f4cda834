/* For a program with static libraries and a shared libc. --wrap would miss the calls of
 * libstdc++.so and libgfortran.so, so the program defines libc's functions, as a preloaded library
 * does. */
#include <dlfcn.h>

#include "link/linked.h"
#include "runtime/next.h"

#define FUNCTION(name) FRAMELESS(".weak", #name, JUMP "iosonde_wrap_" #name)

#ifdef FUNCTION_LIST /* which build-archive writes */
#include FUNCTION_LIST
#endif

const char iosonde_is_linked = 1;

void *iosonde_find_shared(const char *name)
{
    void *address = dlsym(RTLD_NEXT, name);
    return address ? address : dlvsym(RTLD_NEXT, name, OLDEST_GLIBC);
}
