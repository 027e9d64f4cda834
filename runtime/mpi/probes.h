/* A program may ask, with a weak reference, whether its MPI has a newer function: mpi4py does so
 * for each of MPI 4's. The loader has answered with our wrapper. */
#ifndef IOSONDE_MPI_PROBES_H
#define IOSONDE_MPI_PROBES_H

/* In every object loaded so far, makes such a reference NULL if only we have the function. */
void probes_correct(void);

#endif
