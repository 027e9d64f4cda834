/* A new file's way to its place: it is written under another name, and becomes the log or a piece.
 */
#include <inttypes.h>
#include <stdio.h>

#include "common/log/job.h"
#include "common/output/place.h"

enum { PIECE_ATTEMPTS = 10 };

static const char *draft_path(char path[PATH_MAX], const char *log, uint64_t part)
{
    const char *name = strrchr(log, '/');
    snprintf(path, PATH_MAX, "%.*s.iosonde-%" PRIx64 ".tmp", name ? (int)(name + 1 - log) : 0, log,
             part);
    return path;
}

void draft_open(struct draft *draft, const char *log, uint64_t part)
{
    draft->fd = sys_open(draft_path(draft->path, log, part), O_WRONLY | O_CREAT | O_EXCL, 0600);
    if (draft->fd >= 0 && LOG_MODE != 0600)
        SYS(SYS_fchmod, draft->fd, LOG_MODE);
}

void draft_abandon(const char *log, uint64_t part)
{
    struct buffer path = {0};
    if (buffer_reserve(&path, PATH_MAX))
        sys_unlink(draft_path(path.data, log, part));
    buffer_free(&path);
}

int place_make_pieces(const char *log, char path[PATH_MAX])
{
    long made = SYS(SYS_mkdirat, AT_FDCWD, place_beside(path, log, PIECES_SUFFIX),
                    LOG_MODE | 0100 | (LOG_MODE & 040) >> 2);
    return made == -EEXIST && place_is_ours(path, S_IFDIR) ? 0 : (int)made;
}

int place_add_piece(const char *log, const char *file, char scratch[PATH_MAX])
{
    /* The directory is gone again if another process has just merged the pieces. */
    int result = -ENOENT;
    for (int attempt = 0; (result == -ENOENT || result == -EEXIST) && attempt < PIECE_ATTEMPTS;
         attempt++) {
        if ((result = place_make_pieces(log, scratch)))
            continue;
        size_t size = strlen(scratch);
        snprintf(scratch + size, PATH_MAX - size, "/%" PRIx64 LOG_SUFFIX, job_new_part());
        result = sys_rename(file, scratch);
    }
    return result;
}

void place_list_pieces(const char *log, sys_entry_fn *visit, void *context)
{
    struct buffer path = {0};
    if (buffer_reserve(&path, PATH_MAX) &&
        place_is_ours(place_beside(path.data, log, PIECES_SUFFIX), S_IFDIR))
        sys_list(path.data, visit, context);
    buffer_free(&path);
}

/* NFS and Lustre know no RENAME_NOREPLACE, but a hard link never replaces either. */
static int name_as_new(const char *draft, const char *log)
{
    struct stat status;
    long result = SYS(SYS_renameat2, AT_FDCWD, draft, AT_FDCWD, log, RENAME_NOREPLACE);
    if (!result || result == -EEXIST)
        return (int)result;
    if (SYS(SYS_linkat, AT_FDCWD, draft, AT_FDCWD, log, 0))
        return sys_lstat(log, &status) ? sys_rename(draft, log) : -EEXIST;
    sys_unlink(draft);
    return 0;
}

static int name_draft(struct draft *draft, const char *log, enum draft_goal goal)
{
    if (goal == DRAFT_OVER_LOG)
        return sys_rename(draft->path, log);
    int result = goal == DRAFT_AS_PIECE ? 0 : name_as_new(draft->path, log);
    if (goal == DRAFT_AS_PIECE ||
        (goal == DRAFT_AS_LOG && result == -EEXIST && place_is_ours(log, S_IFREG)))
        return place_add_piece(log, draft->path, draft->scratch);
    return result;
}

int draft_finish(struct draft *draft, int result, const char *log, enum draft_goal goal)
{
    if (draft->fd < 0)
        return draft->fd;
    int closed = sys_close(draft->fd);
    if (!result)
        result = closed ? closed : name_draft(draft, log, goal);
    if (result)
        sys_unlink(draft->path);
    return result;
}
