#!/bin/bash
test_description='the reduction over many simulated ranks; test/scale runs it at full size'
# shellcheck source=test/lib.sh
. "$(dirname "$0")/lib.sh"

test_expect_success BUILD_TREE,UNSANITIZED 'the log is right, and no rank needs much memory' '
    compile_with_common "$SOURCE/test/simulate.c" simulate &&
    ./simulate 3000 shared && ./simulate 3000 own
'

test_done
