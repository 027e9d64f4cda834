#!/bin/bash
test_description='HDF5: known answers for each installed build, from one of ours'
# shellcheck source=test/lib.sh
. "$(dirname "$0")/lib.sh"

# Each build's directory of headers, directory of libraries, and MPI. HDF5_PREFIXES may list more
# installations, with colons between; parallel ones must be for MPICH.
declare -A HEADERS LIBRARIES MPI_OF
BUILDS=(serial mpich openmpi)
for build in "${BUILDS[@]}"; do
    HEADERS[$build]=/usr/include/hdf5/$build
    LIBRARIES[$build]=/usr/lib/$("${CC:-cc}" -print-multiarch)/hdf5/$build
    MPI_OF[$build]=${build#serial}
done
for prefix in ${HDF5_PREFIXES//:/ }; do
    build=other${#BUILDS[@]}
    BUILDS+=("$build")
    HEADERS[$build]=$prefix/include LIBRARIES[$build]=$prefix/lib
    grep -q '^#define H5_HAVE_PARALLEL' "$prefix/include/H5pubconf.h" && MPI_OF[$build]=mpich
done
for build in "${BUILDS[@]}"; do
    mpi=${MPI_OF[$build]}
    test -e "${LIBRARIES[$build]}/libhdf5.so" && { [ -z "$mpi" ] || test_have_prereq "${mpi^^}"; } &&
        test_set_prereq "HDF5_${build^^}"
done
/usr/bin/python3 -c 'import h5py' 2>/dev/null && test_set_prereq H5PY
command -v h5repack >/dev/null && test_set_prereq H5REPACK

compiler_for() {
    if [ -n "${MPI_OF[$1]}" ]; then echo "mpicc.${MPI_OF[$1]}"; else echo "${CC:-cc}"; fi
}

# compile_with BUILD NAME [FLAG...]: builds it as $HERE/NAME.BUILD
compile_with() {
    cd "$HERE" && CC=$(compiler_for "$1") compile "$2" -isystem "${HEADERS[$1]}" "${@:3}" \
        -L"${LIBRARIES[$1]}" -Wl,-rpath,"${LIBRARIES[$1]}" -lhdf5 && mv "$2" "$2.$1"
}

enter() {
    mkdir "$HERE/$1" && cd "$HERE/$1" || return 1
}

# check_part PART [OPTION...]: it must see the same of HDF5 as it does alone
check_part() {
    enter "$build-$1" && "$HERE/hdf5_serial.$build" "$1" >/dev/null 2>alone &&
        IOSONDE_QUIET=1 iosonde run -o job.iosonde "${@:2}" -- "$HERE/hdf5_serial.$build" "$1" \
            >expected 2>seen &&
        test_cmp alone seen && expect_listed job.iosonde expected
}

# traced FUNCTION-GLOB: the rows of the CSV trace
traced() {
    iosonde trace --format csv --layer hdf5 --function "$1" job.iosonde | tail -n +2
}

trace_agrees_with_counters() {
    local totals
    totals=$(traced '*' | awk -F , '
        $7 ~ /^(H5Dwrite(_async|_chunk)?|completed_write)$/ { writes++; written += $10 }
        $7 ~ /^(H5Dread(_async)?|completed_read)$/ || $7 ~ /^H5Dread_chunk/ && $10 { reads++; read += $10 }
        END { printf "H5D_WRITES=%d H5D_BYTES_WRITTEN=%d H5D_READS=%d H5D_BYTES_READ=%d",
            writes, written, reads, read }') &&
        echo "* $totals" >recomputed && expect_listed job.iosonde recomputed
}

# check_copies DIRECTORY [FLAG...]
check_copies() {
    enter "$1" && compile hdf5_copies -DMAIN "${@:2}" &&
        iosonde run -o job.iosonde -- ./hdf5_copies "$HERE"/hdf5_copies.{serial,mpich} >expected &&
        expect_listed job.iosonde expected
}

spec_agrees_with_header() {
    echo '#include <hdf5.h>' >header.c &&
        "$(compiler_for "$build")" -E -P -I"${HEADERS[$build]}" header.c |
        python3 "$SOURCE/test/hdf5_prototypes.py" "${LIBRARIES[$build]}/libhdf5.so" >checks.c &&
        "$(compiler_for "$build")" -w -I"${HEADERS[$build]}" checks.c -o checks \
            -L"${LIBRARIES[$build]}" -Wl,-rpath,"${LIBRARIES[$build]}" -lhdf5 && ./checks
}

for build in "${BUILDS[@]}"; do
    has=HDF5_${build^^} mpi=${MPI_OF[$build]}

    test_expect_success "$has,PYTHON3" "$build: the spec has the prototypes, constants and exports" '
        cd "$HERE" && spec_agrees_with_header
    '

    if [ -n "$mpi" ]; then
        test_expect_success "$has" "$build: independent, collective, and collective in name only" '
            compile_with $build hdf5_parallel && enter $build-parallel &&
            launch $mpi 2 IOSONDE_LOG_FILE=job.iosonde IOSONDE_TRACE=1 \
                "$HERE/hdf5_parallel.$build" >expected &&
            expect_listed job.iosonde expected && trace_agrees_with_counters &&
            test "$(counter job.iosonde POSIX_BYTES_WRITTEN shared.h5)" -gt 36000
        '
    fi
    [ "$build" != openmpi ] || continue

    test_expect_success "$has" "$build: the program compiles" 'compile_with $build hdf5_serial'

    test_expect_success "$has" "$build: selections, chunks, filters, attributes and groups" '
        check_part basics
    '

    test_expect_success "$has" "$build: odd types and spaces, links, raw chunks and H5close" '
        check_part corners --trace && trace_agrees_with_counters
    '

    test_expect_success "$has" "$build: errors reach the program as they do alone" '
        check_part errors --trace && grep "^error 12 " seen
    '

    test_expect_success "$has" "$build: calls from callbacks count, and those of drivers do not" '
        check_part callbacks --trace &&
        test "$(traced H5Dclose | wc -l)" = 4 && test -z "$(traced "H5FD*")" &&
        test "$(counter job.iosonde POSIX_BYTES_WRITTEN split.meta)" -gt 0 &&
        traced H5Literate | awk -F , -v counted="$(counter job.iosonde H5F_F_LINK_TIME)" \
            "{ exit !(counted > 0 && counted <= \$4 - \$3 - 0.299) }"
    '

    test_expect_success "$has" "$build: threads, and the flush at exit" '
        check_part threads &&
        expect_counters job.iosonde threads.h5 POSIX_MAX_BYTE_WRITTEN=$(($(wc -c <threads.h5) - 1))
    '

    grep -qs "H5Dwrite_multi" "${HEADERS[$build]}/H5Dpublic.h" && test_set_prereq "${has}_1_14"
    test_expect_success "$has,${has}_1_14" "$build: several datasets at once, and async calls" '
        check_part newer --trace && trace_agrees_with_counters
    '
done

build=serial
test_expect_success HDF5_SERIAL 'a trace has the names of identifiers, flags and datasets' '
    enter names && iosonde run --trace -o job.iosonde -- "$HERE/hdf5_serial.serial" basics &&
    iosonde trace job.iosonde >trace &&
    grep "H5Fcreate.*flags=H5F_ACC_TRUNC.*fcpl=H5P_DEFAULT" trace &&
    grep "H5Pcreate.*=H5P_DATASET_CREATE" trace &&
    grep "H5Sselect_hyperslab.*op=H5S_SELECT_OR.*start=\[7,1\].*stride=NULL.*count=\[2,5\]" trace &&
    traced H5Dread | grep "basics.h5:/run/grid,,800,.*H5T_NATIVE_DOUBLE.*file_space=H5S_ALL"
'

test_expect_success HDF5_SERIAL,PYTHON3 'a dataset is part of its file in the summary' '
    iosonde summary job.iosonde >summary && grep "^ *HDF5 .*:/run/grid$" summary &&
    iosonde summary --json job.iosonde | python3 -c "if True:
        import json, sys
        summary = json.load(sys.stdin)
        assert not [file for file in summary[\"files\"] if \":\" in file[\"name\"]]
        assert [variable[\"bytes_written\"] for variable in summary[\"variables\"]] == [284]" &&
    python3 "$SOURCE/test/read_log.py" job.iosonde
'

test_expect_success HDF5_SERIAL 'messages and system files amplify nothing; regions count calls once' '
    compile_with serial hdf5_regions -I"$BUILD/include" && enter regions &&
    iosonde run -o file.iosonde -- "$HERE/hdf5_regions.serial" >expected 2>messages &&
    grep filtering messages && expect_listed file.iosonde expected &&
    { iosonde run -o pipe.iosonde -- "$HERE/hdf5_regions.serial" 2>&1 >expected | grep filtering; } &&
    expect_listed pipe.iosonde expected
'

test_expect_success HDF5_SERIAL 'past the budget, datasets fold and totals stay exact' '
    (export IOSONDE_MEMORY=1M && check_part many) &&
    test "$(counter "$HERE/serial-many/job.iosonde" H5D_WRITES "many.h5:<other variables>")" -gt 0
'

test_expect_success HDF5_SERIAL,HDF5_MPICH 'two private copies: each caller keeps its own' '
    compile_with serial hdf5_copies -fPIC -shared && compile_with mpich hdf5_copies -fPIC -shared &&
    check_copies private
'

test_expect_success HDF5_SERIAL,HDF5_MPICH 'a global copy does not take the callers of another version' '
    check_copies global -Wl,--no-as-needed "${LIBRARIES[serial]}/libhdf5.so"
'

test_expect_success H5PY 'h5py prints the same, and is counted' '
    enter h5py && /usr/bin/python3 "$SOURCE/test/programs/hdf5_h5py.py" >alone 2>&1 &&
    IOSONDE_QUIET=1 iosonde run --trace -o job.iosonde -- \
        /usr/bin/python3 "$SOURCE/test/programs/hdf5_h5py.py" expected >seen 2>&1 &&
    test_cmp alone seen && expect_listed job.iosonde expected && trace_agrees_with_counters
'

test_expect_success HDF5_SERIAL,H5REPACK 'h5repack makes the same file, and is counted' '
    enter h5repack && "$HERE/hdf5_serial.serial" basics &&
    h5repack -l CONTI -f NONE basics.h5 copy.h5 && h5dump -p copy.h5 >alone && rm copy.h5 &&
    iosonde run -o job.iosonde -- h5repack -l CONTI -f NONE basics.h5 copy.h5 &&
    iosonde run -o dump.iosonde -- h5dump -p copy.h5 >seen && test_cmp alone seen &&
    expect_counters job.iosonde "basics.h5:/run/grid" H5D_BYTES_READ=800 H5D_BYTES_WRITTEN=0 &&
    expect_counters job.iosonde "copy.h5:/run/grid" H5D_BYTES_WRITTEN=800 H5D_LAYOUT=1 &&
    expect_counters dump.iosonde "copy.h5:/run/grid" H5D_BYTES_READ=800
'

cd "$HERE" || exit 1
test_done
