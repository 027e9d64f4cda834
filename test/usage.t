#!/bin/bash
test_description='the command line: help, usage errors, and the man pages'
# shellcheck source=test/lib.sh
. "$(dirname "$0")/lib.sh"

mapfile -t COMMANDS < <(iosonde --help | sed -n '/^Commands:/,/^$/s/^  \([a-z]*\) .*/\1/p')
command -v groff >/dev/null && test_set_prereq GROFF

# misuse MESSAGE ARGUMENT...: status 2, one line that has the message, and no output
misuse() {
    test_expect_code 2 iosonde "${@:2}" >out 2>errors &&
        grep -F -- "$1" errors && test "$(wc -l <errors)" = 1 && test ! -s out
}

# page NAME: its source, with hyphens as they are typed
page() {
    sed 's/\\-/-/g' "$SOURCE/doc/man/$1.1"
}

page_has_options() {
    local option
    while read -r option; do
        page "iosonde-$1" | grep -qE -- "^\.B.*$option\b" || { echo "no $option" && return 1; }
    done < <(sed -n '/^Options:/,/^$/s/^ *\(-., \)\?\(--[a-z-]*\).*/\2/p' help)
}

test_expect_success 'the help lists the commands, and there is a version' '
    test ${#COMMANDS[@]} -ge 6 &&
    iosonde --version | grep -x "iosonde [0-9][0-9.]*"
'

for name in "${COMMANDS[@]}"; do
    test_expect_success "$name: the help has examples, and fits a screen" '
        iosonde "$name" --help >help &&
        grep "^Usage: iosonde $name" help &&
        sed "1,/^Examples:/d" help | grep "iosonde $name" &&
        test "$(wc -L <help)" -le 100 &&
        iosonde help "$name" | test_cmp help - &&
        iosonde "$name" -h | test_cmp help - &&
        misuse "unknown option" "$name" --no-such-option
    '

    test_expect_success "$name: the man page has every option, and is installed" '
        page_has_options "$name" &&
        page iosonde | grep "iosonde-$name" &&
        grep "doc/man/iosonde-$name.1" "$SOURCE/doc/Makefile.inc"
    '
done

test_expect_success 'a usage line has the options that must be given' '
    iosonde export --help | grep -Fx "Usage: iosonde export --to FORMAT -o PATH [OPTION...] LOG"
'

test_expect_success GROFF 'the man pages format without a warning' '
    for file in "$SOURCE"/doc/man/*.[13]; do groff -man -ww -z "$file" || return 1; done 2>warnings &&
    test_cmp /dev/null warnings
'

test_expect_success 'a usage error says what is wrong' '
    misuse "a command is missing" &&
    misuse "is not a command" sumary log &&
    misuse "is not a command" help sumary &&
    misuse "COMMAND... is missing" run &&
    misuse "-o needs a value" run -o &&
    misuse "give a path" run -o "" true &&
    misuse "LOG is missing" parse &&
    misuse "one argument too many" summary one two &&
    misuse "one argument too many" recover log &&
    misuse "several logs need -o" merge one two &&
    misuse "use text, csv or json" parse --format xml log &&
    misuse "is not a layer" parse --layer lustre log &&
    misuse "power of two" parse --mem-align 24 log &&
    misuse "--rank" parse --rank 3-1 log &&
    misuse "--rank" parse --rank first log &&
    misuse "--total takes no value" parse --total=yes log
'

test_done
