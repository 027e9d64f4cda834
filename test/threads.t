#!/bin/bash
test_description='threads that are brief, cancelled, or still busy at exit'
# shellcheck source=test/serial.sh
. "$(dirname "$0")/serial.sh"

test_expect_success 'the programs build' 'compile harm $SANITIZE && compile workloads $SANITIZE'

test_expect_success '10,000 short-lived threads' 'knows harm brief'

test_expect_success 'threads that are cancelled in a call' 'knows harm cancelled'

test_expect_success 'threads that share descriptors and streams' '
    profile ../workloads threads && answers_hold
'

test_expect_success 'the same with a trace, and threads that wait together' '
    knows workloads threads && knows workloads waiting
'

test_expect_success 'threads that go on with their I/O during exit' '
    for trace in 0 1 0 1; do
        IOSONDE_TRACE=$trace profile ../harm exit && answers_hold && no_spools_are_left || return 1
    done
'

test_done
