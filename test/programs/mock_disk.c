/* A preloaded library, beneath iosonde, that is both the file system's speed and iosonde's clock.
 * Each thread's time passes only in the calls below, by fixed amounts, so a run under
 * IOSONDE_CYCLE_COUNTER=0 gives the same times on any machine and under any load. */
#include <dlfcn.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

/* Nanoseconds. Besides, each byte takes one. */
enum { TRANSFER = 100000, LOOKUP = 200000, LOCK = 1000000, SYNC = 10000000, BLOCK = 4096 };

#define NEXT(name) ((__typeof__(&(name)))dlsym(RTLD_NEXT, #name))

static __thread uint64_t elapsed;

static int is_in(const void *address, const char *name)
{
    Dl_info place;
    return dladdr(address, &place) && strstr(basename(place.dli_fname), name);
}

int clock_gettime(clockid_t clock, struct timespec *now)
{
    if (!is_in(__builtin_return_address(0), "libiosonde"))
        return NEXT(clock_gettime)(clock, now);
    elapsed++;
    *now = (struct timespec){(time_t)(1700000000 + elapsed / 1000000000),
                             (long)(elapsed % 1000000000)};
    return 0;
}

/* The workloads' stand-in for computing. MPI's own sleeps take real time, and no simulated time. */
int usleep(useconds_t microseconds)
{
    if (!is_in(__builtin_return_address(0), "habits"))
        return NEXT(usleep)(microseconds);
    elapsed += UINT64_C(1000) * microseconds;
    return 0;
}

static ssize_t transferred(ssize_t bytes)
{
    elapsed += TRANSFER + (bytes > 0 ? (uint64_t)bytes : 0);
    return bytes;
}

ssize_t pread(int fd, void *data, size_t size, off_t offset)
{
    return transferred(NEXT(pread)(fd, data, size, offset));
}

ssize_t pwrite(int fd, const void *data, size_t size, off_t offset)
{
    elapsed += NEXT(fcntl)(fd, F_GETFL) & O_DSYNC ? SYNC : 0;
    return transferred(NEXT(pwrite)(fd, data, size, offset));
}

ssize_t pread64(int fd, void *data, size_t size, off_t offset) __attribute__((alias("pread")));
ssize_t pwrite64(int fd, const void *data, size_t size, off_t offset)
    __attribute__((alias("pwrite")));

size_t fwrite(const void *data, size_t size, size_t count, FILE *stream)
{
    size_t bytes = size * count;
    elapsed += bytes + (bytes < BLOCK ? TRANSFER * bytes / BLOCK : TRANSFER);
    return NEXT(fwrite)(data, size, count, stream);
}

/* It fills the stream's buffer. */
int fseek(FILE *stream, long offset, int whence)
{
    transferred(BLOCK);
    return NEXT(fseek)(stream, offset, whence);
}

/* MPI's own files have absolute names, and cost nothing. */
int open(const char *path, int flags, ...)
{
    va_list rest;
    va_start(rest, flags);
    int mode = va_arg(rest, int);
    va_end(rest);
    elapsed += *path == '/' ? 0 : LOOKUP;
    return NEXT(open)(path, flags, mode);
}

int stat(const char *path, struct stat *status)
{
    elapsed += *path == '/' ? 0 : LOOKUP;
    return NEXT(stat)(path, status);
}

int fsync(int fd)
{
    (void)fd;
    elapsed += SYNC;
    return 0;
}

int flock(int fd, int operation)
{
    elapsed += LOCK;
    return NEXT(flock)(fd, operation);
}
