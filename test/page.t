#!/bin/bash
test_description='iosonde report: the command, and its page in a browser'
# shellcheck source=test/lib.sh
. "$(dirname "$0")/lib.sh"

export IOSONDE_QUIET=1
MPI=${MPIS[0]-}
[ -n "$MPI" ] && test_set_prereq MPI
command -v ncgen >/dev/null && test_set_prereq NCGEN
test_have_prereq PYTHON3 && command -v "${CHROMIUM:-chromium}" >/dev/null && test_set_prereq BROWSER

# page NAME ARGUMENT...: NAME.html, from a run with these arguments
page() {
    iosonde run -o "$1.iosonde" "${@:2}" && iosonde report "$1.iosonde"
}

# start_of LOG PLACE FILTER...: when that one of the calls began
start_of() {
    iosonde trace --format csv "${@:3}" "$1" | sed -n "$(($2 + 1))p" | cut -d , -f 3
}

# in_browser CHECK DESCRIPTION [PREREQUISITE]: the outcome of a check in drive_page.py
in_browser() {
    test_expect_success "BROWSER${3:+,$3}" "$2" "! grep '^$1:' outcomes && grep -x 'ok $1' outcomes"
}

test_expect_success 'the page is named after the log, and refers to no other file' '
    page serial --trace -- sh -c ": >unwritten && dd if=/dev/zero of=small.dat bs=8 count=2000 &&
        dd if=/dev/zero of=big.dat bs=1M count=3" 2>errors &&
    grep -x "iosonde: wrote serial.html" errors &&
    ! grep -E "https?://|<script src|<link rel=\"stylesheet" serial.html &&
    iosonde report -o - serial.iosonde | cmp - serial.html
'

test_expect_success 'it refuses the log itself, a path that it cannot write, and bad usage' '
    cp serial.iosonde copy &&
    test_expect_code 1 iosonde report -o serial.iosonde serial.iosonde && cmp copy serial.iosonde &&
    test_expect_code 1 iosonde report -o no/such.html serial.iosonde &&
    test_expect_code 1 iosonde report -o /dev/full serial.iosonde &&
    test_expect_code 1 iosonde report missing.iosonde && test ! -e missing.html &&
    test_expect_code 2 iosonde report --from 2 --to 1 serial.iosonde
'

test_expect_success 'a page or a printed trace is as private as the log, whole, and never a piece' '
    mkdir copy.pieces && cp serial.iosonde copy.pieces/1.iosonde &&
    for command in report trace; do
        (umask 0 && iosonde $command -o made serial.iosonde) &&
        test "$(stat -c %a made)" = "$(stat -c %a serial.iosonde)" && cp made whole &&
        (ulimit -f 8 && test_expect_code 1 iosonde $command -o made serial.iosonde) &&
        cmp whole made && rm made &&
        test_expect_code 1 iosonde $command -o copy.pieces/1.iosonde copy &&
        cmp serial.iosonde copy.pieces/1.iosonde || return 1
    done &&
    (umask 0 && iosonde trace --format recorder -o made serial.iosonde) &&
    test "$(stat -c %a made/_text/0.txt)" = "$(stat -c %a serial.iosonde)"
'

test_expect_success 'a damaged log gives a page, and status 1' '
    head -c -200 serial.iosonde >damaged.iosonde &&
    test_expect_code 1 iosonde report damaged.iosonde && grep "</html>" damaged.html
'

test_expect_success 'logs that are empty, recovered or of one layer give a page' '
    page empty -- true &&
    IOSONDE_DISABLE=posix page stdio -- sed -n "w copy.txt" errors &&
    test_expect_code 137 iosonde run --trace -o killed.iosonde -- sh -c "echo 1 >last; kill -9 \$\$" &&
    iosonde report killed.iosonde
'

HOSTILE=('<img src=x onerror=alert(1)>' '</script>' $'<!--<script "\\' $'a\nb\e\xff' $'\xe2\x80\xaetxt')
test_expect_success 'no name becomes markup' '
    mkdir "<" && echo text | page hostile --trace -- tee "${HOSTILE[@]}" &&
    ! grep -aE "<img|<!--<" hostile.html
'

test_expect_success 'a large trace is summarised, and a part of it is not' '
    page large --trace -- dd if=/dev/zero of=large.dat bs=1 count=160000 2>errors &&
    grep "timeline is a summary" errors &&
    echo "--from $(start_of large.iosonde 5000)4 --to $(start_of large.iosonde 9000)4" >large-part.options &&
    xargs iosonde report -o large-part.html large.iosonde <large-part.options 2>errors &&
    test ! -s errors
'

test_expect_success 'a job with more regions than the page lists' '
    compile annotations && page regions -- ./annotations many_names >/dev/null &&
    test "$(grep -o "\"wall_seconds\":" regions.html | wc -l)" = 2000
'

test_expect_success MPI 'a job with messages and regions' '
    compile_mpi "$MPI" steps &&
    page job --trace --mpi -- "mpiexec.$MPI" -n 3 "./steps.$MPI" 4 10 &&
    iosonde report --from "$(start_of job.iosonde 4 --rank 0 --function MPI_Send)" \
        -o job-late.html job.iosonde
'

test_expect_success NCGEN 'a job with datasets and variables' '
    echo "netcdf made { dimensions: x = 3; variables: double heat(x); data: heat = 1, 2, 3; }" >made.cdl &&
    page netcdf --trace -- ncgen -k nc4 -o made.nc made.cdl
'

test_expect_success BROWSER 'one browser opens every page' '
    python3 -B "$SOURCE/test/drive_page.py" >outcomes
'

in_browser verdict 'it opens with the verdict and findings of the summary'
in_browser patterns 'access patterns count only calls that have a place in a file'
in_browser sorting 'tables sort, by mouse and keyboard'
in_browser searching 'tables can be searched, and a row opens to its counters'
in_browser zooming 'the timeline zooms and pans'
in_browser spans 'the statistics of a span are those of the trace'
in_browser finding_calls 'a call can be found, and shows its details on hover'
in_browser legend 'the legend hides a kind'
in_browser themes 'it turns dark, answers arrow keys, and prints'
in_browser sections 'an MPI job has its regions and message matrix' MPI
in_browser messages 'each arrow joins a send to its own receive' MPI
in_browser late_messages 'so it does when --from cuts earlier messages off' MPI
in_browser summarised 'a summarised trace says so, and has exact totals'
in_browser part_in_full '--from and --to give every call'
in_browser hostile 'names stay text'
in_browser variables 'datasets and variables have their tables' NCGEN
in_browser many_regions 'it says how many regions it leaves out'
in_browser empty 'an empty log'
in_browser recovered 'a recovered log says what it lacks'
in_browser damaged 'a damaged log says so'
in_browser one_layer 'a log of one layer'

test_done
