/* What a traced call consists of, in a running process and in a log alike. */
#ifndef IOSONDE_TRACE_KINDS_H
#define IOSONDE_TRACE_KINDS_H

#include "common/base.h"

/* A signature is "FUNCTION K:result K:NAME ...", where each K is one of these letters. A value
 * that is no parameter of the function has + in place of the colon. */
enum value_kind {
    VALUE_NONE = '-',
    VALUE_SIGNED = 's',
    VALUE_UNSIGNED = 'u',
    VALUE_OCTAL = 'o',
    VALUE_REAL = 'r', /* the bits of a double */
    VALUE_POINTER = 'p',
    VALUE_NAMED = 'n',  /* a constant, or flags, with a table of names */
    VALUE_HANDLE = 'h', /* a library's handle, with a table of the predefined ones */
    VALUE_TEXT = 't',
    VALUE_LIST = 'l', /* of signed numbers */
    /* These three stand for the call's own file. */
    VALUE_FILE_NUMBER = 'S',
    VALUE_FILE_POINTER = 'P',
    VALUE_FILE_TEXT = 'T',
};

#define VALUE_KINDS "-suorpnhtlSPT"

enum {
    MAX_VALUES = 19, /* the result and the arguments */
    MAX_IDENTIFIER_SIZE = 100,
    MAX_TEXT_SIZE = 4096,
    MAX_LIST_ITEMS = 512,
};

/* As the size of a text or a list: it was NULL. As an octal mode: none was given. */
#define ABSENT UINT64_MAX

/* For a call that has no single place in its file. */
#define NO_OFFSET UINT64_MAX

static inline bool kind_is_text(char kind)
{
    return kind == VALUE_TEXT || kind == VALUE_FILE_TEXT;
}

static inline bool kind_has_payload(char kind)
{
    return kind_is_text(kind) || kind == VALUE_LIST;
}

static inline bool kind_has_table(char kind)
{
    return kind == VALUE_NAMED || kind == VALUE_HANDLE;
}

/* The bytes that hold a text or list of that size. A longer one keeps its size, but is cut. */
static inline size_t payload_size(char kind, uint64_t size)
{
    if (size == ABSENT)
        return 0;
    return kind == VALUE_LIST ? min_u64(size, MAX_LIST_ITEMS) * sizeof(int64_t)
                              : min_u64(size, MAX_TEXT_SIZE);
}

enum movement { MOVED_NOTHING, MOVED_READ, MOVED_WRITTEN, MOVED_OTHERWISE };

#endif
