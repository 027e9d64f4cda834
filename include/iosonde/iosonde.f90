! Annotations for iosonde, in Fortran 2008: see iosonde.h and doc/annotations.md. Compile this file
! with the program. There is no library to link. Trailing blanks are no part of a text.
module iosonde
    use, intrinsic :: iso_c_binding
    implicit none
    private
    public :: iosonde_register, iosonde_begin, iosonde_end, iosonde_instant, iosonde_now
    public :: iosonde_span, iosonde_note, iosonde_note_begin, iosonde_note_end, iosonde_data
    public :: iosonde_memory, iosonde_phase, iosonde_pause, iosonde_resume, iosonde_flush

    integer, parameter, public :: iosonde_id = c_int64_t, iosonde_time = c_int64_t

    enum, bind(c)
        enumerator :: op_register = 0, op_begin, op_end, op_instant, op_span, op_now, op_note
        enumerator :: op_note_begin, op_note_end, op_data, op_memory, op_phase, op_pause
        enumerator :: op_resume, op_flush
    end enum

    interface iosonde_begin
        module procedure begin_name, begin_id
    end interface

    interface iosonde_end
        module procedure end_name, end_id
    end interface

    interface iosonde_instant
        module procedure instant_name, instant_id
    end interface

    interface iosonde_data
        module procedure data_32, data_64
    end interface

    interface iosonde_phase
        module procedure phase_32, phase_64
    end interface

    abstract interface
        integer(c_int64_t) function entry_point(operation, text, size, id, first, second) bind(c)
            import
            integer(c_int), value :: operation
            type(c_ptr), value :: text
            integer(c_size_t), value :: size
            integer(c_int64_t), value :: id, first, second
        end function
    end interface

    interface
        type(c_funptr) function dlsym(handle, name) bind(c)
            import
            type(c_ptr), value :: handle
            character(kind=c_char), intent(in) :: name(*)
        end function

        type(c_ptr) function dlerror() bind(c)
            import
        end function
    end interface

    ! Threads that race to set these write the same values.
    logical, volatile, save :: is_absent = .false.
    type(c_funptr), volatile, save :: known = c_null_funptr

contains

    integer(iosonde_id) function iosonde_register(name) result(id)
        character(*), intent(in) :: name
        id = 0
        call send(op_register, name, answer=id)
    end function

    integer(iosonde_time) function iosonde_now() result(time)
        time = 0
        call send(op_now, answer=time)
    end function

    subroutine begin_name(name)
        character(*), intent(in) :: name
        call send(op_begin, name)
    end subroutine

    subroutine begin_id(id)
        integer(iosonde_id), intent(in) :: id
        call send(op_begin, id=id)
    end subroutine

    subroutine end_name(name)
        character(*), intent(in) :: name
        call send(op_end, name)
    end subroutine

    subroutine end_id(id)
        integer(iosonde_id), intent(in) :: id
        call send(op_end, id=id)
    end subroutine

    subroutine instant_name(name)
        character(*), intent(in) :: name
        call send(op_instant, name)
    end subroutine

    subroutine instant_id(id)
        integer(iosonde_id), intent(in) :: id
        call send(op_instant, id=id)
    end subroutine

    subroutine iosonde_span(id, start, finish, note)
        integer(iosonde_id), intent(in) :: id
        integer(iosonde_time), intent(in) :: start, finish
        character(*), intent(in), optional :: note
        call send(op_span, note, id, start, finish)
    end subroutine

    subroutine iosonde_note(text)
        character(*), intent(in) :: text
        call send(op_note, text)
    end subroutine

    subroutine iosonde_note_begin(text)
        character(*), intent(in) :: text
        call send(op_note_begin, text)
    end subroutine

    subroutine iosonde_note_end(text)
        character(*), intent(in), optional :: text
        call send(op_note_end, text)
    end subroutine

    subroutine data_32(number)
        integer(c_int32_t), intent(in) :: number
        call send(op_data, first=int(number, c_int64_t))
    end subroutine

    subroutine data_64(number)
        integer(c_int64_t), intent(in) :: number
        call send(op_data, first=number)
    end subroutine

    subroutine phase_32(number)
        integer(c_int32_t), intent(in) :: number
        call send(op_phase, first=int(number, c_int64_t))
    end subroutine

    subroutine phase_64(number)
        integer(c_int64_t), intent(in) :: number
        call send(op_phase, first=number)
    end subroutine

    subroutine iosonde_memory()
        call send(op_memory)
    end subroutine

    subroutine iosonde_pause()
        call send(op_pause)
    end subroutine

    subroutine iosonde_resume()
        call send(op_resume)
    end subroutine

    subroutine iosonde_flush()
        call send(op_flush)
    end subroutine

    recursive subroutine find_runtime()
        type(c_ptr) :: message
        known = dlsym(c_null_ptr, "iosonde_annotate" // c_null_char)
        message = dlerror()
        is_absent = .not. c_associated(known)
    end subroutine

    recursive integer(c_int64_t) function or_zero(number)
        integer(c_int64_t), intent(in), optional :: number
        or_zero = 0
        if (present(number)) or_zero = number
    end function

    recursive subroutine send(operation, text, id, first, second, answer)
        integer(c_int), intent(in) :: operation
        character(*), intent(in), optional, target :: text
        integer(c_int64_t), intent(in), optional :: id, first, second
        integer(c_int64_t), intent(inout), optional :: answer
        procedure(entry_point), pointer :: annotate
        character(kind=c_char), target :: empty
        type(c_ptr) :: address
        integer(c_size_t) :: size
        integer(c_int64_t) :: outcome
        if (is_absent) return
        if (.not. c_associated(known)) call find_runtime()
        if (.not. c_associated(known)) return
        address = c_null_ptr
        size = 0
        if (present(text)) then
            size = len_trim(text, c_size_t)
            address = c_loc(empty)
            if (size > 0) address = c_loc(text(1:1))
        end if
        call c_f_procpointer(known, annotate)
        outcome = annotate(operation, address, size, or_zero(id), or_zero(first), or_zero(second))
        if (present(answer)) answer = outcome
    end subroutine

end module
