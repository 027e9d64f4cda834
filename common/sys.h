/* System calls that bypass libc. The runtime's own I/O must not reach its wrappers, change errno
 * or be a cancellation point. Each returns what the kernel does: a result, or -errno. */
#ifndef IOSONDE_SYS_H
#define IOSONDE_SYS_H

#include <errno.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>

#include "common/ordering.h"

#ifndef MADV_POPULATE_WRITE
#define MADV_POPULATE_WRITE 23 /* only a hint here, so older kernels may refuse it */
#endif

static inline long sys_call(long number, long a, long b, long c, long d, long e, long f)
{
    if (number == SYS_munmap || number == SYS_mremap)
        NOTE_RELEASED(ADDRESS_SPACE);
#ifdef __x86_64__
    register long r10 __asm__("r10") = d;
    register long r8 __asm__("r8") = e;
    register long r9 __asm__("r9") = f;
    __asm__ volatile("syscall"
                     : "+a"(number)
                     : "D"(a), "S"(b), "d"(c), "r"(r10), "r"(r8), "r"(r9)
                     : "rcx", "r11", "memory");
    return number;
#else
    register long x8 __asm__("x8") = number;
    register long x0 __asm__("x0") = a;
    register long x1 __asm__("x1") = b;
    register long x2 __asm__("x2") = c;
    register long x3 __asm__("x3") = d;
    register long x4 __asm__("x4") = e;
    register long x5 __asm__("x5") = f;
    __asm__ volatile("svc 0"
                     : "+r"(x0)
                     : "r"(x8), "r"(x1), "r"(x2), "r"(x3), "r"(x4), "r"(x5)
                     : "memory");
    return x0;
#endif
}

#define SYS_PADDED(number, a, b, c, d, e, f, ...) \
    sys_call(number, (long)(a), (long)(b), (long)(c), (long)(d), (long)(e), (long)(f))

/* SYS(SYS_name, up to six arguments) */
#define SYS(...) SYS_PADDED(__VA_ARGS__, 0, 0, 0, 0, 0, 0, 0)

static inline int sys_open(const char *path, int flags, mode_t mode)
{
    return (int)SYS(SYS_openat, AT_FDCWD, path, flags | O_CLOEXEC, mode);
}

static inline int sys_close(int fd)
{
    return (int)SYS(SYS_close, fd);
}

static inline int sys_unlink(const char *path)
{
    return (int)SYS(SYS_unlinkat, AT_FDCWD, path, 0);
}

static inline int sys_rename(const char *from, const char *to)
{
    return (int)SYS(SYS_renameat, AT_FDCWD, from, AT_FDCWD, to);
}

static inline int sys_lstat(const char *path, struct stat *status)
{
    return (int)SYS(SYS_newfstatat, AT_FDCWD, path, status, AT_SYMLINK_NOFOLLOW);
}

static inline int sys_getpid(void)
{
    return (int)SYS(SYS_getpid);
}

static inline void *sys_mapping(long result)
{
    NOTE_ACQUIRED(ADDRESS_SPACE);
    return result < 0 && result > -4096 ? NULL : (void *)result;
}

/* Zeroed memory that costs nothing until it is touched, or NULL. */
static inline void *sys_allocate(size_t size)
{
    return sys_mapping(SYS(SYS_mmap, 0, size, PROT_READ | PROT_WRITE,
                           MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0));
}

static inline void sys_release(const void *memory, size_t size)
{
    if (memory)
        SYS(SYS_munmap, memory, size);
}

/* A file without a name in TMPDIR, or -errno. */
int sys_open_temporary(void);

/* Writes everything at `offset`. Returns 0 or -errno. */
int sys_write_at(int fd, const void *data, size_t size, uint64_t offset);

/* Reads until `size` bytes or the end of the file. Returns the count or -errno. */
long sys_read_at(int fd, void *data, size_t size, uint64_t offset);

/* Calls `visit` with the path and the name of each entry of a directory. Returns 0 or -errno. */
typedef void sys_entry_fn(const char *path, const char *name, void *context);
int sys_list(const char *directory, sys_entry_fn *visit, void *context);

#endif
