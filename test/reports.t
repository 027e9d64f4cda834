#!/bin/bash
test_description='iosonde parse and summary: formats, filters, and names that are hard to print'
# shellcheck source=test/lib.sh
. "$(dirname "$0")/lib.sh"

export IOSONDE_QUIET=1
MPI=${MPIS[0]-}
[ -n "$MPI" ] && test_set_prereq MPI

# column NUMBER ARGUMENT...: the distinct values in that column of iosonde parse, on one line
column() {
    iosonde parse "${@:2}" | grep -v '^#' | cut -f "$1" | LC_ALL=C sort -u | xargs
}

# holds EXPRESSION ARGUMENT...: true if the Python expression is, of the JSON `it` that is printed
holds() {
    iosonde "${@:2}" >printed.json &&
        python3 -c "import json; it = json.load(open('printed.json', encoding='utf-8')); assert $1"
}

fits_a_screen() {
    iosonde summary "$@" >screen && cat screen &&
        test "$(LC_ALL=C.UTF-8 wc -L <screen)" -le 100 && test "$(wc -l <screen)" -le 50
}

test_expect_success 'make a log' '
    iosonde run -o job.iosonde -- sh -c "
        dd if=/dev/zero of=a.dat bs=1024 count=8 && dd if=a.dat of=b.out bs=4096 &&
        sed -n \"w copy.txt\" b.out" 2>/dev/null
'

test_expect_success 'text has comments, then eight columns' '
    iosonde parse job.iosonde >rows &&
    grep "^# exe: sh -c" rows &&
    test "$(grep -v "^#" rows | awk -F "\t" "{ print NF }" | sort -u)" = 8 &&
    grep -P "^POSIX\t0\t\d+\tPOSIX_WRITES\t8\t\Q$HERE\E/a.dat\t/[^\t]*\t\w+" rows
'

test_expect_success PYTHON3 'CSV, JSON and the totals say the same as the text' '
    python3 "$SOURCE/test/compare_formats.py" job.iosonde
'

test_expect_success '--file takes a name, the end of a path or a pattern, and adds up' '
    test "$(column 6 --file a.dat job.iosonde)" = "$HERE/a.dat" &&
    test "$(column 6 --file "*.out" --file "$HERE/a.*" job.iosonde)" = "$HERE/a.dat $HERE/b.out" &&
    test "$(column 6 --file .dat job.iosonde)" = ""
'

test_expect_success '--layer picks modules, and the filters apply to --total' '
    test "$(column 1 --layer STDIO job.iosonde)" = "HEATMAP STDIO" &&
    test "$(column 1 --layer mpiio job.iosonde)" = "" &&
    iosonde parse --total --file "[ab].*" --layer posix job.iosonde >totals &&
    grep -x "total_POSIX_WRITES: 10" totals &&
    grep -x "total_POSIX_BYTES_WRITTEN: 16384" totals &&
    ! grep STDIO totals
'

test_expect_success '--mem-align judges the buffers anew' '
    iosonde parse --mem-align 1 --file a.dat job.iosonde | grep -P "MEM_NOT_ALIGNED\t0\t" &&
    iosonde parse --mem-align 1G --file copy.txt --file b.out job.iosonde |
        grep -P "POSIX_MEM_NOT_ALIGNED\t2\t"
'

test_expect_success 'the summary has human units' '
    fits_a_screen job.iosonde &&
    grep -E "[0-9] [mun]?s .* 8.00 KiB +8.00 KiB .*/a.dat$" screen
'

test_expect_success PYTHON3 'the summary as JSON' '
    holds "{\"job\", \"layers\", \"files\", \"findings\"} <= it.keys()" summary --json job.iosonde &&
    holds "[(f[\"writes\"], f[\"bytes_read\"]) for f in it[\"files\"]] == [(8, 8192)]" \
        summary --json --file a.dat job.iosonde
'

test_expect_success PYTHON3 'a log of one layer says which are off' '
    IOSONDE_DISABLE=stdio,mpiio iosonde run -o one.iosonde -- cp a.dat c.dat &&
    fits_a_screen one.iosonde &&
    grep "turned off: stdio,mpiio" screen &&
    holds "[each[\"layer\"] for each in it[\"layers\"]] == [\"posix\"]" summary --json one.iosonde
'

test_expect_success PYTHON3 'an empty log, and an empty selection, read in every format' '
    IOSONDE_APP_EXCLUDE=true iosonde run -o empty.iosonde -- true &&
    fits_a_screen empty.iosonde &&
    grep "No I/O was recorded" screen &&
    holds "it[\"layers\"] == it[\"files\"] == []" summary --json empty.iosonde &&
    holds "it[\"records\"] == []" parse --format json empty.iosonde &&
    python3 "$SOURCE/test/compare_formats.py" empty.iosonde &&
    iosonde summary --file nothing job.iosonde | grep "No I/O passes the filters"
'

test_expect_success 'long names, commands and notes still fit' '
    long=$(printf "répertoire%.0s" $(seq 20)) &&
    mkdir -p "$long/$long" &&
    IOSONDE_EXCLUDE="*.x" iosonde run -o long.iosonde -- touch "$long/$long/kept" "$long/a.x" &&
    fits_a_screen long.iosonde &&
    iconv -f UTF-8 -t UTF-8 screen >/dev/null &&
    grep "  \.\.\..*répertoire/kept$" screen &&
    grep "^Note: Files that INCLUDE or EXCLUDE" screen
'

NAMES=($'tab\there' $'new\nline' 'a"quote,comma' '</script>' '=1+1' $'bad\xff\xc3' $'\e[2Jclear'
    'back\slash' 'naïve ☃' '%s%n')

test_expect_success PYTHON3 'names that are hard to print stay text, in every format' '
    mkdir -p "odd/<" &&
    (cd odd && iosonde run -o ../odd.iosonde -- touch -- "${NAMES[@]}") &&
    python3 "$SOURCE/test/compare_formats.py" odd.iosonde "${NAMES[@]/#/$HERE/odd/}" &&
    for name in "${NAMES[@]}"; do
        fits_a_screen --file "$name" odd.iosonde &&
        grep "^Files that cost most" screen &&
        ! LC_ALL=C grep -P "[\x00-\x1f\xff]" screen &&
        holds "len(it[\"files\"]) == 1" summary --json --file "$name" odd.iosonde &&
        ! grep "</script" printed.json || return 1
    done
'

test_expect_success 'a full device is an error' '
    for words in "parse job.iosonde" "summary job.iosonde" config --help; do
        test_expect_code 1 iosonde $words >/dev/full 2>errors &&
        grep -x "iosonde: cannot write the output: No space left on device" errors || return 1
    done
'

test_expect_success MPI,PYTHON3 'an MPI job has shared records, and a spread over ranks' '
    "mpicc.$MPI" "$SOURCE/doc/examples/checkpoint.c" -o checkpoint &&
    IOSONDE_LOG_FILE=mpi.iosonde launch "$MPI" 2 ./checkpoint &&
    python3 "$SOURCE/test/compare_formats.py" mpi.iosonde &&
    fits_a_screen mpi.iosonde &&
    grep -E "^  MPI-IO +2 .* 4.00 MiB +4.00 MiB +4.00 MiB$" screen
'

test_expect_success MPI,PYTHON3 '--rank picks ranks, and says that it leaves shared files out' '
    test "$(column 2 --rank 0,1 mpi.iosonde)" = "0 1" &&
    test "$(column 6 --rank 1 --file "history*" mpi.iosonde)" = "$HERE/history.1" &&
    test "$(column 2 --rank -1 mpi.iosonde)" = -1 &&
    iosonde parse --rank 1 mpi.iosonde | grep "^# notice: Files that several ranks used"
'

test_done
