#!/bin/bash
test_description='NetCDF and PnetCDF: known answers, unchanged programs, and the whole API'
# shellcheck source=test/serial.sh
. "$(dirname "$0")/serial.sh"

# Debian builds the parallel libraries for Open MPI alone.
LIBRARIES=/usr/lib/$(uname -m)-linux-gnu
PARALLEL=(-I"$LIBRARIES/netcdf/mpi/include" -lnetcdf_mpi)
have_files() {
    ls "${@:2}" >/dev/null 2>&1 && test_set_prereq "$1"
}
have_files NETCDF /usr/include/netcdf.h
have_files NETCDF_FORTRAN /usr/include/netcdf.mod
have_files NETCDF_TOOLS /usr/bin/{ncgen,nccopy,ncdump}
have_files NETCDF_PYTHON /usr/lib/python3/dist-packages/netCDF4
if test_have_prereq OPENMPI; then
    have_files NETCDF_MPI "$LIBRARIES/libnetcdf_mpi.so"
    have_files PNETCDF /usr/include/pnetcdf.h
    have_files PNETCDF_TOOLS /usr/bin/ncmpigen
    ldd /usr/bin/ncmpigen 2>&1 | grep -q libpnetcdf && test_set_prereq PNETCDF_SHARED_TOOLS
fi

# holds CONDITION: an awk condition on c["COUNTER"], summed over the log
holds() {
    iosonde parse log.iosonde | awk -F '\t' "{ c[\$4] += \$5 } END { exit !($1) }"
}

# rests_on LAYER BYTES TIME: the next layer's bytes are those passed on, and its time is not own time
rests_on() {
    local file="c[\"$1_FILE" variable="c[\"$1_VAR"
    holds "${file}_LOWER_WRITE_BYTES\"] + ${variable}_LOWER_WRITE_BYTES\"] == c[\"$2\"]" &&
        holds "${variable}_F_OWN_TIME\"] > 0 && c[\"$3\"] > 0 &&
            ${file}_F_OWN_TIME\"] + ${variable}_F_OWN_TIME\"] + c[\"$3\"] <= \
            ${file}_F_IO_TIME\"] + ${variable}_F_IO_TIME\"] + 0.00001"
}

# in_parallel RANKS COMMAND...: with a trace, from which the counters must follow
in_parallel() {
    rm -rf data log.iosonde && mkdir data &&
        (cd data && launch openmpi "$1" IOSONDE_LOG_FILE=../log.iosonde IOSONDE_QUIET=1 \
            IOSONDE_TRACE=1 "${@:2}" >../answers) &&
        trace_is_consistent log.iosonde
}

# is_unchanged COMMAND...: it prints the same, and leaves the same files, with and without a trace
is_unchanged() {
    rm -rf bare && mkdir bare && (cd bare && "$@" >../printed.bare 2>../errors.bare) &&
        IOSONDE_QUIET=1 IOSONDE_TRACE=1 profile "$@" 2>errors &&
        test_cmp printed.bare answers && test_cmp errors.bare errors && diff -r bare data &&
        trace_is_consistent log.iosonde
}

# agrees_with_headers LAYER LIBRARY "HEADER..." [FLAG...]
agrees_with_headers() {
    # shellcheck disable=SC2086 # one line for each header
    printf '#include <%s.h>\n' $3 >header.c &&
        mpicc.openmpi -E -P "${@:4}" header.c >header &&
        python3 "$SOURCE/test/netcdf_api.py" "$1" "$2" <header >checks.c 2>problems &&
        test_must_be_empty problems &&
        mpicc.openmpi -w -fsyntax-only -include header.c "${@:4}" checks.c
}

has_event() {
    iosonde trace log.iosonde >events && grep -F -- "$1" events
}

test_expect_success NETCDF_MPI,PYTHON3 'the NetCDF spec agrees with the headers and exports' '
    agrees_with_headers netcdf "$LIBRARIES/libnetcdf_mpi.so" \
        "netcdf netcdf_par netcdf_mem netcdf_filter" "${PARALLEL[0]}"
'

test_expect_success PNETCDF,PYTHON3 'the PnetCDF spec agrees with the header and exports' '
    agrees_with_headers pnetcdf "$LIBRARIES/libpnetcdf.so" pnetcdf
'

test_expect_success NETCDF 'the serial program compiles' '
    compile netcdf -lnetcdf
'

for format in 3 4; do
    for scenario in forms copies version2; do
        test_expect_success NETCDF "format $format: $scenario" 'knows netcdf $scenario $format'
    done

    test_expect_success NETCDF "format $format: corners and bad calls end as they do alone" '
        is_unchanged ../netcdf corners $format && answers_hold
    '
done

test_expect_success NETCDF 'groups, user types, chunks and filters' '
    knows netcdf groups 4
'

test_expect_success NETCDF 'the trace has modes and types by name, and blocks as lists' '
    IOSONDE_TRACE=1 profile ../netcdf forms 4 &&
    has_event "cmode=NC_CLOBBER|NC_NETCDF4" &&
    has_event "name=\"series\", xtype=NC_SHORT, ndims=3, dimids=[0,1,2], new_id=1" &&
    has_event "varid=NC_GLOBAL, name=\"title\"" &&
    has_event "start=[0,0], count=[3,3], stride=[2,3]" &&
    test "$(grep -c " nc_inq" events)" = 2
'

test_expect_success NETCDF 'what a classic file asks of POSIX is its traffic and amplification' '
    profile ../netcdf forms 3 &&
    written=$(counter log.iosonde POSIX_BYTES_WRITTEN "*/f.nc") && test "$written" -gt 732 &&
    expect_counters log.iosonde "*/f.nc" NETCDF_FILE_BYTES_WRITTEN=$written &&
    holds "c[\"NETCDF_FILE_LOWER_WRITE_BYTES\"] + c[\"NETCDF_VAR_LOWER_WRITE_BYTES\"] == $written" &&
    iosonde summary --json --layer netcdf log.iosonde >summary &&
    grep -E "\"bytes_written\": ?732\b" summary
'

for scenario in forms groups; do
    test_expect_success NETCDF,PYTHON3 "$scenario: the summary has a variable and its dataset once" '
        profile ../netcdf $scenario 4 && iosonde summary --json log.iosonde | python3 -c "if True:
            import json, sys
            variables = json.load(sys.stdin)[\"variables\"]
            names = [each[\"name\"].replace(\":/\", \":\") for each in variables]
            layers = {each[\"layer\"] for each in variables if each[\"bytes_written\"]}
            assert len(set(names)) == len(names) and layers == {\"netcdf\"}, variables"
    '
done

test_expect_success NETCDF 'totals stay exact when variables outgrow the budget' '
    IOSONDE_MEMORY=1M profile ../netcdf crowd && answers_hold && grep -q "<other " parsed
'

test_expect_success NETCDF 'a disabled layer counts nothing' '
    IOSONDE_DISABLE=netcdf profile ../netcdf forms 3 &&
    holds "c[\"POSIX_BYTES_WRITTEN\"] > 0 && !(\"NETCDF_FILE_CREATES\" in c)"
'

test_expect_success NETCDF_TOOLS 'ncgen' '
    is_unchanged ncgen -o sample.nc "$SOURCE/test/programs/sample.cdl" && cp data/sample.nc . &&
    expect_counters log.iosonde "*/sample.nc:*" NETCDF_VAR_BYTES_WRITTEN=36 NETCDF_VAR_OPENS=2
'

test_expect_success NETCDF_TOOLS 'nccopy and ncdump' '
    is_unchanged nccopy -k nc4 -d 3 ../sample.nc copy.nc &&
    expect_counters log.iosonde "*/sample.nc:*" NETCDF_VAR_BYTES_READ=36 &&
    expect_counters log.iosonde "*/copy.nc:*" NETCDF_VAR_BYTES_WRITTEN=36 &&
    expect_counters log.iosonde "*/copy.nc:fixed" NETCDF_VAR_DEFLATE_LEVEL=3 &&
    cp data/copy.nc . && is_unchanged ncdump -s ../copy.nc &&
    expect_counters log.iosonde "*/copy.nc:*" NETCDF_VAR_BYTES_READ=36
'

test_expect_success NETCDF_PYTHON 'netCDF4-python' '
    is_unchanged /usr/bin/python3 "$SOURCE/test/programs/netcdf_module.py" &&
    expect_counters log.iosonde "*/python.nc:/model/heat" NETCDF_VAR_WRITES=4 \
        NETCDF_VAR_BYTES_WRITTEN=800 NETCDF_VAR_BYTES_READ=80 NETCDF_VAR_CHUNK_SIZE_D2=25
'

test_expect_success NETCDF_FORTRAN,GFORTRAN 'NetCDF from Fortran' '
    gfortran -I/usr/include "$SOURCE/test/programs/netcdf.F90" -o fortran -lnetcdff &&
    profile ../fortran &&
    expect_counters log.iosonde "*/fortran.nc:grid" NETCDF_VAR_WRITES=1 \
        NETCDF_VAR_BYTES_WRITTEN=240 NETCDF_VAR_BYTES_READ=24
'

test_expect_success NETCDF_MPI 'parallel NetCDF: independent and collective, with no collective of ours' '
    compile_mpi openmpi netcdf_parallel "${PARALLEL[@]}" &&
    in_parallel 2 ../netcdf_parallel.openmpi 4 && answers_hold
'

test_expect_success NETCDF_MPI 'bytes and own time hold from NetCDF down to POSIX' '
    expect_counters log.iosonde "*/p.nc:*" NETCDF_VAR_LOWER_WRITE_BYTES=2400 H5D_BYTES_WRITTEN=2400 &&
    written=$(counter log.iosonde POSIX_BYTES_WRITTEN "*/p.nc") &&
    holds "c[\"H5F_LOWER_WRITE_BYTES\"] + c[\"H5D_LOWER_WRITE_BYTES\"] == $written &&
        c[\"MPIIO_LOWER_WRITE_BYTES\"] == $written" &&
    holds "c[\"H5F_F_OWN_TIME\"] > 0 &&
        c[\"NETCDF_FILE_F_OWN_TIME\"] + c[\"NETCDF_VAR_F_OWN_TIME\"] + c[\"H5F_F_OWN_TIME\"] + \
        c[\"H5D_F_OWN_TIME\"] + c[\"MPIIO_F_IO_TIME\"] <= \
        c[\"NETCDF_FILE_F_IO_TIME\"] + c[\"NETCDF_VAR_F_IO_TIME\"] + 0.00002"
'

test_expect_success PNETCDF 'the PnetCDF program compiles' '
    compile_mpi openmpi pnetcdf -lpnetcdf
'

for part in "1 blocking" "3 blocking" "2 multiple"; do
    test_expect_success PNETCDF "PnetCDF: ${part#* } calls on ${part% *} ranks" '
        in_parallel ${part% *} ../pnetcdf.openmpi ${part#* } && answers_hold &&
        rests_on PNETCDF MPIIO_BYTES_WRITTEN MPIIO_F_IO_TIME
    '
done

test_expect_success PNETCDF 'PnetCDF: non-blocking calls' '
    in_parallel 2 ../pnetcdf.openmpi non_blocking && answers_hold
'

test_expect_success PNETCDF 'the time in waits goes to the variables' '
    holds "c[\"PNETCDF_VAR_F_WRITE_WAIT_TIME\"] > 0 && c[\"PNETCDF_VAR_F_READ_WAIT_TIME\"] > 0 &&
        c[\"PNETCDF_VAR_F_WRITE_WAIT_TIME\"] + c[\"PNETCDF_VAR_F_READ_WAIT_TIME\"] <= \
            c[\"PNETCDF_FILE_F_WAIT_TIME\"] + 0.000005" &&
    expect_counters log.iosonde "*/p.nc:*" PNETCDF_VAR_LOWER_WRITE_BYTES=104 &&
    has_event "number=2, requests=[2,0]" && has_event "number=NC_PUT_REQ_ALL" &&
    has_event "starts=[1,6], counts=[1,2]"
'

test_expect_success PNETCDF 'PnetCDF: bad calls end as they do alone' '
    in_parallel 1 ../pnetcdf.openmpi errors 2>results && answers_hold &&
    mpiexec.openmpi -n 1 ./pnetcdf.openmpi errors >/dev/null 2>alone &&
    test_cmp alone results && cmp p.nc data/p.nc
'

test_expect_success PNETCDF_TOOLS 'ncmpigen' '
    is_unchanged mpiexec.openmpi -n 1 ncmpigen -o sample.nc "$SOURCE/test/programs/sample.cdl" &&
    written=$(counter log.iosonde POSIX_BYTES_WRITTEN "*/sample.nc") && test "$written" -gt 36 &&
    expect_counters log.iosonde "*/sample.nc" MPIIO_BYTES_WRITTEN=$written
'

# Debian's has its own static copy of the library, which no preloaded one can see.
test_expect_success PNETCDF_SHARED_TOOLS 'ncmpigen with a shared library' '
    expect_counters log.iosonde "*/sample.nc:*" PNETCDF_VAR_BYTES_WRITTEN=36
'

test_expect_success PNETCDF,GFORTRAN 'PnetCDF from Fortran' '
    mpifort.openmpi -DPARALLEL -I/usr/include -I"/usr/include/${LIBRARIES##*/}" \
        "$SOURCE/test/programs/netcdf.F90" -o fortran -lpnetcdf &&
    in_parallel 2 ../fortran &&
    expect_counters log.iosonde "*/fortran.nc:grid" PNETCDF_VAR_COLL_WRITES=2 \
        PNETCDF_VAR_BYTES_WRITTEN=480 PNETCDF_VAR_BYTES_READ=48 PNETCDF_VAR_ACCESS1_COUNT=2
'

test_done
