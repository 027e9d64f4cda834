/* The runtime's side of common/witness.h. Outside `iosonde doctor` it does nothing. */
#ifndef IOSONDE_RUNTIME_WITNESS_H
#define IOSONDE_RUNTIME_WITNESS_H

#include <stdbool.h>

/* Each keeps errno. */
void witness_init(bool has_succeeded, bool is_known_mpi);
void witness_finalize(void);

#endif
