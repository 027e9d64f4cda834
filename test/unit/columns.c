/* zlib is the judge of our own deflate blocks. */
#include <string.h>

#include "common/log/codec.h"
#include "test/unit/tap.h"

enum { ROUNDS = 3000, COLUMNS = 4, LARGEST = 1 << 17 };
enum style { NOISE, FEW_VALUES, RUNS, CONSTANT, SKEWED, STYLES };

static char data[COLUMNS * LARGEST], unpacked[sizeof data];

/* Halving counts make the deepest tree, which must be cut to deflate's limit. */
static char next_byte(enum style style, char last)
{
    switch (style) {
    case NOISE:
        return (char)random_below(256);
    case FEW_VALUES:
        return (char)(200 + random_below(3));
    case RUNS:
        return random_below(90) ? last : (char)random_below(256);
    case SKEWED:
        return (char)(7 * __builtin_ctzll(random_below(UINT64_MAX) | 1ULL << 30));
    default:
        return last;
    }
}

static size_t fill_column(char *column, enum style style, size_t largest)
{
    size_t size = random_below(largest);
    char last = (char)random_below(256);
    for (size_t i = 0; i < size; i++)
        column[i] = last = next_byte(style, last);
    return size;
}

/* Returns the packed size, or SIZE_MAX if the data does not come back. */
static size_t round_trip(const size_t ends[COLUMNS])
{
    static struct buffer out, workspace;
    struct error error;
    size_t size = ends[COLUMNS - 1];
    out.size = 0;
    enum codec codec = codec_compress_columns(data, ends, COLUMNS, &out, &workspace);
    bool is_same = codec_expand(codec, out.data, out.size, unpacked, size, &workspace, &error) &&
                   !memcmp(data, unpacked, size);
    return is_same && out.size <= size ? out.size : SIZE_MAX;
}

static bool random_columns_survive(void)
{
    size_t ends[COLUMNS], size = 0;
    size_t largest = random_below(50) ? (size_t)1 << random_below(12) : LARGEST;
    for (unsigned column = 0; column < COLUMNS; column++)
        ends[column] = size += fill_column(data + size, random_below(STYLES), largest);
    return round_trip(ends) != SIZE_MAX;
}

static bool packs_within(enum style style, double bits_a_byte)
{
    for (size_t i = 0; i < LARGEST; i++)
        data[i] = next_byte(style, 'x');
    return round_trip((size_t[]){LARGEST, LARGEST, LARGEST, LARGEST}) < LARGEST * bits_a_byte / 8;
}

int main(void)
{
    ok(always(ROUNDS, random_columns_survive), "zlib unpacks columns of any size and kind");
    ok(packs_within(SKEWED, 2.05), "bytes with two bits of entropy take two bits");
    ok(packs_within(CONSTANT, 0.04), "a run takes next to nothing");
    return done_testing();
}
