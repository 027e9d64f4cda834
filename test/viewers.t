#!/bin/bash
test_description='iosonde export to Perfetto, OTF2 and Projections'
# shellcheck source=test/lib.sh
. "$(dirname "$0")/lib.sh"

FORMATS=(perfetto projections)
if command -v otf2-print >/dev/null &&
    ! iosonde export --to otf2 -o out no-log 2>&1 | grep -q "without libotf2"; then
    FORMATS+=(otf2)
    test_set_prereq OTF2
fi

# record LOG COMMAND...
record() {
    iosonde run --trace -o "$1" -- "${@:2}"
}

# export_to FORMAT LOG [FILTER...]: as ./FORMAT
export_to() {
    rm -rf "$1" && iosonde export --to "$1" -o "$1" "${@:3}" "$2" 2>errors
}

# read_back FORMAT LOG [FILTER...]: leaves the number of messages in FORMAT.messages
read_back() {
    if [ "$1" = otf2 ]; then
        otf2-print --silent -Werror otf2/traces.otf2 >/dev/null 2>warnings &&
            otf2-print -G -Werror otf2/traces.otf2 >definitions 2>>warnings &&
            test_cmp /dev/null warnings && ! grep INVALID definitions || return 1
    fi
    python3 "$SOURCE/test/read_exports.py" "$1" "$1" "${@:2}" >"$1.messages"
}

# all_agree LOG [FILTER...]
all_agree() {
    local format
    for format in "${FORMATS[@]}"; do
        export_to "$format" "$@" && read_back "$format" "$@" || return 1
    done
}

# messages_are COUNT
messages_are() {
    local format
    for format in "${FORMATS[@]}"; do
        echo "$1" | test_cmp - "$format.messages" || return 1
    done
}

# fails_with MESSAGE ARGUMENT...: and leaves nothing behind
fails_with() {
    test_expect_code 1 iosonde export "${@:2}" 2>errors && grep -F -- "$1" errors &&
        test ! -e out && test -z "$(find . -name ".iosonde-export*")"
}

too_large() {
    (ulimit -f 1 && fails_with "cannot write" "$@" >/dev/null)
}

# start_of LOG N: of the Nth event
start_of() {
    iosonde trace --format csv "$1" | awk -F , -v n="$2" 'NR == n + 1 { print $3 }'
}

# total COLUMN
total() {
    awk -F , -v column="$1" '{ sum += $column } END { print sum }'
}

otf2_records() {
    otf2-print otf2/traces.otf2 | sed -En "s/^($1[A-Z_]*) +[0-9]+ +[0-9]+ +/\1 /p"
}

test_expect_success 'the programs build' '
    compile viewed && compile traced && record plain.iosonde ./traced plain 3000
'

test_expect_success PYTHON3 'annotations keep their odd text' '
    record odd.iosonde ./viewed annotations && all_agree odd.iosonde &&
    grep -F "\"name\":\"a \\\"b\\\"\\u000a\\u003cEP 0>\\\\ é \\\\xff\"" perfetto &&
    grep "\"ph\":\"X\".*\"name\":\"phase 2\"" perfetto &&
    grep "\"ph\":\"C\".*\"name\":\"data\",\"args\":{\"value\":1099511627776}" perfetto &&
    gzip -dc projections/viewed.0.log.gz >records &&
    grep -F " 40 a \x22b\x22\x0a\x3cEP 0>\\\\ \xc3\xa9 \xff" records &&
    grep "^26 -7 " records && grep "^28 .* data 1099511627776$" records &&
    grep "^27 [1-9]" records && grep "^28 .* phase 2$" records
'

test_expect_success PYTHON3 'spans that overlap get lanes of their own' '
    record overlaps.iosonde ./viewed overlaps 5 && all_agree overlaps.iosonde &&
    test "$(grep -c "thread_name.*overlapping" perfetto)" = 5
'

test_expect_success 'past the limit on lanes, the export says what it lacks' '
    record crowded.iosonde ./viewed overlaps 510 && export_to perfetto crowded.iosonde &&
    grep "10 events are left out" errors
'

test_expect_success PYTHON3 'threads, children, and a killed program' '
    record threads.iosonde ./viewed together 1500 && all_agree threads.iosonde &&
    record forks.iosonde ./traced forks 100 && all_agree forks.iosonde &&
    test_expect_code 137 record killed.iosonde ./traced killed 1000 && all_agree killed.iosonde &&
    grep killed errors && grep "\"cat\":\"notice\".*killed" perfetto
'

test_expect_success 'Projections has the name of the program, and not of its launcher' '
    printf "#!/bin/sh\nshift 2 && exec \"\$@\"\n" >mpiexec && chmod +x mpiexec &&
    record launched.iosonde ./mpiexec -n 1 ./traced plain 10 &&
    export_to projections launched.iosonde && test -f projections/traced.sts
'

test_expect_success PYTHON3 'the filters apply, also if they leave nothing' '
    all_agree threads.iosonde --from "$(start_of threads.iosonde 1000)" \
        --to "$(start_of threads.iosonde 1300)" &&
    all_agree odd.iosonde --layer posix --file data --function "pwrite*" &&
    all_agree odd.iosonde --rank 5 && grep "no events" errors
'

test_expect_success PYTHON3 'a Darshan log, in which the calls of threads overlap' '
    iosonde export --to darshan -o threads.darshan threads.iosonde && all_agree threads.darshan &&
    test "$(grep -c "\"name\":\"write\"" perfetto)" = 6000
'

test_expect_success 'lost events are said, in the export too' '
    IOSONDE_TRACE=last iosonde run -o last.iosonde -- ./traced plain 20000 &&
    for format in "${FORMATS[@]}"; do
        export_to "$format" last.iosonde && grep "TRACE=last" errors || return 1
    done &&
    grep "TRACE=last" perfetto && gzip -dc projections/*.gz | grep "^28 0 .*TRACE=last" &&
    { ! test_have_prereq OTF2 || otf2-print -I otf2/traces.otf2 | grep "TRACE=last"; }
'

test_expect_success PYTHON3 'a damaged log gives what can be read, and status 1' '
    head -c -20 plain.iosonde >cut.iosonde &&
    for format in "${FORMATS[@]}"; do
        test_expect_code 1 export_to "$format" cut.iosonde && grep "could not be read" errors &&
        read_back "$format" cut.iosonde || return 1
    done &&
    grep "The log is damaged" perfetto
'

test_expect_success OTF2 'OTF2 follows each handle from open to close' '
    record handles.iosonde ./viewed handles && export_to otf2 handles.iosonde --file file &&
    otf2_records IO_ | sed "s|file://$HERE/||g; s/, Matching Id.*//" >found &&
    test_cmp "$SOURCE/test/programs/viewed.otf2.txt" found
'

test_expect_success PYTHON3,BUILD_TREE 'many ranks and threads need few open files' '
    compile_with_common "$SOURCE/test/bench/made_up_log.c" made_up_log &&
    record model.iosonde ./viewed in_turn 2 && ./made_up_log model.iosonde 150 ranks.iosonde &&
    record turns.iosonde ./viewed in_turn 150 &&
    for format in "${FORMATS[@]}"; do
        for log in ranks.iosonde turns.iosonde; do
            (ulimit -n 20 && export_to "$format" $log) && read_back "$format" $log || return 1
        done
    done
'

test_expect_success PYTHON3 'without a trace, Perfetto gets the heat map' '
    iosonde run -o counted.iosonde -- ./traced plain 3000 &&
    export_to perfetto counted.iosonde && grep "only each layer.s bandwidth" errors &&
    python3 -m json.tool perfetto | grep "POSIX written" &&
    fails_with "no trace" --to perfetto -o out --layer hdf5 counted.iosonde &&
    for format in "${FORMATS[@]:1}"; do
        fails_with "no trace" --to "$format" -o out counted.iosonde || return 1
    done
'

test_expect_success 'an export is private, and replaces neither the log nor files in a directory' '
    cp plain.iosonde copy.iosonde && ln -s copy.iosonde link &&
    fails_with "is the log itself" --to perfetto -o link copy.iosonde &&
    cmp plain.iosonde copy.iosonde &&
    export_to perfetto odd.iosonde && test "$(stat -c %a perfetto)" = "$(stat -c %a odd.iosonde)" &&
    iosonde export --to perfetto -o - odd.iosonde | cmp - perfetto &&
    for format in "${FORMATS[@]:1}"; do
        mkdir "in-$format" && echo mine >"in-$format/notes" &&
        iosonde export --to "$format" -o "in-$format" odd.iosonde && cp -a "in-$format" "was-$format" &&
        test -z "$(find "in-$format" -mindepth 1 ! -name notes -perm /007)" &&
        fails_with "is there already" --to "$format" -o "in-$format" odd.iosonde &&
        diff -r "was-$format" "in-$format" &&
        fails_with "Not a directory" --to "$format" -o link plain.iosonde ||
            return 1
    done
'

test_expect_success 'a failed write is an error, and keeps the earlier file' '
    fails_with "No space left" --to perfetto -o /dev/full plain.iosonde &&
    echo earlier >kept &&
    too_large --to perfetto -o kept plain.iosonde && grep earlier kept &&
    for format in "${FORMATS[@]}"; do
        too_large --to "$format" -o out plain.iosonde || return 1
    done
'

test_expect_success MOUNT 'so is a full disk' '
    mkdir small && record long.iosonde ./traced plain 40000 &&
    for format in "${FORMATS[@]}"; do
        unshare --mount sh -c "mount -t tmpfs -o size=16k none small &&
            { iosonde export --to $format -o small/out long.iosonde; echo \$?; ls -A small; }" \
            >found 2>errors && echo 1 | test_cmp - found && grep -i "no space" errors || return 1
    done
'

test_expect_success 'usage errors' '
    test_expect_code 2 iosonde export -o out --to 3 plain.iosonde 2>errors &&
    grep "FORMAT is missing" errors &&
    test_expect_code 2 iosonde export --to perfetto plain.iosonde 2>errors && grep "o PATH" errors &&
    test_expect_code 2 iosonde export --to vampir -o out plain.iosonde 2>errors && grep otf2 errors
'

test_expect_success 'only the command needs libotf2' '
    ldd "$LIBRARY" "$BUILD/lib/libiosonde-log.so" >libraries && ! grep -E "otf2|trace-format" libraries
'

# Open MPI yields when it waits, so it suits a small machine.
mpi=${MPIS[*]: -1}
[ -z "$mpi" ] || test_set_prereq MPI

# record_mpi LOG RANKS COMMAND...
record_mpi() {
    launch "$mpi" "$2" IOSONDE_ENABLE=mpi IOSONDE_TRACE=1 IOSONDE_LOG_FILE="$1" "${@:3}" >expected
}

test_expect_success MPI,PYTHON3 'each message of a random exchange is tied to its receive' '
    compile_mpi "$mpi" exchange && record_mpi exchange.iosonde 4 "./exchange.$mpi" 1 12 &&
    all_agree exchange.iosonde && messages_are "$(awk "{ n += \$3 } END { print n }" expected)" &&
    all_agree exchange.iosonde --rank 1-2 &&
    messages_are "$(awk "/^[12] [12] / { n += \$3 } END { print n }" expected)"
'

test_expect_success MPI,PYTHON3 'a part of the time has the messages that are wholly in it' '
    events=$(iosonde trace exchange.iosonde | wc -l) &&
    all_agree exchange.iosonde --from "$(start_of exchange.iosonde $((events / 2)))" &&
    test "$(cat perfetto.messages)" -gt 0 && messages_are "$(cat perfetto.messages)"
'

test_expect_success MPI,PYTHON3 'a log that was cut by time has no arrows, and says so' '
    iosonde convert --from "$(start_of exchange.iosonde $((events / 2)))" -o late.iosonde exchange.iosonde &&
    iosonde export --to perfetto -o late.json late.iosonde 2>errors &&
    grep "have no arrow" errors && grep -q MPI_ late.json && ! grep "\"ph\":\"[sf]\"" late.json
'

test_expect_success MPI,PYTHON3 'each kind of communication' '
    compile_mpi "$mpi" comm && record_mpi known.iosonde 4 "./comm.$mpi" known &&
    all_agree known.iosonde
'

test_expect_success MPI,OTF2,PYTHON3 'OTF2 has the collectives, with their roots and sizes' '
    otf2_records MPI_COLLECTIVE_END >ends && otf2_records NON_BLOCKING_COLLECTIVE_COMPLETE >>ends &&
    iosonde trace --format csv --function "MPI_Bcast,MPI_Ibcast" known.iosonde | sed 1d >calls &&
    test "$(grep -c "BCAST.*Root: [0-3] " ends)" = "$(wc -l <calls)" &&
    test "$(sed -En "s/.*BCAST.*Sent: ([0-9]+), Received: ([0-9]+).*/\1\n\2/p" ends | total 1)" = \
        "$(total 10 <calls)"
'

test_expect_success MPI,PYTHON3 'MPI-IO, with the POSIX calls inside it' '
    compile_mpi "$mpi" traced_job && record_mpi job.iosonde 2 "./traced_job.$mpi" nested &&
    all_agree job.iosonde
'

test_done
