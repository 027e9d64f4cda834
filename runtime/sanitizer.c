/* A program built with AddressSanitizer aborts if any library comes before the sanitizer's, lest
 * that one replace malloc. We replace no allocator, and pass every call on. The sanitizer asks this
 * function for its defaults; the program's own definition and ASAN_OPTIONS both override it. */
#include "runtime/wrapper.h"

const char *sanitizer_defaults(void) EXPORT_AS(__asan_default_options);

const char *sanitizer_defaults(void)
{
    return "verify_asan_link_order=0";
}
