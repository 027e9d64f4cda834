#!/bin/bash
test_description='tracing: every call is kept, in order, and prints in each format'
# shellcheck source=test/lib.sh
. "$(dirname "$0")/lib.sh"

export IOSONDE_QUIET=1

# trace SCENARIO [COUNT]: leaves log.iosonde
trace() {
    rm -f data* && iosonde run --trace -o log.iosonde -- ./traced "$@"
}

# offsets FILE [OPTION...]: those of its writes, in the trace's order
offsets() {
    iosonde trace --format csv --function pwrite --file "$1" "${@:2}" log.iosonde | cut -s -d , -f 9 | sed 1d
}

# has_writes FILE COUNT [OPTION...]
has_writes() {
    offsets "$1" "${@:3}" >found && seq 0 $(($2 - 1)) >expected && cmp expected found
}

job_figure() {
    iosonde summary --json log.iosonde | sed -n "s/^ *\"$1\": \([0-9]*\),*$/\1/p"
}

# Each write begins after the one before it, as nearly as the log says that its clocks agree. That is
# microseconds on an idle machine. See the same allowance in mpi.t.
turns_are_in_order() {
    local error
    error=$(iosonde summary --json log.iosonde | sed -n 's/.*"clock_error": \([0-9.]*\).*/\1/p') &&
        iosonde trace --format csv --function pwrite --file data log.iosonde | sed 1d |
        sort -t , -k 9,9n | awk -F , -v error="$error" -v turns="$1" '
            $9 != NR - 1 || $3 + 4.8 * error < previous { wrong = 1 }
            { previous = $4 }
            END { exit wrong || NR != turns || error <= 0 || error > 0.1 }'
}

test_expect_success 'the program builds' '
    compile traced -fno-builtin -U_FORTIFY_SOURCE
'

test_expect_success 'each call has its file, offset, bytes, result, errno and named arguments' '
    trace calls &&
    iosonde trace --format csv log.iosonde | cut -d , -f 1,5- |
        sed "s|$HERE/||; s/0x[0-9a-f]*/P/g" >found &&
    cat >expected <<-\END &&
	rank,depth,layer,function,file,offset,bytes,result,errno,args
	0,0,posix,open,data,,0,N,0,"path=""data"" flags=O_RDWR|O_CREAT|O_TRUNC mode=0640"
	0,0,posix,write,data,0,6,6,0,fd=N buffer=P size=6
	0,0,posix,lseek,data,,0,4,0,fd=N offset=-2 whence=SEEK_END
	0,0,posix,read,data,4,2,2,0,fd=N buffer=P size=16
	0,0,posix,open,absent,,0,-1,2,"path=""absent"" flags=O_RDONLY|O_CLOEXEC"
	0,0,posix,close,data,,0,0,0,fd=N
	0,0,stdio,fopen,text,,0,P,0,"path=""text"" mode=""w+"""
	0,0,stdio,fputs,text,0,6,0,0,text=P stream=P
	0,0,stdio,fputc,text,6,1,0,0,stream=P
	0,0,stdio,fprintf,text,7,8,8,0,stream=P format=P
	0,0,stdio,fseek,text,,0,0,0,stream=P offset=6 whence=SEEK_SET
	0,0,stdio,fgetc,text,6,1,0,0,stream=P
	0,0,stdio,fclose,text,,0,0,0,stream=P
	END
    fd=$(sed -n "s/.*close.*fd=//p" found) &&
    sed -i "s/=N/=$fd/; s/,N,/,$fd,/" expected &&
    test_cmp expected found &&
    trace_is_consistent log.iosonde
'

test_expect_success 'the text is for people, and no form has the data' '
    iosonde trace log.iosonde >text &&
    grep "open(path=\"absent\", flags=O_RDONLY|O_CLOEXEC) = -1 ENOENT  $HERE/absent$" text &&
    grep "size=16) = 2  read 2 B at 4 of $HERE/data$" text &&
    ! grep secret text
'

test_expect_success "Recorder's text" '
    iosonde trace --format recorder -o out log.iosonde &&
    head -n 5 out/_text/0.txt | sed -E "s/^([0-9]+\.[0-9]{7} ){2}//; s/.x20/ /g" >found &&
    cat >expected <<-END &&
	open 0 0 ( $HERE/data 578 416 )
	write 0 0 ( $HERE/data %p 6 )
	lseek 0 0 ( $HERE/data -2 2 )
	read 0 0 ( $HERE/data %p 16 )
	open 0 0 ( $HERE/absent 524288 )
	END
    test_cmp expected found &&
    iosonde trace --format recorder -o - log.iosonde | test_cmp out/_text/0.txt - && test ! -e ./-
'

test_expect_success "DXT's text" '
    iosonde trace --format dxt log.iosonde >dxt &&
    grep -x "# DXT_POSIX module data" dxt &&
    grep -x "# DXT, file_id: [0-9]*, file_name: $HERE/data" dxt &&
    grep -x "# DXT, write_count: 1, read_count: 1" dxt &&
    grep "^ X_" dxt | sed -E "s/( +[0-9]+\.[0-9]{4}){2}   $//" >found &&
    printf "%8s%8d%7s%9d%16d%16d\n" X_POSIX 0 write 0 0 6 X_POSIX 0 read 0 4 2 >expected &&
    test_cmp expected found
'

test_expect_success 'a long trace loses nothing, also in the order of DXT' '
    trace plain 300000 && has_writes data 300000 && no_spools_are_left &&
    iosonde trace --format dxt log.iosonde | awk "/^ X_/ && \$4 == \$5 { print \$5 }" >found &&
    cmp expected found
'

test_expect_success '--from and --to give the calls of that time' '
    iosonde trace --format csv log.iosonde >all &&
    from=$(sed -n 100000p all | cut -d , -f 3)5 && to=$(sed -n 120000p all | cut -d , -f 3)5 &&
    iosonde trace --format csv --from "$from" --to "$to" log.iosonde | sed 1d >found &&
    test "$(wc -l <found)" -ge 19999 && test "$(wc -l <found)" -le 20003 &&
    sed -n 100002,119998p all | grep -cFxf found | grep -x 19997
'

test_expect_success 'a damaged chunk is reported, unless the filter skips it, and the others print' '
    cp log.iosonde damaged.iosonde &&
    first=$(grep -obUaP "CHK\x05\x00" damaged.iosonde | head -n 1 | cut -d : -f 1) &&
    printf damage | dd of=damaged.iosonde bs=1 seek=$((first + 100)) conv=notrunc &&
    test_expect_code 1 iosonde trace --format csv damaged.iosonde >found 2>errors &&
    grep "fails its checksum" errors && test "$(wc -l <found)" -gt 290000 &&
    iosonde trace --from "$from" damaged.iosonde >/dev/null
'

test_expect_success 'threads have their own numbers' '
    trace threads 12000 && trace_is_consistent log.iosonde &&
    for i in 0 1 2 3; do has_writes data$i 12000 || return 1; done &&
    iosonde trace --format csv log.iosonde | sed 1d | cut -d , -f 2,8 | sort -u >pairs &&
    test "$(wc -l <pairs) $(cut -d , -f 1 pairs | sort -u | wc -l)" = "4 4"
'

test_expect_success "a forked child repeats none of its parent's events" '
    trace forks 7000 && trace_is_consistent log.iosonde &&
    has_writes data0 7000 && has_writes data1 7000 && has_writes data2 7000 && no_spools_are_left
'

test_expect_success 'calls in signal handlers are traced' '
    trace signals 40000 && trace_is_consistent log.iosonde &&
    has_writes data0 40000 && has_writes data1 "$(stat -c %s data1)"
'

test_expect_success "a signal handler's child leaves its parent's trace alone" '
    trace forks-in-handler 100000 && iosonde trace --format csv log.iosonde >all &&
    awk -F , "NR == 2 { parent = \$2 } \$2 == parent && \$7 == \"pwrite\" { print \$9 }" all >found &&
    seq 0 99999 | cmp - found && no_spools_are_left
'

test_expect_success 'a killed program has its whole trace' '
    test_expect_code 137 trace killed 20000 && has_writes data 20000 && no_spools_are_left
'

test_expect_success 'TRACE=last keeps the newest events, and says so' '
    IOSONDE_TRACE=last iosonde run -o log.iosonde -- ./traced plain 50000 &&
    offsets data >found 2>errors && kept=$(wc -l <found) &&
    test "$kept" -gt 4000 && test "$kept" -lt 12000 &&
    seq $((50000 - kept)) 49999 | cmp - found &&
    grep "TRACE=last.*: $((50001 - kept))" errors &&
    expect_counters log.iosonde data POSIX_WRITES=50000
'

test_expect_success 'under TRACE=last a flush keeps all that the thread has, in order at any tick' '
    for count in 18000 23000; do
        IOSONDE_TRACE=last IOSONDE_TRACE_TICK=10ms iosonde run -o log.iosonde -- ./traced flushed $count &&
        for file in data0 data1; do
            offsets $file >found && kept=$(wc -l <found) && test "$kept" -gt 4000 &&
            seq $((count - kept)) $((count - 1)) | cmp - found || return 1
        done || return 1
    done
'

test_expect_success 'without room, counters stay exact and dropped events are counted' '
    trace no-room 200000 &&
    expect_counters log.iosonde data POSIX_READS=200000 &&
    iosonde trace --format csv log.iosonde >found 2>errors &&
    dropped=$(job_figure dropped_events) && test "$dropped" -gt 100000 &&
    test $(($(wc -l <found) - 1 + dropped)) = 200002 &&
    grep "dropped: $dropped" errors && no_spools_are_left
'

test_expect_success 'the path filters narrow a trace, but not the totals' '
    IOSONDE_EXCLUDE=data1 trace forks 10 &&
    test "$(iosonde trace --function pwrite log.iosonde | grep -c pwrite)" = 20 &&
    expect_counters log.iosonde "*" POSIX_WRITES=30 &&
    IOSONDE_INCLUDE=data1 trace forks 10 &&
    test "$(iosonde trace --function pwrite log.iosonde | grep -c pwrite)" = 10
'

test_expect_success 'a coarse TRACE_TICK keeps the order, and a fine one prints more digits' '
    IOSONDE_TRACE_TICK=1ms trace plain 30000 && has_writes data 30000 &&
    IOSONDE_TRACE_TICK=1ns trace plain 30000 && has_writes data 30000 &&
    iosonde trace --format csv log.iosonde | sed -n 2p | grep -E "^0,[0-9]+,[0-9]+\.[0-9]{9},"
'

test_expect_success 'a program that is not logged leaves no spill file' '
    IOSONDE_TRACE=1 LD_PRELOAD=$LIBRARY ./traced forks 20000 && no_spools_are_left
'

test_expect_success 'merging keeps the events' '
    trace plain 7000 && mv log.iosonde first.iosonde && trace threads 10 &&
    mv log.iosonde second.iosonde && iosonde merge -o log.iosonde first.iosonde second.iosonde &&
    has_writes data 7000 && has_writes data3 10 && trace_is_consistent log.iosonde
'

test_expect_success PYTHON3 'odd names stay text in every form' '
    name=$(printf "=a \"b\",\tc\nd\377</script>") && mkdir -p "${name%/*}" &&
    iosonde run --trace -o log.iosonde -- dd if=/dev/zero of="$name" count=1 && trace_is_consistent log.iosonde &&
    for format in text csv jsonl dxt recorder; do
        iosonde trace --format $format log.iosonde >$format.out &&
        iconv -f UTF-8 -t UTF-8 $format.out >/dev/null &&
        ! grep -P "[\x00-\x09]|^d" $format.out || return 1
    done &&
    python3 -c "import csv; assert {len(row) for row in csv.reader(open(\"csv.out\"))} == {13}"
'

test_expect_success 'a log without a trace says how to get one' '
    iosonde run -o log.iosonde -- true &&
    test_expect_code 1 iosonde trace log.iosonde 2>errors && grep -e --trace errors
'

# bytes_read SUBCOMMAND...: from log.iosonde, which is not mapped either
bytes_read() {
    strace -f -o calls -P log.iosonde -e trace=read,pread64,readv,preadv,preadv2,mmap \
        iosonde "$@" log.iosonde >/dev/null && ! grep mmap calls >&2 &&
        awk '$NF ~ /^[0-9]+$/ { sum += $NF } END { print sum }' calls
}

only_trace_reads_it() {
    local size
    size=$(wc -c <log.iosonde) && test "$(bytes_read trace)" -ge $((size * 9 / 10)) &&
        test "$(bytes_read summary)" -lt $((size / 10)) &&
        test "$(bytes_read summary --json)" -lt $((size / 10)) &&
        test "$(bytes_read parse --total)" -lt $((size / 10))
}

test_expect_success STRACE,UNSANITIZED 'summary and parse do not read the trace, even to join pieces' '
    iosonde run --trace -o log.iosonde -- dd if=/dev/urandom of=data bs=1 count=400000 status=none &&
    only_trace_reads_it &&
    mkdir log.iosonde.pieces && test_when_finished "rm -r log.iosonde.pieces" &&
    iosonde run --trace -o piece.iosonde -- wc data && mv piece.iosonde log.iosonde.pieces &&
    only_trace_reads_it
'

for mpi in "${MPIS[@]}"; do
    export IOSONDE_TRACE=1 IOSONDE_LOG_FILE=$HERE/log.iosonde

    test_expect_success "$mpi: calls before, in and after the MPI part are traced on each rank" '
        compile_mpi "$mpi" traced_job && launch "$mpi" 3 ./traced_job.$mpi around &&
        has_writes data 60000 --rank 0 && has_writes data 60000 --rank 2 && no_spools_are_left
    '

    test_expect_success "$mpi: TRACE_RANKS leaves the other ranks with counters alone" '
        IOSONDE_TRACE_RANKS=1 iosonde run -- mpiexec.$mpi -n 2 ./traced_job.$mpi around &&
        has_writes data 60000 && has_writes data 0 --rank 0 &&
        expect_counters log.iosonde data POSIX_WRITES=120000 && no_spools_are_left
    '

    test_expect_success "$mpi: an exec that fails before MPI_Init loses no count" '
        launch "$mpi" 1 ./traced_job.$mpi failed-exec &&
        expect_counters log.iosonde data POSIX_WRITES=40000 && offsets data >found &&
        test $(($(wc -l <found) + $(job_figure dropped_events))) -ge 40000 && no_spools_are_left
    '

    test_expect_success "$mpi: a wait for a file's request is a few events, however MPI polls" '
        launch "$mpi" 1 ./traced_job.$mpi awaited &&
        iosonde trace --function "aio_*" log.iosonde >found &&
        grep aio_write found && test "$(wc -l <found)" -lt 20 && trace_is_consistent log.iosonde
    '

    test_expect_success "$mpi: MPI_Pcontrol pauses, resumes and flushes" '
        launch "$mpi" 1 ./traced_job.$mpi control &&
        offsets data >found && { seq 0 9 && seq 20 39; } | cmp - found &&
        expect_counters log.iosonde data POSIX_WRITES=40
    '

    test_expect_success "$mpi: a caller comes before its callees, in all chunks" '
        launch "$mpi" 2 ./traced_job.$mpi nested && trace_is_consistent log.iosonde &&
        iosonde trace --format csv --rank 1 --function "MPI_File_write_at,pwrite*" --file nested \
            log.iosonde | sed 1d | cut -d , -f 5,6 | paste -d " " - - | uniq -c >found &&
        echo "   6000 0,mpiio 1,posix" | test_cmp - found
    '

    test_expect_success "$mpi: clocks with offset and drift are aligned" '
        compile skewed_clock -shared -fPIC &&
        for size in 1 2; do
            LIBRARY="$LIBRARY:./skewed_clock" launch "$mpi" 5 env SKEW_RANKS_A_NODE=$size \
                ./traced_job.$mpi relay &&
            turns_are_in_order 50 && trace_is_consistent log.iosonde || return 1
        done &&
        iosonde trace --format dxt log.iosonde | grep "rank: 4, hostname: node2$"
    '
done

test_done
