#!/bin/bash
test_description='bytes and counts are those that strace sees, in programs that are not ours'
# shellcheck source=test/lib.sh
. "$(dirname "$0")/lib.sh"

test_have_prereq STRACE,PYTHON3 && strace -o /dev/null true && test_set_prereq TRACING

make_input() {
    rm -rf data trace.* log.iosonde && mkdir data && seq "$1" >data/input
}

# agrees COMMAND FILE...: the shell command runs in a new directory. The log must agree with strace
# on every file there, and those must include each FILE.
agrees() {
    local file
    make_input 1500 && (cd data && iosonde run --trace -o ../log.iosonde -- bash -ec "$1") &&
        trace_is_consistent log.iosonde && make_input 30000 &&
        (cd data && strace -ff -y -s0 -e trace=%desc -o ../trace \
            iosonde run -o ../log.iosonde -- bash -ec "$1") &&
        python3 "$SOURCE/test/against_strace.py" log.iosonde trace "$HERE/data" >agreed || return 1
    for file in "${@:2}"; do
        grep -Fx "$file" agreed || return 1
    done
}

test_expect_success TRACING 'cp, cat, dd and their kin' '
    agrees "cp --reflink=never input plain; cp input copy; cat input copy >joined
        cat input >>joined; install input installed; split -b 70000 input part.
        dd if=input of=blocks bs=1000 skip=3 seek=2 conv=fsync status=none; truncate -s 9 blocks" \
        input plain copy joined installed part.ac blocks
'

test_expect_success TRACING 'filters that use streams' '
    agrees "sort -o sorted input; sort -S 100K -T . -r <input >reversed; sha256sum input >sum
        tee one two <input >three; uniq sorted unique; cut -c 2- input >cut; tr 1 2 <input >tr
        paste input sorted >pasted; od input >octal; base64 input >base64; nl input >numbered
        fold -w 3 input >folded; expand input >expanded; wc input >counts" \
        input sorted reversed sum one two three unique cut tr pasted octal base64 numbered folded
'

test_expect_success TRACING 'filters that read a part, or backwards' '
    agrees "head -n 1000 input >head; head -c 5000 <input >bytes; tail -n 2000 input >tail
        tac input >tac" input head bytes tail tac
'

test_expect_success TRACING 'messages of error(), and the output that it flushes' '
    agrees "! cut -c 2- input missing input >cut 2>errors; ! ls missing 2>>errors" cut errors
'

test_expect_success TRACING 'sed, awk, grep and gzip' '
    agrees "sed s/1/one/ input >sed; awk \"{ print NR >\\\"awk\\\" }\" input; grep 7 input >grep
        gzip <input >packed; gzip -d <packed >unpacked; sed -i 1d sed" sed awk grep packed unpacked
'

test_expect_success TRACING 'redirections and pipelines of the shell' '
    agrees "echo one >echoed; printf %s two >>echoed; read -r line <input; exec 5>kept
        echo three >&5; (echo four; seq 5) >&5; cat input | sort | tee middle | wc -l >end
        { echo five; cat input; echo six; } >group 2>&1" echoed input kept middle end group
'

test_expect_success TRACING 'tar creates and extracts' '
    agrees "mkdir -p tree/deep out; cp input tree/deep/large; echo small >tree/small
        tar cf plain.tar tree; tar xf plain.tar -C out; tar czf packed.tgz tree; tar tzf packed.tgz >list" \
        plain.tar packed.tgz tree/deep/large out/tree/deep/large out/tree/small list
'

test_expect_success TRACING 'Python, with a notice for the file that it maps' '
    agrees "python3 \"\$SOURCE/test/programs/file_io.py\"" text placed input copied child &&
    iosonde parse log.iosonde | grep "^#.*mapped files.*$HERE/data/placed"
'

test_expect_success TRACING,GXX 'C++ streams, with and without sync_with_stdio' '
    g++ -O1 -o streams "$SOURCE/test/programs/streams.cpp" &&
    agrees "../streams <input >synced; ../streams unsynced <input >unsynced" \
        text binary input synced unsynced
'

test_expect_success TRACING,GFORTRAN 'Fortran records' '
    gfortran -o records "$SOURCE/test/programs/records.f90" &&
    agrees "../records >printed" formatted unformatted direct unclosed printed
'

test_done
