#include "common/output/collect.h"

#include <stdio.h>
#include <unistd.h>

#include "common/sys.h"
#include "common/text.h"

struct collection {
    struct merger *merger;
    const char *log, *spool_directory;
    char spool_prefix[64];
    struct buffer spools;   /* the paths of those that were added */
    struct buffer damaged;  /* and of the pieces that could not be read whole */
    char claimed[PATH_MAX]; /* the pieces' directory, under our own name */
    char scratch[PATH_MAX];
    struct draft draft;
};

static void add_spool(const char *path, const char *name, void *context)
{
    struct collection *collection = context;
    if (!text_starts_with(name, collection->spool_prefix) || !text_ends_with(name, SPOOL_SUFFIX))
        return;
    struct spool spool;
    struct error error;
    uint64_t *figure = collection->merger->job.figures.value;
    if (!spool_open(&spool, path, &error) || spool.view.header->pid == sys_getpid()) {
        /* Its process has just removed it, or had not counted a call in it yet. Or it is ours, and
         * its records are in the merger already. */
    } else if (spool_process_is_alive(&spool)) {
        figure[JOB_STILL_RUNNING] += !spool.view.header->continues;
    } else if (!sys_rename(path, place_beside(collection->scratch, path, ".claimed"))) {
        merger_add_spool(collection->merger, &spool, collection->spool_directory, &error);
        buffer_append(&collection->spools, path, strlen(path) + 1);
    }
    spool_close(&spool);
}

static void add_piece(const char *path, const char *name, void *context)
{
    struct collection *collection = context;
    struct error error;
    if (!text_ends_with(name, LOG_SUFFIX) || !merger_add_log(collection->merger, path, &error))
        buffer_append(&collection->damaged, path, strlen(path) + 1);
}

/* They stay beside the log, in case a later version can read more of them. */
static void set_aside_damaged(struct collection *collection)
{
    const struct buffer *paths = &collection->damaged;
    for (size_t at = 0; at < paths->size; at += strlen(paths->data + at) + 1)
        place_add_piece(collection->log, paths->data + at, ".damaged", collection->scratch);
}

static void remove_piece(const char *path, const char *name, void *context)
{
    (void)name;
    (void)context;
    sys_unlink(path);
}

static void return_piece(const char *path, const char *name, void *context)
{
    struct collection *collection = context;
    (void)name;
    place_add_piece(collection->log, path, LOG_SUFFIX, collection->scratch);
}

/* An existing log becomes one more piece. Renaming their directory then makes them all ours. */
static bool claim_pieces(struct collection *collection)
{
    struct stat status = {0};
    if (!sys_lstat(collection->log, &status) && S_ISREG(status.st_mode) &&
        status.st_uid == geteuid())
        place_add_piece(collection->log, collection->log, LOG_SUFFIX, collection->scratch);
    place_beside(collection->scratch, collection->log, PIECES_SUFFIX);
    if (sys_lstat(collection->scratch, &status) || !S_ISDIR(status.st_mode) ||
        status.st_uid != geteuid())
        return false;
    place_unique_path(collection->claimed, collection->log);
    return !sys_rename(collection->scratch, collection->claimed);
}

static void release_spools(struct collection *collection, bool are_logged)
{
    const struct buffer *spools = &collection->spools;
    for (size_t at = 0; at < spools->size; at += strlen(spools->data + at) + 1) {
        place_beside(collection->scratch, spools->data + at, ".claimed");
        if (are_logged)
            sys_unlink(collection->scratch);
        else
            sys_rename(collection->scratch, spools->data + at);
    }
}

static int write_log(struct collection *collection, enum codec codec)
{
    if (!collection->merger->schema)
        return -ENODATA;
    struct draft *draft = &collection->draft;
    draft_open(draft, collection->log);
    int result = merger_write(collection->merger, draft->fd, codec);
    return draft_finish(draft, result, collection->log, DRAFT_AS_LOG);
}

int collect_log(struct merger *merger, const char *log, const char *spool_directory,
                uint64_t session, enum codec codec)
{
    struct collection *collection = sys_allocate(sizeof *collection);
    if (!collection)
        return -ENOMEM;
    collection->merger = merger;
    collection->log = log;
    collection->spool_directory = spool_directory;
    spool_name_prefix(collection->spool_prefix, session);
    if (spool_directory)
        sys_list(spool_directory, add_spool, collection);
    bool has_pieces = claim_pieces(collection);
    if (has_pieces)
        sys_list(collection->claimed, add_piece, collection);

    int result = write_log(collection, codec);

    release_spools(collection, !result);
    if (!result) {
        trace_sources_remove_spills(&merger->traces);
        set_aside_damaged(collection);
    }
    if (has_pieces) {
        sys_list(collection->claimed, result ? return_piece : remove_piece, collection);
        SYS(SYS_unlinkat, AT_FDCWD, collection->claimed, AT_REMOVEDIR);
    }
    if (!result)
        sys_unlink(place_beside(collection->scratch, log, PARTIAL_SUFFIX));
    buffer_free(&collection->spools);
    buffer_free(&collection->damaged);
    sys_release(collection, sizeof *collection);
    return result;
}
