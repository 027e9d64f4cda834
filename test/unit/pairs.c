/* Finding each file of one run in another, on random trees whose names repeat a lot. */
#include "util/diff/pairs.c"  // NOLINT(bugprone-suspicious-include)
#include "util/base/memory.c" // NOLINT(bugprone-suspicious-include)

#include "tap.h"

enum { TRIALS = 2000, MOST_FILES = 40, NAME_SIZE = 64 };

static struct comparison comparison;
static char tree[MOST_FILES][NAME_SIZE];
static size_t tree_size;

static void make_tree(void)
{
    static const char *const steps[] = {"a", "b", "ab", ".a", "out"};
    tree_size = 0;
    for (uint64_t tries = random_below(MOST_FILES); tries; tries--) {
        char *end = tree[tree_size];
        for (uint64_t depth = 1 + random_below(4); depth; depth--)
            end = stpcpy(stpcpy(end, "/"), steps[random_below(COUNT_OF(steps))]);
        size_t first = 0;
        while (strcmp(tree[first], tree[tree_size]) != 0)
            first++;
        tree_size += first == tree_size;
    }
}

/* A file's id is its place in the tree. */
static void fill(enum side side, const char *root, uint64_t chosen)
{
    struct profile *profile = &comparison.runs[side].profile;
    profile->files.size = profile->names.size = 0;
    for (size_t place = 0; place < tree_size; place++) {
        if (!(chosen >> place & 1))
            continue;
        *(struct file_cost *)array_add(&profile->files, sizeof(struct file_cost)) =
            (struct file_cost){.id = place, .name_at = profile->names.size};
        buffer_printf(&profile->names, "%s%s%c", root, tree[place], '\0');
    }
}

/* Whether each file comes once, and those that both runs have are each other's partners. */
static bool pairs_up(const char *root_a, uint64_t in_a, const char *root_b, uint64_t in_b)
{
    uint64_t seen[SIDES] = {0}, matched = 0;
    make_tree();
    uint64_t all = (UINT64_C(1) << tree_size) - 1;
    fill(SIDE_A, root_a, in_a);
    fill(SIDE_B, root_b, in_b);
    comparison.files.size = 0;
    pair_files(&comparison);
    for (size_t place = 0; place < comparison_file_count(&comparison); place++) {
        const struct file_cost *const *of = comparison_file(&comparison, place)->of;
        SIDES_EACH (side)
            seen[side] += of[side] ? UINT64_C(1) << of[side]->id : 0;
        if (of[SIDE_A] && of[SIDE_B] && of[SIDE_A]->id == of[SIDE_B]->id)
            matched += UINT64_C(1) << of[SIDE_A]->id;
    }
    return seen[SIDE_A] == (in_a & all) && seen[SIDE_B] == (in_b & all) &&
           matched == (in_a & in_b & all);
}

static bool in_one_directory(void)
{
    return pairs_up("/run", random_word(), "/run", random_word());
}

static bool in_two_directories(void)
{
    return pairs_up("/home/first", random_word(), "/scratch/runs/second", random_word());
}

int main(void)
{
    ok(always(TRIALS, in_one_directory), "files of the same path pair up");
    ok(always(TRIALS, in_two_directories), "so do those of a tree that has moved");
    return done_testing();
}
