/* Signs the roll where MPI speaks PMI-1 on a socket: under Hydra, Flux and `srun --mpi=pmi2`. */
#ifndef IOSONDE_MPI_PMI_H
#define IOSONDE_MPI_PMI_H

#include "runtime/mpi/library.h"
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

/* Over UCX's TCP, MPICH 4.0's MPI_Finalize closes its connections and then answers nobody. A rank
 * that is still receiving lets a faster one get that far, and then waits for ever. So after our
 * last message, all ranks part at the launcher's fence, where MPI stands still. */
bool pmi_parting_is_needed(void);
void pmi_part(mpi_handle comm, int rank, int ranks);

#endif
