#include "common/output/collect.h"

#include <sys/file.h>

#include "common/log/reader.h"
#include "common/output/parts.h"
#include "common/sys.h"
#include "common/text.h"

#define LOCK_SUFFIX ".lock"

struct claimed_spool {
    struct spool_view view; /* its mapping keeps the claim */
    char path[PATH_MAX];
};

struct collection {
    struct merger *merger;
    const struct collect_order *order;
    uint64_t part;
    uint64_t looked_up_part; /* the ranks of a job all ask about the same one */
    bool is_looked_up_part_logged;
    bool folds, has_log;
    struct buffer spools;          /* a claimed_spool for each */
    struct buffer pieces, damaged; /* paths */
    char spool_prefix[64];
    char log[PATH_MAX], scratch[PATH_MAX];
    struct draft draft;
};

#define PATHS_EACH(path, paths)                                                     \
    for (const char *path = (paths)->data; (path) != (paths)->data + (paths)->size; \
         (path) += strlen(path) + 1)

/* Its process was killed while it wrote a log, which may or may not have got its name. */
static bool is_logged_already(struct collection *collection, uint64_t part)
{
    if (part && part != collection->looked_up_part) {
        collection->looked_up_part = part;
        collection->is_looked_up_part_logged = part_settle(collection->log, part);
    }
    return part && collection->is_looked_up_part_logged;
}

static void take_spool(struct collection *collection, struct spool *spool, const char *path)
{
    struct error error;
    const char *directory = collection->order->spool_directory;
    if (is_logged_already(collection, spool->view.header->part)) {
        spool_remove(path, spool->view.header);
        return;
    }
    struct claimed_spool *claimed = buffer_reserve(&collection->spools, sizeof *claimed);
    if (!claimed || !merger_add_spool(collection->merger, spool, directory, &error))
        return;
    part_seal_spool(path, collection->part, collection->log);
    claimed->view = spool->view;
    memcpy(claimed->path, path, strlen(path) + 1);
    collection->spools.size += sizeof *claimed;
    spool->view.header = NULL;
}

static void add_spool(const char *path, const char *name, void *context)
{
    struct collection *collection = context;
    struct spool spool;
    struct error error;
    uint64_t *figure = collection->merger->job.figures.value;
    if (!text_starts_with(name, collection->spool_prefix))
        return;
    if (!text_ends_with(name, SPOOL_SUFFIX)) {
        spool_remove_if_abandoned(path, name);
        return;
    }
    if (!spool_claim(&spool, path, &error) || spool.view.header->pid == sys_getpid()) {
        /* Its process has just removed it, or another collector has it. Or it is ours, and its
         * records are in the merger already. */
        figure[JOB_LOST] += spool.is_damaged;
    } else if (!spool_process_is_alive(&spool)) {
        take_spool(collection, &spool, path);
    } else if (!collection->order->makes_piece) {
        figure[JOB_STILL_RUNNING] += !spool.view.header->continues;
    }
    spool_close(&spool);
}

/* A snapshot stays a piece, since its process may yet replace it. */
static void add_piece(const char *path, const char *name, void *context)
{
    struct collection *collection = context;
    struct error error;
    if (text_ends_with(name, LOG_SUFFIX))
        buffer_append(merger_add_piece(collection->merger, path, &error) ? &collection->pieces
                                                                         : &collection->damaged,
                      path, strlen(path) + 1);
}

/* Only a file that can be read is replaced, since the new log must hold all that it did. */
static bool is_own_log(const char *path)
{
    struct error error;
    struct log_reader *reader = place_is_ours(path, S_IFREG) ? log_reader_open(path, &error) : NULL;
    bool is_readable = reader;
    log_reader_close(reader);
    return is_readable;
}

static void add_log_if_new(struct collection *collection)
{
    struct error error;
    if (collection->folds && !collection->has_log && is_own_log(collection->log)) {
        collection->has_log = true;
        merger_add_log(collection->merger, collection->log, &error);
    }
}

/* Only one process at a time may replace the log. Returns the lock's descriptor, or -errno. A file
 * system without locks gives it to all who ask. */
static int take_lock(struct collection *collection)
{
    struct stat status = {0};
    place_beside(collection->scratch, collection->log, LOCK_SUFFIX);
    int fd = sys_open(collection->scratch, O_RDWR | O_CREAT | O_NOFOLLOW | O_NONBLOCK, 0600);
    if (fd < 0)
        return fd;
    if (SYS(SYS_flock, fd, LOCK_EX | LOCK_NB) != -EWOULDBLOCK && !SYS(SYS_fstat, fd, &status) &&
        status.st_nlink == 1 && !status.st_size && place_is_ours(collection->scratch, S_IFREG))
        return fd;
    sys_close(fd);
    return -EBUSY;
}

static void release_lock(struct collection *collection, int fd)
{
    if (fd >= 0) {
        sys_unlink(place_beside(collection->scratch, collection->log, LOCK_SUFFIX));
        sys_close(fd);
    }
}

static int write_draft(struct collection *collection, const char *log, enum draft_goal goal)
{
    struct draft *draft = &collection->draft;
    draft_open(draft, log, collection->part);
    return draft_finish(
        draft, merger_write(collection->merger, draft->fd, collection->order->codec), log, goal);
}

/* The program's own log may appear meanwhile, and is then one more input. */
static int write_in_place(struct collection *collection)
{
    if (!collection->folds)
        return write_draft(collection, collection->log, DRAFT_AS_PIECE);
    int result =
        collection->has_log ? -EEXIST : write_draft(collection, collection->log, DRAFT_AS_NEW_LOG);
    if (result != -EEXIST)
        return result;
    add_log_if_new(collection);
    return collection->has_log ? write_draft(collection, collection->log, DRAFT_OVER_LOG) : result;
}

static int write_elsewhere(const char *log, void *collection)
{
    return write_draft(collection, log, DRAFT_AS_NEW_LOG);
}

static void release_spools(struct collection *collection, bool are_logged)
{
    for (size_t at = 0; at < collection->spools.size; at += sizeof(struct claimed_spool)) {
        const struct claimed_spool *claimed = (const void *)(collection->spools.data + at);
        if (are_logged)
            spool_remove(claimed->path, claimed->view.header);
        sys_release(claimed->view.header, claimed->view.size);
    }
}

/* Damaged pieces stay, in case a later version can read more of them. */
static void remove_folded(struct collection *collection)
{
    PATHS_EACH (path, &collection->pieces)
        sys_unlink(path);
    PATHS_EACH (path, &collection->damaged)
        sys_rename(path, place_beside(collection->scratch, path, ".damaged"));
    if (collection->has_log && strcmp(collection->order->place->path, collection->log) != 0)
        sys_unlink(collection->log);
    SYS(SYS_unlinkat, AT_FDCWD, place_beside(collection->scratch, collection->log, PIECES_SUFFIX),
        AT_REMOVEDIR);
    sys_unlink(place_beside(collection->scratch, collection->log, PARTIAL_SUFFIX));
}

static int collect(struct collection *collection)
{
    const struct collect_order *order = collection->order;
    add_log_if_new(collection);
    if (collection->folds)
        place_list_pieces(collection->log, add_piece, collection);
    if (order->spool_directory)
        sys_list(order->spool_directory, add_spool, collection);
    int result = collection->merger->schema ? write_in_place(collection) : -ENODATA;
    if (result && result != -ENODATA && order->may_fall_back)
        result = place_fall_back(order->place, result, write_elsewhere, collection);
    release_spools(collection, !result);
    if (!result && collection->folds)
        remove_folded(collection);
    return result;
}

int collect_log(struct merger *merger, const struct collect_order *order)
{
    struct collection *collection = sys_allocate(sizeof *collection);
    if (!collection)
        return -ENOMEM;
    collection->merger = merger;
    collection->order = order;
    collection->part = job_own_part(&merger->job);
    place_beside(collection->log, order->place->path, "");
    spool_name_prefix(collection->spool_prefix, order->session);
    int lock = order->makes_piece ? -EBUSY : take_lock(collection);
    collection->folds = !order->makes_piece && lock != -EBUSY;
    int result = collection->folds || order->spool_directory ? collect(collection) : lock;
    release_lock(collection, lock);
    buffer_free(&collection->spools);
    buffer_free(&collection->pieces);
    buffer_free(&collection->damaged);
    sys_release(collection, sizeof *collection);
    return result;
}
