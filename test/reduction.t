#!/bin/bash
test_description='an MPI job ends in one log, however it is started'
# shellcheck source=test/lib.sh
. "$(dirname "$0")/lib.sh"

LOG=job.iosonde

enter_new_directory() {
    cd "$(mktemp -d "$HERE/$mpi.XXXXXX")" && ln -s "../job.$mpi" job
}

# job RANKS [SETTING...] ./job [WORD...]
job() {
    enter_new_directory && launch "$mpi" "$1" IOSONDE_LOG_FILE=$LOG "${@:2}" 2>errors
}

# ranks_of COUNTER GLOB: "RANK=VALUE" for each record
ranks_of() {
    iosonde parse --file "$2" $LOG | awk -F '\t' -v name="$1" '$4 == name { print $2 "=" $5 }' |
        sort -n | paste -s -d ' '
}

has_no_notice() {
    iosonde summary $LOG >report && ! grep ^Note report
}

is_all_that_is_left() {
    test "$(find . -name '*iosonde*')" = "./$LOG" && no_spools_are_left
}

has_all_of_two_ranks() {
    expect_counters $LOG '*/all' POSIX_BYTES_WRITTEN=3000 POSIX_WRITES=2 &&
        test "$(ranks_of POSIX_RANKS '*/all')" = -1=2 &&
        test "$(ranks_of POSIX_BYTES_WRITTEN '*/own.*')" = '0=100 1=100' &&
        has_no_notice && is_all_that_is_left
}

# The rank that is named must be the one with those bytes.
names_its_rank() {
    local rank
    rank=$(counter $LOG "POSIX_$1_RANK" '*/all') &&
        expect_counters $LOG '*/all' "POSIX_$1_RANK_BYTES=$((1000 * (rank + 1)))"
}

heat_of_rank() {
    iosonde parse --rank "$1" --file heatmap:POSIX $LOG |
        awk -F '\t' '$4 ~ /^HEATMAP_WRITE_BIN_/ { sum += $5 } END { print sum }'
}

# on_rank_1 SETTING...: a command that runs the job with them on that rank alone
on_rank_1() {
    job 3 "$SOURCE/test/on-rank" 1 "$@" ./job
}

for mpi in mpich openmpi; do
    test_expect_success "${mpi^^}" "$mpi: the program compiles" '
        cd "$HERE" && compile_mpi $mpi job
    '

    test_expect_success "${mpi^^}" "$mpi: a shared file is one record, over the ranks that used it" '
        job 5 ./job idle &&
        test "$(ranks_of POSIX_RANKS "*/all")" = -1=4 &&
        test "$(ranks_of POSIX_RANKS "*/even")" = -1=2 &&
        test "$(ranks_of POSIX_BYTES_WRITTEN "*/own.*")" = "0=100 1=100 2=100 3=100" &&
        expect_counters $LOG "*/all" POSIX_BYTES_WRITTEN=10000 \
            POSIX_F_VARIANCE_RANK_BYTES=1250000.000000 &&
        expect_counters $LOG "*/even" POSIX_BYTES_WRITTEN=20 POSIX_F_VARIANCE_RANK_BYTES=0.000000 &&
        names_its_rank FASTEST && names_its_rank SLOWEST
    '

    test_expect_success "${mpi^^}" "$mpi: each rank keeps its totals and heat map, and an idle one is known" '
        ranks_of HEATMAP_RANK_WRITE_BYTES heatmap:POSIX >totals &&
        grep -Ex "0=1110 1=2100 2=3110 3=4100( 4=0)?" totals &&
        test "$(heat_of_rank 0) $(heat_of_rank 3)" = "1110 4100" &&
        test "$(ranks_of HEATMAP_RANK_PROCESSES heatmap:ALL)" = "0=1 1=1 2=1 3=1 4=1" &&
        has_no_notice
    '

    test_expect_success "${mpi^^}" "$mpi: preloaded by hand, it leaves one log and one line, and no notice of MPI's files" '
        enter_new_directory &&
        launch $mpi 2 ./job mpiio window 2>errors &&
        echo "iosonde: wrote $(pwd -P)/$(echo ./*-job-[0-9]*-[0-9]*.iosonde | cut -c 3-)" >expected &&
        test_cmp expected errors &&
        mv ./*.iosonde $LOG &&
        has_all_of_two_ranks &&
        expect_counters $LOG "*/together" MPIIO_F_WRITE_AMPLIFICATION=1.000000
    '

    test_expect_success "${mpi^^}" "$mpi: so does a program without a launcher, whose output is a file" '
        enter_new_directory &&
        LD_PRELOAD=$LIBRARY IOSONDE_LOG_FILE=$LOG ./job >output 2>errors &&
        expect_counters $LOG "*/all" POSIX_BYTES_WRITTEN=1000 &&
        is_all_that_is_left
    '

    test_expect_success "${mpi^^}" "$mpi: run around the launcher" '
        enter_new_directory &&
        iosonde run -o $LOG -- mpiexec.$mpi -n 2 ./job before during after 2>errors &&
        test "$(wc -l <errors)" = 1 &&
        has_all_of_two_ranks &&
        expect_counters $LOG "*/after" POSIX_BYTES_WRITTEN=60
    '

    test_expect_success "${mpi^^}" "$mpi: run inside the launcher, with bzip2" '
        enter_new_directory &&
        IOSONDE_COMPRESS=bzip2 mpiexec.$mpi -n 2 iosonde run -o $LOG -- ./job 2>errors &&
        test "$(wc -l <errors)" = 1 &&
        grep -q "BZh[1-9]1AY&SY" $LOG &&
        has_all_of_two_ranks
    '

    test_expect_success "${mpi^^}" "$mpi: I/O before MPI_Init, within MPI_Finalize and after it" '
        job 2 ./job before during after &&
        expect_counters $LOG "*/before" POSIX_BYTES_WRITTEN=40 POSIX_RANKS=2 &&
        expect_counters $LOG "*/during" MPIIO_BYTES_WRITTEN=16 MPIIO_RANKS=2 &&
        expect_counters $LOG "*/after" POSIX_BYTES_WRITTEN=60 &&
        iosonde merge $LOG &&
        expect_counters $LOG "*/after" POSIX_BYTES_WRITTEN=60 &&
        has_all_of_two_ranks
    '

    test_expect_success "${mpi^^}" "$mpi: a thread that writes all through MPI_Finalize loses no byte" '
        job 2 IOSONDE_TRACE=1 ./job thread &&
        expect_counters $LOG "*/busy" POSIX_BYTES_WRITTEN=$(wc -c <busy) && no_spools_are_left
    '

    test_expect_success "${mpi^^}" "$mpi: a rank with every layer off takes part" '
        on_rank_1 IOSONDE_DISABLE=all &&
        expect_counters $LOG "*/all" POSIX_BYTES_WRITTEN=4000 POSIX_RANKS=2 &&
        iosonde summary $LOG | grep "Nothing is known of 1 of the 3 ranks: 1" &&
        is_all_that_is_left
    '

    test_expect_success "${mpi^^}" "$mpi: so does one with other settings" '
        on_rank_1 IOSONDE_KEEP_RANKS=1 IOSONDE_COMPRESS=bzip2 IOSONDE_LOG_FILE=other.iosonde &&
        test "$(ranks_of POSIX_BYTES_WRITTEN "*/all")" = "-1=4000 1=2000" &&
        is_all_that_is_left
    '

    test_expect_success "${mpi^^}" "$mpi: KEEP_RANKS keeps each rank's record" '
        job 3 IOSONDE_KEEP_RANKS=1 ./job &&
        test "$(ranks_of POSIX_BYTES_WRITTEN "*/all")" = "0=1000 1=2000 2=3000"
    '

    test_expect_success "${mpi^^}" "$mpi: REDUCE=0 leaves pieces, which merge joins" '
        job 2 IOSONDE_REDUCE=0 ./job &&
        test -d $LOG.pieces &&
        expect_counters $LOG "*/all" POSIX_BYTES_WRITTEN=3000 &&
        iosonde merge $LOG &&
        has_all_of_two_ranks
    '

    test_expect_success "${mpi^^}" "$mpi: nobody waits for a program that lacks the library" '
        enter_new_directory &&
        launch $mpi 1 IOSONDE_LOG_FILE=$LOG ./job : -n 1 ./job 2>errors &&
        expect_counters $LOG "*/all" POSIX_BYTES_WRITTEN=1000 &&
        iosonde summary $LOG | grep "Nothing is known of 1 of the 2 ranks: 1"
    '

    test_expect_success "${mpi^^}" "$mpi: nor for any one rank that does, and an earlier log goes" '
        job 1 ./job &&
        for odd in 0 1 2 3; do
            launch $mpi 4 IOSONDE_LOG_FILE=$LOG "$SOURCE/test/on-rank" $odd LD_PRELOAD= ./job listen 2>errors &&
            expect_counters $LOG "*/all" POSIX_BYTES_WRITTEN=$((9000 - 1000 * odd)) &&
            iosonde summary $LOG | grep "Nothing is known of 1 of the 4 ranks: $odd" || return 1
        done &&
        test "$(grep -c "some rank lacks iosonde" errors)" = 1
    '

    test_expect_success "${mpi^^}" "$mpi: several programs that all have it are reduced" '
        enter_new_directory &&
        launch $mpi 1 IOSONDE_LOG_FILE=$LOG ./job listen : -n 1 env LD_PRELOAD="$LIBRARY" ./job listen 2>errors &&
        has_all_of_two_ranks
    '

    grep -qs MPI_Session_init "$HERE/job.$mpi" && test_set_prereq "${mpi^^}_SESSIONS"

    test_expect_success "${mpi^^}_SESSIONS" "$mpi: a program that uses Sessions" '
        job 2 ./job session &&
        iosonde merge $LOG &&
        has_all_of_two_ranks &&
        test "$(ranks_of HEATMAP_RANK_WRITE_BYTES heatmap:POSIX)" = "0=1110 1=2100"
    '

    test_expect_success "${mpi^^}_SESSIONS" "$mpi: one that calls MPI_Init after that is reduced" '
        job 2 ./job session then-world && has_all_of_two_ranks
    '
done

test_expect_success OPENMPI "a spawned job leaves what is in its parent's log" '
    job 1 ./job && mv $LOG earlier &&
    timeout 120 env LD_PRELOAD="$LIBRARY" IOSONDE_LOG_FILE=$LOG mpiexec.openmpi -n 1 ./job spawn &&
    expect_counters $LOG "*/all" POSIX_BYTES_WRITTEN=3000
'

test_have_prereq OPENMPI && timeout 60 mpiexec.openmpi -n 2 sh -c './job && ./job' >/dev/null 2>&1 &&
    test_set_prereq TWO_PROGRAMS_A_RANK

test_expect_success TWO_PROGRAMS_A_RANK "a rank's first program does not answer for its second" '
    job 2 sh -c "./job && ./job" && has_all_of_two_ranks &&
    job 2 sh -c "./job && \"$SOURCE/test/on-rank\" 1 LD_PRELOAD= ./job listen" &&
    expect_counters $LOG "*/all" POSIX_BYTES_WRITTEN=1000
'

test_expect_success OPENMPI 'on one node, ranks find each other without a fence' '
    job 2 $WITHOUT_FENCE ./job listen && has_all_of_two_ranks &&
    for odd in 0 1 2; do
        job 4 $WITHOUT_FENCE "$SOURCE/test/on-rank" $odd LD_PRELOAD= ./job listen &&
        expect_counters $LOG "*/all" POSIX_BYTES_WRITTEN=$((9000 - 1000 * odd)) &&
        no_spools_are_left || return 1
    done
'

cd "$HERE" || exit 1
test_done
