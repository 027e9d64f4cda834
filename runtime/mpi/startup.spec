# The start and end of MPI. Fortran bindings enter at either name, so both are wrapped.
missing MPI_GENERAL_ERROR
include "runtime/mpi/job.h"
include "runtime/trace_control.h"
include "runtime/witness.h"

stack lower

kind init
    mode   unmeasured
    before mpi_job_before_init()
    after  mpi_job_after_init(result), witness_init(result == MPI_OK, mpi.abi)
    int {,P}MPI_Init(int *count, char ***words);
    int {,P}MPI_Init_thread(int *count, char ***words, int required, int *provided);

# MPICH puts off most of its start until a session's first communicator.
kind session_init
    mode   unmeasured
    before mpi_job_before_session_init()
    after  mpi_job_after_session_init()
    int {,P}MPI_Session_init(mpi_handle info, mpi_handle errhandler, void *session);
    int {,P}MPI_Comm_create_from_group(mpi_handle group, const char *tag, mpi_handle info, mpi_handle errhandler, void *comm);

kind finalize
    mode  unmeasured
    after mpi_job_after_finalize(), witness_finalize()
    int {,P}MPI_Finalize(void);

kind control
    stack
    mode   unmeasured
    before trace_control(level)
    int {,P}MPI_Pcontrol(int level, ... void *extra);
