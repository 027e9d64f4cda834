#!/bin/bash
test_description='the log as a file: its documented format, and what readers say of a bad one'
# shellcheck source=test/lib.sh
. "$(dirname "$0")/lib.sh"

export IOSONDE_QUIET=1

# refused FILE CAUSE: every reader fails, and names the file and the cause
refused() {
    local reader
    for reader in parse summary config merge "merge -o merged.iosonde"; do
        rm -f merged.iosonde
        # shellcheck disable=SC2086 # the reader is several words
        test_expect_code 1 iosonde $reader "$1" >/dev/null 2>errors &&
            grep "^iosonde: $1: .*$2" errors || return 1
    done
}

# patched OFFSET BYTES: a copy of the log
patched() {
    cp job.iosonde bad && printf %b "$2" | dd of=bad bs=1 seek="$1" conv=notrunc status=none
}

test_expect_success 'make a log' '
    iosonde run -o job.iosonde -- sh -c "seq 9999 >a; sort a | dd of=b bs=100; ! cat missing"
'

test_expect_success PYTHON3 'a reader that follows doc/log-format.md agrees with iosonde parse' '
    python3 "$SOURCE/test/read_log.py" job.iosonde
'

test_expect_success 'make a log with bzip2, and with several chunks' '
    mkdir many &&
    long=$(printf "x%.0s" $(seq 240)) &&
    seq -f "many/%g$long" 1500 >names &&
    IOSONDE_COMPRESS=bzip2 iosonde run -o many.iosonde -- xargs -a names touch &&
    test "$(LC_ALL=C grep -aoP "\x89CHK\x03" many.iosonde | wc -l)" -ge 2
'

test_expect_success PYTHON3 'the reader agrees on that one too' '
    python3 "$SOURCE/test/read_log.py" many.iosonde
'

for mpi in "${MPIS[@]:0:1}"; do
    test_expect_success PYTHON3 'and with the shared records of an MPI job' '
        "mpicc.$mpi" "$SOURCE/doc/examples/checkpoint.c" -o checkpoint &&
        IOSONDE_LOG_FILE=mpi.iosonde launch "$mpi" 2 ./checkpoint &&
        python3 "$SOURCE/test/read_log.py" mpi.iosonde &&
        python3 "$SOURCE/test/damage_log.py" mpi.iosonde 100
    '

    test_expect_success PYTHON3 'and with its trace' '
        IOSONDE_TRACE=1 IOSONDE_LOG_FILE=traced.iosonde launch "$mpi" 2 ./checkpoint &&
        python3 "$SOURCE/test/read_log.py" traced.iosonde &&
        python3 "$SOURCE/test/read_events.py" traced.iosonde
    '
done

test_expect_success 'a missing, empty or foreign file' '
    refused missing "No such file" &&
    : >empty && refused empty "is empty" &&
    refused many "a directory" &&
    mkfifo pipe && refused pipe "a pipe" &&
    refused a "not an iosonde log" &&
    printf "3.41\0\0\0\0\x37\x35\x64\0\0\0\0\0" >other && refused other "a Darshan log"
'

test_expect_success 'a truncated log' '
    for size in 5 16 100 $(($(wc -c <job.iosonde) - 56)) $(($(wc -c <job.iosonde) - 1)); do
        head -c $size job.iosonde >short && refused short truncated || return 1
    done
'

test_expect_success 'a newer log' '
    patched 8 "\x63" && refused bad "version 99 is newer"
'

test_expect_success 'a damaged log' '
    patched 100 "damage" && refused bad "damaged" &&
    patched $(($(wc -c <job.iosonde) - 80)) "damage" && refused bad "damaged" &&
    cat job.iosonde job.iosonde >twice && refused twice "other bytes follow"
'

test_expect_success 'what can be read of a damaged log is printed, with a note' '
    head -c -100 many.iosonde >short &&
    test_expect_code 1 iosonde summary short >screen &&
    grep "^Note: Totals may be too low" screen &&
    grep "^Files that cost most" screen
'

test_expect_success PYTHON3 'damaged copies never pass for sound, and never crash a reader' '
    python3 "$SOURCE/test/damage_log.py" job.iosonde 200
'

test_done
