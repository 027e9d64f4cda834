! The work of same_work.c, through the binding that -DHEADER, -DMODULE or -DF08 selects.
program same_work
#if defined(F08)
    use mpi_f08
    implicit none
    type(MPI_File) :: file
    type(MPI_Request) :: request
#elif defined(MODULE)
    use mpi
    implicit none
    integer :: file, request
#else
    implicit none
    include 'mpif.h'
    integer :: file, request
#endif
    integer :: rank, total, error, own, data(256) = 0
    integer(MPI_OFFSET_KIND) :: start
    character(32) :: name

    call MPI_Init(error)
    call MPI_Comm_rank(MPI_COMM_WORLD, rank, error)
    start = rank * 3072
    call MPI_File_open(MPI_COMM_WORLD, 'shared', MPI_MODE_CREATE + MPI_MODE_RDWR, MPI_INFO_NULL, file, error)
    call MPI_File_write_at(file, start, data, 256, MPI_INTEGER, MPI_STATUS_IGNORE, error)
    call MPI_File_write_at_all(file, start + 1024, data, 256, MPI_INTEGER, MPI_STATUS_IGNORE, error)
    call MPI_File_iwrite_at(file, start + 2048, data, 256, MPI_INTEGER, request, error)
    call MPI_Wait(request, MPI_STATUS_IGNORE, error)
    call MPI_File_read_at(file, start, data, 256, MPI_INTEGER, MPI_STATUS_IGNORE, error)
    call MPI_File_close(file, error)
    call MPI_Allreduce(rank, total, 1, MPI_INTEGER, MPI_SUM, MPI_COMM_WORLD, error)

    ! Left open, so that its bytes are written by a destructor, after MPI_Finalize.
    write (name, '(a, i0)') 'own.', rank
    open (newunit=own, file=name, access='stream')
    write (own) data(1:250)
    call MPI_Finalize(error)
end program
