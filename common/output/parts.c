#include "common/output/parts.h"

#include <stdio.h>

#include "common/log/reader.h"
#include "common/output/merger.h"
#include "common/output/place.h"
#include "common/sys.h"

static const char *snapshot_path(struct buffer *path, const char *spool, const char *log)
{
    buffer_printf(path, "%s" PIECES_SUFFIX "%s" SNAPSHOT_SUFFIX, log, strrchr(spool, '/'));
    return path->failed ? "" : buffer_text(path);
}

static void remove_snapshot(const char *spool, const char *log)
{
    struct buffer path = {0};
    if (!sys_unlink(snapshot_path(&path, spool, log))) {
        *strrchr(path.data, '/') = '\0';
        SYS(SYS_unlinkat, AT_FDCWD, path.data, AT_REMOVEDIR);
    }
    buffer_free(&path);
}

/* Sealing and a snapshot each set their own mark and then look for the other's, so at least one of
 * them removes the snapshot. Only a spool that has one costs the log's file system a call. */
void part_seal_spool(const char *spool, uint64_t part, const char *log)
{
    uint8_t has_snapshot = false;
    int fd = spool_open_file(spool, O_RDWR);
    if (fd < 0)
        return;
    sys_write_at(fd, &part, sizeof part, offsetof(struct spool_header, part));
    sys_read_at(fd, &has_snapshot, 1, offsetof(struct spool_header, has_snapshot));
    sys_close(fd);
    if (has_snapshot)
        remove_snapshot(spool, log);
}

static bool announce_snapshot(const char *spool)
{
    uint64_t part = 1;
    int fd = spool_open_file(spool, O_RDWR);
    if (fd >= 0 && !sys_write_at(fd, "\1", 1, offsetof(struct spool_header, has_snapshot)))
        sys_read_at(fd, &part, sizeof part, offsetof(struct spool_header, part));
    sys_close(fd);
    return !part;
}

struct search {
    uint64_t part;
    bool is_found;
};

static void search_file(const char *path, const char *name, void *context)
{
    struct search *search = context;
    struct error error;
    struct log_reader *reader = search->is_found ? NULL : log_reader_open(path, &error);
    (void)name;
    search->is_found |= reader && job_parts_hold(&reader->job.parts, search->part);
    log_reader_close(reader);
}

/* The pieces come first, because a merge moves parts from them into the log. */
bool part_settle(const char *log, uint64_t part)
{
    struct search search = {part, false};
    draft_abandon(log, part);
    place_list_pieces(log, search_file, &search);
    search_file(log, NULL, &search);
    return search.is_found;
}

struct snapshot {
    struct spool spool;
    struct draft draft;
    struct buffer path;
    char directory[PATH_MAX];
};

static int write_snapshot(struct snapshot *snapshot, const char *log, enum codec codec)
{
    struct error error;
    struct draft *draft = &snapshot->draft;
    struct merger *merger = merger_create();
    int result = merger ? place_make_pieces(log, draft->scratch) : -ENOMEM;
    if (!result && !merger_add_spool(merger, &snapshot->spool, snapshot->directory, &error))
        result = -ENOMEM;
    if (!result) {
        uint64_t *figure = merger->job.figures.value;
        figure[JOB_SNAPSHOTS] = !snapshot->spool.view.header->continues;
        figure[JOB_UNFINISHED] = 0;
        figure[JOB_END] = max_u64(figure[JOB_END], job_now());
        draft_open(draft, log, job_own_part(&merger->job));
        result = draft_finish(draft, merger_write(merger, draft->fd, codec),
                              buffer_text(&snapshot->path), DRAFT_OVER_LOG);
    }
    merger_destroy(merger);
    return result;
}

int part_take_snapshot(const char *spool, const char *log, enum codec codec)
{
    struct error error;
    struct snapshot *snapshot = sys_allocate(sizeof *snapshot);
    if (!snapshot)
        return -ENOMEM;
    snapshot_path(&snapshot->path, spool, log);
    snprintf(snapshot->directory, PATH_MAX, "%.*s", (int)(strrchr(spool, '/') - spool), spool);
    int result = announce_snapshot(spool) && spool_copy(&snapshot->spool, spool, &error)
                     ? write_snapshot(snapshot, log, codec)
                     : -ENODATA;
    if (!announce_snapshot(spool)) {
        remove_snapshot(spool, log);
        result = -ENODATA;
    }
    spool_close(&snapshot->spool);
    buffer_free(&snapshot->path);
    sys_release(snapshot, sizeof *snapshot);
    return result;
}
