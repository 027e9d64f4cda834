#include "common/spool/spool.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/statfs.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "common/sys.h"
#include "common/text.h"

enum { LEAST_ROOM = 64 << 10, COPY_ATTEMPTS = 20 };

void spool_name_prefix(char prefix[64], uint64_t session)
{
    int size = snprintf(prefix, 64, "iosonde-%u-", geteuid());
    if (session)
        snprintf(prefix + size, 64 - (size_t)size, "%" PRIx64 "-", session);
}

void spool_new_path(char path[PATH_MAX], const char *directory, uint64_t session)
{
    char prefix[64];
    spool_name_prefix(prefix, session);
    snprintf(path, PATH_MAX, "%s/%s%d-%" PRIx64 SPOOL_SUFFIX NEW_SPOOL_SUFFIX, directory, prefix,
             sys_getpid(), job_now());
}

void spool_new_spill_name(char name[SPILL_NAME_SIZE])
{
    snprintf(name, SPILL_NAME_SIZE, "iosonde-%u-%d-%" PRIx64 SPILL_SUFFIX, geteuid(), sys_getpid(),
             job_now());
}

int spool_check_directory(const char *directory)
{
    struct statfs status = {0};
    long result = SYS(SYS_faccessat, AT_FDCWD, directory, W_OK | X_OK);
    if (!result)
        result = SYS(SYS_statfs, directory, &status);
    bool is_full = status.f_blocks && status.f_bavail * (uint64_t)status.f_bsize < LEAST_ROOM;
    return is_full ? -ENOSPC : (int)result;
}

static struct stat status_of(int fd)
{
    struct stat status = {0};
    SYS(SYS_fstat, fd, &status);
    return status;
}

int spool_open_file(const char *path, int flags)
{
    int fd = sys_open(path, flags | O_NOFOLLOW | O_NONBLOCK, 0);
    if (fd < 0)
        return fd;
    struct stat status = status_of(fd);
    if (S_ISREG(status.st_mode) && status.st_uid == geteuid())
        return fd;
    sys_close(fd);
    return -EPERM;
}

static int map_file(struct spool *spool, int fd)
{
    size_t size = (size_t)status_of(fd).st_size;
    const void *header = sys_mapping(SYS(SYS_mmap, 0, size, PROT_READ, MAP_SHARED, fd, 0));
    spool->view = spool_view_of(header, header ? size : 0);
    return header || !size ? 0 : -ENOMEM;
}

/* A lock belongs to the open file, which a mapping keeps open. */
static int claim_file(struct spool *spool, int fd)
{
    if (SYS(SYS_flock, fd, LOCK_EX | LOCK_NB) == -EWOULDBLOCK)
        return -EBUSY;
    return status_of(fd).st_nlink ? map_file(spool, fd) : -ENOENT;
}

/* A copy is torn if the spool grew or spilled meanwhile. If the last try is too, the log says so.
 */
static int copy_file(struct spool *spool, int fd)
{
    for (int attempt = 1;; attempt++) {
        struct spool_header after = {0};
        size_t size = max_u64((uint64_t)status_of(fd).st_size, sizeof after);
        struct spool_header *copy = sys_allocate(size);
        if (!copy)
            return -ENOMEM;
        sys_read_at(fd, copy, size, 0);
        sys_read_at(fd, &after, sizeof after, 0);
        bool is_whole = size == (size_t)status_of(fd).st_size && after.used == copy->used &&
                        after.spill_size == copy->spill_size;
        if (is_whole || attempt == COPY_ATTEMPTS) {
            copy->torn |= !is_whole;
            spool->view = spool_view_of(copy, size);
            return 0;
        }
        sys_release(copy, size);
    }
}

bool spool_parse(struct spool *spool, struct error *error)
{
    const struct spool_header *header = spool->view.header;
    if (spool->view.size < sizeof *header ||
        memcmp(header->magic, SPOOL_MAGIC, sizeof header->magic) != 0)
        return error_set(error, "it is damaged, or from another version of iosonde");
    const char *job = spool_follow(&spool->view, &header->job, header->job_size);
    const char *schema = spool_follow(&spool->view, &header->schema, header->schema_size);
    if (!job || !schema || !job_decode(&spool->job, job, header->job_size) ||
        header->scale.origin_ns > INT64_MAX / 2)
        return error_set(error, "its header is damaged");
    spool->layout = schema_parse(schema, header->schema_size, error);
    return spool->layout;
}

/* A spool says where to write. Another user may have filled a file that is open to them, or given
 * one a second name. */
static bool is_private(int fd)
{
    struct stat status = status_of(fd);
    return !(status.st_mode & (S_IWGRP | S_IWOTH)) && status.st_nlink <= 1;
}

static bool load(struct spool *spool, const char *path, int (*get_bytes)(struct spool *, int),
                 struct error *error)
{
    *spool = (struct spool){0};
    int fd = spool_open_file(path, O_RDONLY), result = fd;
    if (fd >= 0)
        result = is_private(fd) ? get_bytes(spool, fd) : -EPERM;
    sys_close(fd);
    if (result)
        return error_set(error, "%s", strerrordesc_np(-result));
    spool->is_damaged = !spool_parse(spool, error);
    return !spool->is_damaged;
}

bool spool_open(struct spool *spool, const char *path, struct error *error)
{
    return load(spool, path, map_file, error);
}

bool spool_claim(struct spool *spool, const char *path, struct error *error)
{
    return load(spool, path, claim_file, error);
}

bool spool_copy(struct spool *spool, const char *path, struct error *error)
{
    return load(spool, path, copy_file, error);
}

void spool_close(struct spool *spool)
{
    sys_release(spool->view.header, spool->view.size);
    job_free(&spool->job);
    schema_destroy(spool->layout);
    *spool = (struct spool){0};
}

/* `fields` starts at the parenthesis that ends the second. */
static uint64_t stat_field(const char *fields, int number)
{
    for (int field = 2; fields && field < number; field++)
        fields = strchr(fields + 1, ' ');
    return fields ? strtoull(fields, NULL, 10) : 0;
}

/* A process whose first thread has exited shows as a zombie, but has other threads. */
static bool has_run_since(int pid, uint64_t boot_ns)
{
    enum { THREADS = 20, START_TIME = 22 };
    char path[64], text[1024] = "";
    snprintf(path, sizeof path, "/proc/%d/stat", pid);
    int fd = sys_open(path, O_RDONLY, 0);
    SYS(SYS_read, fd, text, sizeof text - 1);
    sys_close(fd);
    const char *fields = strrchr(text, ')');
    if (!fields || !fields[1])
        return pid > 0 && !SYS(SYS_kill, pid, 0);
    bool has_exited = strchr("ZX", fields[2]) && stat_field(fields, THREADS) <= 1;
    uint64_t tick_ns = NS_PER_SECOND / (uint64_t)sysconf(_SC_CLK_TCK);
    return !has_exited && stat_field(fields, START_TIME) <= boot_ns / tick_ns;
}

bool spool_process_is_alive(const struct spool *spool)
{
    const struct spool_header *header = spool->view.header;
    struct utsname machine = {0};
    uname(&machine);
    return strncmp(header->host, machine.nodename, sizeof header->host) != 0 ||
           has_run_since(header->pid, header->boot_ns);
}

void spool_remove(const char *path, const struct spool_header *header)
{
    struct buffer spill = {0};
    if (spool_names_spill(header)) {
        buffer_printf(&spill, "%.*s/%s", (int)(strrchr(path, '/') - path), path,
                      header->spill_name);
        sys_unlink(buffer_text(&spill));
    }
    buffer_free(&spill);
    sys_unlink(path);
}

/* Every name ends in -PID-TIME and a suffix. */
static int pid_in(const char *name)
{
    const char *time = strrchr(name, '-');
    const char *pid = time ? memrchr(name, '-', (size_t)(time - name)) : NULL;
    return pid ? (int)strtol(pid + 1, NULL, 10) : 0;
}

static void forget_pid_if_spooled(const char *path, const char *name, void *pid)
{
    (void)path;
    if (text_ends_with(name, SPOOL_SUFFIX) && pid_in(name) == *(int *)pid)
        *(int *)pid = 0;
}

void spool_remove_if_abandoned(const char *path, const char *name)
{
    bool is_spill = text_ends_with(name, SPILL_SUFFIX);
    int pid = is_spill || text_ends_with(name, NEW_SPOOL_SUFFIX) ? pid_in(name) : 0;
    char link[16] = "";
    if (text_ends_with(name, MARK_SUFFIX) &&
        SYS(SYS_readlinkat, AT_FDCWD, path, link, sizeof link - 1) > 0)
        pid = (int)strtol(link, NULL, 10);
    if (!pid || has_run_since(pid, UINT64_MAX))
        return;
    struct buffer directory = {0};
    if (is_spill && (!buffer_append(&directory, path, strlen(path) - strlen(name)) ||
                     sys_list(buffer_text(&directory), forget_pid_if_spooled, &pid)))
        pid = 0;
    buffer_free(&directory);
    if (pid)
        sys_unlink(path);
}

bool spool_names_spill(const struct spool_header *header)
{
    const char *name = header->spill_name;
    return memchr(name, '\0', sizeof header->spill_name) && !strchr(name, '/') &&
           text_ends_with(name, SPILL_SUFFIX);
}
