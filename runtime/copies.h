/* Finds the copy of a library that a caller would have got without us. A process may hold several,
 * each loaded privately, as Python's extensions are. A spec asks for this with `copies NAME`; its
 * hooks then have `copy`, and the library's calls to its own API pass through uncounted. */
#ifndef IOSONDE_COPIES_H
#define IOSONDE_COPIES_H

#include "common/layers.h"
#include "runtime/next.h"

/* It stays loaded, and so does this. */
struct library_copy {
    struct library_copy *next;
    void *handle;
    const void *anchor;
    bool is_global;  /* then another tool may stand between it and us */
    unsigned number; /* from 0, for each library */
    void *data;      /* the module's own */
    void *addresses[];
};

/* A loaded object that has called one of the library's functions. */
struct library_caller {
    uintptr_t start, size;     /* the size is 0 once it is unloaded */
    struct library_copy *copy; /* NULL if its own dependencies have none */
    bool is_library;           /* it is that copy itself */
    const struct library *library;
    struct library_caller *next;
};

struct library {
    const char *anchor; /* a function that every version has, and that we do not wrap */
    const char *names;  /* of the wrapped functions, as in a function_table */
    unsigned count;
    enum layer layer;
    struct library_copy *copies;
};

/* Each thread's last caller that had a copy. */
#define LIBRARY(name, anchor, names, count, layer)                  \
    static struct library name = {anchor, names, count, layer, 0};  \
    static _Thread_local const struct library_caller *name##_caller \
        __attribute__((tls_model("initial-exec")))

struct binding {
    struct library_copy *copy; /* NULL if none is loaded */
    bool is_own_call;
};

/* NULL if none is loaded. Keeps errno. */
struct library_copy *library_any_copy(struct library *library);

struct binding library_bind_slowly(struct library *library, const struct library_caller **last,
                                   uintptr_t from);

/* `from` is the wrapper's return address. Keeps errno. */
ALWAYS_INLINE struct binding library_bind(struct library *library,
                                          const struct library_caller **last, const void *from)
{
    const struct library_caller *caller = *last;
    if (LIKELY(caller) &&
        LIKELY((uintptr_t)from - caller->start < __atomic_load_n(&caller->size, __ATOMIC_RELAXED)))
        return (struct binding){caller->copy, caller->is_library};
    return library_bind_slowly(library, last, (uintptr_t)from);
}

void *library_fill_slot(const struct library *library, struct library_copy *copy, unsigned slot);

ALWAYS_INLINE void *library_function(const struct library *library, struct library_copy *copy,
                                     unsigned slot)
{
    void *address = LIKELY(copy) ? __atomic_load_n(&copy->addresses[slot], __ATOMIC_RELAXED) : NULL;
    return LIKELY(address) ? address : library_fill_slot(library, copy, slot);
}

/* For a hook's own queries: the copy's function, past every wrapper. NULL if it has none. */
void *library_symbol(const struct library_copy *copy, const char *name);

/* The module's data for this copy: `size` zeroed bytes that `fill` completes when they are first
 * needed. Threads may race to fill, and one result is kept. NULL without memory. Keeps errno. */
void *library_make_data(struct library_copy *copy, size_t size,
                        void fill(void *data, const struct library_copy *copy));

ALWAYS_INLINE void *library_data(struct library_copy *copy, size_t size,
                                 void fill(void *data, const struct library_copy *copy))
{
    void *data = __atomic_load_n(&copy->data, __ATOMIC_ACQUIRE);
    return LIKELY(data) ? data : library_make_data(copy, size, fill);
}

/* After dlclose, since another object may be loaded at the same address. */
void library_forget_unloaded(void);

#endif
