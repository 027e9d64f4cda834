! Writes 240 bytes and reads 24 on each rank, through NetCDF's or PnetCDF's Fortran binding.
program variables
#ifdef PARALLEL
  use mpi
  implicit none
  include 'pnetcdf.inc'
  integer(kind=mpi_offset_kind), parameter :: one = 1, columns = 10, rows = 6
  integer :: error
#else
  use netcdf
  implicit none
#endif
  integer :: file, dimensions(2), grid
  real :: values(10, 6) = 1

#ifdef PARALLEL
  call mpi_init(error)
  call must(nfmpi_create(mpi_comm_world, 'fortran.nc', nf_clobber, mpi_info_null, file))
  call must(nfmpi_def_dim(file, 'x', columns, dimensions(1)))
  call must(nfmpi_def_dim(file, 'y', rows, dimensions(2)))
  call must(nfmpi_def_var(file, 'grid', nf_real, 2, dimensions, grid))
  call must(nfmpi_enddef(file))
  call must(nfmpi_put_var_real_all(file, grid, values))
  call must(nfmpi_get_vara_real_all(file, grid, [one, one], [3 * one, 2 * one], values))
  call must(nfmpi_close(file))
  call mpi_finalize(error)
#else
  call must(nf90_create('fortran.nc', nf90_netcdf4, file))
  call must(nf90_def_dim(file, 'x', 10, dimensions(1)))
  call must(nf90_def_dim(file, 'y', 6, dimensions(2)))
  call must(nf90_def_var(file, 'grid', nf90_real, dimensions, grid))
  call must(nf90_put_var(file, grid, values))
  call must(nf90_get_var(file, grid, values(:3, :2)))
  call must(nf90_close(file))
#endif

contains
  subroutine must(status)
    integer, intent(in) :: status
    if (status /= 0) error stop
  end subroutine
end program
