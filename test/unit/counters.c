/* Merging and coding of counters, and the spread over ranks. */
#include "model.h"

enum { TRIALS = 300, MOST_PARTS = 12, MOST_RANKS = 200 };

static struct buffer bytes;

static const struct module *random_module(void)
{
    return &the_schema()->modules[random_below(the_schema()->module_count)];
}

static bool merge_through_coding(struct counters *into, struct counters *from)
{
    bytes.size = 0;
    uint64_t time_base = counters_encode(from, &bytes);
    struct cursor in = cursor_over(bytes.data, bytes.size);
    return counters_add_encoded(into, &in, time_base) && !cursor_has_more(&in);
}

static bool survives_coding(void)
{
    static struct counters original, copy;
    struct model model = {0};
    counters_start(&original, random_module());
    counters_start(&copy, original.module);
    add_random(&original, &model, 1 << random_below(13));
    return merge_through_coding(&copy, &original) && matches_model(&copy, &model) &&
           matches_model(&original, &model);
}

static bool is_refused_when_cut(void)
{
    static struct counters counters;
    struct model model = {0};
    counters_start(&counters, random_module());
    add_random(&counters, &model, 30);
    bytes.size = 0;
    counters_encode(&counters, &bytes);
    struct cursor in = cursor_over(bytes.data, random_below(bytes.size));
    return !counters_add_encoded(&counters, &in, 0);
}

/* Merges random pairs until one part is left. */
static bool merges_in_any_order(void)
{
    static struct counters storage[MOST_PARTS];
    struct counters *parts[MOST_PARTS];
    struct model model = {0};
    const struct module *module = random_module();
    bool is_sound = true;
    for (size_t i = 0; i < MOST_PARTS; i++) {
        counters_start(parts[i] = &storage[i], module);
        add_random(parts[i], &model, random_below(100));
    }
    for (size_t left = MOST_PARTS - 1; left; left--) {
        size_t chosen = random_below(left + 1);
        struct counters *from = parts[chosen];
        parts[chosen] = parts[left];
        is_sound &= merge_through_coding(parts[random_below(left)], from);
    }
    return is_sound && matches_model(parts[0], &model);
}

/* Each part has its own four favourites, so the commonest value overall leads in none of them. */
static bool finds_the_commonest(void)
{
    enum { COMMON = 4096, EACH = 50 };
    static struct counters part, whole;
    const struct module *module = schema_module(the_schema(), "POSIX");
    unsigned row = module_row(module, "ACCESS");
    uint64_t calls = 0;
    counters_start(&whole, module);
    for (unsigned i = 0; i < MOST_PARTS; i++) {
        counters_start(&part, module);
        counters_add(&part, row, COMMON, EACH);
        calls += EACH;
        for (unsigned other = 0; other < 300; other++) {
            uint64_t count = other < 4 ? 2 * EACH : 1 + random_below(3);
            counters_add(&part, row, COMMON + 1 + random_below(1 << 30), count);
            calls += count;
        }
        merge_through_coding(&whole, &part);
    }
    struct entries entries = counters_entries(&whole, row);
    struct entry best = {0};
    for (const struct entry *at = entries.at; at != entries.end; at++) {
        calls -= at->count;
        best = at->key != TOP_UNTALLIED && entry_outranks(at, &best) ? *at : best;
    }
    return !calls && entries.end - entries.at == TOP_KEPT + 1 && best.key == COMMON &&
           best.count == EACH * MOST_PARTS;
}

static struct spread spread_of(const struct rank_share *shares, size_t count)
{
    if (count == 1)
        return spread_of_rank(*shares);
    size_t cut = 1 + random_below(count - 1), first = random_below(2);
    struct spread halves[] = {spread_of(shares, cut), spread_of(shares + cut, count - cut)};
    spread_merge(&halves[first], &halves[!first]);
    return halves[first];
}

/* The bytes are large and nearly equal, where a sum of squares would cancel. */
static bool spreads_as_the_naive_way(void)
{
    struct rank_share shares[MOST_RANKS];
    size_t count = 1 + random_below(MOST_RANKS);
    for (size_t i = 0; i < count; i++)
        shares[i] = (struct rank_share){i, random_below(50), (1ULL << 36) + random_below(4096)};
    struct spread spread = spread_of(shares, count), copy;
    bytes.size = 0;
    spread_encode(&spread, &bytes);
    struct cursor in = cursor_over(bytes.data, bytes.size);
    return spread_decode(&copy, &in) && is_spread_of(&copy, shares, count);
}

int main(void)
{
    ok(always(TRIALS, survives_coding), "counters survive coding");
    ok(always(TRIALS, is_refused_when_cut), "a cut encoding is refused");
    ok(always(TRIALS, merges_in_any_order), "order and grouping do not change a merge");
    ok(always(20, finds_the_commonest), "a top list keeps the commonest value, and every call");
    ok(always(TRIALS, spreads_as_the_naive_way),
       "a spread has the extremes and variance of its ranks");
    return done_testing();
}
