/* The life of an MPI job: from MPI_Init to the log. */
#ifndef IOSONDE_MPI_JOB_H
#define IOSONDE_MPI_JOB_H

#include "runtime/mpi/library.h"

void mpi_job_before_init(void);
void mpi_job_after_init(int result);
void mpi_job_before_session_init(void);
void mpi_job_after_session_init(void);
void mpi_job_after_finalize(void);

#endif
