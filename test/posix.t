#!/bin/bash
test_description='the POSIX layer, in programs that know their own answers'
# shellcheck source=test/serial.sh
. "$(dirname "$0")/serial.sh"

test_expect_success 'the programs build' 'compile descriptors && compile every_name -ldl'
./descriptors ring 2>/dev/null && test_set_prereq IO_URING
compile libaio -laio 2>/dev/null && ./libaio >/dev/null && test_set_prereq LIBAIO
unshare -rm mount --bind . . 2>/dev/null && test_set_prereq BIND_MOUNTS

test_expect_success 'every name of each call, on descriptors and on streams' '
    mkdir names &&
    (cd names && ../every_name prepare && iosonde run -o ../log.iosonde -- ../every_name >../answers) &&
    answers_hold
'

test_expect_success 'copy_file_range, sendfile and splice' 'knows descriptors copies'
test_expect_success 'calls through syscall()' 'knows descriptors raw'
test_expect_success 'POSIX AIO' 'knows descriptors aio'
test_expect_success LIBAIO 'libaio' 'knows libaio'
test_expect_success 'short reads, and failed calls by errno' 'knows descriptors failures'
test_expect_success 'offsets: two descriptors, copies, O_APPEND, fork' 'knows descriptors offsets'
test_expect_success 'a number is reused after any kind of close' 'knows descriptors closed'
test_expect_success 'one record through chdir, .. and symlinks' 'knows descriptors spellings'
test_expect_success 'the right record while names are moved, linked and removed at random' '
    compile shifting_names && knows shifting_names
'
test_expect_success 'directory calls and locks' 'knows descriptors directories'
test_expect_success 'sequence, strides and common sizes' 'knows descriptors patterns'
test_expect_success 'thousands of sizes: exact ranges, and the commonest' 'knows descriptors sizes'

test_expect_success IO_URING 'io_uring gets a notice that names the files' '
    profile ../descriptors ring && has_notice "used io_uring" &&
    has_notice "open for io_uring" >notice && grep /before notice && grep /after notice &&
    ! grep /closed notice
'

test_expect_success 'buffer alignment can be asked for afterwards' '
    knows descriptors alignment &&
    for shift in 0 1 6 12; do
        iosonde parse --mem-align $((1 << shift)) --file "*/aligned" log.iosonde |
            cut -f 4,5 | grep -x "POSIX_MEM_NOT_ALIGNED.$shift" || return 1
    done
'

test_expect_success BIND_MOUNTS 'one record through a bind mount' '
    profile unshare -rm sh -c "mkdir real view && mount --bind real view &&
        dd if=/dev/zero of=real/file count=1 && dd if=/dev/zero of=view/file count=2" &&
    expect_counters log.iosonde "$HERE/data/real/file" POSIX_WRITES=3
'

test_expect_success '/dev/shm and /var/tmp are files like any other' '
    for directory in /dev/shm /var/tmp; do
        file=$(realpath "$(mktemp -p $directory)") &&
        test_when_finished "rm -f $file" &&
        profile dd if=/dev/zero of="$file" count=2 &&
        expect_counters log.iosonde "$file" POSIX_BYTES_WRITTEN=1024 &&
        iosonde parse --file "$file" log.iosonde | grep ^POSIX | cut -f 8 | sort -u >type &&
        findmnt -no FSTYPE -T "$file" | tail -n 1 | test_cmp - type || return 1
    done
'

test_done
