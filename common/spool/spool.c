#include "common/spool/spool.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "common/sys.h"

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
    snprintf(path, PATH_MAX, "%s/%s%d-%" PRIx64 SPOOL_SUFFIX, directory, prefix, sys_getpid(),
             job_now());
}

void spool_new_spill_name(char name[SPILL_NAME_SIZE])
{
    snprintf(name, SPILL_NAME_SIZE, "iosonde-%u-%d-%" PRIx64 SPILL_SUFFIX, geteuid(), sys_getpid(),
             job_now());
}

static bool map_file(struct spool *spool, int fd, struct error *error)
{
    struct stat status = {0};
    SYS(SYS_fstat, fd, &status);
    if (!S_ISREG(status.st_mode) || status.st_uid != geteuid())
        return error_set(error, "it is not a file of this user");
    if ((size_t)status.st_size < sizeof *spool->view.header)
        return error_set(error, "it has no header");
    const void *header =
        sys_mapping(SYS(SYS_mmap, 0, status.st_size, PROT_READ, MAP_SHARED, fd, 0));
    if (!header)
        return error_set(error, "out of memory");
    spool->view = spool_view_of(header, (size_t)status.st_size);
    return true;
}

bool spool_open(struct spool *spool, const char *path, struct error *error)
{
    *spool = (struct spool){0};
    int fd = sys_open(path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK, 0);
    if (fd < 0)
        return error_set(error, "%s", strerrordesc_np(-fd));
    bool mapped = map_file(spool, fd, error);
    sys_close(fd);
    if (!mapped)
        return false;
    const struct spool_header *header = spool->view.header;
    if (memcmp(header->magic, SPOOL_MAGIC, sizeof header->magic) != 0)
        return error_set(error, "it is unfinished, or from another version of iosonde");
    const char *job = spool_follow(&spool->view, &header->job, header->job_size);
    const char *schema = spool_follow(&spool->view, &header->schema, header->schema_size);
    if (!job || !schema || !job_decode(&spool->job, job, header->job_size))
        return error_set(error, "its header is damaged");
    spool->layout = schema_parse(schema, header->schema_size, error);
    return spool->layout;
}

void spool_close(struct spool *spool)
{
    sys_release(spool->view.header, spool->view.size);
    job_free(&spool->job);
    schema_destroy(spool->layout);
    *spool = (struct spool){0};
}

/* A zombie has no mappings. Reading them also fails for a pid that another user has got since. */
bool spool_process_is_alive(const struct spool *spool)
{
    char path[64], byte;
    snprintf(path, sizeof path, "/proc/%d/maps", spool->view.header->pid);
    int fd = sys_open(path, O_RDONLY, 0);
    if (fd < 0)
        return false;
    bool alive = SYS(SYS_read, fd, &byte, 1) == 1;
    sys_close(fd);
    return alive;
}
