# shellcheck shell=bash
# For tests that run programs/same_work in some language, under some MPI, linked in some way.
# shellcheck source=test/serial.sh
. "$(dirname "${BASH_SOURCE[0]}")/serial.sh"

export WORK=$SOURCE/test/programs/same_work

# counts_are_right LAUNCHER COMMAND...: on two ranks
counts_are_right() {
    rm -rf shared own.? work.iosonde* &&
        IOSONDE_LOG_FILE=work.iosonde IOSONDE_ENABLE=mpi timeout 120 "$1" -n 2 "${@:2}" &&
        expect_counters work.iosonde shared MPIIO_COLL_OPENS=2 MPIIO_INDEP_WRITES=2 \
            MPIIO_COLL_WRITES=2 MPIIO_NB_WRITES=2 MPIIO_INDEP_READS=2 MPIIO_BYTES_WRITTEN=6144 \
            MPIIO_BYTES_READ=2048 MPIIO_MODE=9 POSIX_BYTES_WRITTEN=6144 &&
        iosonde parse --file "own.?" work.iosonde >own &&
        test $(($(sum_of POSIX_BYTES_WRITTEN <own) + $(sum_of STDIO_BYTES_WRITTEN <own))) = 2000
}
