# Every MPI_File_ call, but for the two that only convert a handle for Fortran. Fortran bindings
# enter at either name, so both are wrapped, and the outer one counts.
layer mpiio
missing MPI_GENERAL_ERROR
include "modules/mpiio/mpiio.h"
traced_prefix PMPI_ MPI_

show file,path,closed file
show mpi_handle handle mpi_handles = mpi_clean(@)
show mode named mpi_access_modes
show whence named mpi_seek_origins

# Each call with an int count, and with MPI-4's large one.
family C, COUNT = , int | _c, int64_t
family POINTER, POSITION = , OWN_POSITION | _shared, SHARED_POSITION
family TOGETHER, JOINT_POSITION = all, OWN_POSITION | ordered, SHARED_POSITION
family OP, DIRECTION = read, READING | write, WRITING

kind file_call
    only_if mpi.abi && !call_is_inside(call, LAYER_MPIIO)
    error   mpi_error_class(result)

kind open like file_call
    after mpiio_open(call, comm, path, mode, info, opened)
    int {,P}MPI_File_open(mpi_handle comm, const char *path, int mode, mpi_handle info, void **opened);

kind close like file_call
    state  struct open_file
    before mpiio_before_close(state, closed)
    after  mpiio_close(call, state)
    int {,P}MPI_File_close(void **closed);

kind delete like file_call
    after mpiio_delete(call, path)
    int {,P}MPI_File_delete(const char *path, mpi_handle info);

kind access like file_call
    state  struct access
    before mpiio_locate(call, state, file, offset)
    let    offset = OWN_POSITION

kind transfer like access
    before mpiio_locate(call, state, file, offset), status = mpiio_own_status(status, &state->status)
    after  mpiio_transfer(call, file, direction, style, status, state)
    let    style = STYLE_INDEPENDENT
    int {,P}MPI_File_${OP}${POINTER}${C}(void *file, void *buffer, ${COUNT} count, mpi_handle type, void *status); \
        direction = ${DIRECTION}; offset = ${POSITION}
    int {,P}MPI_File_${OP}_at${C}(void *file, int64_t offset, void *buffer, ${COUNT} count, mpi_handle type, void *status); \
        direction = ${DIRECTION}
    int {,P}MPI_File_${OP}_${TOGETHER}${C}(void *file, void *buffer, ${COUNT} count, mpi_handle type, void *status); \
        direction = ${DIRECTION}; style = STYLE_COLLECTIVE; offset = ${JOINT_POSITION}
    int {,P}MPI_File_${OP}_at_all${C}(void *file, int64_t offset, void *buffer, ${COUNT} count, mpi_handle type, void *status); \
        direction = ${DIRECTION}; style = STYLE_COLLECTIVE

kind split_begin like access
    after mpiio_begin_split(call, file, direction, count, type, state)
    int {,P}MPI_File_${OP}_${TOGETHER}_begin${C}(void *file, void *buffer, ${COUNT} count, mpi_handle type); \
        direction = ${DIRECTION}; offset = ${JOINT_POSITION}
    int {,P}MPI_File_${OP}_at_all_begin${C}(void *file, int64_t offset, void *buffer, ${COUNT} count, mpi_handle type); \
        direction = ${DIRECTION}

kind split_end like transfer
    let style = STYLE_SPLIT; offset = SPLIT_POSITION
    int {,P}MPI_File_${OP}_{all,at_all,ordered}_end(void *file, void *buffer, void *status); \
        direction = ${DIRECTION}

kind start like access
    after mpiio_start(call, file, direction, count, type, request, state)
    int {,P}MPI_File_i${OP}${POINTER}${C}(void *file, void *buffer, ${COUNT} count, mpi_handle type, void *request); \
        direction = ${DIRECTION}; offset = ${POSITION}
    int {,P}MPI_File_i${OP}_all${C}(void *file, void *buffer, ${COUNT} count, mpi_handle type, void *request); \
        direction = ${DIRECTION}
    int {,P}MPI_File_i${OP}_at{,_all}${C}(void *file, int64_t offset, void *buffer, ${COUNT} count, mpi_handle type, void *request); \
        direction = ${DIRECTION}

kind view like file_call
    after mpiio_set_view(call, file, element, layout, representation, info)
    show  displacement named mpi_displacements
    int {,P}MPI_File_set_view(void *file, int64_t displacement, mpi_handle element, mpi_handle layout, const char *representation, mpi_handle info);

kind seek like file_call
    after mpiio_seek(call, file, offset, whence)
    int {,P}MPI_File_seek(void *file, int64_t offset, int whence);

kind other like file_call
    after mpiio_other(call, file, operation)
    let   operation = FILE_OTHER
    int {,P}MPI_File_sync(void *file); operation = FILE_SYNC
    int {,P}MPI_File_seek_shared(void *file, int64_t offset, int whence); operation = FILE_SEEK
    int {,P}MPI_File_{set_size,preallocate}(void *file, int64_t size); operation = FILE_RESIZE
    int {,P}MPI_File_get_{size,position,position_shared,amode,atomicity,group,info,errhandler}(void *file, void *answer);
    int {,P}MPI_File_get_byte_offset(void *file, int64_t offset, int64_t *answer);
    int {,P}MPI_File_get_type_extent${C}(void *file, mpi_handle type, void *answer);
    int {,P}MPI_File_get_view(void *file, int64_t *displacement, void *element, void *layout, char *representation);
    int {,P}MPI_File_set_atomicity(void *file, int is_atomic);
    int {,P}MPI_File_set_info(void *file, mpi_handle info);
    int {,P}MPI_File_set_errhandler(void *file, mpi_handle errhandler);
    int {,P}MPI_File_call_errhandler(void *file, int code);
    int {,P}MPI_File_create_errhandler(void *function, void *created); file = NULL

# ---- Calls that end a non-blocking call. They pass through unless one of its requests is ours.

kind complete like file_call
    stack   lower
    shortcut !mpiio_has_requests()
    state   struct completion
    only_if !call_is_inside(call, LAYER_MPIIO) && mpiio_has_request_among(requests, count)
    before  statuses = mpiio_before_completion(state, requests, count, statuses, shape)
    after   mpiio_complete(call, state, requests, statuses, shape, done, indices)
    end     mpiio_end_completion(call, state)
    let     count = 1; shape = ONE_STATUS; done = NULL; indices = NULL
    int {,P}MPI_Wait(void *requests, void *statuses);
    int {,P}MPI_Test(void *requests, int *flag, void *statuses);
    int {,P}MPI_Waitany(int count, void *requests, int *index, void *statuses);
    int {,P}MPI_Testany(int count, void *requests, int *index, int *flag, void *statuses);
    int {,P}MPI_Waitall(int count, void *requests, void *statuses); shape = STATUS_FOR_EACH
    int {,P}MPI_Testall(int count, void *requests, int *flag, void *statuses); shape = STATUS_FOR_EACH
    int {,P}MPI_{Wait,Test}some(int count, void *requests, int *done, int *indices, void *statuses); shape = STATUS_FOR_DONE

kind abandon like complete
    before mpiio_before_completion(state, requests, count, statuses, shape)
    let statuses = NULL; shape = NO_STATUS
    int {,P}MPI_Request_free(void *requests);
