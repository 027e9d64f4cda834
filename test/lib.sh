# shellcheck shell=bash
# What every end-to-end test starts with. A test runs alone from anywhere: test/NAME.t [-v] [-d].
# IOSONDE_BUILD names the build tree or installation under test; the default is build/.

SOURCE=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
BUILD=$(cd "${IOSONDE_BUILD:-$SOURCE/build}" && pwd) || exit 1
LIBRARY=$BUILD/lib/libiosonde.so
PATH=$BUILD/bin:$PATH
unset "${!IOSONDE_@}" "${!RECORDER_@}" "${!DARSHAN_@}" "${!DXT_@}" LD_PRELOAD
export SOURCE BUILD LIBRARY

SHARNESS_TEST_DIRECTORY=$BUILD/test/scratch
mkdir -p "$SHARNESS_TEST_DIRECTORY"
set -- --chain-lint "$@"
SHARNESS=${SHARNESS:-/usr/share/sharness/sharness.sh}
SHARNESS_TEST_SRCDIR=$(dirname "$SHARNESS") # where newer versions look for their other files
# shellcheck source=/dev/null
. "$SHARNESS"

# A test's spools must not meet those of other tests, or of real jobs.
IOSONDE_SPOOL_DIR=$(mktemp -d /dev/shm/iosonde-test.XXXXXX)
export IOSONDE_SPOOL_DIR
cleanup "rm -rf '$IOSONDE_SPOOL_DIR'"
HERE=$(pwd -P)
export HERE

export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
export OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe

# With these, Open MPI's MPI_Init collects nothing in the launcher's store.
export WITHOUT_FENCE='OMPI_MCA_pmix_base_async_modex=1 OMPI_MCA_pmix_base_collect_data=0'

# The installed MPIs, by Debian's suffix: use mpicc.$mpi and mpiexec.$mpi.
MPIS=()
for mpi in mpich openmpi; do
    if command -v "mpicc.$mpi" >/dev/null; then
        MPIS+=("$mpi")
        test_set_prereq "${mpi^^}"
    fi
done
for tool in strace python3 gfortran g++; do
    command -v "$tool" >/dev/null && test_set_prereq "$(tr a-z+ A-ZX <<<"$tool")"
done

[ "$(id -u)" != 0 ] || test_set_prereq ROOT
unshare --mount mount -t tmpfs none /mnt 2>/dev/null && test_set_prereq MOUNT
# maint/sanitize sets it. A sanitizer needs a large stack, address space, its own allocator, and its
# shared library, which a static link cannot have.
[ -n "${SANITIZER:-}" ] || test_set_prereq UNSANITIZED

# TSan must see each thread start, so it is in every program. It finds nothing where there is one
# thread, so it runs only the tests whose title or file speaks of threads, and those that build.
if [ "${SANITIZER:-}" = libtsan.so ]; then
    EVERY_PROGRAM=-fsanitize=thread
    eval "sharness_$(declare -f test_expect_success)"
    test_expect_success() {
        [[ "${0##*/} ${*: -2:1}" =~ thread|compile|build ]] || set -- THREADED "${@: -2}"
        sharness_test_expect_success "$@"
    }
fi

# compile_with_common FILE OUTPUT: builds a program that uses the build tree's common/ and reader/
compile_with_common() {
    "${CC:-cc}" -std=gnu11 -D_GNU_SOURCE -O1 -I"$SOURCE" -I"$BUILD" -include config.h "$1" -o "$2" \
        ${SANITIZER:+-fsanitize=address,undefined} "$BUILD/reader/libreader.a" \
        "$BUILD/common/libcommon.a" -lz -lm -pthread
}
[ ! -f "$BUILD/common/libcommon.a" ] || test_set_prereq BUILD_TREE

# compile NAME [FLAG...]: builds test/programs/NAME.c as ./NAME. Only CI fails on a warning, since
# other compilers have others.
compile() {
    "${CC:-cc}" -std=gnu11 -D_GNU_SOURCE -O2 -g -Wall -Wextra ${CI:+-Werror} -pthread -I"$SOURCE" \
        ${EVERY_PROGRAM:+"$EVERY_PROGRAM"} "$SOURCE/test/programs/$1.c" -o "$1" "${@:2}"
}

# compile_mpi MPI NAME [FLAG...]: builds it as ./NAME.MPI
compile_mpi() {
    CC=mpicc.$1 compile "${@:2}" && mv "$2" "$2.$1"
}

# launch MPI RANKS COMMAND...: the library is preloaded into the ranks alone, as a site would do it
launch() {
    timeout 120 "mpiexec.$1" -n "$2" env LD_PRELOAD="$LIBRARY" "${@:3}"
}

# sum_of COUNTER: over the output of iosonde parse
sum_of() {
    awk -F '\t' -v name="$1" '$4 == name { sum += $5; real += $5 ~ /\./ }
        END { printf real ? "%.6f\n" : "%.0f\n", sum }'
}

# counter LOG COUNTER [GLOB]: the counter summed over the records whose name matches
counter() {
    iosonde parse ${3:+--file "$3"} "$1" | sum_of "$2"
}

# expect_counters LOG GLOB COUNTER=VALUE...
expect_counters() {
    local pair found rows status=0
    rows=$(iosonde parse --file "$2" "$1") || return 1
    for pair in "${@:3}"; do
        found=$(sum_of "${pair%%=*}" <<<"$rows")
        if [ "$found" != "${pair#*=}" ]; then
            echo "$2: ${pair%%=*} is $found, not ${pair#*=}" >&2
            status=1
        fi
    done
    return $status
}

# expect_listed LOG FILE: checks each "GLOB COUNTER=VALUE..." line, as a test program prints them
expect_listed() {
    local words status=0
    test -s "$2" || return 1
    while read -r -a words; do
        expect_counters "$1" "${words[@]}" || status=1
    done <"$2"
    return $status
}

# trace_is_consistent LOG: its events are in order, and give its counters again
trace_is_consistent() {
    ! test_have_prereq PYTHON3 || python3 "$SOURCE/test/check_trace.py" "$1"
}

no_spools_are_left() {
    test -z "$(ls -A "$IOSONDE_SPOOL_DIR")"
}
