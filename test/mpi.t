#!/bin/bash
test_description='the mpi layer: known answers and paired messages under each MPI, from one build'
# shellcheck source=test/lib.sh
. "$(dirname "$0")/lib.sh"

# record NAME RANKS [SETTING...] COMMAND...: in a new directory, leaves job.iosonde and the output
record() {
    mkdir "$HERE/$mpi-$1" && cd "$HERE/$mpi-$1" &&
        launch "$mpi" "$2" IOSONDE_ENABLE=mpi IOSONDE_LOG_FILE=job.iosonde IOSONDE_QUIET=1 \
            "${@:3}" >expected 2>results
}

# check_part RANKS PART: with a trace
check_part() {
    record "$2" "$1" IOSONDE_TRACE=1 "$HERE/comm.$mpi" "$2" &&
        expect_listed job.iosonde expected &&
        python3 "$SOURCE/test/recount_messages.py" job.iosonde
}

# pairs_are COUNT [OPTION...]
pairs_are() {
    python3 "$SOURCE/test/pair_messages.py" "${@:2}" job.iosonde >pairs && test "$(cat pairs)" = "$1"
}

messages_expected() {
    awk '{ sum += $3 } END { print sum }' expected
}

matrix_is_expected() {
    iosonde parse job.iosonde | awk -F '\t' '
        sub(/^MPI_MESSAGES_TO_/, "", $4) { messages[$2 " " $4] = $5 }
        sub(/^MPI_BYTES_TO_/, "", $4) { bytes[$2 " " $4] = $5 }
        END { for (pair in messages) print pair, messages[pair], bytes[pair] + 0 }' | sort >matrix &&
        test -s matrix && sort expected | test_cmp - matrix
}

# summary_holds CONDITION: in Python, on the summary `s`
summary_holds() {
    iosonde summary --json job.iosonde | python3 -c "import json, sys
s = json.load(sys.stdin)
assert ($1), s"
}

for mpi in mpich openmpi; do
    needs=${mpi^^},PYTHON3

    test_expect_success "$needs" "$mpi: the programs compile" '
        cd "$HERE" && compile_mpi $mpi comm && compile_mpi $mpi exchange &&
        compile_mpi $mpi far_ranks -shared -fPIC && compile skewed_clock -shared -fPIC
    '

    test_expect_success "$needs" "$mpi: point-to-point, one-sided and collective calls" '
        check_part 4 known && pairs_are 12
    '

    test_expect_success "$needs" "$mpi: the trace names what is predefined" '
        iosonde trace job.iosonde >trace &&
        grep "MPI_Irecv(.*type=MPI_INT, source=MPI_ANY_SOURCE, tag=MPI_ANY_TAG, comm=MPI_COMM_WORLD" trace &&
        grep "MPI_Send(.*dest=MPI_PROC_NULL.*to=NONE" trace &&
        grep "MPI_Iallreduce(.*op=MPI_MAX" trace &&
        grep "MPI_Win_fence(assertion=MPI_MODE_NOPRECEDE" trace &&
        test "$(grep -c "MPI_Init(\|MPI_Finalize(" trace)" = 8
    '

    test_expect_success "$needs" "$mpi: collective calls between two groups" '
        check_part 4 across_groups
    '

    test_expect_success "$needs" "$mpi: every message of a random exchange is paired" '
        record random 8 IOSONDE_TRACE=1 "$HERE/exchange.$mpi" 1 45 && matrix_is_expected &&
        pairs_are "$(messages_expected)" &&
        test "$(cat pairs)" -gt 1000 &&
        python3 "$SOURCE/test/recount_messages.py" job.iosonde
    '

    # The clocks are seconds apart and drift by milliseconds. The error that the log states is
    # microseconds, and above 0 only if it saw several nodes. Each end of a message may be off by
    # that, and by 1.4 times as much again if round trips were too slow to show a drift this large.
    test_expect_success "$needs" "$mpi: none arrives before it was sent, with a skewed clock on each rank" '
        record skewed 8 IOSONDE_TRACE=1 LD_PRELOAD="$LIBRARY:../skewed_clock" "$HERE/exchange.$mpi" 3 18 &&
        summary_holds "0 < s[\"job\"][\"clock_error\"] < 0.1" &&
        tolerance=$(iosonde summary --json job.iosonde | awk "/\"clock_error\"/ { print 4.8 * \$2 }") &&
        pairs_are "$(messages_expected)" --tolerance "$tolerance" && test "$(cat pairs)" -gt 400
    '

    test_expect_success "$needs" "$mpi: the counters need no trace" '
        record untraced 4 "$HERE/exchange.$mpi" 2 18 && matrix_is_expected &&
        expect_counters job.iosonde "MPI_*" MPI_UNCONFIRMED=0 \
            $(awk "{ n += \$3; b += \$4 } END { print \"MPI_RECEIVES=\" n, \"MPI_BYTES_RECEIVED=\" b }" expected)
    '

    test_expect_success "$needs" "$mpi: the matrix is exact with many peers" '
        record peers 1 LD_PRELOAD="$LIBRARY:../far_ranks.$mpi" "$HERE/comm.$mpi" many_peers &&
        matrix_is_expected
    '

    test_expect_success "$needs" "$mpi: bad arguments fail as they do alone" '
        check_part 1 errors &&
        mpiexec.$mpi -n 1 "$HERE/comm.$mpi" errors >/dev/null 2>alone &&
        test_cmp alone results
    '

    test_expect_success "$needs" "$mpi: threads that use requests at once" '
        check_part 1 threads && pairs_are 1200
    '

    # Three ranks wait a second for the fourth.
    test_expect_success "$needs" "$mpi: communication is not I/O" '
        check_part 4 with_files && pairs_are 4 && trace_is_consistent job.iosonde &&
        summary_holds "s[\"communication\"][\"bytes_sent\"] == 32 and
            s[\"communication\"][\"seconds\"] > 1 and
            s[\"rank_busy_seconds\"][\"most\"] <= sum(
                layer[\"rank_busy_seconds\"][\"most\"] for layer in s[\"layers\"]) + 1e-5 and
            \"mpi\" not in [layer[\"layer\"] for layer in s[\"layers\"]] and
            not any(file[\"name\"].startswith((\"MPI\", \"<peers\")) for file in s[\"files\"])" &&
        iosonde summary job.iosonde | grep -A2 "^Communication" | grep MPI_Barrier
    '

    test_expect_success "$needs" "$mpi: MPI-IO events have byte offsets and names" '
        iosonde trace --format csv --layer mpiio --rank 1 job.iosonde |
            awk -F , "\$10 { print \$7, \$9, \$10 }" >offsets &&
        printf "%s\n" "MPI_File_write_all 1004 40" "MPI_File_write_all_end 1164 20" \
            "MPI_File_read_at 1052 4" "completed_write 1324 4" >wanted &&
        sed 1d offsets | test_cmp wanted - &&
        iosonde trace job.iosonde >trace &&
        grep "mode=MPI_MODE_RDWR|MPI_MODE_CREATE, info=MPI_INFO_NULL" trace &&
        grep "whence=MPI_SEEK_SET" trace &&
        iosonde trace --format recorder job.iosonde | grep "MPI_File_close 0 1 ( /.*/data )"
    '

    test_expect_success "$needs" "$mpi: it is off unless it is asked for" '
        record off 4 IOSONDE_ENABLE= "$HERE/comm.$mpi" with_files &&
        expect_counters job.iosonde "*" MPI_CALLS=0 MPIIO_NB_WRITES=4 MPIIO_UNCONFIRMED=0
    '

    for binding in MPIF_H F08; do
        test_expect_success "$needs,GFORTRAN" "$mpi: Fortran with $binding counts once" '
            mpifort.$mpi -D$binding "$SOURCE/test/programs/comm.F90" -o "$HERE/fortran" &&
            record $binding 2 IOSONDE_TRACE=1 "$HERE/fortran" && pairs_are 2 &&
            expect_counters job.iosonde "MPI_*" MPI_CALLS=8 MPI_BYTES_SENT=120 MPI_BYTES_RECEIVED=160
        '
    done
done

mpi=mpich
test_expect_success MPICH,PYTHON3 'large counts, MPI_Isendrecv and partitioned messages' '
    check_part 4 newer && pairs_are 24
'

test_expect_success MPICH,PYTHON3 'a program that has only a session' '
    check_part 4 in_session && pairs_are 4
'

cd "$HERE" || exit 1
test_done
