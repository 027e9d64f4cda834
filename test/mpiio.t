#!/bin/bash
test_description='MPI-IO: known answers under each MPI, from one build'
# shellcheck source=test/lib.sh
. "$(dirname "$0")/lib.sh"

# check_part RANKS PART: runs it in a new directory, and leaves job.iosonde and the answers there
check_part() {
    mkdir "$HERE/$mpi-$1-$2-traced" && cd "$HERE/$mpi-$1-$2-traced" &&
        launch "$mpi" "$1" IOSONDE_LOG_FILE=job.iosonde IOSONDE_QUIET=1 IOSONDE_TRACE=1 \
            "$HERE/mpiio.$mpi" "$2" >/dev/null 2>&1 && trace_is_consistent job.iosonde &&
        mkdir "$HERE/$mpi-$1-$2" && cd "$HERE/$mpi-$1-$2" &&
        launch "$mpi" "$1" IOSONDE_LOG_FILE=job.iosonde IOSONDE_QUIET=1 \
            "$HERE/mpiio.$mpi" "$2" >expected 2>results &&
        expect_listed job.iosonde expected
}

# holds GLOB CONDITION: an awk condition on c["COUNTER"]
holds() {
    iosonde parse --file "$1" job.iosonde |
        awk -F '\t' "{ c[\$4] += \$5 } END { exit !($2) }"
}

own_time_is_the_rest() {
    holds "$1" 'c["POSIX_F_IO_TIME"] > 0 && c["MPIIO_F_OWN_TIME"] > 0 &&
        c["MPIIO_F_OWN_TIME"] + c["POSIX_F_IO_TIME"] <= c["MPIIO_F_IO_TIME"] + 0.000005'
}

for mpi in mpich openmpi; do
    test_expect_success "${mpi^^}" "$mpi: the program compiles" '
        cd "$HERE" && compile_mpi $mpi mpiio
    '

    for ranks in 1 2 3 8; do
        test_expect_success "${mpi^^}" "$mpi: every style of call on $ranks ranks" '
            check_part $ranks styles
        '
    done

    test_expect_success "${mpi^^}" "$mpi: waits and tests, short reads and a 5 GiB datatype" '
        check_part 1 corners
    '

    test_expect_success "${mpi^^}" "$mpi: own time and amplification agree with the POSIX layer" '
        lower=$(counter job.iosonde POSIX_BYTES_READ "*/sieved") &&
        { test $mpi != mpich || test "$lower" = 1996; } &&
        expect_counters job.iosonde "*/sieved" MPIIO_LOWER_READ_BYTES=$lower \
            MPIIO_F_READ_AMPLIFICATION=${lower%???}.${lower: -3}000 &&
        own_time_is_the_rest "*/sieved"
    '

    test_expect_success "${mpi^^}" "$mpi: bad arguments fail as they do alone, and move no bytes" '
        check_part 1 errors &&
        mpiexec.$mpi -n 1 "$HERE/mpiio.$mpi" errors >/dev/null 2>alone &&
        test_cmp alone results
    '

    test_expect_success "${mpi^^}" "$mpi: reads past the end count what was there to read" '
        check_part 2 past
    '

    for binding in MPIF_H F08; do
        test_expect_success "${mpi^^},GFORTRAN" "$mpi: Fortran with $binding counts once" '
            mkdir "$HERE/$mpi-$binding" && cd "$HERE/$mpi-$binding" &&
            mpifort.$mpi -D$binding "$SOURCE/test/programs/mpiio.F90" -o program &&
            launch $mpi 2 IOSONDE_LOG_FILE=job.iosonde ./program &&
            test -s "from fortran" &&
            expect_counters job.iosonde "*/from fortran" MPIIO_COLL_OPENS=2 MPIIO_CLOSES=2 \
                MPIIO_INDEP_WRITES=2 MPIIO_COLL_WRITES=2 MPIIO_NB_WRITES=2 MPIIO_UNCONFIRMED=0 \
                MPIIO_BYTES_WRITTEN=2400 MPIIO_BYTES_READ=800 POSIX_BYTES_WRITTEN=2400 &&
            expect_counters job.iosonde "*/absent" MPIIO_FAILED_CALLS=2
        '
    done
done

# Open MPI 4.1's non-blocking I/O hangs under threads, with or without us.
test_expect_success MPICH 'mpich: threads that wait at once keep their own requests' '
    mpi=mpich && check_part 1 threads
'

cd "$HERE" || exit 1
test_done
