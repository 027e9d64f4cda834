#!/bin/bash
test_description='regions, notes and phases from C, C++ and Fortran'
# shellcheck source=test/lib.sh
. "$(dirname "$0")/lib.sh"

export EXAMPLE=$SOURCE/doc/examples/annotated MODULE=$BUILD/include/iosonde/iosonde.f90
STRICT=(-O2 -Wall -Wextra -pedantic ${CI:+-Werror} -I"$BUILD/include")

# build LANGUAGE OUTPUT [FLAG...]
build() {
    case $1 in
    c) "${CC:-cc}" -std=c99 "${STRICT[@]}" "$EXAMPLE.c" -o "${@:2}" ;;
    cpp) g++ -std=c++11 "${STRICT[@]}" "$EXAMPLE.cpp" -o "${@:2}" ;;
    f90) gfortran -std=f2008 "${STRICT[@]}" "$MODULE" "$EXAMPLE.f90" -o "${@:2}" ;;
    esac
}

# events LOG: the annotations in the trace, without times and sizes of memory
events() {
    iosonde trace --layer user "$1" | sed -E '1d; s/^( +[0-9.]+){4} +//; s/bytes=[1-9][0-9]+/bytes=N/'
}

for step in 0 1 2; do
    cat <<-EOF
	phase(number=$step)
	span(name="solved", text="direct")
	bracketed_note(text="converged", level=0)
	instant(name="solved")
	data(value=$((step - 1)))
	memory(resident_bytes=N)
	region(name="checkpoint", level=0)
	EOF
done >example.events
printf '%s\n' 'note(text="restarting")' 'pause()' 'resume()' >>example.events

# example_works PROGRAM [VARIABLE=VALUE]
example_works() {
    rm -f log && env "${2:-LD_PRELOAD=$LIBRARY}" IOSONDE_NON_MPI=1 IOSONDE_TRACE=1 IOSONDE_LOG_FILE=log "$1" &&
        expect_counters log checkpoint USER_ENTRIES=3 USER_BYTES_WRITTEN=24000 &&
        expect_counters log restart USER_ENTRIES=1 USER_BYTES_READ=8000 &&
        events log >found && test_cmp example.events found
}

# scenario NAME [OPTION...]
scenario() {
    rm -f data log && iosonde run -o log "${@:2}" -- ./annotations "$1" >answers &&
        expect_listed log answers
}

has_notices() {
    iosonde summary --json log >json || return 1
    for id; do
        grep -F "\"$id\"" json >/dev/null || { echo "no notice $id" >&2 && return 1; }
    done
}

# traced_phases SETTING
traced_phases() {
    IOSONDE_TRACE_PHASES=$1 iosonde run --trace -o log -- ./annotations phases &&
        iosonde trace --format csv --function write log | awk -F , 'NR > 1 { print $10 - 1 }' | xargs
}

test_set_prereq CC
for pair in c:CC cpp:GXX f90:GFORTRAN; do
    language=${pair%:*}
    test_expect_success "${pair#*:}" "$language: the example runs alone and is recorded, as a PIE or not" '
        build $language pie -fPIE -pie && ./pie && example_works ./pie &&
        build $language fixed -fno-pie -no-pie && ./fixed && example_works ./fixed
    '
    test_expect_success "${pair#*:}" "$language: from a shared library, and with the runtime linked" '
        build $language libexample.so -fPIC -shared -Wl,-z,defs &&
        "${CC:-cc}" -o shared -L. -lexample -Wl,-rpath,"$HERE" && ./shared && example_works ./shared &&
        "${CC:-cc}" -o linked -L. -Wl,--no-as-needed "$LIBRARY" -lexample -Wl,-rpath,"$HERE:$BUILD/lib" &&
        example_works ./linked LD_PRELOAD=
    '
done

test_expect_success GXX 'scoped types end once: when moved, ended early or unwound' '
    g++ -std=c++11 -I"$BUILD/include" "$SOURCE/test/programs/scopes.cpp" -o scopes &&
    iosonde run --trace -o log -- ./scopes && events log >found &&
    cat >expected <<-EOF &&
	region(name="thrown", level=0)
	bracketed_note(text="kept", level=1)
	region(name="moved", level=0)
	instant(name="after")
	EOF
    test_cmp expected found && expect_counters log "*" USER_UNMATCHED_ENDS=0 USER_LEFT_OPEN=0
'

test_expect_success 'a static program, and one built with IOSONDE_OFF, run' '
    build c static -static 2>warnings && test_must_be_empty warnings && ./static &&
    build c off -DIOSONDE_OFF && iosonde run -o log -- ./off &&
    expect_counters log checkpoint USER_ENTRIES=0
'

test_expect_success 'the scenarios compile' 'compile annotations'

test_expect_success 'a region has the I/O inside it once, with no trace' 'scenario nesting'

test_expect_success PYTHON3 'regions are no files and no layer, and their time is not I/O time' '
    iosonde summary log >text && grep -E "^ +2 .* outer$" text && ! grep User text &&
    iosonde summary --json log | python3 -c "
import json, sys
summary = json.load(sys.stdin)
regions = {region[\"name\"]: region for region in summary[\"regions\"]}
assert all(file[\"name\"] not in (\"outer\", \"inner\", \"idle\") for file in summary[\"files\"])
assert all(layer[\"layer\"] != \"user\" for layer in summary[\"layers\"])
assert regions[\"idle\"][\"wall_seconds\"] > 0.019 and regions[\"idle\"][\"io_seconds\"] == 0
assert 0 < regions[\"inner\"][\"io_seconds\"] < regions[\"outer\"][\"io_seconds\"]
own = sum(layer[\"own_seconds\"] for layer in summary[\"layers\"])
assert abs(summary[\"rank_busy_seconds\"][\"most\"] - own) < 1e-5
"
'

test_expect_success 'a region is one event over many spills, and its calls keep depth 0' '
    scenario long_region --trace && iosonde trace --format csv log >csv &&
    awk -F , "
        \$7 == \"region\" { regions++; start = \$3; end = \$4 }
        \$7 == \"write\" && regions && \$3 >= start && \$4 <= end && \$5 == 0 { inside++ }
        END { exit !(regions == 1 && inside == 30000) }" csv
'

test_expect_success 'misuse is counted and reported' '
    scenario misuse --trace &&
    has_notices unmatched-end region-cut-short region-left-open region-too-deep \
        bad-annotation-text bad-span unknown-id &&
    events log >found && grep -Fx "region(name=\"open\", level=0)" found &&
    iosonde summary log >text && grep "^Note: Ends that had no begin" text &&
    ! LC_ALL=C grep "[^ -~]" text found
'

test_expect_success 'a million names take bounded memory' '
    scenario many_names && has_notices folded-names &&
    { ! test_have_prereq UNSANITIZED || test "$(counter log USER_MAX_MEMORY)" -lt 16000000; }
'

test_expect_success 'each thread has its own regions, which end with it' '
    scenario threads --trace &&
    iosonde trace --format csv --layer user log >csv &&
    test "$(grep -E "exits|stays|main" csv | cut -d , -f 2 | sort -u | wc -l)" = 5
'

test_expect_success 'a forked child starts with no region open' 'scenario forks'

test_expect_success 'signal handlers may annotate' 'scenario signals'

test_expect_success 'a kill keeps finished regions, and names the open one' '
    test_expect_code 137 iosonde run -o log -- ./annotations killed &&
    expect_counters log done USER_BYTES_WRITTEN=6 &&
    expect_counters log fatal USER_KILLED_ENTRIES=1 && has_notices killed-in-region
'

test_expect_success 'TRACE_PHASES and pauses narrow the trace, but not the counters' '
    test "$(traced_phases "")" = "$(seq 0 12 | xargs)" &&
    test "$(traced_phases "0-3,7")" = "0 1 2 3 7" &&
    test "$(traced_phases "%5 -1 0; 7 0 1")" = "0 4 5 7 8 9 10" &&
    test "$(IOSONDE_DISABLE=user traced_phases 2)" = 2 &&
    expect_counters log data POSIX_WRITES=25
'

test_expect_success 'TRACE_PHASES may name a file, and a bad value traces everything' '
    printf "# early\r\n2 -1 0\r\n\r\n%%6 5 5 # late" >phases &&
    test "$(traced_phases phases)" = "1 2 5 11" &&
    test "$(traced_phases "3 2 1" 2>err)" = "$(seq 0 12 | xargs)" && grep "ignoring TRACE_PHASES" err &&
    test "$(traced_phases absent 2>err)" = "$(seq 0 12 | xargs)" && grep "ignoring TRACE_PHASES" err
'

for mpi in "${MPIS[@]}"; do
    test_expect_success "$mpi: all ranks share one table of names, and MPI-IO counts once" '
        compile_mpi $mpi annotated_ranks && rm -rf log* &&
        IOSONDE_ENABLE=all IOSONDE_TRACE=1 IOSONDE_LOG_FILE=log launch $mpi 2 ./annotated_ranks.$mpi &&
        test ! -e log.pieces &&
        expect_counters log blocking USER_ENTRIES=2 USER_BYTES_WRITTEN=2000 &&
        expect_counters log pending USER_BYTES_WRITTEN=600 &&
        expect_counters log overlapped USER_BYTES_WRITTEN=400 USER_BYTES_READ=140 &&
        expect_counters log talking USER_BYTES_READ=0 USER_BYTES_WRITTEN=0 USER_F_IO_TIME=0.000000 &&
        expect_counters log whole USER_LEFT_OPEN=2 USER_BYTES_WRITTEN=3000 &&
        expect_counters log collective USER_REGISTRATIONS=2 USER_INSTANTS=2 &&
        expect_counters log odd USER_REGISTRATIONS=1 && expect_counters log even USER_REGISTRATIONS=1 &&
        iosonde summary log >text && grep -E "^ +2 .* rooted$" text && ! grep "<id" text &&
        test "$(events log | grep -c "name=\"rooted\"")" = 2
    '
    test_expect_success "$mpi: a region is around its messages in the trace, which keep depth 0" '
        iosonde trace --format csv --rank 1 --layer mpi,user log | awk -F , "
            /name=..talking/ { start = \$3; end = \$4 }
            \$6 == \"mpi\" && end && \$3 >= start && \$4 <= end { print \$5, \$7, \$10 }" | uniq -c >found &&
        printf "%7d %s\n" 10 "0 MPI_Sendrecv_replace 8" 1 "0 MPI_Barrier 0" | test_cmp - found
    '
    test_expect_success "$mpi: with the mpi layer off too, a request that ends in a message counts once" '
        rm -rf log* && IOSONDE_LOG_FILE=log launch $mpi 2 ./annotated_ranks.$mpi &&
        expect_counters log overlapped USER_BYTES_WRITTEN=400 USER_BYTES_READ=140
    '
    test_expect_success "$mpi: annotations after MPI_Finalize are kept, and reported" '
        rm -rf log* && IOSONDE_LOG_FILE=log launch $mpi 2 ./annotated_ranks.$mpi late &&
        expect_counters log late USER_ENTRIES=2 USER_LATE_CALLS=4 && has_notices late-annotation
    '
done

test_expect_success 'no spool is left' no_spools_are_left

test_done
