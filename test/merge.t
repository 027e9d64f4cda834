#!/bin/bash
test_description='iosonde merge and recover'
# shellcheck source=test/lib.sh
. "$(dirname "$0")/lib.sh"

export IOSONDE_QUIET=1

# logged_write LOG BLOCKS
logged_write() {
    iosonde run -o "$1" -- dd if=/dev/zero of=data bs=512 count="$2" status=none
}

test_expect_success 'logs add up in a new one, and stay as they were' '
    logged_write a.iosonde 3 && logged_write b.iosonde 4 &&
    cksum a.iosonde b.iosonde >before &&
    iosonde merge -o sum.iosonde a.iosonde b.iosonde &&
    expect_counters sum.iosonde data POSIX_WRITES=7 POSIX_ACCESS1_COUNT=7 POSIX_MAX_BYTE_WRITTEN=2047 &&
    cksum a.iosonde b.iosonde | test_cmp before -
'

test_expect_success 'the order of the logs does not show' '
    iosonde merge -o reversed.iosonde b.iosonde a.iosonde &&
    iosonde parse sum.iosonde | sort >expected &&
    iosonde parse reversed.iosonde | sort | test_cmp expected -
'

test_expect_success 'an existing file is not replaced' '
    test_expect_code 1 iosonde merge -o a.iosonde a.iosonde b.iosonde 2>errors &&
    grep "exists already" errors &&
    cksum a.iosonde b.iosonde | test_cmp before -
'

test_expect_success 'an output that cannot be written is an error' '
    test_expect_code 1 iosonde merge -o missing/sum.iosonde a.iosonde 2>errors &&
    grep "could not write missing/sum.iosonde: No such file" errors
'

test_expect_success 'a missing input is an error, and the merged log says that it lacks one' '
    test_expect_code 1 iosonde merge -o lacking.iosonde a.iosonde missing.iosonde &&
    iosonde summary lacking.iosonde | grep "^Note: Totals are too low"
'

test_expect_success 'readers include the pieces, and merge folds them in' '
    cp a.iosonde whole.iosonde && mkdir whole.iosonde.pieces && cp b.iosonde whole.iosonde.pieces &&
    expect_counters whole.iosonde data POSIX_WRITES=7 &&
    iosonde merge whole.iosonde &&
    test "$(echo whole.iosonde*)" = whole.iosonde &&
    expect_counters whole.iosonde data POSIX_WRITES=7
'

test_expect_success 'with a damaged piece, nothing is moved' '
    mkdir whole.iosonde.pieces && head -c 100 b.iosonde >whole.iosonde.pieces/b.iosonde &&
    cksum whole.iosonde whole.iosonde.pieces/* >before &&
    test_expect_code 1 iosonde merge whole.iosonde &&
    cksum whole.iosonde whole.iosonde.pieces/* | test_cmp before - &&
    test_expect_code 1 iosonde summary whole.iosonde >screen &&
    grep "^Note: Totals are too low" screen
'

test_expect_success 'recover with nothing to do says so' '
    iosonde recover >out 2>errors &&
    grep "holds nothing" errors &&
    test ! -s out
'

test_expect_success 'a killed process has no log until recover writes it' '
    test_expect_code 137 env LD_PRELOAD="$LIBRARY" IOSONDE_NON_MPI=1 IOSONDE_LOG_FILE=dead.iosonde \
        sh -c "echo 1234 >last; kill -9 \$\$" &&
    test ! -e dead.iosonde &&
    test "$(iosonde recover)" = "$HERE/dead.iosonde" &&
    expect_counters dead.iosonde last POSIX_BYTES_WRITTEN=5 &&
    test "$(echo dead.iosonde*)" = dead.iosonde &&
    no_spools_are_left
'

test_expect_success 'a running job has no log yet' '
    iosonde run -o live.iosonde -- sh -c \
        "echo 1 >last; iosonde summary live.iosonde 2>errors; echo 2 >>last" &&
    grep "no log yet: .*iosonde recover" errors &&
    expect_counters live.iosonde last POSIX_BYTES_WRITTEN=4
'

test_expect_success 'if the log cannot be written, the spool is kept for another try' '
    mkdir moved &&
    test_expect_code 137 env LD_PRELOAD="$LIBRARY" IOSONDE_NON_MPI=1 IOSONDE_LOG_FILE=moved/log \
        sh -c "echo 1234 >last; kill -9 \$\$" &&
    mv moved away &&
    test_expect_code 1 iosonde recover &&
    mv away moved &&
    iosonde recover &&
    expect_counters moved/log last POSIX_BYTES_WRITTEN=5
'

test_expect_success 'or recover writes it somewhere else' '
    test_expect_code 137 env LD_PRELOAD="$LIBRARY" IOSONDE_NON_MPI=1 IOSONDE_LOG_FILE=moved/log \
        sh -c "echo 123 >last; kill -9 \$\$" &&
    rm -r moved &&
    iosonde recover -o elsewhere &&
    expect_counters elsewhere last POSIX_BYTES_WRITTEN=4 &&
    no_spools_are_left
'

test_done
