! Writes a checkpoint at each step and reads the last one back, in regions of their own.
!
!     gfortran $PREFIX/include/iosonde/iosonde.f90 annotated.f90 -o annotated
!     iosonde run -o demo.iosonde -- ./annotated
!     iosonde summary demo.iosonde
program annotated
    use iosonde
    implicit none
    double precision :: field(1000) = 0
    character(len=20) :: name = "checkpoint"
    integer(iosonde_id) :: solved
    integer(iosonde_time) :: start
    integer :: step, unit

    solved = iosonde_register("solved")
    do step = 0, 2
        call iosonde_phase(step)
        start = iosonde_now()
        call iosonde_note_begin("solving")
        field(step + 1) = step
        call iosonde_note_end("converged")
        call iosonde_span(solved, start, iosonde_now(), "direct")
        call iosonde_instant(solved)
        call iosonde_data(step - 1)
        call iosonde_memory()

        call iosonde_begin(name)
        open (newunit=unit, file="state", access="stream", status="replace")
        write (unit) field
        close (unit)
        call iosonde_end(name)
    end do

    call iosonde_note("restarting")
    call iosonde_pause()
    call iosonde_begin("restart")
    open (newunit=unit, file="state", access="stream", status="old")
    read (unit) field
    close (unit)
    call iosonde_end("restart")
    call iosonde_resume()
end program
