# The start and end of MPI. Fortran bindings enter at either name, so both are wrapped.
missing MPI_GENERAL_ERROR
include "runtime/mpi/job.h"

kind init
    mode   unmeasured
    before mpi_job_before_init()
    after  mpi_job_after_init(result)
    int {,P}MPI_Init(int *count, char ***words);
    int {,P}MPI_Init_thread(int *count, char ***words, int required, int *provided);

kind session_init
    mode  unmeasured
    after mpi_job_after_session_init(result)
    int {,P}MPI_Session_init(mpi_handle info, mpi_handle errhandler, void *session);

kind finalize
    mode  unmeasured
    after mpi_job_after_finalize()
    int {,P}MPI_Finalize(void);
