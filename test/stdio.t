#!/bin/bash
test_description='the STDIO layer, in a program that knows its own answers'
# shellcheck source=test/serial.sh
. "$(dirname "$0")/serial.sh"

test_expect_success 'the program builds' 'compile stdio_calls'
test_expect_success 'inlined getc and putc' 'knows stdio_calls inlined'
test_expect_success 'lines, partial items, scanf and ungetc' 'knows stdio_calls lines'
test_expect_success 'freopen, dup2 under stdout, and appending' 'knows stdio_calls moved'
test_expect_success 'a stream and its descriptor in turn' 'knows stdio_calls both'
test_expect_success 'tmpfile, failures, wide text and tables' 'knows stdio_calls oddities'
test_expect_success 'a stream in memory is no file' 'knows stdio_calls memory'
test_expect_success 'a stream over an appending descriptor' 'knows stdio_calls append'
test_expect_success 'raw fcntl, a deleted file and appending AIO' 'knows stdio_calls ways'

test_expect_success 'fortified calls give the same answers' '
    compile stdio_calls -U_FORTIFY_SOURCE -D_FORTIFY_SOURCE=2 -D_FILE_OFFSET_BITS=64 &&
    knows stdio_calls lines && knows stdio_calls moved
'

test_expect_success 'with one layer off, the other is still right' '
    for off in POSIX STDIO; do
        IOSONDE_DISABLE=${off,,} profile ../stdio_calls both &&
        grep -v $off answers >kept && mv kept answers && answers_hold &&
        ! grep ^$off parsed && has_notice "turned off: ${off,,}" || return 1
    done
'

test_done
