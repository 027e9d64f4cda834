#!/bin/bash
test_description='our own failures, and shared machines'
# shellcheck source=test/lib.sh
. "$(dirname "$0")/lib.sh"

# The test's own directory may be closed to other users.
PUBLIC=$(mktemp -d /tmp/iosonde-test.XXXXXX)
cleanup "rm -rf '$PUBLIC'"
WRITER="$PUBLIC/victim 300 -1 0 0"

test_expect_success 'the program builds' 'compile victim && mv victim "$PUBLIC"'

afresh() {
    cd "$(mktemp -d "$HERE/job.XXXXXX")" && mkdir small
}

# with_small OPTIONS SCRIPT: runs it where small/ is a file system of 64 KiB
with_small() {
    unshare --mount sh -c "mount -t tmpfs -o size=64k,$1 none small && $2" 2>errors
}

FILL="{ cat /dev/zero >small/filler 2>/dev/null; true; }"
PRELOAD="env LD_PRELOAD=$LIBRARY IOSONDE_NON_MPI=1"

said_only() {
    cat errors && test "$(wc -l <errors)" = 1 && grep -q "$1" errors
}

has_log_here() {
    expect_counters ./*.iosonde "$1" POSIX_BYTES_WRITTEN="$2" && no_spools_are_left
}

for start in "iosonde run --" "$PRELOAD"; do
    how=${start%% *}

    test_expect_success MOUNT "$how: a read-only or full log directory" '
        afresh && with_small ro "IOSONDE_LOG_FILE=small/log $start $WRITER" &&
        said_only "Read-only file system; the log will be" && has_log_here data.0 300 &&
        afresh && with_small rw "$FILL && IOSONDE_LOG_FILE=small/log $start $WRITER" &&
        said_only "No space left on device; wrote .* instead" && has_log_here data.0 300
    '

    test_expect_success MOUNT "$how: a missing, read-only or full spool directory" '
        for setup in "ro true small" "rw true missing" "rw fill small"; do
            read -r options first directory <<<"$setup" && afresh &&
            with_small $options "${first/fill/$FILL} && IOSONDE_SPOOL_DIR=$directory $start $WRITER" &&
            test "$(grep -c "cannot use the spool directory" errors)" = 1 &&
            has_log_here data.0 300 || return 1
        done
    '
done

test_expect_success MOUNT 'a spool directory that fills up raises no SIGBUS' '
    afresh &&
    with_small size=160k "IOSONDE_TRACE=1 IOSONDE_SPOOL_DIR=small $PRELOAD \
        dd if=/dev/zero of=data bs=1 count=30000" &&
    has_log_here data 30000 && iosonde summary ./*.iosonde | grep "no room for all of the trace"
'

test_expect_success 'a limit on file size raises no SIGXFSZ' '
    afresh && (ulimit -f 1 && IOSONDE_TRACE=1 $PRELOAD $WRITER 2>&1) | cat >errors &&
    grep "could not write .*: File too large" errors && test "$(wc -c <data.0)" = 300 && no_spools_are_left
'

test_expect_success UNSANITIZED 'with hardly any memory, a program that needs no more still works' '
    afresh && compile harm && least=1024 &&
    until rm -f reused &&
        (ulimit -v $least && $PRELOAD IOSONDE_DISABLE=all ./harm closes) 2>errors &&
        test ! -s errors; do
        least=$((least + 128)) && test $least -lt 99999 || return 1
    done &&
    for more in 0 64 128 256 384 512 768 1024 1536 2048 4096; do
        rm reused && (ulimit -v $((least + more)) && IOSONDE_TRACE=1 $PRELOAD ./harm closes) &&
        test "$(wc -c <reused)" = 20000 || return 1
    done &&
    iosonde recover && no_spools_are_left
'

for mpi in "${MPIS[@]:0:1}"; do
    test_expect_success MOUNT 'rank 0 finds the log directory full, and writes the whole job elsewhere' '
        cd "$HERE" && compile_mpi $mpi job && afresh &&
        with_small rw "$FILL && timeout 120 mpiexec.$mpi -n 3 env LD_PRELOAD=$LIBRARY \
            IOSONDE_TRACE=1 IOSONDE_LOG_FILE=small/log ../job.$mpi" &&
        said_only "No space left on device; wrote .* instead" && has_log_here all 6000
    '
done

test_expect_success 'spools, pieces and logs are private, whatever the umask' '
    afresh && rmdir small &&
    (umask 0 && iosonde run -o log -- sh -c "$WRITER; : >a
        stat -c %a \"\$IOSONDE_SPOOL_DIR\"/*-\$\$-* log.partial log.pieces log.pieces/* >modes") &&
    stat -c %a log >>modes && test "$(xargs <modes)" = "600 600 700 600 600"
'

test_expect_success 'a planted link is never followed, before the job or during it' '
    for name in log log.partial log.pieces log.lock; do
        for target in precious small; do
            for script in "ln -s $target $name; iosonde run -o log -- $WRITER" \
                "iosonde run -o log -- sh -c \"ln -sf $target $name; $WRITER\""; do
                afresh && echo precious >precious && sh -c "$script" 2>errors &&
                test "$(cat precious)$(ls -A small)" = precious &&
                log=$(find . -maxdepth 1 -name "*-*.iosonde") &&
                expect_counters "${log:-log}" data.0 POSIX_BYTES_WRITTEN=300 || return 1
            done
        done
    done
'

for mpi in "${MPIS[@]:0:1}"; do
    test_expect_success 'nor is one to the pieces that a rank has from before MPI_Init' '
        cd "$HERE" && compile_mpi $mpi job && afresh && echo precious >small/precious &&
        cat >rank <<-EOF &&
	log=log.\${PMI_RANK:-\$OMPI_COMM_WORLD_RANK}
	exec $PRELOAD IOSONDE_LOG_FILE=\$log sh -c \\
	    "test \$log = log.0 || ln -s small \$log.pieces; exec ../job.$mpi"
	EOF
        timeout 120 mpiexec.$mpi -n 2 sh rank &&
        test "$(cat small/precious)" = precious && expect_counters log.0 all POSIX_BYTES_WRITTEN=3000
    '
done

leave_a_spool() {
    afresh && test_expect_code 137 env LD_PRELOAD="$LIBRARY" IOSONDE_NON_MPI=1 IOSONDE_LOG_FILE=log \
        sh -c 'echo 1234 >last; kill -9 $$'
}

test_expect_success 'recover takes no spool that others can write to, or that has a second name' '
    rm -f "$IOSONDE_SPOOL_DIR"/* && leave_a_spool && spool=$(echo "$IOSONDE_SPOOL_DIR"/*) &&
    chmod o+w "$spool" && iosonde recover && test ! -e log && chmod o-w "$spool" &&
    ln "$spool" "$IOSONDE_SPOOL_DIR/other" && iosonde recover && test ! -e log &&
    rm "$IOSONDE_SPOOL_DIR/other" && iosonde recover && expect_counters log last POSIX_BYTES_WRITTEN=5
'

test_expect_success 'recover replaces no file that it cannot read as a log' '
    leave_a_spool && echo precious >log &&
    test_expect_code 1 iosonde recover && test "$(cat log)" = precious &&
    rm log && iosonde recover && expect_counters log last POSIX_BYTES_WRITTEN=5
'

test_expect_success 'a relative spool directory serves processes that change theirs' '
    afresh && mkdir other && test_expect_code 137 env IOSONDE_SPOOL_DIR=small iosonde run -o log -- \
        bash -c "(echo 1 >first; cd other); cd other; sh -c \"echo 22 >last; kill -9 \\\$\\\$\"; exit" &&
    expect_counters log first STDIO_BYTES_WRITTEN=2 &&
    expect_counters log last POSIX_BYTES_WRITTEN=3 && rmdir small
'

AS_NOBODY="setpriv --reuid 65534 --regid 65534 --clear-groups"
$AS_NOBODY true 2>/dev/null && test_set_prereq OTHER_USER

test_expect_success OTHER_USER "root recovers another user's job as that user" '
    cd "$PUBLIC" && chmod 1777 . "$IOSONDE_SPOOL_DIR" && cp "$LIBRARY" . && mkdir -m 1777 closed &&
    for log in log closed/log; do
        test_expect_code 137 $AS_NOBODY env LD_PRELOAD=./libiosonde.so IOSONDE_NON_MPI=1 \
            IOSONDE_LOG_FILE=$log sh -c "echo 1234 >last; kill -9 \$\$" || return 1
    done &&
    chmod 755 closed &&
    test_expect_code 1 iosonde recover 2>errors &&
    said_only "closed/log: Permission denied" && test ! -e closed/log &&
    test "$(stat -c %u:%g:%a log)" = 65534:65534:600 &&
    expect_counters log last POSIX_BYTES_WRITTEN=5
'

test_expect_success OTHER_USER 'a user who has no name gets a log' '
    cd "$PUBLIC" && mkdir -m 1777 nameless && ! getent passwd 54321 &&
    env -u USER -u LOGNAME setpriv --reuid 54321 --regid 54321 --clear-groups \
        env LD_PRELOAD=./libiosonde.so IOSONDE_NON_MPI=1 IOSONDE_LOG_DIR=nameless \
        sh -c "echo 1234 >nameless/data" &&
    expect_counters nameless/*-54321-sh-*.iosonde data POSIX_BYTES_WRITTEN=5
'

test_expect_success OTHER_USER "another user's log is not replaced, nor are their pieces read" '
    cksum log >before && iosonde run -o log -- $WRITER 2>errors &&
    said_only "is not a plain file of this user" && cksum log | test_cmp before - &&
    iosonde run -o own -- $WRITER && $AS_NOBODY mkdir own.pieces && cp log own.pieces/a.iosonde &&
    expect_counters own last POSIX_BYTES_WRITTEN=0
'

test_expect_success OTHER_USER,UNSANITIZED 'a setuid program that is linked with it ignores the variables' '
    compile harm -Wl,--no-as-needed ./libiosonde.so -Wl,-rpath,"$PUBLIC" &&
    IOSONDE_NON_MPI=1 IOSONDE_LOG_FILE=plain ./harm vforks && test -f plain && rm kept other &&
    chown 65534 harm && chmod u+s harm &&
    IOSONDE_NON_MPI=1 IOSONDE_LOG_FILE=setuid ./harm vforks &&
    { test "$(stat -c %u kept)" = 0 || test ! -e setuid; }
'

cd "$HERE" || exit 1

test_done
