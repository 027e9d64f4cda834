/* Tells TSan of an order between threads that it cannot see, because glibc or the kernel keeps it.
 * In any other build these are nothing. */
#ifndef IOSONDE_ORDERING_H
#define IOSONDE_ORDERING_H

/* Stands for memory that one thread unmaps and another then gets. Any fixed address serves. */
#define ADDRESS_SPACE (&program_invocation_name)

#ifdef __SANITIZE_THREAD__
#include <sanitizer/tsan_interface.h>
#define NOTE_ACQUIRED(object) __tsan_acquire(object)
#define NOTE_RELEASED(object) __tsan_release(object)
#else
#define NOTE_ACQUIRED(object) ((void)0)
#define NOTE_RELEASED(object) ((void)0)
#endif

#endif
