#!/bin/bash
test_description='conflicts: bytes that ranks share with no sync or close between'
# shellcheck source=test/lib.sh
. "$(dirname "$0")/lib.sh"

export IOSONDE_QUIET=1
unshare --uts hostname test 2>/dev/null && test_set_prereq HOSTNAME

# Memory takes fsync in no time.
afresh() {
    cd "$(mktemp -d "$FILES/job.XXXXXX")" || return 1
}
FILES=$(mktemp -d /dev/shm/iosonde-files.XXXXXX)
cleanup "rm -rf '$FILES'"

# play STEP...: two processes take the steps of programs/turns.c
play() {
    afresh && mkdir sub && printf '%s\n' "$@" | sed -E 's/$/ 0 0 0/; s/^(([^ ]+ ){4}[^ ]+).*/\1/' >script &&
        iosonde run --trace -o log -- "$HERE/turns" script 2 | cat >/dev/null
}

# finds "NAME,KIND,OFFSET,BYTES ..." [OPTION...]
finds() {
    iosonde conflicts --format csv "${@:2}" log >found &&
        test "$(sed '1d; s|.*/||' found | cut -d, -f1-4 | paste -sd " ")" = "$1"
}

says() {
    iosonde conflicts --format json "${@:2}" log | grep "\"id\": \"$1\""
}

BOTH=("0 open 0 f -" "1 open 0 f -")
ENDING=("0 close" "1 close")

test_expect_success 'the program builds' 'compile turns'

test_expect_success PYTHON3 'random programs of processes: the same bytes as all pairs give' '
    afresh && python3 "$SOURCE/test/check_conflicts.py" 1 30 4 "$HERE/turns"
'

test_expect_success PYTHON3,MPICH 'and of ranks' '
    cd "$HERE" && cp turns serial && compile_mpi mpich turns -DWITH_MPI && mv serial turns && afresh &&
    python3 "$SOURCE/test/check_conflicts.py" 2 10 3 mpiexec.mpich -n 3 "$HERE/turns.mpich"
'

test_expect_success 'the text has a summary by file, and then the ranges' '
    play "${BOTH[@]}" "0 pwrite 0 0 100" "0 pwrite 0 100 100" "1 pread 0 50 100" "1 pwrite 0 190 20" \
        "${ENDING[@]}" && iosonde conflicts log >text &&
    grep -x "2 of [0-9]* accesses conflict with an earlier one, in 2 ranges (semantics: commit)." text &&
    grep -E "^ *2 +100 B +10 B +- +.*/f$" text &&
    grep -E "^ +50 +100 +read-after-write +process [0-9]+ pwrite at [0-9.]+, process [0-9]+ pread at" text
'

test_expect_success 'the filters choose accesses, and an anonymised log has the same' '
    start=$(iosonde trace --format csv --function pwrite log | sed -n "\$p" | cut -d, -f3) &&
    finds "f,write-after-write,190,10" --from "$start" && finds "" --file other &&
    finds "f,write-after-write,190,10" --function pwrite && finds "" --layer stdio &&
    iosonde convert --anonymize -o new log &&
    test "$(iosonde conflicts --format csv new | cut -d, -f2-)" = "$(iosonde conflicts --format csv log | cut -d, -f2-)"
'

test_expect_success 'a filter hides no sync, and a cut log says that it may lack them' '
    play "${BOTH[@]}" "0 pwrite 0 0 9" "0 fsync" "1 pread 0 0 9" "${ENDING[@]}" &&
    finds "" --function "pread,pwrite" && finds "f,read-after-write,0,9" --semantics session &&
    iosonde conflicts log | grep -x "No conflicts among [0-9]* accesses (semantics: commit)." &&
    iosonde convert --function "pread,pwrite" -o cut log && mv cut log && says trace-cut && says no-syncs
'

test_expect_success 'a list that cannot name every pair says so' '
    afresh && iosonde run --trace -o log -- bash -c "for i in {1..40}; do (echo a 1<>f); done" &&
    says abridged --semantics none && iosonde conflicts --json --semantics none log >found &&
    grep "\"ranges\": 39," found
'

# with_clock_error NANOSECONDS: the log says that its clocks may be that far from rank 0's
with_clock_error() {
    PYTHONPATH=$SOURCE/test python3 -B - "$1" <<'EOF'
import re, sys
from read_log import END, JOB, assembled, chunks
data = open("log", "rb").read()
(_, _, job), (_, second, _), *_, (_, end, _) = chunks(data)
job = re.sub(rb"clock_error_ns=\d+", b"clock_error_ns=" + sys.argv[1].encode(), job)
start = assembled(data[:16], [(JOB, job)])[: 16 + 48 + len(job)]
open("log", "wb").write(assembled(start + data[second:end], []))
EOF
}

test_expect_success PYTHON3 'a note says when the clocks could hide a conflict, or make one' '
    play "${BOTH[@]}" "0 pwrite 0 0 9" "0 fsync" "1 pread 0 0 9" "${ENDING[@]}" &&
    with_clock_error 1 && finds "" && ! says clocks &&
    with_clock_error 50000000000 && finds "" && iosonde conflicts log | tr -s " \n" " " >text &&
    grep "differ by 100.*Between 0 and 1 conflict" text &&
    afresh && iosonde run --trace -o log -- bash -c "echo a >f; exec 3<f; read -u 3;
        (echo b 1<>f); sleep 2; exec 3<&-" &&
    with_clock_error 500000000 && finds "f,write-after-read,0,2" && says clocks
'

test_expect_success 'a stream is synced only after it is flushed' '
    stream=("0 fopen 0 f w" "1 open 0 f -") rest=("1 pwrite 0 0 99" "1 close" "0 fclose") &&
    play "${stream[@]}" "0 fwrite 0 5" "0 fsync" "${rest[@]}" && finds "f,write-after-write,0,5" &&
    play "${stream[@]}" "0 fwrite 0 5" "0 fflush" "${rest[@]}" && finds "f,write-after-write,0,5" &&
    play "${stream[@]}" "0 putc 0 5" "0 fflush" "0 fsync" "${rest[@]}" && finds "" &&
    play "${stream[@]}" "0 unbuffer" "0 fwrite 0 5" "0 fsync" "${rest[@]}" && finds "" &&
    play "${stream[@]}" "0 putc 0 5" "0 fclose" "1 pread 0 0 5" "1 close" "0 open 0 f -" && finds "" &&
    ! says left-open
'

test_expect_success 'streams that append do not overwrite each other' '
    play "0 fopen 0 f a" "1 fopen 0 f a" "0 fwrite 0 5" "1 fwrite 0 5" "0 fclose" "1 fclose" && finds ""
'

test_expect_success 'dup2 closes, and a rename is followed into another directory' '
    play "${BOTH[@]}" "0 open 1 g -" "0 pwrite 0 0 9" "0 dup2 0 1" "1 pread 0 0 9" "${ENDING[@]}" &&
    finds "" &&
    play "0 open 0 sub/f -" "0 pwrite 0 0 9" "0 rename 0 sub/f sub/../g" "1 open 0 g -" "1 pread 0 0 9" \
        "${ENDING[@]}" && finds "g,read-after-write,0,9" --file f
'

test_expect_success 'a shell closes a file where its redirection ends' '
    afresh && iosonde run --trace -o log -- bash -c "echo a >f; cat f; echo b >>f; cat f; echo c >g" | cat &&
    finds "" && trace_is_consistent log && iosonde conflicts --semantics none log | grep read-after-write
'

test_expect_success 'a process that exits has closed its files' '
    afresh && printf "%s\n" "0 open 0 f -" "0 pwrite 0 0 9" >script &&
    iosonde run --trace -o log -- sh -c "\"\$HERE/turns\" script 1 >/dev/null && dd if=f of=/dev/null" &&
    finds "" && says left-open
'

test_expect_success 'what the trace lacks is said, and then nothing is proved' '
    afresh &&
    IOSONDE_TRACE=last iosonde run -o log -- dd if=/dev/zero of=f bs=1 count=20000 &&
    says overwritten-events && says untraced && iosonde conflicts log | grep "does not prove" &&
    IOSONDE_EXCLUDE=$FILES play "${BOTH[@]}" "0 pwrite 0 0 9" "1 pread 0 0 9" "${ENDING[@]}" &&
    finds "" 2>errors && grep "left out" errors &&
    head -c -100 log >short && test_expect_code 1 iosonde conflicts short >text && grep damaged text
'

test_expect_success HOSTNAME 'a path on two nodes'\'' own file systems is two files' '
    afresh && iosonde run --trace -o log -- sh -c "dd if=/dev/zero of=f count=1 &&
        unshare --uts sh -c \"hostname other && dd if=f of=/dev/null\"" &&
    finds "" --semantics none && says local-files && says clocks
'

test_expect_success MPICH 'MPI-IO is judged by the calls beneath it, or else by its own' '
    cd "$HERE" && compile_mpi mpich overlapping && afresh &&
    iosonde run --trace -o log -- mpiexec.mpich -n 2 "$HERE/overlapping.mpich" &&
    finds "f,read-after-write,50,50" && grep ",0,,pwrite.*,1,,pread" found && ! says only-mpiio &&
    IOSONDE_DISABLE=posix iosonde run --trace -o log -- mpiexec.mpich -n 2 "$HERE/overlapping.mpich" &&
    finds "f,read-after-write,50,50" && grep ",0,,MPI_File_write_at," found && says only-mpiio
'

test_expect_success MPICH 'DXT holds no syncs, so every overlap is listed' '
    iosonde run --trace -o log -- mpiexec.mpich -n 2 "$HERE/overlapping.mpich" &&
    iosonde export --to darshan -o theirs log && mv theirs log &&
    finds "f,read-after-write,0,100" && says no-syncs
'

test_expect_success 'a log without a trace, and bad usage' '
    afresh && iosonde run -o log -- dd if=/dev/zero of=f count=1 &&
    test_expect_code 1 iosonde conflicts log 2>errors && grep "no trace" errors &&
    test_expect_code 2 iosonde conflicts --semantics strong log
'

test_done
