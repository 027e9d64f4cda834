/* Finds each file of one run in the other. Paths are read from their ends, as a tree. */
#include <stdlib.h>

#include "common/hash.h"
#include "util/base/memory.h"
#include "util/diff/comparison.h"

struct path {
    uint64_t last_step_hash; /* settles most comparisons without a look at the name */
    const char *name;
    const struct file_cost *file; /* NULL once it has been paired */
    uint16_t size, depth;
    enum side side;
};

/* Of the paths beneath a node of the tree that have found no partner, the least deep. Such a path
 * is the node's own after the run's directory, and the others are in directories within that. */
struct singles {
    size_t count[SIDES];
    struct path *one[SIDES];
};

/* The size of the name that comes before the last `known` bytes, with the slash after it. */
static size_t step_size(const struct path *path, size_t known)
{
    size_t end = path->size - known;
    const char *slash = end ? memrchr(path->name, '/', end - 1) : NULL;
    return slash ? end - (size_t)(slash + 1 - path->name) : end;
}

static bool takes_same_step(const struct path *a, const struct path *b, size_t known, size_t step)
{
    return step_size(b, known) == step &&
           !memcmp(a->name + a->size - known - step, b->name + b->size - known - step, step);
}

/* A slash comes before all else, so that the paths beneath a node are together. */
static int rank_of(const struct path *path, size_t from_end)
{
    if (from_end > path->size)
        return -1;
    unsigned char byte = (unsigned char)path->name[path->size - from_end];
    return byte == '/' ? 0 : byte;
}

static int by_end(const void *first, const void *second)
{
    const struct path *a = first, *b = second;
    if (a->last_step_hash != b->last_step_hash)
        return a->last_step_hash < b->last_step_hash ? -1 : 1;
    size_t same = 0, most = min_u64(a->size, b->size);
    while (same < most && a->name[a->size - same - 1] == b->name[b->size - same - 1])
        same++;
    return rank_of(a, same + 1) - rank_of(b, same + 1);
}

static void add_singles(struct singles *sum, struct singles more)
{
    SIDES_EACH (side) {
        if (!more.count[side])
            continue;
        if (!sum->count[side] || more.one[side]->depth < sum->one[side]->depth) {
            sum->count[side] = 0;
            sum->one[side] = more.one[side];
        }
        if (more.one[side]->depth == sum->one[side]->depth)
            sum->count[side] += more.count[side];
    }
}

static struct singles pair_if_unique(struct buffer *changes, struct singles singles)
{
    if (singles.count[SIDE_A] != 1 || singles.count[SIDE_B] != 1)
        return singles;
    struct change *change = array_add(changes, sizeof *change);
    SIDES_EACH (side) {
        change->of[side] = singles.one[side]->file;
        singles.one[side]->file = NULL;
    }
    return (struct singles){0};
}

static struct singles all_of(struct path *paths, const struct path *end)
{
    struct singles singles = {0};
    for (; paths != end; paths++) {
        struct singles one = {0};
        one.count[paths->side] = 1;
        one.one[paths->side] = paths;
        add_singles(&singles, one);
    }
    return singles;
}

/* The paths agree in their last `known` bytes. The depth is at most the length of a path. */
static struct singles pair_beneath(struct buffer *changes, struct path *paths,
                                   const struct path *end, size_t known)
{
    struct singles singles = {0};
    for (struct path *next = paths; paths != end; paths = next) {
        size_t step = step_size(paths, known);
        while (++next != end && takes_same_step(paths, next, known, step))
            continue;
        struct singles beneath = step && next - paths > 2
                                     ? pair_beneath(changes, paths, next, known + step)
                                     : all_of(paths, next);
        add_singles(&singles, pair_if_unique(changes, beneath));
    }
    return singles;
}

static struct path *add_paths(struct path *path, const struct profile *profile, enum side side)
{
    for (size_t place = 0; place < profile_file_count(profile); place++, path++) {
        const struct file_cost *file = profile_file(profile, place);
        const char *name = profile_name(profile, file);
        *path = (struct path){0, name, file, 0, 0, side};
        for (; name[path->size]; path->size++)
            path->depth += name[path->size] == '/';
        size_t step = step_size(path, 0);
        path->last_step_hash = hash_bytes(name + path->size - step, step);
    }
    return path;
}

void pair_files(struct comparison *comparison)
{
    const struct profile *a = &comparison->runs[SIDE_A].profile;
    const struct profile *b = &comparison->runs[SIDE_B].profile;
    size_t count = profile_file_count(a) + profile_file_count(b);
    struct path *paths = needed(calloc(count + 1, sizeof *paths));
    const struct path *end = add_paths(add_paths(paths, a, SIDE_A), b, SIDE_B);
    qsort(paths, count, sizeof *paths, by_end);
    pair_beneath(&comparison->files, paths, end, 0);
    for (const struct path *path = paths; path != end; path++)
        if (path->file)
            ((struct change *)array_add(&comparison->files, sizeof(struct change)))
                ->of[path->side] = path->file;
    free(paths);
}
