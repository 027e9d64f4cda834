#include "util/diff/comparison.h"

#include <stdlib.h>

const char *const fate_names[FATES] = {"gone", "new", "remains", "unknown"};

static uint64_t gap_between(uint64_t a, uint64_t b)
{
    return max_u64(a, b) - min_u64(a, b);
}

struct distance distance_between(const struct file_cost *const of[SIDES])
{
    static const struct file_cost nothing;
    const struct file_cost *a = of[SIDE_A] ? of[SIDE_A] : &nothing;
    const struct file_cost *b = of[SIDE_B] ? of[SIDE_B] : &nothing;
    struct distance distance = {.time = gap_between(a->time, b->time)};
    for (enum direction way = 0; way < DIRECTIONS; way++) {
        distance.bytes += gap_between(a->bytes[way], b->bytes[way]);
        distance.calls += gap_between(a->calls[way], b->calls[way]);
    }
    return distance;
}

int distance_order(const struct distance *a, const struct distance *b)
{
    if (a->time != b->time)
        return a->time > b->time ? -1 : 1;
    if (a->bytes != b->bytes)
        return a->bytes > b->bytes ? -1 : 1;
    return (a->calls < b->calls) - (a->calls > b->calls);
}

/* Among equals, the order is that of the summaries: the costliest first. */
static int largest_file_first(const void *first, const void *second)
{
    const struct change *a = first, *b = second;
    int order = distance_order(&a->distance, &b->distance);
    SIDES_EACH (side)
        if (!order && a->of[side] != b->of[side])
            order = (uintptr_t)a->of[side] - 1 < (uintptr_t)b->of[side] - 1 ? -1 : 1;
    return order;
}

static int largest_group_first(const void *first, const void *second)
{
    const struct file_group *a = first, *b = second;
    int order = distance_order(&a->change.distance, &b->change.distance);
    return order ? order : ORDER_OF(a->change.group, b->change.group);
}

static void point_at_sums(struct file_group *group)
{
    SIDES_EACH (side)
        group->change.of[side] = group->files[side] ? &group->sums[side] : NULL;
}

static void rank_groups(struct comparison *comparison)
{
    size_t count = comparison_group_count(comparison);
    for (size_t place = 0; place < count; place++) {
        struct file_group *group = comparison_group(comparison, place);
        point_at_sums(group);
        group->change.distance = distance_between(group->change.of);
        group->change.group = (uint32_t)place + 1;
    }
    if (count)
        qsort(comparison->groups.data, count, sizeof(struct file_group), largest_group_first);
    for (size_t place = 0; place < count; place++)
        point_at_sums(comparison_group(comparison, place));
}

void comparison_make(struct comparison *comparison)
{
    pair_files(comparison);
    size_t count = comparison_file_count(comparison);
    for (size_t place = 0; place < count; place++)
        comparison_file(comparison, place)->distance =
            distance_between(comparison_file(comparison, place)->of);
    group_files(comparison);
    rank_groups(comparison);
    if (count)
        qsort(comparison->files.data, count, sizeof(struct change), largest_file_first);
}

uint64_t comparison_files_only_in(const struct comparison *comparison, enum side side)
{
    return comparison_file_count(comparison) - profile_file_count(&comparison->runs[!side].profile);
}

static const struct finding *finding_in(const struct run *run, unsigned kind)
{
    const struct findings *findings = &run->profile.findings;
    for (size_t place = 0; place < findings->count; place++)
        if (findings->ranked[place].kind == kind)
            return &findings->ranked[place];
    return NULL;
}

static enum fate fate_of(const struct comparison *comparison, const struct finding_change *change)
{
    if (change->of[SIDE_A] && change->of[SIDE_B])
        return FATE_REMAINS;
    enum side without = change->of[SIDE_A] ? SIDE_B : SIDE_A;
    if (!outline_could_show(&comparison->runs[without].profile, change->latest))
        return FATE_UNKNOWN;
    return without == SIDE_B ? FATE_GONE : FATE_NEW;
}

static int by_fate(const void *first, const void *second)
{
    const struct finding_change *a = first, *b = second;
    if (a->fate != b->fate)
        return (int)a->fate - (int)b->fate;
    if (a->latest->time != b->latest->time)
        return a->latest->time > b->latest->time ? -1 : 1;
    return (int)a->latest->kind - (int)b->latest->kind;
}

size_t compare_findings(const struct comparison *comparison,
                        struct finding_change changes[MOST_FINDINGS])
{
    size_t count = 0;
    for (unsigned kind = 0; kind < MOST_FINDINGS; kind++) {
        struct finding_change change = {0};
        SIDES_EACH (side)
            if ((change.of[side] = finding_in(&comparison->runs[side], kind)))
                change.latest = change.of[side];
        if (!change.latest)
            continue;
        change.fate = fate_of(comparison, &change);
        changes[count++] = change;
    }
    qsort(changes, count, sizeof *changes, by_fate);
    return count;
}
