#include "common/log/varint.h"
#include "common/log/schema.h"
#include "test/unit/tap.h"

enum { ROUNDS = 100000 };

static bool survives(uint64_t value)
{
    char bytes[VARINT_MAX_SIZE] = {0};
    size_t size = (size_t)(varint_put(bytes, value) - bytes);
    struct cursor whole = cursor_over(bytes, size), cut = cursor_over(bytes, size - 1);
    varint_get(&cut);
    return varint_get(&whole) == value && !cursor_has_more(&whole) && cut.failed &&
           unzigzag(zigzag(value)) == value;
}

/* On any bytes, sound or not. */
static bool both_ways_agree(void)
{
    char bytes[16] = {0};
    for (size_t i = 0; i < sizeof bytes; i++)
        bytes[i] = (char)random_word();
    struct cursor a = cursor_over(bytes, random_below(sizeof bytes)), b = a;
    return varint_get(&a) == varint_get_any(&b) && a.at == b.at && a.failed == b.failed;
}

static bool is_in_its_range(uint64_t size)
{
    static const uint64_t ends[] = {100,     1024,     10240,     102400,    1048576,
                                    4194304, 10485760, 104857600, 1073741824};
    unsigned bucket = 0;
    while (bucket < COUNT_OF(ends) && size > ends[bucket])
        bucket++;
    return size_bucket(size) == bucket &&
           (bucket == COUNT_OF(ends) ||
            (size_bucket(ends[bucket]) == bucket && size_bucket(ends[bucket] + 1) == bucket + 1));
}

int main(void)
{
    bool all_survive = survives(0) && survives(UINT64_MAX), all_in_range = true;
    for (int round = 0; round < ROUNDS; round++) {
        all_survive &= survives(random_magnitude());
        all_in_range &= is_in_its_range(random_magnitude());
    }
    ok(all_survive, "a varint decodes to its value, and a cut one fails");
    ok(always(ROUNDS, both_ways_agree), "the decoder without branches agrees");
    ok(all_in_range, "a size falls in Darshan's range");
    return done_testing();
}
