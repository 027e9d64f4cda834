! Formatted, unformatted, direct and stream access. One unit is left for the runtime to close.
program records
    implicit none
    integer :: i, number
    real(8) :: block(5000)
    block = 1

    open (10, file='formatted')
    do i = 1, 5000
        write (10, '(i8, f12.3)') i, i*0.5
    end do
    rewind (10)
    do i = 1, 5000
        read (10, *) number
    end do
    close (10)

    open (11, file='unformatted', form='unformatted')
    do i = 1, 20
        write (11) block
    end do
    backspace (11)
    read (11) block
    close (11)

    open (12, file='direct', access='direct', recl=40000)
    do i = 9, 1, -2
        write (12, rec=i) block
    end do
    read (12, rec=3) block
    close (12)

    open (13, file='unclosed', access='stream')
    write (13) block(1:10)
    print *, number
end program
