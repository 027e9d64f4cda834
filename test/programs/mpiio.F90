! MPI-IO through mpif.h, or with -DF08 through mpi_f08. Each rank writes 3 blocks and reads 1.
program mpiio
#ifdef F08
    use mpi_f08
    implicit none
    type(MPI_File) :: file
    type(MPI_Request) :: request
    type(MPI_Status) :: status
#else
    implicit none
    include 'mpif.h'
    integer :: file, request, status(MPI_STATUS_SIZE)
#endif
    integer :: error = -1, rank, class, count, data(100) = 7
    integer(MPI_OFFSET_KIND) :: start
    character(40) :: name = 'from fortran'

    call MPI_Init(error); call check
    call MPI_Comm_rank(MPI_COMM_WORLD, rank, error); call check
    start = rank * 1200

    call MPI_File_open(MPI_COMM_SELF, 'absent', MPI_MODE_RDONLY, MPI_INFO_NULL, file, error)
    call MPI_Error_class(error, class, count)
    if (class /= MPI_ERR_NO_SUCH_FILE) error stop 'the error argument is wrong'

    call MPI_File_open(MPI_COMM_WORLD, name, MPI_MODE_CREATE + MPI_MODE_RDWR, MPI_INFO_NULL, &
                       file, error); call check
    call MPI_File_write_at(file, start, data, 100, MPI_INTEGER, MPI_STATUS_IGNORE, error)
    call check
    call MPI_File_write_at_all(file, start + 400, data, 100, MPI_INTEGER, status, error); call check
    call MPI_File_iwrite_at(file, start + 800, data, 100, MPI_INTEGER, request, error); call check
    call MPI_Wait(request, MPI_STATUS_IGNORE, error); call check
    call MPI_File_read_at(file, start, data, 100, MPI_INTEGER, status, error); call check
    call MPI_Get_count(status, MPI_INTEGER, count, error); call check
    if (count /= 100) error stop 'the status is wrong'
    call MPI_File_close(file, error); call check
    call MPI_Finalize(error); call check
contains
    subroutine check
        if (error /= MPI_SUCCESS) error stop 'a call failed'
        error = -1
    end subroutine
end program
