# shellcheck shell=bash
# What the tests of jobs and diff share.
# shellcheck source=test/lib.sh
. "$(dirname "$0")/lib.sh"

if ! test_have_prereq PYTHON3; then
    skip_all='needs python3'
    test_done
fi

export IOSONDE_QUIET=1 TZ=UTC

# habit LOG HABIT bad|good [SCALE]: under the mock's clock, which starts at 2023-11-14 22:13:20 UTC
habit() {
    IOSONDE_CYCLE_COUNTER=0 IOSONDE_LOG_FILE=$1 IOSONDE_NON_MPI=1 \
        LD_LIBRARY_PATH=$HERE LD_PRELOAD=$LIBRARY:mock_disk \
        "$HERE/habits" "$2" "$3" "${4:-1}" >/dev/null
}

# darshan_log KIND LOG: of ./app, by user 1234, in job 77 of September 2020
darshan_log() {
    python3 -S "$SOURCE/test/write_darshan.py" "$@"
}

agrees_with_summary() {
    python3 -S "$SOURCE/test/check_archive.py" "$@"
}

# shows EXPRESSION FILE: true if the Python expression is, of the JSON `it` in the file
shows() {
    python3 -S -c "import json; it = json.load(open('$2', encoding='utf-8')); assert ($1)"
}

test_expect_success 'build the workloads' '
    compile mock_disk -shared -fPIC && compile habits
'
