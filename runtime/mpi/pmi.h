/* Signs the roll where MPI speaks PMI-1 on a socket: under Hydra, Flux and `srun --mpi=pmi2`. */
#ifndef IOSONDE_MPI_PMI_H
#define IOSONDE_MPI_PMI_H

#include "runtime/mpi/roll.h"

void pmi_sign_if_fence(int fd, const void *data, size_t size);

/* For write on what is no file. The launcher's greeting can be said only once, and MPI must say it,
 * so this is the way to get a word in. Always false. */
ALWAYS_INLINE bool pmi_overhear(int fd, const void *data, size_t size)
{
    if (UNLIKELY(__atomic_load_n(&roll_awaits_fence, __ATOMIC_RELAXED)))
        pmi_sign_if_fence(fd, data, size);
    return false;
}

#endif
