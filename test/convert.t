#!/bin/bash
test_description='convert: recompressing, cutting and anonymising'
# shellcheck source=test/lib.sh
. "$(dirname "$0")/lib.sh"

export IOSONDE_QUIET=1 MARKER=Zq7xK
HDF5=(-isystem /usr/include/hdf5/serial -L"/usr/lib/$(uname -m)-linux-gnu/hdf5/serial" -lhdf5)
test -e /usr/include/hdf5/serial/hdf5.h && test_set_prereq HDF5
test -e /usr/include/netcdf.h && test_set_prereq NETCDF
unshare --uts hostname test 2>/dev/null && test_set_prereq HOSTNAME
IOSONDE_COMPRESS=bzip2 iosonde run -o probe -- dd if=/etc/passwd of=copy 2>/dev/null &&
    grep -q BZh probe && test_set_prereq BZIP2

# secretly NAME COMMAND...: traces it into NAME.log, with the marker all around it
secretly() {
    mkdir "$1$MARKER" && echo "APP_EXCLUDE = app$MARKER" >"settings$MARKER" && (
        cd "$1$MARKER" &&
            export LOGNAME=user$MARKER SLURM_JOB_ID=job$MARKER IOSONDE_EXCLUDE=$PWD/excluded$MARKER \
                IOSONDE_CONFIG=$HERE/settings$MARKER
        iosonde run --trace --mpi -o "log$MARKER" -- "${@:2}" "argument$MARKER"
        mv "log$MARKER" "../$1.log"
    )
}

unpacked() {
    python3 "$SOURCE/test/check_anonymous.py" --unpack "$1"
}

# is_anonymised NAME [OPTION...]: makes NAME.new, and checks it against NAME.log
is_anonymised() {
    iosonde convert --anonymize "${@:2}" -o "$1.new" "$1.log" &&
        unpacked "$1.log" | grep -ac "$MARKER" &&
        python3 "$SOURCE/test/check_anonymous.py" "$1.log" "$1.new" "$MARKER" "$HERE" scratch
}

# reading LOG [FILTER...]: the rows and events that pass
reading() {
    iosonde parse "${@:2}" "$1" | sed '/^#/d' && iosonde trace --format jsonl "${@:2}" "$1" 2>/dev/null
}

notices() {
    iosonde summary --json "$1" | sed -n '/"notices"/,/^  ]/s/.*"id": "\([a-z-]*\)".*/\1/p' | sort
}

# cuts_like LOG FILTER...: the cut log reads as the whole one does with the filters
cuts_like() {
    rm -f cut && iosonde convert -o cut "${@:2}" "$1" && reading "$@" >expected && test -s expected &&
        reading cut | test_cmp expected - &&
        iosonde summary --json "${@:2}" "$1" | sed -n '/^  "\(verdict\|findings\|layers\|files\)/,/^  [^ ]/p' >expected &&
        iosonde summary --json cut | sed -n '/^  "\(verdict\|findings\|layers\|files\)/,/^  [^ ]/p' | test_cmp expected - &&
        notices cut | grep -x cut && ! notices cut | grep missing-ranks
}

test_expect_success 'a job with a marker in every kind of text' '
    compile secrets && secretly plain ../secrets && reading plain.log >whole
'

test_expect_success BZIP2 'recompressing changes nothing else' '
    iosonde convert --compress bzip2 -o bzip2 plain.log && grep -q BZh bzip2 &&
    iosonde convert --compress zlib -o zlib bzip2 && ! grep -q BZh zlib &&
    reading bzip2 | test_cmp whole - && reading zlib | test_cmp whole - &&
    iosonde config plain.log >expected && iosonde config zlib | test_cmp expected - &&
    test "$(stat -c %a zlib)" = "$(stat -c %a plain.log)" &&
    test "$(notices zlib)" = "$(notices plain.log)"
'

test_expect_success 'no file is replaced, least of all the input' '
    cp plain.log before && ln plain.log hard && ln -s plain.log soft && mkdir stale.pieces &&
    for out in plain.log ./plain.log hard soft before stale; do
        test_expect_code 1 iosonde convert --anonymize -o "$out" plain.log 2>errors &&
            grep -E "is the log itself|exists already" errors || return 1
    done &&
    test_expect_code 1 iosonde convert -o missing/out plain.log &&
    (trap "" XFSZ && ulimit -f 2 && test_expect_code 1 iosonde convert -o large plain.log) &&
    cmp before plain.log && test ! -e large && test -z "$(find . -name ".iosonde*")"
'

test_expect_success BZIP2 'the spellings that a user of darshan-convert, or of the manual, would try' '
    iosonde convert --bzip2 --anonymise plain.log guessed && grep -q BZh guessed &&
    iosonde parse guessed | grep -x "# user: anonymous" &&
    IOSONDE_COMPRESS=bzip2 iosonde convert --zlib --obfuscate plain.log guessed2 && ! grep -q BZh guessed2 &&
    iosonde parse guessed2 | grep -x "# user: anonymous" &&
    test_expect_code 2 iosonde convert -o one plain.log two &&
    test_expect_code 2 iosonde parse --bzip2 plain.log
'

test_expect_success 'bad usage' '
    test_expect_code 2 iosonde convert plain.log &&
    test_expect_code 2 iosonde convert --compress xz -o out plain.log &&
    test_expect_code 1 iosonde convert --from 1 -o out probe 2>errors && grep "has no trace" errors
'

test_expect_success 'a cut by layer or file reads as the filter does, and says so' '
    cuts_like plain.log --layer stdio,user && cuts_like plain.log --file "first*" &&
    iosonde summary cut | grep "cut by --file" && iosonde parse cut | grep "^#.*cut by --file" &&
    iosonde trace cut 2>&1 >/dev/null | grep "cut by --file"
'

test_expect_success 'the mark survives merging, anonymising, exporting and another cut' '
    iosonde export --to darshan -o exported cut && notices exported | grep -x darshan-partial &&
    iosonde merge -o merged probe cut && notices merged | grep -x cut &&
    iosonde convert --anonymize -o hidden cut && notices hidden | grep -x cut &&
    ! iosonde summary hidden | grep first &&
    iosonde convert --function fsync -o again cut && iosonde parse again | grep "first.*then --function"
'

test_expect_success 'a cut by time or function keeps the counters, and says so' '
    mapfile -t times < <(iosonde trace --format csv --function fsync plain.log | cut -d, -f3) &&
    filters=(--from "${times[5]}" --to "${times[9]}" --function "pwrite*") &&
    iosonde convert -o timed "${filters[@]}" plain.log &&
    iosonde trace --format jsonl "${filters[@]}" plain.log >expected &&
    iosonde trace --format jsonl timed | test_cmp expected - &&
    test "$(wc -l <expected)" -ge 400 && iosonde summary --json timed | grep "\"events\": $(wc -l <expected)," &&
    expect_counters timed "first*" POSIX_WRITES=3000 && notices timed | grep -x trace-cut
'

test_expect_success PYTHON3 'anonymising leaves no marker, and every total, finding and event' '
    is_anonymised plain && python3 "$SOURCE/test/read_log.py" plain.new &&
    iosonde config plain.new >settings && grep -x "TRACE = 1" settings &&
    iosonde parse plain.new | grep -x "# uid: 65534"
'

test_expect_success PYTHON3 'nor an owner, a datum, a left-over register or the length of a name' '
    iosonde trace --function fchown,data,readlink plain.log >before && grep "user=54321" before &&
    iosonde trace --function fchown,data,readlink,fopen,syscall plain.new >after &&
    grep "b=0, c=0, d=0, e=0, f=0" after &&
    grep "user=0, group=0" after && grep "value=0" after && grep "readlink(.*) = 0 " after &&
    grep "fopen(path=\"\(n[0-9]*\)\", mode=\"a+\").*/\1$" after
'

test_expect_success PYTHON3 'nor a place in a directory, which is the hash of a name' '
    iosonde trace --function seekdir,lseek,syscall plain.new >after &&
    grep "seekdir(.*place=0)" after && grep "SYS_getdents64.*) = 0 " after &&
    test "$(grep -c "lseek(.*offset=0, .*) = 0 " after)" = 2 && grep "lseek(.*offset=3, .*) = 3 " after
'

test_expect_success PYTHON3,HOSTNAME 'nor a host' '
    mkdir host && (cd host && unshare --uts sh -c "hostname $MARKER &&
        iosonde run --trace -o ../host.log -- dd if=../whole of=copy") && is_anonymised host
'

test_expect_success PYTHON3 'nor what a later version may add' '
    python3 "$SOURCE/test/check_anonymous.py" --plant plain.log later "$MARKER" &&
    iosonde convert -o later.copy later &&
    test "$(unpacked later.copy | grep -aoi "$MARKER" | wc -l)" = "$(unpacked later | grep -aoi "$MARKER" | wc -l)" &&
    iosonde convert --anonymize -o later.new later 2>errors && grep "does not know" errors &&
    unpacked later.new >contents && ! grep -ai "$MARKER" contents &&
    test "$(counter later.new POSIX_BYTES_WRITTEN)" = "$(counter plain.log POSIX_BYTES_WRITTEN)"
'

test_expect_success PYTHON3 'nor the call that a killed job was in' '
    secretly killed ../secrets dies && iosonde parse killed.log | grep "^# in a call.*open" &&
    is_anonymised killed && iosonde parse killed.new | grep "^# in a call.*: call1$"
'

test_expect_success PYTHON3,HDF5,BZIP2 'nor a name in HDF5' '
    compile secrets -DWITH_HDF5 "${HDF5[@]}" && secretly hdf5 ../secrets &&
    is_anonymised hdf5 --compress bzip2 && trace_is_consistent hdf5.new &&
    iosonde parse hdf5.new | grep -E "^H5D.*/n[0-9]+:/n[0-9]+/n[0-9]+	" >/dev/null &&
    iosonde trace --function H5Iget_name hdf5.new | grep "size=0) = 0"
'

test_expect_success PYTHON3,NETCDF 'nor a name in NetCDF' '
    compile secrets -DWITH_NETCDF -lnetcdf && secretly netcdf ../secrets && is_anonymised netcdf
'

test_expect_success PYTHON3,MPICH 'nor a name in MPI, or an id that another rank registered' '
    compile_mpi mpich secrets -DWITH_MPI && secretly mpi mpiexec.mpich -n 2 ../secrets.mpich &&
    is_anonymised mpi && iosonde trace --format csv mpi.new | grep -E ",MPI_File_open,[^,]*,,0,([1-9][0-9]*),\1," &&
    test "$(iosonde trace --function instant mpi.new | grep -o "name=.text[0-9]*" | uniq -c | tr -d " ")" = "2name=\"text$(
        iosonde trace --rank 0 --function instant mpi.new | sed -n "s/.*name=.text\([0-9]*\).*/\1/p")" &&
    iosonde trace --function MPI_Bcast mpi.new | grep "comm_id=2\b"
'

test_expect_success PYTHON3,MPICH 'a cut by rank says what it left out, and keeps the names of ids' '
    cuts_like mpi.log --rank 0,-1 && ! notices cut | grep shared-cut-out &&
    iosonde convert --rank 1 -o one mpi.log && notices one >found &&
    grep -x shared-cut-out found && ! grep -E "unknown-id|missing-ranks" found &&
    iosonde trace one | grep "instant(name=\"rooted$MARKER"
'

test_expect_success PYTHON3,MPICH 'pieces are included' '
    mkdir pieces && (cd pieces && launch mpich 2 IOSONDE_REDUCE=0 IOSONDE_TRACE=1 \
        IOSONDE_LOG_FILE=../pieces.log ../secrets.mpich) && test -d pieces.log.pieces &&
    iosonde convert -o joined pieces.log && reading pieces.log | sort >expected &&
    reading joined | sort | test_cmp expected - &&
    iosonde convert --anonymize -o pieces.new pieces.log &&
    python3 "$SOURCE/test/check_anonymous.py" pieces.log pieces.new "$MARKER"
'

test_expect_success PYTHON3,HDF5 'a Darshan log becomes one of ours, with or without its names' '
    iosonde export --to darshan -o theirs.darshan hdf5.log &&
    iosonde convert -o theirs.log theirs.darshan && head -c 8 theirs.log | grep -a IOSONDE &&
    for reader in "parse --total" "trace --format=csv" summary; do
        iosonde $reader theirs.darshan >expected && iosonde $reader theirs.log | test_cmp expected - || return 1
    done &&
    iosonde convert --anonymize -o theirs.new theirs.darshan &&
    python3 "$SOURCE/test/check_anonymous.py" theirs.log theirs.new "$MARKER" scratch &&
    cuts_like theirs.log --layer posix
'

test_expect_success PYTHON3 'it says if it drops a Darshan log'\''s layouts on Lustre' '
    python3 "$SOURCE/test/write_darshan.py" versions striped 3.41 "<" zlib >/dev/null &&
    iosonde convert -o striped.log striped 2>errors && grep "lacks Lustre" errors &&
    iosonde convert --layer posix -o striped.posix striped 2>errors && ! grep Lustre errors &&
    iosonde convert -o striped.again striped.log 2>errors && ! grep Lustre errors
'

test_expect_success 'a damaged log gives a sound one that says what it lacks' '
    head -c -200 plain.log >short &&
    for option in --anonymize --compress=zlib; do
        rm -f rest && test_expect_code 1 iosonde convert "$option" -o rest short 2>errors &&
            grep truncated errors && iosonde parse rest >/dev/null && notices rest | grep -x lost || return 1
    done
'

test_done
