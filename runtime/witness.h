/* The runtime's side of common/witness.h. Outside `iosonde doctor` it does nothing. */
#ifndef IOSONDE_RUNTIME_WITNESS_H
#define IOSONDE_RUNTIME_WITNESS_H

/* Each keeps errno. */
void witness_init(int result);
void witness_finalize(void);

#endif
