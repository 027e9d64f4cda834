/* What must lie between two ranks' accesses to the same bytes, for them not to conflict. */
#ifndef IOSONDE_SEMANTICS_H
#define IOSONDE_SEMANTICS_H

enum semantics {
    SEMANTICS_COMMIT,  /* a sync or close by the earlier rank */
    SEMANTICS_SESSION, /* a close by the earlier rank, and then an open by the later */
    SEMANTICS_NONE,    /* nothing is enough */
    SEMANTICS_COUNT
};

static inline const char *semantics_name(enum semantics semantics)
{
    return (const char *const[SEMANTICS_COUNT]){"commit", "session", "none"}[semantics];
}

#endif
