#!/bin/bash
test_description='iosonde run: one log for a command, which behaves as it does alone'
# shellcheck source=test/lib.sh
. "$(dirname "$0")/lib.sh"

test_expect_success 'a serial program gives one log and nothing else' '
    iosonde run -o dd.iosonde -- dd if=/dev/zero of=data bs=4096 count=10 2>errors &&
    expect_counters dd.iosonde "$HERE/data" POSIX_WRITES=10 POSIX_BYTES_WRITTEN=40960 &&
    grep "^iosonde: wrote $HERE/dd.iosonde$" errors &&
    test "$(echo dd.iosonde*)" = dd.iosonde &&
    no_spools_are_left
'

test_expect_success 'a second run replaces the log' '
    iosonde run -o dd.iosonde -- dd if=/dev/zero of=data bs=4096 count=3 &&
    expect_counters dd.iosonde "$HERE/data" POSIX_WRITES=3
'

test_expect_success 'input, output and arguments pass through, with or without --' '
    echo in | iosonde run -o pass.iosonde sh -c "cat; printf \"<%s>\" \"\$@\"" sh "a b" "" -o >out &&
    printf "in\n<a b><><-o>" >expected &&
    test_cmp expected out
'

test_expect_success 'the exit status is that of the command' '
    test_expect_code 42 iosonde run -o status.iosonde -- sh -c "exit 42" &&
    iosonde summary status.iosonde
'

test_expect_success 'the default name is host-user-program-pid-time' '
    mkdir default &&
    (cd default && LOGNAME="a/b c" iosonde run -- /bin/ls) &&
    ls default | grep -x ".*-a_b_c-ls-[0-9]*-[0-9]*\.iosonde" &&
    test "$(ls -A default | wc -l)" = 1
'

test_expect_success 'the user has a name even if the environment has none' '
    env -u USER -u LOGNAME iosonde run -o user.iosonde -- true &&
    iosonde parse user.iosonde | grep -Ex "# user: ($(id -un)|$(id -u))" &&
    { ! grep -q "^[^:]*:[^:]*:$(id -u):" /etc/passwd ||
        iosonde parse user.iosonde | grep -x "# user: $(id -un)"; }
'

test_expect_success 'a command that cannot run has the status that a shell gives, and costs no log' '
    cp dd.iosonde before &&
    test_expect_code 127 iosonde run -o dd.iosonde -- no-such-command 2>errors &&
    grep "cannot run no-such-command: No such file" errors &&
    test_expect_code 126 iosonde run -o dd.iosonde -- ./data 2>errors &&
    grep "cannot run ./data: Permission denied" errors &&
    test_expect_code 126 iosonde run -o dd.iosonde -- ./default &&
    cmp before dd.iosonde &&
    test "$(echo dd.iosonde*)" = dd.iosonde
'

test_expect_success 'a log that cannot be written goes elsewhere, and one line says so' '
    mkdir fallback &&
    for log in missing/job.iosonde ../default; do
        (cd fallback && iosonde run -o $log -- sh -c "echo 12 >../started" 2>../errors) &&
        test "$(wc -l <errors)" = 1 &&
        grep "cannot write .*$log: .*; the log will be $HERE/fallback/" errors &&
        expect_counters fallback/*.iosonde "$HERE/started" POSIX_BYTES_WRITTEN=3 &&
        rm fallback/*.iosonde || return 1
    done
'

test_expect_success 'a killed command is recovered, and the summary says that it was killed' '
    test_expect_code 137 iosonde run -o killed.iosonde -- sh -c "echo 1234 >last; kill -9 \$\$" &&
    expect_counters killed.iosonde "$HERE/last" POSIX_BYTES_WRITTEN=5 &&
    iosonde summary killed.iosonde | grep "^Note: .*killed" &&
    test "$(echo killed.iosonde*)" = killed.iosonde &&
    no_spools_are_left
'

# status_after SIGNAL: of a run whose command answers the signal with status 7
status_after() {
    rm -f ready && mkfifo ready || return
    iosonde run -o signal.iosonde -- sh -c \
        "trap 'exit 7' $1; echo >ready; for i in \$(seq 600); do sleep 0.05; done" &
    read -r <ready
    kill -s "$1" $!
    wait $!
}

for signal in TERM HUP USR1; do
    test_expect_success "SIG$signal is passed on, and the log is still written" '
        test_expect_code 7 status_after $signal &&
        expect_counters signal.iosonde "$HERE/ready" POSIX_BYTES_WRITTEN=1
    '
done

test_expect_success 'the command starts with the signals as they were' '
    (trap "" USR2 CHLD && grep "^Sig[BI]" /proc/self/status >expected) &&
    (trap "" USR2 CHLD && iosonde run -o mask.iosonde -- grep "^Sig[BI]" /proc/self/status >found) &&
    test_cmp expected found
'

test_expect_success "the user's own LD_PRELOAD stays, and comes first" '
    LD_PRELOAD=libdl.so.2 iosonde run -o preload.iosonde -- printenv LD_PRELOAD >found &&
    grep -x "libdl.so.2:/.*/libiosonde.so" found
'

for mpi in "${MPIS[@]}"; do
    test_expect_success "$mpi: the launcher's processes are left out" '
        "mpicc.$mpi" "$SOURCE/doc/examples/checkpoint.c" -o checkpoint &&
        mkdir "$mpi" &&
        (cd "$mpi" && timeout 120 iosonde run -- "mpiexec.$mpi" -n 2 ../checkpoint) &&
        mv "$mpi"/*-checkpoint-*.iosonde job.iosonde &&
        iosonde parse job.iosonde >rows &&
        grep -x "# nprocs: 2" rows &&
        grep -x "# processes: 2" rows &&
        expect_counters job.iosonde checkpoint.dat MPIIO_BYTES_WRITTEN=$((8 << 20)) &&
        no_spools_are_left
    '

    test_expect_success "$mpi: inside a launcher, the ranks write one log" '
        timeout 120 "mpiexec.$mpi" -n 2 iosonde run -o "$mpi.iosonde" -- ./checkpoint &&
        test "$(echo "$mpi".iosonde*)" = "$mpi.iosonde" &&
        expect_counters "$mpi.iosonde" "history.*" POSIX_WRITES=4000
    '
done

test_done
