#include "common/log/huffman.h"

#include <string.h>

enum { END_OF_BLOCK = 256, FIRST_LENGTH = 257, SYMBOLS = 285, LENGTH_SYMBOLS = 19 };
enum { FEW_ZEROES = 17, MANY_ZEROES = 18, MOST_ZEROES = 138 };
enum { STORED_BLOCK = 0, CODED_BLOCK = 2 << 1, BLOCK_TYPE_BITS = 3 };
enum { WORD = 8, LONGEST_RUN = 256, SHORTEST_CODED = 48 };

/* Four codes and a part of a byte then fit a word. */
enum { LONGEST_CODE = 14, LONGEST_LENGTH_CODE = 7 };

struct code {
    uint16_t bits, size;
};

struct node {
    uint32_t weight;
    uint16_t symbol, parent; /* once the tree stands, `parent` becomes the depth */
};

struct token {
    uint16_t symbol, extra, extra_size;
};

struct scratch {
    uint32_t counts[SYMBOLS];
    struct code codes[SYMBOLS + 1]; /* the last is that of the one distance */
    struct node nodes[2 * SYMBOLS];
    struct token tokens[SYMBOLS + 1];
};

_Static_assert(sizeof(struct scratch) <= HUFFMAN_SCRATCH_SIZE, "the caller gives that much");

ALWAYS_INLINE void add_bits(struct bit_writer *out, uint64_t bits, unsigned count)
{
    out->bits |= bits << out->count;
    out->count += count;
}

ALWAYS_INLINE void write_whole_bytes(struct bit_writer *out)
{
    memcpy(out->at, &out->bits, sizeof out->bits);
    out->at += out->count / 8;
    out->bits >>= out->count & ~7U;
    out->count %= 8;
}

ALWAYS_INLINE void put_bits(struct bit_writer *out, uint64_t bits, unsigned count)
{
    add_bits(out, bits, count);
    write_whole_bytes(out);
}

/* ---- Making a code */

/* A radix sort: the weights of a column's bytes come in no order that a branch could learn. */
static void sort_by_weight(struct node *nodes, struct node *spare, unsigned count, uint32_t largest)
{
    enum { DIGIT_BITS = 5, DIGITS = 1 << DIGIT_BITS };
    for (unsigned shift = 0; shift < 32 && largest >> shift; shift += DIGIT_BITS) {
        uint16_t starts[DIGITS + 1] = {0};
        for (unsigned i = 0; i < count; i++)
            starts[(nodes[i].weight >> shift) % DIGITS + 1]++;
        for (unsigned digit = 1; digit < DIGITS; digit++)
            starts[digit] += starts[digit - 1];
        for (unsigned i = 0; i < count; i++)
            spare[starts[(nodes[i].weight >> shift) % DIGITS]++] = nodes[i];
        memcpy(nodes, spare, count * sizeof *nodes);
    }
}

/* The sorted leaves come first, and the nodes that join them follow in order of weight. Returns the
 * greatest depth. */
static unsigned find_depths(struct node *nodes, unsigned leaves)
{
    unsigned leaf = 0, joint = leaves, root = 2 * leaves - 2;
    for (unsigned made = leaves; made <= root; made++) {
        nodes[made].weight = 0;
        for (unsigned child = 0; child < 2; child++) {
            bool takes_leaf =
                leaf < leaves && (joint == made || nodes[leaf].weight <= nodes[joint].weight);
            struct node *lightest = &nodes[takes_leaf ? leaf++ : joint++];
            lightest->parent = (uint16_t)made;
            nodes[made].weight += lightest->weight;
        }
    }
    nodes[root].parent = 0;
    for (unsigned i = root; i--;)
        nodes[i].parent = nodes[nodes[i].parent].parent + 1;
    return nodes[0].parent;
}

static uint16_t reversed(unsigned bits, unsigned size)
{
    bits = __builtin_bswap16((uint16_t)bits);
    bits = (bits & 0x0f0f) << 4 | (bits >> 4 & 0x0f0f);
    bits = (bits & 0x3333) << 2 | (bits >> 2 & 0x3333);
    bits = (bits & 0x5555) << 1 | (bits >> 1 & 0x5555);
    return (uint16_t)(bits >> (16 - size));
}

static void assign_bits(struct code *codes, unsigned symbols)
{
    unsigned of_size[LONGEST_CODE + 1] = {0}, next[LONGEST_CODE + 1] = {0};
    for (unsigned symbol = 0; symbol < symbols; symbol++)
        of_size[codes[symbol].size]++;
    for (unsigned size = 2; size <= LONGEST_CODE; size++)
        next[size] = (next[size - 1] + of_size[size - 1]) << 1;
    for (struct code *code = codes; code != codes + symbols; code++)
        if (code->size)
            code->bits = reversed(next[code->size]++, code->size);
}

/* At least two symbols must occur. `codes` starts zeroed. */
static void make_code(struct code *codes, const uint32_t *counts, unsigned symbols,
                      unsigned longest, struct node *nodes)
{
    unsigned leaves = 0;
    uint32_t all_bits = 0;
    for (unsigned symbol = 0; symbol < symbols; symbol++) {
        nodes[leaves] = (struct node){counts[symbol], (uint16_t)symbol, 0};
        leaves += counts[symbol] != 0;
        all_bits |= counts[symbol];
    }
    sort_by_weight(nodes, nodes + SYMBOLS, leaves, all_bits);
    while (find_depths(nodes, leaves) > longest) /* more even weights give a flatter tree */
        for (unsigned i = 0; i < leaves; i++)
            nodes[i].weight = nodes[i].weight / 4 + 1;
    for (unsigned i = 0; i < leaves; i++)
        codes[nodes[i].symbol].size = nodes[i].parent;
    assign_bits(codes, symbols);
}

/* ---- Describing it */

/* Takes one code's size, or a run of unused codes. */
static struct token take_sizes(const struct code *codes, unsigned *at, unsigned count)
{
    unsigned zeroes = 0;
    while (zeroes < MOST_ZEROES && *at + zeroes < count && !codes[*at + zeroes].size)
        zeroes++;
    if (zeroes < 3)
        return (struct token){codes[(*at)++].size, 0, 0};
    *at += zeroes;
    return zeroes < 11 ? (struct token){FEW_ZEROES, (uint16_t)(zeroes - 3), 3}
                       : (struct token){MANY_ZEROES, (uint16_t)(zeroes - 11), 7};
}

ALWAYS_INLINE void put_token(struct bit_writer *out, const struct code *codes, struct token token)
{
    add_bits(out, codes[token.symbol].bits, codes[token.symbol].size);
    put_bits(out, token.extra, token.extra_size);
}

static void put_header(struct bit_writer *out, struct scratch *scratch)
{
    static const uint8_t order[] = {16, 17, 18, 0, 8,  7, 9,  6, 10, 5,
                                    11, 4,  12, 3, 13, 2, 14, 1, 15};
    struct token *tokens = scratch->tokens;
    struct code size_codes[LENGTH_SYMBOLS] = {0};
    uint32_t counts[LENGTH_SYMBOLS] = {0};
    unsigned count = 0;
    for (unsigned at = 0; at < SYMBOLS + 1; count++) {
        tokens[count] = take_sizes(scratch->codes, &at, SYMBOLS + 1);
        counts[tokens[count].symbol]++;
    }
    make_code(size_codes, counts, LENGTH_SYMBOLS, LONGEST_LENGTH_CODE, scratch->nodes);
    put_bits(out, CODED_BLOCK, BLOCK_TYPE_BITS);
    put_bits(out, SYMBOLS - FIRST_LENGTH, 5);
    put_bits(out, 0, 5); /* distances, less one */
    put_bits(out, LENGTH_SYMBOLS - 4, 4);
    for (unsigned i = 0; i < LENGTH_SYMBOLS; i++)
        put_bits(out, size_codes[order[i]].size, 3);
    for (unsigned i = 0; i < count; i++)
        put_token(out, size_codes, tokens[i]);
}

/* ---- The bytes. They are taken a word at a time, so a run is whole words. */

ALWAYS_INLINE uint64_t word_at(const uint8_t *at)
{
    uint64_t word;
    memcpy(&word, at, sizeof word);
    return word;
}

/* How many bytes repeat the one before `at`. */
ALWAYS_INLINE unsigned run_at(const uint8_t *at, const uint8_t *end)
{
    unsigned run = 0;
    while (run < LONGEST_RUN && end - (at + run) >= WORD &&
           word_at(at + run) == word_at(at + run - 1))
        run += WORD;
    return run;
}

/* The extra bits end with the distance's code, which is one 0. */
static struct token run_token(unsigned run)
{
    unsigned length = run - 3, extra_size = length < 8 ? 0 : 29 - (unsigned)__builtin_clz(length);
    return (struct token){(uint16_t)(FIRST_LENGTH + 4 * extra_size + (length >> extra_size)),
                          (uint16_t)(length % BIT(extra_size)), (uint16_t)(extra_size + 1)};
}

static void count_symbols(uint32_t *counts, const uint8_t *at, const uint8_t *end)
{
    for (counts[*at++]++; end - at >= WORD;) {
        unsigned run = run_at(at, end);
        uint64_t word = word_at(at);
        at += run ? run : WORD;
        if (run) {
            counts[run_token(run).symbol]++;
            continue;
        }
#pragma GCC unroll 8
        for (unsigned i = 0; i < WORD; i++)
            counts[(uint8_t)(word >> 8 * i)]++;
    }
    while (at != end)
        counts[*at++]++;
}

ALWAYS_INLINE void put_word(struct bit_writer *out, const struct code *codes, uint64_t word)
{
    uint64_t bits[2] = {0};
    unsigned sizes[2] = {0};
#pragma GCC unroll 8
    for (unsigned i = 0; i < WORD; i++) {
        struct code code = codes[(uint8_t)(word >> 8 * i)];
        bits[i / 4] |= (uint64_t)code.bits << sizes[i / 4];
        sizes[i / 4] += code.size;
    }
    put_bits(out, bits[0], sizes[0]);
    put_bits(out, bits[1], sizes[1]);
}

static void put_symbols(struct bit_writer *given, const struct code *codes, const uint8_t *at,
                        const uint8_t *end)
{
    struct bit_writer out = *given; /* in registers */
    for (put_token(&out, codes, (struct token){.symbol = *at++}); end - at >= WORD;) {
        unsigned run = run_at(at, end);
        if (run)
            put_token(&out, codes, run_token(run));
        else
            put_word(&out, codes, word_at(at));
        at += run ? run : WORD;
    }
    while (at != end)
        put_token(&out, codes, (struct token){.symbol = *at++});
    put_token(&out, codes, (struct token){.symbol = END_OF_BLOCK});
    *given = out;
}

static void put_stored(struct bit_writer *out, const char *data, size_t size)
{
    put_bits(out, STORED_BLOCK, BLOCK_TYPE_BITS);
    put_bits(out, 0, -out->count % 8);
    put_bits(out, size | (~size & UINT16_MAX) << 16, 32);
    out->at = mempcpy(out->at, data, size);
}

void huffman_put_block(struct bit_writer *out, const char *data, size_t size, void *memory)
{
    if (size < SHORTEST_CODED) {
        if (size)
            put_stored(out, data, size);
        return;
    }
    const uint8_t *bytes = (const uint8_t *)data;
    struct scratch *scratch = memset(memory, 0, offsetof(struct scratch, nodes));
    scratch->counts[END_OF_BLOCK] = scratch->codes[SYMBOLS].size = 1;
    count_symbols(scratch->counts, bytes, bytes + size);
    make_code(scratch->codes, scratch->counts, SYMBOLS, LONGEST_CODE, scratch->nodes);
    put_header(out, scratch);
    put_symbols(out, scratch->codes, bytes, bytes + size);
}

char *huffman_finish(struct bit_writer *out)
{
    if (out->count)
        put_stored(out, "", 0);
    return out->at;
}
