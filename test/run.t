#!/bin/bash
test_description='iosonde run: one log for a command, which behaves as it does alone'
# shellcheck source=test/lib.sh
. "$(dirname "$0")/lib.sh"

test_expect_success 'a serial program gives one log and nothing else' '
    iosonde run -o dd.iosonde -- dd if=/dev/zero of=data bs=4096 count=10 2>errors &&
    expect_counters dd.iosonde "$HERE/data" POSIX_WRITES=10 POSIX_BYTES_WRITTEN=40960 &&
    grep "^iosonde: wrote $HERE/dd.iosonde$" errors &&
    test "$(echo dd.iosonde*)" = dd.iosonde &&
    no_spools_are_left
'

test_done
