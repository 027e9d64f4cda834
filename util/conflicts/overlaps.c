/* Accesses are split into clusters that overlap. Those of a cluster then go, in order of time,
 * through a segment tree over its offsets. Of the earlier accesses, a node keeps only two: the one
 * that settles last, and the last of another party. So any number on one range cost no more than
 * two, and a search enters a node only if it has a conflict to give. */
#include "util/conflicts/overlaps.h"

#include <stdlib.h>

#include "util/base/memory.h"

/* NOLINTBEGIN(misc-no-recursion): the tree is at most 33 deep */

enum { LARGE_CLUSTER = 32 };
enum { NARROWEST_NOTED = 16 }; /* searching a narrower node again is cheaper than noting it */

/* Naming every earlier party takes a pass over the cluster for each. This is for a whole search. */
enum { MOST_NAMED_PARTIES = 32, MOST_NAMING_STEPS = 1 << 20 };

struct latest {
    uint32_t of[2];
};

struct node {
    struct latest anywhere;
    struct latest everywhere; /* that party has all of the node, and settles no sooner than this */
    uint32_t changed;         /* the last access that came into it */
};

/* A node of the tree, and its pieces: those between bounds `low` and `high`. */
struct place {
    size_t node, low, high;
};

/* A party has had all that the node gives, unless that has changed. */
struct note {
    uint32_t changed;
    uint64_t since_ns;
};

struct entry_by_offset {
    uint64_t offset;
    uint32_t file, access;
};

struct search {
    const struct accesses *accesses;
    struct buffer *conflicts;
    struct buffer bounds, nodes;
    struct pair_map notes;
    unsigned char *is_in_conflict;
    uint64_t margin_ns, reports, naming_steps;
    bool is_abridged;

    uint32_t number; /* of the present access */
    const struct access *access;
    enum conflict_kind kind;
};

static int compare(uint64_t a, uint64_t b)
{
    return ORDER_OF(a, b);
}

static const struct access *at(const struct search *search, uint32_t number)
{
    return accesses_at(search->accesses, number);
}

static uint64_t bound(const struct search *search, size_t number)
{
    return ((const uint64_t *)search->bounds.data)[number];
}

static struct node *node_at(const struct search *search, struct place place)
{
    return (struct node *)search->nodes.data + place.node;
}

static struct place left_of(struct place place)
{
    return (struct place){place.node + 1, place.low, (place.low + place.high) / 2};
}

static struct place right_of(struct place place)
{
    size_t middle = (place.low + place.high) / 2;
    return (struct place){place.node + 2 * (middle - place.low), middle, place.high};
}

static bool is_touched(const struct search *search, struct place place)
{
    return search->access->offset < bound(search, place.high) &&
           bound(search, place.low) < search->access->end;
}

static bool is_covered(const struct search *search, struct place place)
{
    return search->access->offset <= bound(search, place.low) &&
           bound(search, place.high) <= search->access->end;
}

static bool outlasts(const struct search *search, uint32_t one, uint32_t other)
{
    if (!other)
        return true;
    uint64_t a = at(search, one)->settled_ns, b = at(search, other)->settled_ns;
    return a != b ? a > b : one > other;
}

static void offer(const struct search *search, struct latest *latest, uint32_t number)
{
    uint32_t *of = latest->of;
    bool is_of_first = of[0] && at(search, of[0])->party == at(search, number)->party;
    if (outlasts(search, number, of[0])) {
        of[1] = is_of_first ? of[1] : of[0];
        of[0] = number;
    } else if (!is_of_first && outlasts(search, number, of[1])) {
        of[1] = number;
    }
}

/* A party that has both halves has the whole, so its many small accesses are found as one. */
static void join_halves(const struct search *search, struct place place)
{
    const uint32_t *left = node_at(search, left_of(place))->everywhere.of;
    const uint32_t *right = node_at(search, right_of(place))->everywhere.of;
    for (unsigned i = 0; i < 2 && left[i]; i++)
        for (unsigned k = 0; k < 2 && right[k]; k++)
            if (at(search, left[i])->party == at(search, right[k])->party)
                offer(search, &node_at(search, place)->everywhere,
                      outlasts(search, left[i], right[k]) ? right[k] : left[i]);
}

static void insert(const struct search *search, struct place place)
{
    if (!is_touched(search, place))
        return;
    struct node *node = node_at(search, place);
    offer(search, &node->anywhere, search->number);
    node->changed = search->number;
    if (is_covered(search, place)) {
        offer(search, &node->everywhere, search->number);
        return;
    }
    insert(search, left_of(place));
    insert(search, right_of(place));
    join_halves(search, place);
}

/* The one that the present access conflicts with, or 0. */
static uint32_t rival_among(const struct search *search, struct latest latest)
{
    bool is_own = latest.of[0] && at(search, latest.of[0])->party == search->access->party;
    uint32_t rival = latest.of[is_own];
    bool conflicts = rival && at(search, rival)->settled_ns > search->access->since_ns &&
                     at(search, rival)->start_ns + search->margin_ns <= search->access->settled_ns;
    return conflicts ? rival : 0;
}

/* By the file's name, the kind and the two parties. */
static int compare_sides(const struct accesses *accesses, const struct conflict *a,
                         const struct conflict *b)
{
    const struct access *a1 = accesses_at(accesses, a->first),
                        *b1 = accesses_at(accesses, b->first);
    int order = compare(accesses_name_of(accesses, a1->file), accesses_name_of(accesses, b1->file));
    order = order ? order : compare(a->kind, b->kind);
    order = order ? order : compare(a1->party, b1->party);
    return order ? order
                 : compare(accesses_at(accesses, a->second)->party,
                           accesses_at(accesses, b->second)->party);
}

/* The earliest pair of accesses stands for both. */
static bool absorb(const struct accesses *accesses, struct conflict *into,
                   const struct conflict *next)
{
    if (next->offset > into->end || next->end < into->offset || compare_sides(accesses, into, next))
        return false;
    uint64_t offset = min_u64(into->offset, next->offset), end = max_u64(into->end, next->end);
    if (next->second < into->second)
        *into = *next;
    into->offset = offset;
    into->end = end;
    return true;
}

static void report(struct search *search, struct place place, uint32_t rival)
{
    search->reports++;
    struct buffer *conflicts = search->conflicts;
    struct conflict found = {max_u64(bound(search, place.low), search->access->offset),
                             min_u64(bound(search, place.high), search->access->end), rival,
                             search->number, search->kind};
    if (conflicts && (!conflicts->size ||
                      !absorb(search->accesses,
                              (struct conflict *)(conflicts->data + conflicts->size) - 1, &found)))
        *(struct conflict *)array_add(conflicts, sizeof found) = found;
}

static bool was_searched(struct search *search, struct place place)
{
    if (!search->conflicts)
        return true;
    if (place.high - place.low < NARROWEST_NOTED)
        return false;
    struct note *note = pair_map_get(&search->notes, place.node,
                                     (uint64_t)search->access->party << 2 | search->kind);
    uint32_t changed = node_at(search, place)->changed;
    if (note->changed == changed && note->since_ns <= search->access->since_ns)
        return true;
    *note = (struct note){changed, search->access->since_ns};
    return false;
}

static void look_for_rivals(struct search *search, struct place place)
{
    const struct node *node = node_at(search, place);
    if (!is_touched(search, place) || !rival_among(search, node->anywhere))
        return;
    uint32_t rival = rival_among(search, node->everywhere);
    if (rival || is_covered(search, place))
        search->is_in_conflict[search->number] = true;
    if (rival) {
        report(search, place, rival);
    } else if (!is_covered(search, place) || !was_searched(search, place)) {
        look_for_rivals(search, left_of(place));
        look_for_rivals(search, right_of(place));
    }
}

/* NOLINTEND(misc-no-recursion) */

struct cluster {
    struct entry_by_offset *entries;
    size_t count;
    uint64_t from, to; /* bytes outside these belong to its neighbours */
};

/* Which accesses one pass takes: those whose flags under a mask have a value. */
struct sides {
    unsigned first_mask, first, second_mask, second;
    uint32_t first_party; /* 0 for any */
};

static void pass_through_tree(struct search *search, struct cluster cluster, struct sides sides)
{
    struct place root = {0, 0, search->bounds.size / sizeof(uint64_t) - 1};
    search->nodes.size = 0;
    array_add(&search->nodes, 2 * root.high * sizeof(struct node));
    for (size_t i = 0; i < cluster.count; i++) {
        search->number = cluster.entries[i].access;
        search->access = at(search, search->number);
        unsigned flags = search->access->flags;
        search->kind = !(sides.first & ACCESS_WRITES) ? WRITE_AFTER_READ
                       : flags & ACCESS_WRITES        ? WRITE_AFTER_WRITE
                                                      : READ_AFTER_WRITE;
        if ((flags & sides.second_mask) == sides.second &&
            !(search->kind == WRITE_AFTER_WRITE && flags & ACCESS_APPENDS))
            look_for_rivals(search, root);
        if ((flags & sides.first_mask) == sides.first &&
            (!sides.first_party || sides.first_party == search->access->party))
            insert(search, root);
    }
    pair_map_free(&search->notes);
}

static int ascending(const void *first, const void *second)
{
    return compare(*(const uint64_t *)first, *(const uint64_t *)second);
}

static int by_time(const void *first, const void *second)
{
    const struct entry_by_offset *a = first, *b = second;
    return compare(a->access, b->access);
}

static void find_bounds(struct search *search, struct cluster cluster)
{
    search->bounds.size = 0;
    uint64_t *bounds = array_add(&search->bounds, 2 * cluster.count * sizeof *bounds);
    for (size_t i = 0; i < cluster.count; i++) {
        bounds[2 * i] = max_u64(cluster.entries[i].offset, cluster.from);
        bounds[2 * i + 1] = min_u64(at(search, cluster.entries[i].access)->end, cluster.to);
    }
    qsort(bounds, 2 * cluster.count, sizeof *bounds, ascending);
    size_t kept = 1;
    for (size_t i = 1; i < 2 * cluster.count; i++)
        if (bounds[i] != bounds[kept - 1])
            bounds[kept++] = bounds[i];
    search->bounds.size = kept * sizeof *bounds;
}

struct census {
    unsigned in_any, in_all; /* flags */
    uint32_t parties[MOST_NAMED_PARTIES + 1];
    size_t party_count; /* of the first few */
};

static void take_census(const struct search *search, struct cluster cluster, struct census *census)
{
    census->in_any = census->party_count = 0;
    census->in_all = ~0U;
    for (size_t i = 0; i < cluster.count; i++) {
        const struct access *access = at(search, cluster.entries[i].access);
        census->in_any |= access->flags;
        census->in_all &= access->flags;
        size_t known = 0;
        while (known < census->party_count && census->parties[known] != access->party)
            known++;
        if (known == census->party_count && known < COUNT_OF(census->parties))
            census->parties[census->party_count++] = access->party;
    }
}

/* A conflict passes --rank if either of its sides does. */
static void search_after(struct search *search, struct cluster cluster, unsigned in_all,
                         uint32_t party)
{
    enum { KIND = ACCESS_WRITES | ACCESS_TRUNCATES, CHOSEN = ACCESS_IS_CHOSEN };
    for (unsigned first = in_all & ACCESS_WRITES; first <= ACCESS_WRITES; first++) {
        unsigned second = ACCESS_IS_IN_SPAN | (first ? 0 : ACCESS_WRITES);
        pass_through_tree(search, cluster,
                          (struct sides){KIND, first, second | CHOSEN, second | CHOSEN, party});
        if (!(in_all & CHOSEN))
            pass_through_tree(
                search, cluster,
                (struct sides){KIND | CHOSEN, first | CHOSEN, second | CHOSEN, second, party});
    }
}

static void name_every_party(struct search *search, struct cluster cluster,
                             const struct census *census)
{
    uint64_t steps = search->naming_steps + census->party_count * cluster.count;
    if (census->party_count > MOST_NAMED_PARTIES || steps > MOST_NAMING_STEPS) {
        search->is_abridged = true;
        return;
    }
    search->naming_steps = steps;
    for (size_t i = 0; i < census->party_count; i++)
        search_after(search, cluster, census->in_all, census->parties[i]);
}

static void search_cluster(struct search *search, struct cluster cluster)
{
    struct census census;
    take_census(search, cluster, &census);
    if (census.party_count < 2 || !(census.in_any & ACCESS_WRITES))
        return;
    find_bounds(search, cluster);
    qsort(cluster.entries, cluster.count, sizeof *cluster.entries, by_time);
    uint64_t reports = search->reports;
    search_after(search, cluster, census.in_all, 0);
    if (search->conflicts && search->reports > reports && census.party_count > 2)
        name_every_party(search, cluster, &census);
}

static int by_offset(const void *first, const void *second)
{
    const struct entry_by_offset *a = first, *b = second;
    return a->file != b->file ? compare(a->file, b->file) : compare(a->offset, b->offset);
}

static size_t count_crossing(const struct search *search, struct cluster cluster, uint64_t offset)
{
    size_t count = 0;
    for (size_t i = 0; i < cluster.count; i++)
        count += at(search, cluster.entries[i].access)->end > offset;
    return count;
}

/* Takes in the entries that follow and overlap. So that its tree stays in the cache, a large
 * cluster also ends at an offset that few of its accesses cross. */
static void extend(const struct search *search, struct cluster *cluster)
{
    size_t enough = max_u64(LARGE_CLUSTER, 2 * cluster->count);
    for (const struct entry_by_offset *next = cluster->entries + cluster->count;
         next->file == cluster->entries->file && (!cluster->count || next->offset < cluster->to);
         next++, cluster->count++) {
        if (cluster->count == enough) {
            if (next->offset > cluster->from &&
                count_crossing(search, *cluster, next->offset) <= cluster->count / 4) {
                cluster->to = next->offset;
                return;
            }
            enough *= 2;
        }
        cluster->to = max_u64(cluster->to, at(search, next->access)->end);
    }
}

/* It starts with those that reach beyond the old one, which are moved to just before the rest. */
static struct cluster next_cluster(const struct search *search, struct cluster old)
{
    struct cluster next = {old.entries + old.count, .from = old.to};
    for (size_t i = old.count; i--;) {
        uint64_t end = at(search, old.entries[i].access)->end;
        if (end <= old.to)
            continue;
        *--next.entries = old.entries[i];
        next.count++;
        next.to = max_u64(next.to, end);
    }
    next.from = next.count ? next.from : next.entries->offset;
    return next;
}

static void search_clusters(struct search *search)
{
    size_t count = accesses_count(search->accesses);
    struct entry_by_offset *entries = needed(calloc(count + 1, sizeof *entries));
    for (uint32_t number = 1; number <= count; number++)
        entries[number - 1] =
            (struct entry_by_offset){at(search, number)->offset, at(search, number)->file, number};
    qsort(entries, count, sizeof *entries, by_offset);
    for (struct cluster cluster = {entries, .from = entries->offset}; cluster.entries->file;
         cluster = next_cluster(search, cluster)) {
        extend(search, &cluster);
        search_cluster(search, cluster);
    }
    free(entries);
}

static int by_sides(const void *first, const void *second, void *accesses)
{
    const struct conflict *a = first, *b = second;
    int order = compare_sides(accesses, a, b);
    return order ? order : compare(a->offset, b->offset);
}

static int by_place(const void *first, const void *second, void *context)
{
    const struct accesses *accesses = context;
    const struct conflict *a = first, *b = second;
    uint32_t one = accesses_name_of(accesses, accesses_at(accesses, a->first)->file);
    uint32_t other = accesses_name_of(accesses, accesses_at(accesses, b->first)->file);
    if (one != other)
        return strcmp(event_names_at(&accesses->texts, one),
                      event_names_at(&accesses->texts, other));
    return a->offset != b->offset   ? compare(a->offset, b->offset)
           : a->second != b->second ? compare(a->second, b->second)
                                    : compare_sides(accesses, a, b);
}

static void join_ranges(const struct accesses *accesses, struct buffer *conflicts)
{
    struct conflict *list = (struct conflict *)conflicts->data;
    size_t count = conflicts->size / sizeof *list, kept = 1;
    qsort_r(list, count, sizeof *list, by_sides, (void *)accesses);
    for (size_t i = 1; i < count; i++)
        if (!absorb(accesses, &list[kept - 1], &list[i]))
            list[kept++] = list[i];
    qsort_r(list, kept, sizeof *list, by_place, (void *)accesses);
    conflicts->size = kept * sizeof *list;
}

static uint64_t run_search(struct search *search)
{
    size_t accesses = accesses_count(search->accesses);
    uint64_t count = 0;
    search->notes.size = sizeof(struct note);
    search->is_in_conflict = needed(calloc(accesses + 1, 1));
    search_clusters(search);
    for (size_t number = 1; number <= accesses; number++)
        count += search->is_in_conflict[number];
    free(search->is_in_conflict);
    buffer_free(&search->bounds);
    buffer_free(&search->nodes);
    return count;
}

struct overlaps overlaps_find(const struct accesses *accesses, struct buffer *conflicts)
{
    struct search search = {.accesses = accesses, .conflicts = conflicts};
    uint64_t count = run_search(&search);
    if (conflicts->size)
        join_ranges(accesses, conflicts);
    return (struct overlaps){count, search.is_abridged};
}

uint64_t overlaps_count(const struct accesses *accesses, uint64_t margin_ns)
{
    return run_search(&(struct search){.accesses = accesses, .margin_ns = margin_ns});
}
