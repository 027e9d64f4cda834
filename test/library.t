#!/bin/bash
test_description='libiosonde-log: it gives what the command prints, and keeps to its header'
# shellcheck source=test/lib.sh
. "$(dirname "$0")/lib.sh"

export IOSONDE_QUIET=1 PKG_CONFIG_PATH=$BUILD/lib/pkgconfig
READER=$BUILD/lib/libiosonde-log.so
HEADER=$BUILD/include/iosonde/log.h
FLAGS=(-I"$BUILD/include" -L"$BUILD/lib" -liosonde-log "-Wl,-rpath,$BUILD/lib"
    ${SANITIZER:+"-fsanitize=address,undefined"})
command -v pkg-config >/dev/null && test_set_prereq PKG_CONFIG
/usr/bin/python3 -c 'import pandas' 2>/dev/null && test_set_prereq PANDAS

# same_records WAY LOG [FILTER VALUE]
same_records() {
    iosonde parse ${3:+"--$3" "$4"} "$2" | grep -e '^[^#]' -e '^# notice' >expected
    ./reprint "$@" >found && grep -q POSIX found && test_cmp expected found
}

# same_events LOG [FILTER VALUE]
same_events() {
    iosonde trace --format csv ${2:+"--$2" "$3"} "$1" >expected &&
        ./reprint events "$@" >found && python3 - <<'EOF'
import csv
expected = list(csv.reader(open("expected")))[1:]
found = [line.rstrip("\n").split("\t") for line in open("found")]
assert found and len(found) == len(expected), (len(found), len(expected))
for ours, theirs in zip(found, expected):
    assert all(abs(int(ours[i]) - float(theirs[i]) * 1e9) < 51 for i in (2, 3)), (ours, theirs)
    assert ours[:2] + ours[4:] == theirs[:2] + theirs[4:], (ours, theirs)
EOF
}

test_expect_success 'the header, the export list, the library and the man page name the same functions' '
    grep -o "iosonde_[a-z_]*(" "$HEADER" | tr -d "(" | sort -u >declared &&
    grep -o "iosonde_[a-z_]*" "$SOURCE/reader/public/exports.map" | sort >listed &&
    nm -D --defined-only "$READER" | awk "\$2 != \"A\" { sub(/@.*/, \"\", \$3); print \$3 }" | sort >exported &&
    grep -o "iosonde_[a-z_]*(" "$SOURCE/doc/man/iosonde-log.3" | tr -d "(" | sort -u >documented &&
    test_cmp declared listed && test_cmp declared exported && test_cmp declared documented &&
    readelf -d "$READER" | grep -F "soname: [libiosonde-log.so.0]"
'

test_expect_success UNSANITIZED 'it calls nothing that prints, exits or aborts' '
    nm -D --undefined-only "$READER" >needed && grep -w calloc needed &&
    ! grep -wE "_?exit|abort|__assert_fail|std(out|err)|_*v?f?printf(_chk)?|f?puts|fwrite|perror" needed
'

test_expect_success 'make the program, and logs' '
    compile reprint "${FLAGS[@]}" &&
    iosonde run --trace -o job.iosonde -- \
        sh -c "seq 9999 >a; sort a | dd of=b bs=100 status=none; ! cat missing 2>/dev/null" &&
    IOSONDE_COMPRESS=bzip2 iosonde run --trace -o packed.iosonde -- dd if=a of=c bs=10 status=none &&
    iosonde run -o counted.iosonde -- cp a d &&
    cp job.iosonde joined.iosonde && mkdir joined.iosonde.pieces &&
    cp packed.iosonde joined.iosonde.pieces/1.iosonde
'

test_expect_success 'records and notices are those of parse, also with pieces and filters' '
    same_records records job.iosonde && same_records records packed.iosonde &&
    same_records records joined.iosonde && grep -q "$HERE/b" found && grep -q "$HERE/c" found &&
    same_records records job.iosonde file b && same_records records job.iosonde layer posix
'

test_expect_success 'a log with pieces has the counters of their merge' '
    iosonde merge -o merged.iosonde joined.iosonde && iosonde parse merged.iosonde | sort >expected &&
    iosonde parse joined.iosonde | sort >found && test_cmp expected found &&
    test "$(grep -c "POSIX_BYTES_READ.*$HERE/a" found)" = 1
'

test_expect_success PYTHON3 'events are those of trace, also with pieces and filters' '
    same_events job.iosonde && same_events job.iosonde function "open*" &&
    same_events joined.iosonde && grep -q "$HERE/b" found && grep -q "$HERE/c" found &&
    ./reprint events counted.iosonde >found && test_must_be_empty found
'

for mpi in "${MPIS[@]:0:1}"; do
    test_expect_success PYTHON3 'so are those of an MPI job' '
        "mpicc.$mpi" "$SOURCE/doc/examples/checkpoint.c" -o checkpoint &&
        IOSONDE_TRACE=1 IOSONDE_ENABLE=mpi IOSONDE_LOG_FILE=mpi.iosonde launch "$mpi" 2 ./checkpoint &&
        same_records records mpi.iosonde && same_events mpi.iosonde && grep -q "	mpi	" found
    '
done

test_expect_success 'so are those of a Darshan log' '
    iosonde export --to darshan -o job.darshan job.iosonde &&
    same_records records job.darshan && same_records mixed job.darshan &&
    { ! test_have_prereq PYTHON3 || same_events job.darshan; }
'

test_expect_success 'the job and the arguments come as numbers and strings' '
    ./reprint types packed.iosonde >found && host=$(uname -n) &&
    grep -x "$(id -u) $host 1 $(($(wc -l <found) - 1))" found &&
    grep -x "$host - open path=<c> flags=577 mode=438 result=[0-9]*" found &&
    grep -x "$host - open path=<a> flags=0 result=[0-9]*" found &&
    grep -qx "$host w write fd=1 .*=10 result=10" found
'

test_expect_success 'events, notices and a rewind do not disturb the records' '
    same_records mixed job.iosonde && same_records mixed joined.iosonde
'

test_expect_success 'a filter that is refused says why, and changes nothing' '
    ./reprint events job.iosonde rank 0 >expected &&
    ./reprint events job.iosonde rank 0 rank x file "" to never colour red >found 2>errors &&
    test_cmp expected found && test "$(grep -c ^refused: errors)" = 4 && grep "colour.* is no filter" errors
'

test_expect_success 'a file that is no log is refused, and damage can be asked for' '
    test_expect_code 1 ./reprint records a 2>errors && grep -x "refused: a: not an iosonde log" errors &&
    head -c -100 job.iosonde >cut.iosonde &&
    test_expect_code 1 ./reprint events cut.iosonde >found 2>errors && test -s found &&
    test "$(wc -l <errors)" = 1 && grep "^damage: cut.iosonde: truncated" errors
'

test_expect_success 'threads read logs side by side' '
    ./reprint threads joined.iosonde && ./reprint threads job.darshan
'

test_expect_success UNSANITIZED 'however little memory there is, it is whole or says that it is not' '
    ./reprint starved job.iosonde && ./reprint starved joined.iosonde && ./reprint starved job.darshan
'

printf '%s\n' LC_NUMERIC 'decimal_point ","' 'thousands_sep ""' 'grouping -1' 'END LC_NUMERIC' >comma.def
localedef -c -i comma.def ./comma 2>/dev/null
[ ! -f comma/LC_NUMERIC ] || test_set_prereq LOCALEDEF

test_expect_success LOCALEDEF "the program's locale changes no number" '
    LOCPATH=$HERE REPRINT_LOCALE=comma same_records records job.iosonde
'

test_expect_success GXX 'the header serves C99 and C++' '
    "${CC:-cc}" -std=c99 -pedantic-errors -fsyntax-only "$HEADER" &&
    g++ -Wall -Wextra ${CI:+-Werror} -pthread -x c++ "$SOURCE/test/programs/reprint.c" "${FLAGS[@]}" -o reprint &&
    same_records records job.iosonde
'

# example_works [PKG-CONFIG-OPTION...]
example_works() {
    # shellcheck disable=SC2046 # the flags are several words
    "${CC:-cc}" -Wall -Wextra ${CI:+-Werror} "$SOURCE/doc/examples/slowest.c" -o slowest \
        $(pkg-config "$@" --cflags --libs iosonde-log) && ./slowest packed.iosonde >found &&
        grep -x "$HERE/c: read 0, wrote $(wc -c <a)" found && grep "^slowest call, [0-9]* ns: .*=" found
}

test_expect_success PKG_CONFIG,UNSANITIZED 'the example in C works' '
    example_works
'

test_expect_success PKG_CONFIG,UNSANITIZED,BUILD_TREE 'it and the command work from an installation that was moved' '
    make -s -C "$BUILD" install DESTDIR="$HERE/moved" >/dev/null &&
    lib=$(dirname "$(find moved -name libiosonde-log.so)") &&
    PKG_CONFIG_PATH=$lib/pkgconfig example_works --define-variable=libdir="$lib" \
        --define-variable=includedir="$(find moved -name include)" &&
    ldd slowest | grep "moved/.*libiosonde-log.so.0" &&
    test -f "$(find moved -name iosonde-log.3)" &&
    "$(find moved -path "*/bin/iosonde")" parse job.iosonde >found &&
    iosonde parse job.iosonde >expected && test_cmp expected found
'

test_expect_success PANDAS 'the example for pandas works' '
    /usr/bin/python3 "$SOURCE/doc/examples/tables.py" packed.iosonde >found &&
    grep -x "$HERE/c  *0  *$(wc -c <a)" found &&
    grep "^write  *$((($(wc -c <a) + 9) / 10))  *$(wc -c <a) " found
'

test_expect_success PANDAS 'also without a trace, or any record of POSIX' '
    iosonde run -o untraced -- dd if=a of=d && iosonde convert --layer hdf5 -o bare untraced &&
    /usr/bin/python3 "$SOURCE/doc/examples/tables.py" untraced | grep -x "$HERE/d  *0  *$(wc -c <a)" &&
    /usr/bin/python3 "$SOURCE/doc/examples/tables.py" bare
'

test_done
