/* Variable-length integers: seven bits a byte, lowest first. */
#ifndef IOSONDE_VARINT_H
#define IOSONDE_VARINT_H

#include <endian.h>
#include <string.h>

#include "common/base.h"

enum { VARINT_MAX_SIZE = 10 };

/* Reads untrusted bytes. After an overrun `failed` stays set and reads give zero. */
struct cursor {
    const char *at, *end;
    bool failed;
};

static inline struct cursor cursor_over(const char *data, size_t size)
{
    return (struct cursor){data, data ? data + size : NULL, false};
}

static inline bool cursor_has_more(const struct cursor *cursor)
{
    return !cursor->failed && cursor->at != cursor->end;
}

/* The next `size` bytes, or NULL. */
static inline const char *cursor_take(struct cursor *cursor, uint64_t size)
{
    if (size > (uint64_t)(cursor->end - cursor->at)) {
        cursor->failed = true;
        return NULL;
    }
    cursor->at += size;
    return cursor->at - size;
}

static inline char *varint_put(char *out, uint64_t value)
{
    for (; value >= 0x80; value >>= 7)
        *out++ = (char)(value | 0x80);
    *out++ = (char)value;
    return out;
}

static inline uint64_t varint_get(struct cursor *cursor)
{
    if (LIKELY(cursor->at != cursor->end && !(*cursor->at & 0x80)))
        return (uint64_t)*cursor->at++;
    uint64_t value = 0;
    for (unsigned shift = 0; shift < 64 && cursor->at != cursor->end; shift += 7) {
        unsigned char byte = (unsigned char)*cursor->at++;
        value |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80)
            return value;
    }
    cursor->failed = true;
    return 0;
}

/* The same, for numbers whose size is hard to predict: up to four bytes take no branch on it. */
ALWAYS_INLINE uint64_t varint_get_any(struct cursor *cursor)
{
    uint32_t word = UINT32_MAX;
    if (LIKELY(cursor->end - cursor->at >= (ptrdiff_t)sizeof word))
        memcpy(&word, cursor->at, sizeof word);
    word = le32toh(word);
    uint32_t ends = ~word & 0x80808080;
    if (UNLIKELY(!ends))
        return varint_get(cursor);
    cursor->at += __builtin_ctz(ends) / 8 + 1;
    word &= ends ^ (ends - 1);
    word = (word & 0x007f007f) | (word & 0x7f007f00) >> 1;
    return (word & 0x3fff) | (word & 0x3fff0000) >> 2;
}

/* Maps a difference of either sign to a small number, and back. */
static inline uint64_t zigzag(uint64_t difference)
{
    return difference << 1 ^ -(difference >> 63);
}

static inline uint64_t unzigzag(uint64_t coded)
{
    return coded >> 1 ^ -(coded & 1);
}

#endif
