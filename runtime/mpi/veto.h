/* A rank with REDUCE=0 sends no message, so the others would wait for it for ever. It tells those
 * on its node with a file in the spool directory. MPI_Init is the barrier between the two steps. */
#ifndef IOSONDE_MPI_VETO_H
#define IOSONDE_MPI_VETO_H

#include <stdbool.h>

/* Before MPI_Init. */
void veto_cast(void);

/* After it. */
bool veto_was_cast(void);

/* After MPI_Finalize, which every rank has then reached. */
void veto_withdraw(void);

#endif
