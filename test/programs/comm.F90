! Each of two ranks makes each call once.
program comm
#ifdef F08
    use mpi_f08
    implicit none
    type(MPI_Request) :: requests(2)
#else
    implicit none
    include 'mpif.h'
    integer :: requests(2)
#endif
    integer :: rank, error, outgoing(10), incoming(20)

    outgoing = 1
    call MPI_Init(error)
    call MPI_Comm_rank(MPI_COMM_WORLD, rank, error)
    call MPI_Irecv(incoming, 20, MPI_INTEGER, MPI_ANY_SOURCE, 3, MPI_COMM_WORLD, requests(1), error)
    call MPI_Isend(outgoing, 10, MPI_INTEGER, 1 - rank, 3, MPI_COMM_WORLD, requests(2), error)
    call MPI_Waitall(2, requests, MPI_STATUSES_IGNORE, error)
    call MPI_Allgather(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, incoming, 5, MPI_INTEGER, &
                       MPI_COMM_WORLD, error)
    if (error /= MPI_SUCCESS) error stop
    call MPI_Finalize(error)
end program
