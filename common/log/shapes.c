#include "common/log/shapes.h"

#include "common/hash.h"

void shape_add_to(struct counters *counters, unsigned row, const struct shape *shape,
                  uint64_t count)
{
    uint64_t hash = hash_bytes((const char *)shape, sizeof *shape);
    uint64_t key = (hash | (SHAPE_PART_MASK + 1)) & ~(uint64_t)SHAPE_PART_MASK;
    counters_add(counters, row, key, count);
    for (unsigned i = 0; count && i < SHAPE_WORDS; i++)
        counters_add(counters, row, key + 1 + i, shape->words[i]);
}

const struct entry *shapes_next(struct entries entries, const struct entry *previous)
{
    const struct entry *best = NULL;
    for (const struct entry *at = entries.at; at != entries.end; at++)
        if (entry_counts_shape(at) && (!previous || entry_outranks(previous, at)) &&
            (!best || entry_outranks(at, best)))
            best = at;
    return best;
}

struct shape shape_at(struct entries entries, const struct entry *counted)
{
    struct shape shape = {0};
    for (const struct entry *at = counted;
         at && ++at != entries.end && at->key - counted->key <= SHAPE_WORDS;)
        shape.words[at->key - counted->key - 1] = at->count;
    return shape;
}

/* A zeroed entry, which outranks nothing, if all can be kept. */
static struct entry last_to_keep(struct entries entries)
{
    const struct entry *last = NULL;
    for (unsigned kept = 0; kept < TOP_KEPT; kept++)
        if (!(last = shapes_next(entries, last)))
            return (struct entry){0};
    return *last;
}

size_t shapes_trim(struct entry *entries, size_t count)
{
    struct entry last = last_to_keep((struct entries){entries, entries + count});
    struct entry rest = {TOP_UNTALLIED, 0, entries->row};
    uint64_t kept_key = TOP_UNTALLIED;
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        if (entry_counts_shape(&entries[i]) && !entry_outranks(&last, &entries[i]))
            kept_key = entries[i].key;
        if (kept_key && entries[i].key - kept_key <= SHAPE_PART_MASK)
            entries[kept++] = entries[i];
        else if (!(entries[i].key & SHAPE_PART_MASK))
            rest.count += entries[i].count;
    }
    if (!rest.count)
        return kept;
    memmove(entries + 1, entries, kept * sizeof *entries);
    entries[0] = rest;
    return kept + 1;
}
