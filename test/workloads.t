#!/bin/bash
test_description='threads, signals, children, the memory budget and the filters'
# shellcheck source=test/serial.sh
. "$(dirname "$0")/serial.sh"

# heat_adds_up LAYER: its bins hold the bytes of all its records
heat_adds_up() {
    iosonde parse log.iosonde | awk -F '\t' -v layer="$1" '
        $4 == layer "_BYTES_READ" { read += $5 }
        $4 == layer "_BYTES_WRITTEN" { written += $5; total += $5 }
        $6 == "heatmap:" layer && $4 ~ /READ_BIN_/ { read -= $5 }
        $6 == "heatmap:" layer && $4 ~ /WRITE_BIN_/ { written -= $5 }
        END { exit !total || read || written }'
}

test_expect_success 'the program builds' 'compile workloads'

test_expect_success 'threads lose no count, and the heat map has every byte' '
    knows workloads threads && heat_adds_up POSIX && heat_adds_up STDIO
'

test_expect_success 'four threads that wait together are busy only once' '
    knows workloads waiting &&
    awk -v busy="$(counter log.iosonde HEATMAP_F_RANK_BUSY_TIME heatmap:POSIX)" \
        -v summed="$(counter log.iosonde POSIX_F_LOCK_TIME)" \
        "BEGIN { exit !(busy >= summed / 4.01 && busy < summed / 2) }"
'

test_expect_success 'I/O in a signal handler is counted' 'knows workloads handler'

test_expect_success 'children and exec give one log with each byte once' '
    profile ../workloads children && test "$(echo log.iosonde*)" = log.iosonde && no_spools_are_left &&
    test $(($(counter log.iosonde POSIX_BYTES_WRITTEN "*/family") +
        $(counter log.iosonde STDIO_BYTES_WRITTEN "*/family"))) = "$(wc -c <data/family)"
'

test_expect_success 'results, errno and descriptor numbers are those of a bare run' '
    echo | ./workloads observations | cat >bare &&
    echo | profile ../workloads observations &&
    test_cmp bare answers
'

test_expect_success 'the messages of error, warn and err are unchanged, and counted' '
    ./workloads messages >bare 2>&1 &&
    iosonde run -o messages.iosonde -- sh -c "./workloads messages >profiled 2>&1" &&
    test_cmp bare profiled &&
    expect_counters messages.iosonde "$HERE/profiled" STDIO_BYTES_WRITTEN="$(wc -c <bare)"
'

test_expect_success 'totals are exact past the memory budget, which gets a notice' '
    for budget in 16K 300K; do
        FILES=3000 IOSONDE_MEMORY=$budget knows workloads files &&
        has_notice "memory budget" && ! has_notice "too low" && heat_adds_up POSIX || return 1
    done
'

test_expect_success '50,000 files are all kept by default' '
    shm=$(mktemp -d -p /dev/shm) && test_when_finished "rm -rf $shm" &&
    FILES=50000 profile env -C "$shm" "$HERE/workloads" files &&
    iosonde parse --layer stdio log.iosonde >parsed && ! grep "^#.*memory budget" parsed &&
    test "$(grep -c "STDIO_BYTES_WRITTEN.3.$shm/many[0-9]*/file" parsed)" = 50000
'

# kept_files: those in data/ that have a record of their own
kept_files() {
    grep "POSIX_WRITES.2" parsed | cut -f 6 | sed -n "s|^$HERE/data/.*/file||p" | sort -n | xargs
}

test_expect_success 'EXCLUDE folds directories and patterns, and keeps the totals' '
    FILES=6 IOSONDE_EXCLUDE="$HERE/data/many1,*4" knows workloads files &&
    test "$(kept_files)" = "0 2 3 5" && has_notice EXCLUDE
'

test_expect_success 'INCLUDE folds all the rest' '
    FILES=12 IOSONDE_INCLUDE="$HERE/data/many1,file[23]" IOSONDE_EXCLUDE=file3 knows workloads files &&
    test "$(kept_files)" = "1 2"
'

test_expect_success 'APP_EXCLUDE leaves a program out, but not its children' '
    IOSONDE_APP_EXCLUDE="cat,ba?h" profile bash -c "echo a >own; cat own >cat; dd if=own of=dd; true" &&
    expect_counters log.iosonde "$HERE/data/*" POSIX_BYTES_WRITTEN=2 STDIO_BYTES_WRITTEN=0 \
        POSIX_BYTES_READ=2
'

test_done
