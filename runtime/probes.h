/* A program may ask, with a weak reference, whether it has a library, or a newer function of one:
 * mpi4py does so for each of MPI 4's. The loader has answered with our wrapper. */
#ifndef IOSONDE_PROBES_H
#define IOSONDE_PROBES_H

/* In every object loaded so far, makes such a reference NULL if only we have the function. */
void probes_correct(void);

#endif
