#!/bin/bash
test_description='jobs that are killed, or hang'
# shellcheck source=test/lib.sh
. "$(dirname "$0")/lib.sh"

export IOSONDE_QUIET=1
ulimit -c 0

afresh() {
    cd "$(mktemp -d "$HERE/job.XXXXXX")" && mkfifo gate
}

# await_snapshot PATTERN...: until a snapshot of the running job has them all
await_snapshot() {
    local pattern
    for pattern; do
        for _ in $(seq 600); do
            iosonde recover >/dev/null 2>&1
            iosonde parse log 2>/dev/null | grep "$pattern" && continue 2
            sleep 0.05
        done
        return 1
    done
}

is_all_that_is_left() {
    test "$(find . -name 'log*' -o -name '.iosonde*')" = ./log && no_spools_are_left
}

has_both_writes() {
    expect_counters log data POSIX_BYTES_WRITTEN=12 &&
        test "$(iosonde trace --function write --file data --format csv log | grep -c /data,)" = 2
}

test_expect_success 'the programs build' 'compile harm && compile victim'

for ending in 9:137 15:143 11:139 6:134 _exit:3; do
    test_expect_success "counters and trace are whole after ${ending%:*}" '
        afresh && rm gate &&
        ENDING=${ending%:*} test_expect_code ${ending#*:} iosonde run --trace -o log -- ../harm hangs &&
        has_both_writes && is_all_that_is_left
    '
done

test_expect_success 'the wall time in I/O of a process with threads outlives a kill' '
    afresh && test_expect_code 137 iosonde run -o log -- ../harm waits &&
    awk -v busy="$(counter log HEATMAP_F_RANK_BUSY_TIME heatmap:ALL)" \
        -v waited="$(counter log POSIX_F_LOCK_TIME)" "BEGIN { exit !(busy > waited - 0.1) }"
'

test_expect_success 'a snapshot of a hung job names the call that each thread is in' '
    afresh &&
    { iosonde run --trace -o log -- ../harm hangs & } &&
    test_when_finished "cat gate && wait" &&
    await_snapshot "^# in a call: rank 0, .*: flock$" "^# in a call: rank 0, .*: open$" &&
    expect_counters log data POSIX_BYTES_WRITTEN=5 &&
    iosonde summary log | grep "^Note: This is a snapshot" &&
    iosonde merge -o copy log
'

test_expect_success 'the finished log replaces the snapshot' '
    has_both_writes && ! iosonde summary log | grep snapshot && is_all_that_is_left
'

test_expect_success 'so does that of a killed job, which still names the calls' '
    afresh &&
    { LD_PRELOAD=$LIBRARY IOSONDE_NON_MPI=1 IOSONDE_LOG_FILE=log SLURM_JOB_ID=7 ../harm hangs & } &&
    await_snapshot ": flock$" ": open$" &&
    kill -9 $! && ! wait $! &&
    iosonde recover --job 8 && ! no_spools_are_left &&
    sed "s|/usr/local/bin|$BUILD/bin|" "$SOURCE/doc/examples/slurm-epilog" >epilog &&
    env -u PATH SLURM_JOB_ID=7 /bin/sh epilog &&
    expect_counters log data POSIX_BYTES_WRITTEN=5 &&
    iosonde summary log >screen &&
    grep "^Note: The job ended early" screen &&
    grep "^Note: Calls that had not returned: .*flock (rank 0)" screen &&
    is_all_that_is_left
'

# killed_at CALL N COMMAND...: succeeds if it got as far as the Nth such system call
killed_at() {
    ! strace -o /dev/null -e trace="$1" -e inject="$1:signal=KILL:when=$2" "${@:3}" 2>/dev/null
}

# Each step of putting a log in place renames or removes a file.
for call in renameat renameat2 unlinkat; do
    test_expect_success STRACE,UNSANITIZED "a process, and recover, killed at each $call" '
        for n in $(seq 12); do
            afresh &&
            job=(env LD_PRELOAD="$LIBRARY" IOSONDE_NON_MPI=1 IOSONDE_LOG_FILE=log bash -c
                "echo 1 >data; (echo 22 >>data); (echo 333 >>data; kill -9 \$BASHPID); :") &&
            { killed_at $call $n "${job[@]}" || break; } &&
            { killed_at $call $n iosonde recover || true; } &&
            iosonde recover &&
            { test ! -e data || expect_counters log data STDIO_BYTES_WRITTEN="$(wc -c <data)"; } &&
            no_spools_are_left || return 1
        done &&
        test $n -gt 1 && test $n -lt 12
    '
done

for mpi in "${MPIS[@]}"; do
    test_expect_success "$mpi: MPI_Abort, and a missing MPI_Finalize" '
        cd "$HERE" && compile_mpi $mpi job &&
        for ending in abort no-finalize; do
            afresh &&
            { timeout 120 iosonde run -o log -- mpiexec.$mpi -n 2 ../job.$mpi $ending || true; } &&
            expect_counters log all POSIX_BYTES_WRITTEN=3000 &&
            iosonde summary log | grep "^Note: The job ended early" &&
            is_all_that_is_left || return 1
        done
    '

    test_expect_success "$mpi: a snapshot has the rank that hangs and the one that waits for it" '
        afresh &&
        { launch $mpi 2 IOSONDE_LOG_FILE=log ../job.$mpi hang & } &&
        await_snapshot "^# in a call: rank 1, .*: open$" "POSIX_BYTES_WRITTEN.10.*/even" &&
        expect_counters log all POSIX_BYTES_WRITTEN=3000 &&
        cat gate && wait $! &&
        expect_counters log all POSIX_BYTES_WRITTEN=3000 && is_all_that_is_left
    '

    test_expect_success "$mpi: REDUCE=0 on one rank alone hangs nobody" '
        afresh &&
        launch $mpi 2 IOSONDE_LOG_FILE=log sh -c \
            "IOSONDE_REDUCE=\${PMI_RANK:-\$OMPI_COMM_WORLD_RANK} exec ../job.$mpi" &&
        iosonde merge log &&
        expect_counters log all POSIX_BYTES_WRITTEN=3000 && is_all_that_is_left
    '
done

cd "$HERE" || exit 1

test_expect_success PYTHON3,MPICH 'kills at random moments lose no write that had returned' '
    cp victim serial && compile_mpi mpich victim -DWITH_MPI &&
    python3 "$SOURCE/test/kills.py" 30 serial 4 mpiexec.mpich victim.mpich
'

test_done
