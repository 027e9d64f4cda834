#!/bin/bash
test_description='a program behaves as it does alone'
# shellcheck source=test/serial.sh
. "$(dirname "$0")/serial.sh"

# installed NAME: the path of that shared library
installed() {
    PATH=$PATH:/sbin ldconfig -p | awk -v name="$1" '$1 == name { print $NF; exit }' | grep .
}

export BROKEN='Some calls were broken off'

test_expect_success 'the programs build' 'compile harm $SANITIZE && compile workloads'

test_expect_success 'longjmp out of a signal handler' '
    for trace in 0 1; do
        IOSONDE_TRACE=$trace profile ../harm jumps && answers_hold && has_notice "$BROKEN" || return 1
    done &&
    profile ../harm jumps-once && answers_hold && has_notice "$BROKEN"
'

test_expect_success UNSANITIZED 'each such jump takes no new state for the thread' 'profile ../harm jumps-cheaply'

test_expect_success 'fork in a signal handler' '
    profile ../harm forks && answers_hold && has_notice "$BROKEN"
'

test_expect_success 'a handler on a stack of its own breaks no call' '
    knows harm other-stack && ! has_notice "$BROKEN"
'

test_expect_success UNSANITIZED 'the smallest stack, on which it also spills and exits' '
    knows harm small &&
    LD_PRELOAD=$LIBRARY IOSONDE_NON_MPI=1 IOSONDE_TRACE=1 IOSONDE_LOG_FILE=alone ./harm small &&
    expect_counters alone small POSIX_WRITES=10000
'

test_expect_success UNSANITIZED "so it does on a signal handler's few KiB" '
    LD_PRELOAD=$LIBRARY IOSONDE_NON_MPI=1 IOSONDE_TRACE=1 IOSONDE_LOG_FILE=alone ./harm tiny &&
    expect_counters alone tiny POSIX_WRITES=30000
'

test_expect_success 'closing every descriptor, and using the numbers again' 'knows harm closes'

test_expect_success "a vfork child's dup2, close and _exit leave the parent alone" 'knows harm vforks'

test_expect_success 'signal dispositions, masks and open descriptors' '
    look="echo a >file; grep ^SigCgt /proc/\$\$/status; ls /proc/\$\$/fd
        exec grep ^Sig[BI] /proc/self/status" &&
    sh -c "$look" | cat >bare &&
    IOSONDE_TRACE=1 profile sh -c "$look" &&
    test_cmp bare answers
'

for method in fork spawn; do
    test_expect_success PYTHON3 "a Python pool of workers, by $method" '
        profile python3 "$SOURCE/test/programs/pool.py" $method && answers_hold
    '
done

for name in jemalloc.so.2 tcmalloc_minimal.so.4; do
    prereq=${name%%[._]*} && prereq=${prereq^^}
    allocator=$(installed "lib$name") && test_set_prereq "$prereq"
    test_expect_success "$prereq,UNSANITIZED" "lib$name, before the library and after it" '
        for order in "$allocator:$LIBRARY" "$LIBRARY:$allocator"; do
            profile env LD_PRELOAD="$order" ../workloads threads && answers_hold || return 1
        done
    '
done

test_expect_success 'linked and preloaded at once, it counts once' '
    compile harm -Wl,--no-as-needed "$LIBRARY" -Wl,-rpath,"$BUILD/lib" && knows harm vforks
'

for mpi in "${MPIS[@]:0:1}"; do
    test_expect_success 'a second PMPI tool, before the library and after it' '
        compile_mpi $mpi job && compile_mpi $mpi other_tool -shared -fPIC &&
        for order in "./other_tool.$mpi:$LIBRARY" "$LIBRARY:./other_tool.$mpi"; do
            launch $mpi 2 LD_PRELOAD="$order" IOSONDE_LOG_FILE=tool.iosonde ./job.$mpi mpiio >seen &&
            test "$(grep -o "saw MPI_File_close" seen | wc -l) $(grep -o "saw MPI_Finalize" seen | wc -l)" = "2 2" &&
            expect_counters tool.iosonde together MPIIO_CLOSES=2 MPIIO_BYTES_WRITTEN=16 || return 1
        done
    '
done

test_done
