/* Sums the files whose names differ only in numbers. With another number of ranks, such files
 * cannot be compared one by one; and a million small changes may be the one large one. */
#include "reader/event_names.h"
#include "util/base/memory.h"
#include "util/diff/comparison.h"

enum { LEAST_FILES = 4, MOST_NUMBERS = 64, LOOK_AHEAD = 8 };

/* A stencil is a name with a 0 for each number. */
struct stencil {
    uint32_t family; /* the number of the stencil that stands for it: in B, if it is there too */
    uint32_t files, group;
};

struct stencils {
    struct event_names names;
    struct buffer each, scratch;
};

static bool is_digit(char character)
{
    return character >= '0' && character <= '9';
}

static struct stencil *stencil_at(const struct stencils *stencils, size_t number)
{
    return (struct stencil *)stencils->each.data + number;
}

/* A new stencil joins the family of `kin`, or else starts its own. */
static uint32_t family_of(struct stencils *stencils, const char *name, const uint32_t *kin)
{
    char *stencil = needed(buffer_reserve(&stencils->scratch, strlen(name) + 1)), *out = stencil;
    for (; *name; name++)
        if (!is_digit(*name) || !is_digit(name[1]))
            *out++ = (char)(is_digit(*name) ? '0' : *name);
    *out = '\0';
    size_t number = event_names_add(&stencils->names, stencil);
    if (number == stencils->each.size / sizeof(struct stencil))
        ((struct stencil *)array_add(&stencils->each, sizeof(struct stencil)))->family =
            kin ? *kin : (uint32_t)number;
    return stencil_at(stencils, number)->family;
}

/* Files and their names lie all over memory, so those of later turns are asked for now. */
static struct change *file_in_turn(const struct comparison *comparison, size_t place)
{
    struct change *file = comparison_file(comparison, place);
    if (place + 2 * LOOK_AHEAD < comparison_file_count(comparison)) {
        SIDES_EACH (side) {
            __builtin_prefetch(file[2 * LOOK_AHEAD].of[side]);
            __builtin_prefetch(comparison_name(comparison, &file[LOOK_AHEAD], side));
        }
    }
    return file;
}

/* Until the groups are made, a file's `group` is its family. Files that both runs have come first,
 * and so show where the files of A alone belong. */
static void find_families(struct comparison *comparison, struct stencils *stencils)
{
    for (size_t place = 0; place < comparison_file_count(comparison); place++) {
        struct change *file = file_in_turn(comparison, place);
        const char *a = comparison_name(comparison, file, SIDE_A);
        const char *b = comparison_name(comparison, file, SIDE_B);
        file->group = family_of(stencils, b ? b : a, NULL);
        if (a && b && strcmp(a, b) != 0)
            family_of(stencils, a, &file->group);
        stencil_at(stencils, file->group)->files++;
    }
}

/* Moves `*end` back to the start of the last number before it. Returns its length, or 0. */
static size_t previous_number(const char *name, const char **end)
{
    while (*end != name && !is_digit((*end)[-1]))
        --*end;
    const char *after = *end;
    while (*end != name && is_digit((*end)[-1]))
        --*end;
    return (size_t)(after - *end);
}

/* The last bit also stands for all numbers before it. */
static uint64_t bit_of(size_t number_from_end)
{
    return UINT64_C(1) << min_u64(number_from_end, MOST_NUMBERS - 1);
}

static uint64_t numbers_that_differ(const char *a, const char *b)
{
    const char *in_a = a + strlen(a), *in_b = b + strlen(b);
    uint64_t bits = 0;
    for (size_t number = 0, size; (size = previous_number(a, &in_a)); number++)
        if (previous_number(b, &in_b) != size || memcmp(in_a, in_b, size) != 0)
            bits |= bit_of(number);
    return bits;
}

static void add_to_group(struct file_group *group, const struct comparison *comparison,
                         const struct change *file)
{
    group->time_changed += file->distance.time;
    if (file->distance.time > group->leader.distance.time)
        group->leader = *file;
    SIDES_EACH (side) {
        const char *name = comparison_name(comparison, file, side);
        if (!name)
            continue;
        if (!group->files[side]++)
            group->model[side] = name;
        group->varying |= numbers_that_differ(group->model[side], name);
        file_cost_add(&group->sums[side], file->of[side]);
    }
}

void group_files(struct comparison *comparison)
{
    struct stencils stencils = {0};
    find_families(comparison, &stencils);
    for (size_t place = 0; place < comparison_file_count(comparison); place++) {
        struct change *file = file_in_turn(comparison, place);
        struct stencil *family = stencil_at(&stencils, file->group);
        if (!family->group && family->files >= LEAST_FILES) {
            array_add(&comparison->groups, sizeof(struct file_group));
            family->group = (uint32_t)comparison_group_count(comparison);
        }
        if ((file->group = family->group))
            add_to_group(comparison_group(comparison, file->group - 1), comparison, file);
    }
    event_names_free(&stencils.names);
    buffer_free(&stencils.each);
    buffer_free(&stencils.scratch);
}

void group_append_name(struct buffer *out, const struct file_group *group, enum side side)
{
    const char *name = group->model[side];
    size_t numbers = 0;
    for (const char *end = name + strlen(name); previous_number(name, &end);)
        numbers++;
    while (*name) {
        size_t size = (is_digit(*name) ? strspn : strcspn)(name, "0123456789");
        bool varies = is_digit(*name) && group->varying & bit_of(--numbers);
        buffer_append(out, varies ? "*" : name, varies ? 1 : size);
        name += size;
    }
}
