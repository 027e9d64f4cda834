#!/bin/bash
test_description='settings: their sources, spellings and files, and iosonde config'
# shellcheck source=test/lib.sh
. "$(dirname "$0")/lib.sh"

# values [VARIABLE=VALUE...]: the settings that result, without comments. Warnings go to `errors`.
values() {
    env "$@" iosonde config 2>errors | without_comments
}

without_comments() {
    sed -E '/^(#|$)/d; s/ +# [^#]*$//'
}

# gives LINE [VARIABLE=VALUE...]: with no warning
gives() {
    values "${@:2}" | grep -Fx "$1" && test_cmp /dev/null errors
}

# file_gives LINE TEXT [VARIABLE=VALUE...]: the text, with printf's escapes, is the settings file
file_gives() {
    printf %b "$2" >file.conf && gives "$1" IOSONDE_CONFIG=file.conf "${@:3}"
}

# warns MESSAGE VARIABLE=VALUE...: once, and every setting keeps its default
warns() {
    values "${@:2}" | test_cmp defaults - && grep -F "$1" errors && test "$(wc -l <errors)" = 1
}

layers_off() {
    env "$@" iosonde run -o layers.iosonde -- true 2>/dev/null &&
        iosonde parse layers.iosonde | sed -n 's/.*turned off: \(.*\)\.$/\1/p'
}

test_expect_success 'every setting and other spelling is in doc/settings.md' '
    values >defaults &&
    { cut -d " " -f 1 defaults && grep -oE "(RECORDER|DARSHAN|DXT)_[A-Z0-9_]+" \
        "$SOURCE/common/settings/table.c"; } >names &&
    while read -r name; do grep -q "\`$name\`" "$SOURCE/doc/settings.md" || echo "$name"; done \
        <names >undocumented &&
    test_cmp /dev/null undocumented
'

test_expect_success 'a variable beats the file, which beats the default, and config says which' '
    echo "MEMORY = 1M" >file.conf &&
    iosonde config | grep -Ex "MEMORY = 64M +# default" &&
    IOSONDE_CONFIG=file.conf iosonde config | grep -Ex "MEMORY = 1M +# file.conf" &&
    IOSONDE_CONFIG=file.conf IOSONDE_MEMORY=2M iosonde config | grep -Ex "MEMORY = 2M +# IOSONDE_MEMORY"
'

test_expect_success 'lists add up within a file, and a variable replaces them' '
    file_gives "EXCLUDE = /a,/b,*.c" "EXCLUDE = /a\nEXCLUDE = /b , *.c\n" &&
    file_gives "EXCLUDE = /c,/d" "EXCLUDE = /a\n" IOSONDE_EXCLUDE=/c:/d
'

test_expect_success 'ENABLE and DISABLE: the higher source wins, and a name beats all' '
    echo "DISABLE = all" >file.conf &&
    layers_off IOSONDE_CONFIG=file.conf IOSONDE_ENABLE=posix | grep "^stdio,mpiio" &&
    layers_off IOSONDE_DISABLE=all IOSONDE_ENABLE=posix,mpiio | grep "^stdio" | grep -v mpiio &&
    test "$(layers_off IOSONDE_ENABLE=all IOSONDE_DISABLE=MPI-IO)" = mpiio
'

test_expect_success "Recorder's and Darshan's spellings work, and ours beat them" '
    gives "MEM_ALIGN = 512" DARSHAN_MEMALIGN=512 &&
    gives "MEM_ALIGN = 16" DARSHAN_MEMALIGN=512 IOSONDE_MEM_ALIGN=16 &&
    gives "NON_MPI = 1" DARSHAN_ENABLE_NONMPI= &&
    gives "NON_MPI = 1" RECORDER_WITH_NON_MPI=1 &&
    gives "LOG_DIR = /logs" RECORDER_TRACES_DIR=/logs &&
    test "$(layers_off RECORDER_POSIX_TRACING=0)" = posix,stdio &&
    values DARSHAN_DISABLE=1 DARSHAN_LOGPATH=/x DARSHAN_LOGFILE=/y | test_cmp defaults -
'

test_expect_success "Recorder's filter files hold prefixes" '
    printf "\xef\xbb\xbf%s\r\n\r\n/other/" "$HERE/skip" >prefixes &&
    RECORDER_EXCLUSION_FILE=prefixes iosonde run -o filter.iosonde -- mkdir skipped kept &&
    expect_counters filter.iosonde kept POSIX_MKDIRS=1 &&
    expect_counters filter.iosonde skipped POSIX_MKDIRS=0 &&
    expect_counters filter.iosonde "$HERE/<excluded files>" POSIX_MKDIRS=1
'

test_expect_success 'a bad value warns once, and leaves the default' '
    warns "use a size" IOSONDE_MEMORY=-1 &&
    warns "use a size" IOSONDE_MEMORY=99999999999999999999999G &&
    warns "power of two" IOSONDE_MEM_ALIGN=0 &&
    warns "power of two" DARSHAN_MEMALIGN=24 &&
    warns "use 0, 1 or always" IOSONDE_REDUCE=maybe &&
    warns "use 0 or 1" RECORDER_MPIIO_TRACING=2 &&
    warns "is not a layer" IOSONDE_DISABLE=posix,lustre &&
    warns "use zlib" IOSONDE_COMPRESS="$(printf "a\nb")" &&
    warns "too long" IOSONDE_EXCLUDE="$(printf %099999d 0)" &&
    warns "cannot read" IOSONDE_CONFIG=missing &&
    warns "cannot read" RECORDER_INCLUSION_FILE=.
'

test_expect_success 'a bad line is named by its number' '
    printf "# note\r\nMEMROY = 1M\r\n" >bad.conf && warns "bad.conf:2: ignoring" IOSONDE_CONFIG=bad.conf &&
    echo "LOG_DIR = \"open" >bad.conf && warns "quote is not closed" IOSONDE_CONFIG=bad.conf &&
    echo "LOG_DIR = \$NOT_SET/logs" >bad.conf && warns "NOT_SET is not set" IOSONDE_CONFIG=bad.conf &&
    echo "QUIET" >bad.conf && warns "use 0 or 1" IOSONDE_CONFIG=bad.conf &&
    echo "QUIET = 1" | iconv -t UTF-16 >bad.conf && warns "save it as UTF-8" IOSONDE_CONFIG=bad.conf
'

test_expect_success 'a job of several processes warns once, and is still logged' '
    IOSONDE_MEMORY=lots iosonde run -o bad.iosonde -- sh -c "touch a; touch b" 2>errors &&
    test "$(grep -c "ignoring MEMORY" errors)" = 1 &&
    expect_counters bad.iosonde "$HERE/[ab]" POSIX_OPENS=4
'

for mpi in "${MPIS[@]:0:1}"; do
    test_expect_success 'so does a job of several ranks' '
        "mpicc.$mpi" "$SOURCE/doc/examples/checkpoint.c" -o checkpoint &&
        IOSONDE_MEMORY=lots IOSONDE_LOG_FILE=ranks.iosonde launch "$mpi" 2 ./checkpoint 2>errors &&
        test "$(grep -c "ignoring MEMORY" errors)" = 1 &&
        iosonde config ranks.iosonde | grep "^MEMORY = 64M"
    '
done

test_expect_success 'files are read as people write and save them' '
    for text in "MEMORY=1M" "\xef\xbb\xbfMEMORY = 1M\r\n" "; note\rmemory: 1M\r" \
        "\tMemory 1M  # note\n" "export IOSONDE_MEMORY=\"1M\"\n" "MEMORY = \x271M\x27 # note" \
        "MEMORY\xc2\xa0=\xc2\xa01M\xc2\xa0\n"; do
        file_gives "MEMORY = 1M" "$text" || return 1
    done
'

test_expect_success 'a file may use ~ and variables, except in single quotes' '
    file_gives "LOG_DIR = /home/me/logs" "LOG_DIR = ~/logs" HOME=/home/me &&
    file_gives "LOG_DIR = /s/me.d/a b" "LOG_DIR = \"\$TOP/\${WHO}.d/a b\"" TOP=/s WHO=me &&
    file_gives "LOG_DIR = \"\\\$TOP\"" "LOG_DIR = \x27\$TOP\x27" TOP=/s
'

ODD=(IOSONDE_LOG_DIR=$'~/a "b" #c \'d\' \\ $HOME\n\xff' IOSONDE_EXCLUDE='*.tmp, /x y'
    IOSONDE_MEMORY='1.5 GiB' IOSONDE_DISABLE=stdio)

test_expect_success 'what config prints is a settings file, for this shell or for a past run' '
    values "${ODD[@]}" >expected &&
    env "${ODD[@]}" iosonde config >same.conf &&
    values IOSONDE_CONFIG=same.conf | test_cmp expected - &&
    test_cmp /dev/null errors &&
    values "${ODD[@]}" IOSONDE_NON_MPI=1 >expected &&
    env "${ODD[@]}" iosonde run -o odd.iosonde -- true &&
    iosonde config odd.iosonde >same.conf &&
    values IOSONDE_CONFIG=same.conf | test_cmp expected -
'

test_expect_success "a run with a past run's settings leaves that run's log alone" '
    IOSONDE_LOG_FILE=past.iosonde IOSONDE_MEMORY=1M iosonde run -- true && cp past.iosonde past.copy &&
    iosonde config past.iosonde >same.conf && grep "^# LOG_FILE = past.iosonde " same.conf &&
    IOSONDE_CONFIG=same.conf IOSONDE_LOG_DIR=again iosonde run -- true && cmp past.copy past.iosonde &&
    iosonde config again/*.iosonde | grep "^MEMORY = 1M "
'

test_expect_success 'LOG_DIR is made, and one that cannot be is replaced by the working directory' '
    IOSONDE_LOG_DIR=logs iosonde run -- true &&
    iosonde summary logs/*-true-*.iosonde &&
    IOSONDE_LOG_DIR=defaults/logs iosonde run -- true 2>errors &&
    grep "the log will be $HERE/" errors &&
    iosonde summary ./*-true-*.iosonde
'

test_expect_success 'QUIET prints nothing' '
    IOSONDE_QUIET=yes IOSONDE_MEMORY=lots iosonde run -o quiet.iosonde -- touch a 2>errors &&
    test_cmp /dev/null errors
'

test_done
