/* The roll call, by which ranks learn whether all of them will take part in the reduction.
 *
 * A rank that lacks the library would never answer a message, and its program might receive it. So
 * a willing rank first signs: it adds a key to the launcher's store, just ahead of the fence with
 * which MPI_Init publishes MPI's own. Afterwards each rank looks up its neighbours in a tree, and
 * talks only to those that signed. Both ends of an edge see the same, so nothing waits in vain.
 * pmi.h, pmix.h and marks.h are the ways to sign. */
#ifndef IOSONDE_MPI_ROLL_H
#define IOSONDE_MPI_ROLL_H

#include "common/base.h"

enum { ROLL_KEY_SIZE = 64, ROLL_MAX_NEIGHBOURS = 32 };

extern bool roll_awaits_fence;

/* Around each call in which MPI may start. If a session comes first, MPI_Init may have no fence. */
static inline void roll_await_fence(bool awaits)
{
    __atomic_store_n(&roll_awaits_fence, awaits, __ATOMIC_RELAXED);
}

/* Before MPI starts, in case no fence will be seen. */
void roll_sign_by_mark(void);

/* Whether this fence is the one to sign before. All ranks meet it, so no other way counts then. */
bool roll_take_fence(void);

/* A build that could not read this one's messages has other keys. */
const char *roll_key(char key[ROLL_KEY_SIZE], int rank);

/* This rank has signed, and can look up the others in that way. */
void roll_note_signed(bool (*has_signed)(int rank));

/* After MPI_Init, for a rank that has not signed: assumes that all are willing. */
void roll_trust_unless_signed(void);

bool roll_is_signed(void);

/* These two are for a rank that has signed, before its MPI_Init returns. The first tells rank 0
 * whether all have. The second copies rank 0's `news` to those that it can reach. */
bool roll_gather(int rank, int ranks);
void roll_spread(void *news, size_t size);

#endif
